#include <format>
#include <map>
#include <utility>

#include "core/datasets/formats/coco/coco.h"
#include "core/datasets/formats/coco/coco_annotation.h"
#include "core/datasets/formats/coco/coco_header.h"
#include "core/datasets/formats/common/id_allocator.h"
#include "core/datasets/formats/common/json_attributes.h"
#include "core/datasets/formats/common/shape_rasterizer.h"
#include "core/datasets/formats/common/shape_writer.h"
#include "core/domain/translation.h"

namespace dn {
namespace {

/// Sorts by source file, and then by the position in it. New entries come last.
using CocoOrder = std::pair<std::size_t, std::int64_t>;

/// Ids are assigned when all images are known.
struct PendingCocoAnnotation {
    const ExportEntry* entry = nullptr;
    CocoOrder order;
    Json id;  ///< Null for a new object.
    Json imageId;
    std::string otherMembers;  ///< A JSON object.
};

struct PendingCocoImage {
    CocoOrder order;
    Json fields;
    std::vector<PendingCocoAnnotation> annotations;
};

/// New objects get `iscrowd` 0 also as RLE, because training frameworks drop crowd annotations.
class CocoWriter : public ShapeWriter {
public:
    explicit CocoWriter(const ExportContext& context)
        : ShapeWriter(context, {.attributes = true, .crowds = true}), images_(context.dataset.items.size()) {
        if (categories_.hasShiftedIds())
            diagnostics().addNote(i18n::tr("COCO's category ids start at 1, so each is its class's id plus one"));
    }

    void addImage(const ExportEntry& entry, ExportImage image) override {
        const ImageSource source = image.source.value_or(ImageSource());
        const std::size_t fileIndex = std::ranges::find(files_, source.fileKey, &SourceFile::key) - files_.begin();
        PendingCocoImage pending{{fileIndex, source.position}, source.fields};
        pending.fields["file_name"] = entry.name;
        if (!image.source) pending.fields.update({{"width", entry.size.width}, {"height", entry.size.height}});
        for (ExportShape& shape : image.shapes) {
            Json annotation = makeAnnotation(entry, shape, source.fileKey);
            PendingCocoAnnotation& added = pending.annotations.emplace_back(
                nullptr, shape.source ? CocoOrder(fileIndex, shape.position) : CocoOrder(files_.size() + 1, 0),
                getJsonMember(annotation, "id"), getJsonMember(annotation, "image_id"));
            annotation.erase("id");
            annotation.erase("image_id");
            added.otherMembers = toJsonString(annotation);
        }
        copyUprightImage(entry, std::filesystem::path("images") / entry.split / entry.name);
        images_[entry.index] = std::move(pending);
    }

    void finish(std::span<const ExportEntry> entries) override {
        std::map<std::string, std::vector<const ExportEntry*>> entriesBySplit;
        for (const ExportEntry& entry : entries) {
            entriesBySplit[entry.split].push_back(&entry);
            reserveSourceIds(images_[entry.index]);
        }
        for (const SourceFile& file : files_) {
            // The ids of deleted images and objects are not reused.
            const Json fields = parseJson(file.fields);
            for (const auto& [ids, key] :
                 {std::pair(&imageIds_, "nextImageId"), {&annotationIds_, "nextAnnotationId"}}) {
                if (const Json& nextId = getJsonMember(fields, key); nextId.is_number_unsigned())
                    ids->advancePast(std::to_string(nextId.get<std::uint64_t>() - 1));
            }
        }
        for (auto& [split, splitEntries] : entriesBySplit) writeSplit(split, std::move(splitEntries));
    }

private:
    Json makeAnnotation(const ExportEntry& entry, ExportShape& shape, const std::string& fileKey) const {
        const ObjectRecord& object = *shape.object;
        Json annotation = shape.source ? std::move(shape.source->annotations[0]) : Json{{"iscrowd", 0}};
        annotation["category_id"] =
            categories_.getId(object.classId, fileKey, getJsonMember(annotation, "category_id"));
        if (isCocoCrowd(annotation) != object.isCrowd) annotation["iscrowd"] = object.isCrowd ? 1 : 0;
        updateJsonAttributes(annotation, "attributes", object.attributes);
        if (shape.hasSourceGeometry()) return annotation;
        const bool isPolygon = !isBoxWithoutMask(object) && keepsPolygon(entry, shape, [&] {
            return fillCornerPolygon(object.geometry.parts, entry.size);
        });
        if (!isPreview()) setCocoGeometry(annotation, object, isPolygon, entry.size);
        return annotation;
    }

    void reserveSourceIds(const PendingCocoImage& image) {
        imageIds_.reserve(jsonToString(getJsonMember(image.fields, "id")));
        for (const PendingCocoAnnotation& annotation : image.annotations)
            annotationIds_.reserve(jsonToString(annotation.id));
    }

    static void appendElement(std::string& list, const std::string& element) {
        list.append(list.empty() ? "\n" : ",\n").append(element);
    }

    void writeSplit(const std::string& split, std::vector<const ExportEntry*> entries) {
        std::ranges::stable_sort(entries, {}, [this](const ExportEntry* entry) { return images_[entry->index].order; });
        CocoHeader header;
        std::string imageList;
        std::vector<PendingCocoAnnotation> annotations;
        std::unordered_set<std::string> usedIds;
        for (const ExportEntry* entry : entries) {
            PendingCocoImage image = std::move(images_[entry->index]);
            if (image.order.first < files_.size()) header.addImage(files_[image.order.first], image.fields);
            Json& id = image.fields["id"];
            if (id.is_null() || !usedIds.insert(jsonToString(id)).second) id = imageIds_.allocate();
            appendElement(imageList, toJsonString(image.fields));
            for (PendingCocoAnnotation& annotation : image.annotations) {
                annotation.entry = entry;
                if (jsonToString(annotation.imageId) != jsonToString(id)) annotation.imageId = id;
                annotations.push_back(std::move(annotation));
            }
        }
        const std::string root = toJsonString(header.build(categories_));
        const std::string annotationList = formatAnnotations(std::move(annotations));
        const std::array<std::string_view, 6> parts{std::string_view(root).substr(0, root.size() - 1),
                                                    ",\n\"images\": [",
                                                    imageList,
                                                    "],\n\"annotations\": [",
                                                    annotationList,
                                                    "]}\n"};
        writeFile("annotations/instances_" + split + ".json", parts);
    }

    std::string formatAnnotations(std::vector<PendingCocoAnnotation> annotations) {
        std::ranges::stable_sort(annotations, {}, &PendingCocoAnnotation::order);
        std::string list;
        std::unordered_set<std::string> usedIds;
        for (auto& [entry, order, id, imageId, otherMembers] : annotations) {
            const bool isDuplicate = !id.is_null() && !usedIds.insert(jsonToString(id)).second;
            if (isDuplicate) addLoss(*entry, Loss::ids);
            if (isDuplicate || id.is_null()) id = annotationIds_.allocate();
            appendElement(list, std::format(R"({{"id":{},"image_id":{},{})", toJsonString(id), toJsonString(imageId),
                                            std::exchange(otherMembers, {}).substr(1)));
        }
        return list;
    }

    std::vector<SourceFile> files_ = listOwnSourceFiles();
    CocoCategories categories_{classes(), files_};
    std::vector<PendingCocoImage> images_;
    IdAllocator imageIds_;
    IdAllocator annotationIds_;
};

}  // namespace

DatasetFormat makeCocoFormat() { return {cocoFormatName, "COCO", readCoco, makeWriter<CocoWriter>}; }

}  // namespace dn
