#include "core/io/pages.h"

#include <QRegularExpression>
#include <format>

#include "core/io/tiff_file.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

bool hasTiffExtension(const fs::path& file) {
    const std::string extension = getLowercaseExtension(file);
    return extension == ".tif" || extension == ".tiff";
}

int countPagesPerImage(const TiffLayout& layout, TiffPageMode pageMode) {
    if (pageMode == TiffPageMode::images) return 1;
    return pageMode == TiffPageMode::channels && layout.channelCount == 1 ? static_cast<int>(layout.directories.size())
                                                                          : layout.channelCount;
}

}  // namespace

ImageLocation ImageLocation::resolve(const fs::path& image, TiffPageMode pageMode) {
    if (!hasTiffExtension(image)) return {image};
    static const QRegularExpression virtualNamePattern(R"(^(.*)_(page|plane)0*([1-9]\d{0,6})(\.\w+)$)");
    fs::path file = image;
    int imageIndex = 0;
    std::error_code ignored;
    if (const auto match = virtualNamePattern.match(toQString(image.filename()));
        match.hasMatch() && !fs::exists(image, ignored)) {
        file.replace_filename(toPath(match.captured(1) + match.captured(4)));
        pageMode = match.captured(2) == "page" ? TiffPageMode::images : TiffPageMode::automatic;
        imageIndex = match.captured(3).toInt() - 1;
    }
    const TiffLayout layout = TiffLayout::read(file);
    const auto pageCount = static_cast<int>(layout.directories.size());
    const int pagesPerImage = countPagesPerImage(layout, pageMode);
    if (pageCount < 2 || imageIndex >= pageCount / pagesPerImage) return {image};

    ImageLocation location{file, {}, pagesPerImage == pageCount && pagesPerImage == layout.channelCount};
    const int stride = pagesPerImage == 1 ? 1 : layout.channelStride;
    for (int channel = 0; channel < pagesPerImage; ++channel) {
        location.directories.push_back(
            layout.directories[(imageIndex / stride * pagesPerImage + channel) * stride + imageIndex % stride]);
    }
    return location;
}

std::vector<std::string> listImagesInFile(const fs::path& directory, const std::string& name, TiffPageMode pageMode) {
    std::vector<std::string> names{name};
    if (!hasTiffExtension(name)) return names;
    const TiffLayout layout = TiffLayout::read(directory / name);
    if (layout.directories.empty()) return names;
    const int pagesPerImage = countPagesPerImage(layout, pageMode);
    const std::size_t dotPosition = name.rfind('.');
    for (int number = 2; number <= std::ssize(layout.directories) / pagesPerImage; ++number) {
        std::string image = std::format("{}_{}{}{}", name.substr(0, dotPosition), pagesPerImage == 1 ? "page" : "plane",
                                        number, name.substr(dotPosition));
        const std::size_t numberPosition = image.size() - (name.size() - dotPosition) - std::to_string(number).size();
        for (std::error_code ignored; fs::exists(directory / image, ignored);) image.insert(numberPosition, 1, '0');
        names.push_back(std::move(image));
    }
    return names;
}

std::vector<std::string> listImagesInFiles(const fs::path& directory, const std::vector<std::string>& names,
                                           TiffPageMode pageMode, const Task& task) {
    std::vector<std::string> images;
    for (const std::string& name : names) {
        task.throwIfStopped();
        std::ranges::move(listImagesInFile(directory, name, pageMode), std::back_inserter(images));
    }
    return images;
}

}  // namespace dn
