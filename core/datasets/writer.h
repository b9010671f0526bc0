#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/datasets/format.h"
#include "core/datasets/losses.h"
#include "core/project/labels/label_layers.h"

namespace dn {

/// One image to export. Its names are sanitized and unique within its directory.
struct ExportEntry {
    std::size_t index = 0;  ///< Index in the export's entry list.
    const DatasetItem* item = nullptr;
    std::vector<std::string> splits;  ///< The item's splits, or else the one that it was imported from.
    std::string split;                ///< The image's smallest split, or `defaultSplitName`.
    std::string splitDirectory;       ///< Equals `split` if the export has a directory per split; otherwise empty.
    std::string name;                 ///< Relative path with extension.
    std::string stem;                 ///< `name` without its extension, unless that would collide with another entry.
    Size size;

    /// Image file name for formats that pair an image with its labels by stem only.
    std::string stemWithExtension() const { return stem + std::filesystem::path(name).extension().string(); }
};

/// The parameters of a DatasetWriter.
struct ExportContext {
    const DatasetIndex& dataset;
    const DatasetFormat& format;
    std::filesystem::path outputDirectory;  ///< Empty for a preview, which counts the losses and writes nothing.
    MetadataPolicy metadataPolicy;
    Diagnostics& diagnostics;
    LossCounter& losses;
};

/// Writes one export into an empty directory. Most formats derive from RasterWriter or ShapeWriter.
class DatasetWriter {
public:
    explicit DatasetWriter(ExportContext context) : context_(std::move(context)) {}
    virtual ~DatasetWriter() = default;
    DatasetWriter(const DatasetWriter&) = delete;
    DatasetWriter& operator=(const DatasetWriter&) = delete;

    /// Adds a labeled image. Called concurrently. Throwing Error skips only this entry; throwing StorageError aborts
    /// the export.
    virtual void addEntry(const ExportEntry& entry) = 0;

    /// Adds an image without labels. Returns false if the format does not support unlabeled images.
    virtual bool addUnlabeledImage(const ExportEntry& /*entry*/) { return false; }

    /// Called last, with the successfully added entries in order.
    virtual void finish(std::span<const ExportEntry> /*added*/) {}

protected:
    const ExportContext& context() const { return context_; }
    bool isPreview() const { return context_.outputDirectory.empty(); }
    const ClassTable& classes() const { return context_.dataset.classes; }
    const DecodeOptions& decodeOptions() const { return context_.dataset.decodeOptions; }
    Diagnostics& diagnostics() const { return context_.diagnostics; }
    std::optional<ClassId> backgroundClassId() const { return backgroundClassId_; }

    /// Returns `ignoreLabel` for `ignoreId`.
    std::string getClassName(ClassId id) const;

    /// Both apply the MetadataPolicy to the source's fields.
    LabelLayers loadLayers(const ExportEntry& entry) const;
    std::vector<SourceFile> listSourceFiles() const;

    void addLoss(const ExportEntry& entry, Loss loss, std::size_t objectCount = 1) const {
        context_.losses.add(loss, entry.item->name, objectCount);
    }

    /// Returns the result of listCountedObjects, and counts the specks that it leaves out as lost.
    std::vector<ObjectPtr> listExportedObjects(const ExportEntry& entry, const LabelLayers& layers) const;

    // These write nothing in a preview.

    void writeFile(const std::filesystem::path& relativePath, std::string_view bytes) const;
    void writeFile(const std::filesystem::path& relativePath, std::span<const std::string_view> parts) const;

    /// Copies the image without re-encoding (a stack page is extracted losslessly) and applies the MetadataPolicy.
    void copyImage(const ExportEntry& entry, const std::filesystem::path& relativePath) const;

    /// Like copyImage, but applies the EXIF orientation to the pixels, for formats whose readers may ignore it.
    void copyUprightImage(const ExportEntry& entry, const std::filesystem::path& relativePath) const;

private:
    std::string applyMetadataPolicy(const ExportEntry& entry, std::string imageBytes) const;
    void applyMetadataPolicyToFields(std::string& fields) const;

    ExportContext context_;
    std::optional<ClassId> backgroundClassId_ = findBackgroundId(classes());
};

template <class WriterType>
std::unique_ptr<DatasetWriter> makeWriter(const ExportContext& context) {
    return std::make_unique<WriterType>(context);
}

}  // namespace dn
