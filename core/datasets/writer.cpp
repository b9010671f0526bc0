#include "core/datasets/writer.h"

#include <algorithm>

#include "core/datasets/formats/common/class_list.h"
#include "core/datasets/formats/common/shapes.h"
#include "core/datasets/formats/common/source_fields.h"
#include "core/datasets/item_layers.h"
#include "core/domain/translation.h"
#include "core/io/image_file.h"
#include "core/io/metadata/jpeg_metadata.h"
#include "core/io/metadata/strip_metadata.h"
#include "core/io/tiff_file.h"
#include "core/platform/files.h"
#include "core/project/labels/final_labels.h"

namespace dn {

namespace {

/// Returns the number of connected foreground regions that neither a record nor one of `counted` covers.
std::size_t countSpecks(const LabelLayers& layers, std::vector<ObjectPtr> counted, std::optional<ClassId> background) {
    Region specks;
    layers.regions.forEachRun([&](Span span, ClassId id) {
        if (id < maxClasses && id != background) appendSpan(specks, span);
    });
    if (specks.empty()) return 0;
    std::erase_if(counted, [](const ObjectPtr& object) { return object->id != 0; });
    counted.append_range(layers.objects.list());
    return countComponents(subtractRegion(specks, uniteObjectRegions(counted)));
}

}  // namespace

std::string DatasetWriter::getClassName(ClassId id) const {
    return id == ignoreId ? ignoreLabel : classes()[findClassIndexById(classes(), id).value_or(0)].name;
}

LabelLayers DatasetWriter::loadLayers(const ExportEntry& entry) const {
    LabelLayers layers = loadItemLayers(*entry.item, entry.size);
    if (!layers.source.format.empty()) applyMetadataPolicyToFields(layers.source.text);
    return layers;
}

std::vector<SourceFile> DatasetWriter::listSourceFiles() const {
    std::vector<SourceFile> files = context_.dataset.sourceFiles;
    for (SourceFile& file : files) applyMetadataPolicyToFields(file.fields);
    return files;
}

void DatasetWriter::applyMetadataPolicyToFields(std::string& fields) const {
    if (context_.metadataPolicy == MetadataPolicy::keep) return;
    Json parsed = parseJson(fields);
    if (!removePersonalFields(parsed)) return;
    fields = toJsonString(parsed);
    diagnostics().addNote(i18n::tr("User names, email addresses and GPS positions in the source's fields are removed"));
}

std::vector<ObjectPtr> DatasetWriter::listExportedObjects(const ExportEntry& entry, const LabelLayers& layers) const {
    std::vector<ObjectPtr> objects = listCountedObjects(layers, backgroundClassId());
    if (!objects.empty() && objects.front()->id == 0)
        diagnostics().addImageNote(i18n::tr("Labels without object ids became one object for each connected patch"),
                                   entry.item->name);
    addLoss(entry, Loss::specks, countSpecks(layers, objects, backgroundClassId()));
    return objects;
}

void DatasetWriter::writeFile(const std::filesystem::path& relativePath, std::string_view bytes) const {
    if (!isPreview()) writeNewFile(context_.outputDirectory / relativePath, bytes);
}

void DatasetWriter::writeFile(const std::filesystem::path& relativePath,
                              std::span<const std::string_view> parts) const {
    if (!isPreview()) writeAtomically(context_.outputDirectory / relativePath, parts);
}

std::string DatasetWriter::applyMetadataPolicy(const ExportEntry& entry, std::string imageBytes) const {
    if (context_.metadataPolicy == MetadataPolicy::keep) return imageBytes;
    return stripMetadata(imageBytes, entry.item->imageFile);
}

void DatasetWriter::copyImage(const ExportEntry& entry, const std::filesystem::path& relativePath) const {
    if (isPreview()) return;
    writeFile(relativePath,
              applyMetadataPolicy(entry, readImageBytes(entry.item->imageFile, decodeOptions().pageMode)));
}

void DatasetWriter::copyUprightImage(const ExportEntry& entry, const std::filesystem::path& relativePath) const {
    if (isPreview()) return;
    if (!hasExifTransform(entry.item->imageFile)) {
        copyImage(entry, relativePath);
        return;
    }
    if (getLowercaseExtension(relativePath).starts_with(".tif")) {
        writeFile(relativePath, encodeTiffChannels(readPlanes(entry.item->imageFile, decodeOptions().pageMode)));
    } else {
        const std::filesystem::path file = context_.outputDirectory / relativePath;
        writeImage(file, readImage(entry.item->imageFile, decodeOptions()));
        const std::string original = readImageBytes(entry.item->imageFile, decodeOptions().pageMode);
        if (const std::string upright = readBytes(file); hasJpegSignature(original) && hasJpegSignature(upright))
            writeAtomically(file, applyMetadataPolicy(entry, copyJpegMetadata(original, upright)));
    }
    diagnostics().addImageNote(i18n::tr("Images with an EXIF rotation were saved again upright, to match their labels"),
                               entry.item->name);
}

}  // namespace dn
