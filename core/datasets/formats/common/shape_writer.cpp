#include "core/datasets/formats/common/shape_writer.h"

#include <ranges>
#include <set>

#include "core/datasets/item_layers.h"
#include "core/domain/tr.h"
#include "core/platform/text.h"

namespace dn {
namespace {

constexpr std::int64_t firstNewPosition = 1'000'000'000'000;

ObjectPtr applyDefaultAttributes(const ObjectPtr& object, const DatasetIndex& dataset) {
    const auto definitions = dataset.attributes.find(object->classId);
    if (definitions == dataset.attributes.end()) return object;
    auto completed = std::make_shared<ObjectRecord>(*object);
    for (const AttributeDefinition& definition : definitions->second) {
        if (definition.defaultValue) completed->attributes.try_emplace(definition.name, *definition.defaultValue);
    }
    return completed;
}

}  // namespace

std::vector<ObjectPtr> ExportImage::listObjects() const {
    return {std::from_range, shapes | std::views::transform(&ExportShape::object)};
}

bool isOnTopByArea(const ExportShape& upper, const ExportShape& lower) {
    return std::pair(-computeArea(upper.object->region), upper.position) >
           std::pair(-computeArea(lower.object->region), lower.position);
}

void ShapeWriter::addEntry(const ExportEntry& entry) {
    const LabelLayers layers = loadLayers(entry);
    ExportImage image{.source = parseImageSource(layers.source), .hasLabeledPixels = !hasNoLabeledPixels(layers)};
    if (image.source && layers.source.format != context().format.name) {
        addLoss(entry, Loss::tags, image.source->tagCount);
        image.source.reset();
    }
    // Shapes of the background and of ignored pixels do not count as objects, but keep their z-order among them.
    std::vector<ObjectPtr> objects = listExportedObjects(entry, layers);
    std::erase_if(objects, [](const ObjectPtr& object) { return object->id != 0; });
    objects.append_range(layers.objects.list());
    for (ObjectPtr& object : objects) image.shapes.push_back(makeShape(entry, std::move(object), image.source));
    subtractUnsupportedShapes(entry, image);
    addIgnoredShape(entry, layers, image);
    for (std::int64_t position = firstNewPosition; ExportShape& shape : image.shapes)
        shape.position = shape.source ? shape.source->positions.front() : position++;
    if (!capabilities_.zOrder) countZOrderLosses(entry, image);
    try {
        addImage(entry, std::move(image));
    } catch (const Json::exception& error) {
        throw Error(i18n::tr("the stored source fields are corrupt: {:.200}", getJsonErrorCause(error)));
    }
}

ExportShape ShapeWriter::makeShape(const ExportEntry& entry, ObjectPtr object,
                                   const std::optional<ImageSource>& image) const {
    if (!capabilities_.attributes && !object->attributes.empty()) addLoss(entry, Loss::attributes);
    if (!capabilities_.crowds && object->isCrowd) addLoss(entry, Loss::crowds);
    if (std::optional<ObjectSource> source = parseObjectSource(object->source)) {
        const bool isOriginal = image && object->source.format == context().format.name &&
                                source->imageKey == image->imageKey && source->id == object->id;
        // Deleting a class can turn its objects into background, which the source may have no label for.
        if (isOriginal && (isForeground(object->classId) || !source->isForeground))
            return {std::move(object), std::move(source)};
        if (source->hasKeypoints) addLoss(entry, Loss::keypoints);
        if (source->hasOtherFields) addLoss(entry, Loss::otherFields);
    }
    return {applyDefaultAttributes(object, context().dataset)};
}

/// Removes the shapes that the format cannot hold. Those of the background or of ignored pixels hide the objects
/// beneath them, so their pixels are subtracted.
void ShapeWriter::subtractUnsupportedShapes(const ExportEntry& entry, ExportImage& image) const {
    Region subtrahend;
    for (ExportShape& shape : image.shapes | std::views::reverse) {
        const ClassId classId = shape.object->classId;
        if (!shape.source && !isForeground(classId) && (classId != ignoreId || !capabilities_.ignoredPixels)) {
            addLoss(entry, classId == ignoreId ? Loss::ignoredPixels : Loss::backgroundShapes);
            subtrahend = uniteRegions(subtrahend, std::exchange(shape.object, nullptr)->region);
            continue;
        }
        if (!intersectRegions(shape.object->region, subtrahend).empty()) {
            if (shape.object->geometry.kind != GeometryKind::mask) addLoss(entry, Loss::vertices);
            auto remainder = std::make_shared<ObjectRecord>(*shape.object);
            remainder->setGeometry({}, subtractRegion(remainder->region, subtrahend), remainder->author);
            shape.object = std::move(remainder);
        }
        const Geometry& geometry = shape.object->geometry;
        const bool holdsGeometry =
            isPolylineOrPoints(geometry) ? capabilities_.polylinesAndPoints : geometry.kind != GeometryKind::mask;
        if (shape.object->region.empty() && !holdsGeometry && !shape.hasSourceGeometry()) {
            addLoss(entry, Loss::objectsWithoutPixels);
            shape.object = nullptr;
        }
    }
    std::erase_if(image.shapes, [](const ExportShape& shape) { return !shape.object; });
}

void ShapeWriter::addIgnoredShape(const ExportEntry& entry, const LabelLayers& layers, ExportImage& image) const {
    // In these cases the reader ignores the pixels outside the shapes anyway.
    if (!image.hasLabeledPixels && (!image.shapes.empty() || capabilities_.unlabeledImages)) return;
    if (image.source && !backgroundClassId() && capabilities_.ignoredPixels) return;
    ObjectRecord ignored{.classId = ignoreId};
    layers.regions.forEachRun([&ignored](Span span, ClassId id) {
        if (id == ignoreId) appendSpan(ignored.region, span);
    });
    if (!ignored.region.empty())
        ignored.region = subtractRegion(ignored.region, uniteObjectRegions(layers.objects.list()));
    if (ignored.region.empty()) return;
    if (capabilities_.ignoredPixels) {
        image.shapes.emplace_back(std::make_shared<const ObjectRecord>(std::move(ignored)));
    } else {
        addLoss(entry, Loss::ignoredPixels, countComponents(ignored.region));
    }
}

void ShapeWriter::countZOrderLosses(const ExportEntry& entry, const ExportImage& image) const {
    std::set<int> upperIndices;
    for (const auto& [upper, lower] : findOverlaps(image.listObjects(), entry.size)) {
        if (!isOnTopByArea(image.shapes[upper], image.shapes[lower])) upperIndices.insert(upper);
    }
    addLoss(entry, Loss::zOrder, upperIndices.size());
}

std::vector<SourceFile> ShapeWriter::listOwnSourceFiles() const {
    std::vector<SourceFile> files = listSourceFiles();
    std::erase_if(files, [this](const SourceFile& file) { return file.format != context().format.name; });
    return files;
}

bool ShapeWriter::keepsPolygon(const ExportEntry& entry, const ExportShape& shape,
                               const std::function<Region()>& fillPolygon) const {
    const Geometry& geometry = shape.object->geometry;
    if (geometry.kind == GeometryKind::mask) return false;
    const auto hasArea = [](const std::vector<PointF>& part) { return part.size() >= 3; };
    if (geometry.kind == GeometryKind::polygon && std::ranges::all_of(geometry.parts, hasArea)) {
        if (fillPolygon() == shape.object->region) return true;
        if (shape.source) {
            addLoss(entry, Loss::boundaryPixels);
            return true;
        }
    }
    addLoss(entry, shape.object->region.empty() ? Loss::objectsWithoutPixels : Loss::vertices);
    return false;
}

std::string ShapeWriter::chooseLabel(ClassId id, const std::string& sourceLabel) const {
    const std::string label = normalizeName(sourceLabel);
    const bool isCurrent = id == backgroundClassId() ? isSameClassName(label, "background") : label == getClassName(id);
    return isCurrent ? sourceLabel : getClassName(id);
}

}  // namespace dn
