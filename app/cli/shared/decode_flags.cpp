#include "app/cli/shared/decode_flags.h"

#include <format>
#include <set>

#include "core/io/intensity.h"
#include "core/io/pages.h"
#include "core/project/storage/project.h"

namespace dn::cli {
namespace {

DecodeOptions readEnclosingProjectOptions(const std::filesystem::path& image) {
    auto directory = std::filesystem::absolute(image).lexically_normal().parent_path();
    while (directory.has_relative_path() && !Project::exists(directory)) directory = directory.parent_path();
    try {
        return Project(directory).readSettings().decodeOptions;
    } catch (const Error&) {
        return {};  // The images can be decoded without the project settings.
    }
}

}  // namespace

DecodeOptions DecodeFlags::parseOptions(const DecodeOptions& modelDefaults) const {
    try {
        return options_.parse().withFallback(modelDefaults);
    } catch (const Error& error) {
        throw UsageError(error.message());
    }
}

DecodeOptions DecodeFlags::resolveAndExpandPages(std::vector<InputImage>& images, const DecodeOptions& modelDefaults,
                                                 const Task& task) const {
    DecodeOptions decodeOptions =
        parseOptions(modelDefaults).withFallback(readEnclosingProjectOptions(images.front().file));
    std::set<std::filesystem::path> seenFiles;
    for (const InputImage& image : images) seenFiles.insert(image.file);
    std::vector<std::filesystem::path> files;
    bool skipNotice = decodeOptions.pageMode != TiffPageMode::automatic;
    for (const InputImage& image : std::exchange(images, {})) {
        const auto names =
            listImagesInFile(image.file.parent_path(), image.file.filename().string(), decodeOptions.pageMode);
        if (!skipNotice && names.size() > 1 &&
            ImageLocation::resolve(image.file, decodeOptions.pageMode).directories.size() == 1) {
            task.reportNotice(std::format("{} has {} pages. {}", image.file.string(), names.size(), multiPageNotice));
            skipNotice = true;
        }
        for (const std::string& name : names) {
            InputImage page = image;
            page.file.replace_filename(name);
            page.name.replace_filename(name);
            if (name != names.front() && !seenFiles.insert(page.file).second) continue;
            files.push_back(page.file);
            images.push_back(std::move(page));
        }
    }
    if (!decodeOptions.intensity.empty()) return decodeOptions;
    decodeOptions.intensity = measureIntensity(files, decodeOptions.pageMode, task);
    if (!decodeOptions.intensity.empty()) {
        task.reportNotice(
            std::format("the model stores no range for 16-bit images, so one was measured on these: --intensity {}",
                        RawDecodeOptions::fromDecodeOptions(decodeOptions).intensity));
    }
    return decodeOptions;
}

}  // namespace dn::cli
