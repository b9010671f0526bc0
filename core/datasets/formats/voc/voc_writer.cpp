#include <atomic>
#include <map>

#include "core/datasets/formats/common/class_list.h"
#include "core/datasets/formats/common/raster_writer.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/datasets/formats/voc/voc.h"
#include "core/domain/tr.h"
#include "core/image/objects.h"
#include "core/io/png_encoder.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

class VocWriter : public RasterWriter {
public:
    explicit VocWriter(ExportContext context)
        : RasterWriter(std::move(context)), distinctColorClasses_(makeColorsDistinct(classes())) {}

    void addImage(const ExportEntry& entry, Labels labels) override {
        const std::string file = entry.stem + ".png";
        copyUprightImage(entry, "JPEGImages" / fs::path(entry.stemWithExtension()));
        writeFile(fs::path("SegmentationClass") / file, encodeLabelMap(labels.classes, distinctColorClasses_));
        if (!labels.objects.empty()) writeFile(fs::path("SegmentationObject") / file, encodeObjectMask(entry, labels));
        if (std::ranges::contains(labels.classes.pixels(), ignoreId)) hasIgnored_ = true;
    }

    void finish(std::span<const ExportEntry> entries) override {
        std::map<std::string, std::string> lists;
        for (const ExportEntry& entry : entries) {
            for (const std::string& split : entry.splits)
                lists[getFileName(sanitizeRelativePath(split))] += entry.stem + '\n';
            if (entry.splits.empty()) lists[defaultSplitName] += entry.stem + '\n';
        }
        for (const auto& [split, ids] : lists) writeImageSet(split + ".txt", ids);
        writeFile("labelmap.txt", formatLabelMapFile(distinctColorClasses_, hasIgnored_));
        for (const ClassInfo& info : classes()) {
            if (!info.name.contains(':') && !info.name.starts_with('#')) continue;
            diagnostics().addNote(
                i18n::tr("CVAT and Datumaro cannot read the class name \"{}\" in labelmap.txt", info.name));
        }
    }

protected:
    /// Datumaro detects VOC only if ImageSets/Main has lists too.
    virtual void writeImageSet(const std::string& name, const std::string& ids) const {
        for (const char* task : {"Segmentation", "Main"}) writeFile(fs::path("ImageSets") / task / name, ids);
    }

private:
    /// Encodes a palette PNG with 255 for void. With more than 254 objects, uses 16 bits and skips id 255.
    std::string encodeObjectMask(const ExportEntry& entry, const Labels& labels) const {
        ObjectMap ids = labels.objects;
        if (std::ranges::max(ids.pixels()) >= ignoreId && compactObjectIds(ids) >= ignoreId) {
            diagnostics().addImageNote(
                i18n::tr("Past 254 objects the object mask has 16 bits, which other VOC readers may refuse"),
                entry.item->name);
            return encodeObjectMap(ids);
        }
        LabelMap indices(ids.size());
        std::ranges::transform(ids.pixels(), labels.classes.pixels(), indices.data(), [](ObjectId id, ClassId classId) {
            return id == 0 && classId == ignoreId ? ignoreId : static_cast<ClassId>(id);
        });
        return encodeLabelMap(indices, {});
    }

    /// Renumbers the objects consecutively, and returns the highest id.
    static int compactObjectIds(ObjectMap& objects) {
        std::vector<ObjectId> ids(maxObjects + 1);
        for (const ObjectId id : objects.pixels()) ids[id] = 1;
        ids[0] = 0;
        const bool canSkipIgnoreId = std::ranges::count(ids, 1) < maxObjects;
        int lastId = 0;
        for (ObjectId& id : ids) {
            if (id == 0) continue;
            lastId += lastId + 1 == ignoreId && canSkipIgnoreId ? 2 : 1;
            id = lastId;
        }
        for (ObjectId& id : objects.pixels()) id = ids[id];
        return lastId;
    }

    ClassTable distinctColorClasses_;
    std::atomic<bool> hasIgnored_ = false;
};

/// CVAT builds its shapes from the object masks, so every labeled pixel must belong to a single-class object.
class CvatMaskWriter : public VocWriter {
public:
    using VocWriter::VocWriter;

    void addImage(const ExportEntry& entry, Labels labels) override {
        Labels counted = countObjects(std::move(labels), backgroundClassId()).labels;
        std::ranges::transform(counted.classes.pixels(), counted.objects.pixels(), counted.classes.data(),
                               [speckId = backgroundClassId().value_or(ignoreId)](ClassId id, ObjectId object) {
                                   return object == 0 && id != ignoreId ? speckId : id;
                               });
        VocWriter::addImage(entry, std::move(counted));
    }

protected:
    bool holdsClassRegions() const override { return false; }

    void writeImageSet(const std::string& name, const std::string& ids) const override {
        writeFile(fs::path("ImageSets/Segmentation") / name, ids);
    }
};

}  // namespace

DatasetFormat makeVocFormat() { return {"voc", "PASCAL VOC", readVoc, makeWriter<VocWriter>, true}; }

DatasetFormat makeCvatMaskFormat() {
    return {"cvat", i18n::trLater("CVAT segmentation masks"), nullptr, makeWriter<CvatMaskWriter>, true, ".zip"};
}

}  // namespace dn
