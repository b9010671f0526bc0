
#include <map>
#include <set>

#include "core/datasets/dataset_source.h"
#include "core/datasets/formats/common/mask_decoder.h"
#include "core/datasets/formats/common/raster_writer.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/masks/mask_layout.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/io/pages.h"
#include "core/io/png_encoder.h"
#include "core/platform/files.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// Pairs the files, then pairs each page of an image stack with a mask of the same name or with the same page of a mask
/// stack.
MaskLayout pairMasksWithPages(std::vector<std::string> files, DatasetSource& source,
                              const std::function<fs::path(const std::string&)>& resolveFile) {
    const auto listPageNames = [&resolveFile](const std::string& name, TiffPageMode pages) {
        if (name.empty()) return std::vector{name};
        std::vector<std::string> names = listImagesInFile(resolveFile(name).parent_path(), getFileName(name), pages);
        for (std::string& image : names) image.insert(0, name, 0, name.rfind('/') + 1);
        return names;
    };
    const MaskLayout fileLayout = pairMasks(files);
    const std::size_t fileCount = files.size();
    std::map<std::string, MaskPair> pairsByPage;
    for (const MaskPair& pair : fileLayout.pairs) {
        const auto images = listPageNames(pair.image, source.options().decodeOptions.pageMode);
        const auto masks = listPageNames(pair.mask, TiffPageMode::images);
        const auto objects = listPageNames(pair.objects, TiffPageMode::images);
        files.insert(files.end(), images.begin() + 1, images.end());
        if (masks.size() == 1) continue;
        const bool pageCountsMatch = masks.size() == images.size();
        if (!pageCountsMatch) {
            source.diagnostics()->addProblem(i18n::tr("{}: it has {} pages, but {} holds {} image(s); see --pages",
                                                      resolveFile(pair.mask).string(), masks.size(), pair.image,
                                                      images.size()));
        }
        for (std::size_t page = 0; page < images.size(); ++page) {
            pairsByPage[images[page]] = {.mask = pageCountsMatch ? masks[page] : "",
                                         .objects = objects.size() == images.size() ? objects[page] : ""};
        }
    }
    MaskLayout layout = files.size() == fileCount ? fileLayout : pairMasks(files);
    for (MaskPair& pair : layout.pairs) {
        const auto found = pairsByPage.find(pair.image);
        if (found != pairsByPage.end()) pair = {pair.name, pair.image, found->second.mask, found->second.objects};
    }
    return layout;
}

/// Pairs a directory that contains only masks, such as the output of `segment`, with the external images.
MaskLayout pairWithExternalImages(DatasetSource& source) {
    const std::string imagePrefix = "images/";
    const std::string maskPrefix = "masks/";
    std::vector<std::string> files;
    for (const std::string& name : source.externalImages()) files.push_back(imagePrefix + name);
    for (const std::string& name : source.files()) files.push_back(maskPrefix + name);
    const auto resolveFile = [&](const std::string& name) {
        return name.starts_with(maskPrefix)
                   ? source.root() / name.substr(maskPrefix.size())
                   : fs::absolute(source.options().imageDirectory / name.substr(imagePrefix.size()));
    };
    MaskLayout layout = pairMasksWithPages(files, source, resolveFile);
    std::erase_if(layout.pairs, [](const MaskPair& pair) { return pair.mask.empty(); });
    for (MaskPair& pair : layout.pairs) {
        pair.image = resolveFile(pair.image).string();
        pair.mask.erase(0, maskPrefix.size());
    }
    for (UnpairedMask& mask : layout.unpairedMasks) mask.file.erase(0, maskPrefix.size());
    return layout;
}

std::optional<DatasetIndex> readMasks(DatasetSource& source) {
    MaskLayout layout =
        pairMasksWithPages(source.files(), source, [&source](const std::string& name) { return source.root() / name; });
    const fs::path& imageDirectory = source.options().imageDirectory;
    if (!layout.hasPairs() && !imageDirectory.empty() && !fs::equivalent(imageDirectory, source.root()))
        layout = pairWithExternalImages(source);
    if (!layout.hasPairs()) return std::nullopt;

    const fs::path& root = source.root();
    for (const auto& [file, cause] : layout.unpairedMasks)
        source.diagnostics()->addProblem(cause.withFile(root / file));
    std::vector<fs::path> masks;
    for (const MaskPair& pair : layout.pairs) {
        if (!pair.mask.empty()) masks.push_back(root / pair.mask);
    }
    const auto decoder =
        std::make_shared<const MaskDecoder>(findClassList(source), masks, *source.diagnostics(), source.task());
    DatasetIndex datasetIndex{.classes = decoder->classes()};
    for (const MaskPair& pair : layout.pairs) {
        DatasetItem& item = datasetIndex.items.emplace_back(DatasetItem{pair.name, root / pair.image});
        if (pair.mask.empty()) continue;
        item.loadLabels = [decoder, mask = root / pair.mask,
                           objects = pair.objects.empty() ? fs::path() : root / pair.objects](Size size) {
            return readMaskFiles(*decoder, mask, objects, false, size);
        };
    }
    return datasetIndex;
}

class MasksWriter : public RasterWriter {
public:
    using RasterWriter::RasterWriter;

    void addImage(const ExportEntry& entry, Labels labels) override {
        const fs::path split = entry.splitDirectory;
        const std::string file = entry.stem + ".png";
        copyUprightImage(entry, split / "images" / entry.name);
        writeFile(split / "masks" / file, encodeLabelMap(labels.classes, classes()));
        if (!labels.objects.empty()) writeFile(split / "objects" / file, encodeObjectMap(labels.objects));
    }

    void finish(std::span<const ExportEntry> entries) override {
        std::set<std::string> splits;
        for (const ExportEntry& entry : entries) splits.insert(entry.splitDirectory);
        for (const std::string& split : splits)
            writeFile(fs::path(split) / "classes.txt", formatClassNamesFile(classes()));
    }
};

}  // namespace

DatasetFormat makeMasksFormat() {
    return {"masks", i18n::trLater("Images and masks"), readMasks, makeWriter<MasksWriter>};
}

}  // namespace dn
