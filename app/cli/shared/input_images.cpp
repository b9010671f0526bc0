#include "app/cli/shared/input_images.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/io/own_output.h"

namespace dn::cli {
namespace {

namespace fs = std::filesystem;

fs::path toAbsolutePath(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

/// `level` 0 uses the stem, 1 keeps the extension, and each higher level prepends one more parent directory.
fs::path makeMaskName(const InputImage& image, int level) {
    if (level == 0) return fs::path(image.name).replace_extension(".png");
    const fs::path fullPath = toAbsolutePath(image.file).relative_path();
    const auto componentCount = std::distance(fullPath.begin(), fullPath.end());
    const auto retainedCount =
        std::min(componentCount, std::distance(image.name.begin(), image.name.end()) + level - 1);
    fs::path name;
    std::for_each(std::next(fullPath.begin(), componentCount - retainedCount), fullPath.end(),
                  [&name](const fs::path& component) { name /= component; });
    return name += ".png";
}

}  // namespace

std::vector<InputImage> findImages(const std::vector<std::string>& inputs, BatchProcessor& batch,
                                   const std::vector<fs::path>& excludedDirectories) {
    std::vector<InputImage> images;
    std::set<fs::path> seenFiles;
    const auto addImage = [&](const fs::path& file, const fs::path& name) {
        if (seenFiles.insert(toAbsolutePath(file)).second) images.push_back({file, name});
    };
    for (const fs::path input : inputs) {
        batch.runGuarded(input, [&] {
            if (!fs::exists(input)) throw Error(input, "no such file or directory");
            if (!fs::is_directory(input)) {
                addImage(input, input.filename());
                return;
            }
            std::vector<fs::path> names = listDataImages(input);
            for (const fs::path& directory : excludedDirectories) {
                const fs::path excluded = directory.empty() ? fs::path() : fs::relative(directory, input);
                std::erase_if(names, [&](const fs::path& name) {
                    return !excluded.empty() && std::ranges::mismatch(excluded, name).in1 == excluded.end();
                });
            }
            if (names.empty()) throw Error(input, "the directory contains no images");
            for (const fs::path& name : names) addImage(input / name, name);
        });
    }
    return images;
}

std::vector<fs::path> assignMaskNames(const std::vector<InputImage>& images) {
    std::vector<int> levels(images.size());
    std::vector<fs::path> names(images.size());
    // Terminates because the absolute paths are distinct.
    for (bool hasCollision = true; hasCollision;) {
        std::map<fs::path, int> useCounts;
        for (std::size_t i = 0; i < images.size(); ++i) ++useCounts[names[i] = makeMaskName(images[i], levels[i])];
        hasCollision = useCounts.size() < images.size();
        for (std::size_t i = 0; i < images.size(); ++i) levels[i] += useCounts[names[i]] > 1 ? 1 : 0;
    }
    return names;
}

}  // namespace dn::cli
