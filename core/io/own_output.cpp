#include "core/io/own_output.h"

#include <algorithm>
#include <fstream>
#include <set>
#include <utility>

#include "core/io/image_file.h"
#include "core/io/run_detection.h"
#include "core/platform/files.h"
#include "core/platform/output_policy.h"
#include "core/platform/text.h"

namespace dn {
namespace {

constexpr const char* copyMarkName = ".exported-from";

/// Returns the directory part of a relative path, with its trailing '/'.
std::string_view getDirectoryPrefix(std::string_view file) { return file.substr(0, file.rfind('/') + 1); }

bool isMarkedAsCopy(const std::filesystem::path& directory) {
    std::error_code ignored;
    std::string originalImage;
    return std::filesystem::is_regular_file(directory / copyMarkName, ignored) &&
           std::getline(std::ifstream(directory / copyMarkName), originalImage) &&
           imageExists(directory / originalImage);
}

/// Returns the prefixes of the paths that belong to runs.
std::set<std::string, std::less<>> findRunPrefixes(const std::filesystem::path& directory,
                                                   const std::vector<std::string>& files) {
    std::set<std::string, std::less<>> prefixes;
    for (const std::string_view file : files) {
        const std::string_view prefix = getDirectoryPrefix(file);
        const std::string_view name = file.substr(prefix.size());
        if ((name != "run.json" && name != "checkpoint.safetensors") || !hasTrainerFiles(directory / prefix)) continue;
        if (prefix.empty()) {
            // Earlier versions could train into the dataset's own directory.
            prefixes.insert({"examples/", "previews/", "proposals/", "model-labelled/"});
        } else {
            prefixes.emplace(prefix);
        }
    }
    return prefixes;
}

bool hasPngSuffix(const std::string& file) {
    return file.size() > 4 && toLowerAscii(file.substr(file.size() - 4)) == ".png";
}

}  // namespace

void removeOutputDirectories(const std::filesystem::path& directory, std::vector<std::string>& files) {
    auto outputPrefixes = findRunPrefixes(directory, files);
    std::set<std::string, std::less<>> visitedPrefixes;
    std::erase_if(files, [&](std::string_view file) {
        for (std::size_t end = file.find('/'); end != std::string_view::npos; end = file.find('/', end + 1)) {
            const std::string_view prefix = file.substr(0, end + 1);
            if (visitedPrefixes.emplace(prefix).second && isMarkedAsCopy(directory / prefix))
                outputPrefixes.emplace(prefix);
            if (outputPrefixes.contains(prefix)) return true;
        }
        return false;
    });
}

std::vector<std::string> extractOutputMasks(const std::filesystem::path& directory, std::vector<std::string>& files,
                                            OutputSearch search) {
    constexpr std::ptrdiff_t maxSampleCount = 2000;
    const std::ptrdiff_t stride =
        search == OutputSearch::sampled ? 1 + std::ranges::count_if(files, hasPngSuffix) / maxSampleCount : 1;
    std::set<std::string, std::less<>> prefixesWithOutput;
    std::string_view previousPrefix;
    for (std::ptrdiff_t pngIndex = 0; const std::string& file : files) {
        if (stride == 1 || !hasPngSuffix(file)) continue;
        const std::string_view prefix = getDirectoryPrefix(file);
        if (std::exchange(previousPrefix, prefix) != prefix) pngIndex = 0;
        // An odd stride reaches both of two interleaved series, such as images and their masks.
        if (pngIndex++ % (stride | 1) == 0 && !prefixesWithOutput.contains(prefix) && readProvenance(directory / file))
            prefixesWithOutput.emplace(prefix);
    }
    std::vector<std::string> masks;
    std::erase_if(files, [&](const std::string& file) {
        const bool isOutput = hasPngSuffix(file) &&
                              (stride == 1 || prefixesWithOutput.contains(getDirectoryPrefix(file))) &&
                              readProvenance(directory / file);
        if (isOutput) masks.push_back(file);
        return isOutput;
    });
    return masks;
}

std::vector<std::string> removeOwnOutput(const std::filesystem::path& directory, std::vector<std::string> files,
                                         OutputSearch search) {
    removeOutputDirectories(directory, files);
    extractOutputMasks(directory, files, search);
    return files;
}

std::vector<std::string> listDataFiles(const std::filesystem::path& directory, OutputSearch search) {
    return removeOwnOutput(directory, listFiles(directory), search);
}

std::vector<std::filesystem::path> listDataImages(const std::filesystem::path& directory) {
    std::vector<std::filesystem::path> images(std::from_range, listDataFiles(directory));
    std::erase_if(images, [](const std::filesystem::path& file) { return !hasImageExtension(file); });
    return images;
}

void markExportAsCopy(const std::filesystem::path& exportDirectory, const std::filesystem::path& originalImage) {
    writeNewFile(exportDirectory / copyMarkName, originalImage.generic_string() + '\n');
}

}  // namespace dn
