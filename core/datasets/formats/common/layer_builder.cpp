#include "core/datasets/formats/common/layer_builder.h"

#include <format>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/image/objects.h"

namespace dn {

LayerBuilder::LayerBuilder(std::string_view format, Diagnostics& diagnostics, std::filesystem::path annotationPath,
                           std::string imageName)
    : format_(format),
      diagnostics_(diagnostics),
      annotationPath_(std::move(annotationPath)),
      imageName_(std::move(imageName)) {}

void LayerBuilder::addShape(const Message& shapeName, const std::function<SourceShape()>& parse) {
    try {
        mergeShape(parse());
    } catch (const std::exception& error) {
        diagnostics_.addProblem(i18n::tr("{} of {} was left out: {}", shapeName, imageName_, getErrorMessage(error))
                                    .withFile(annotationPath_));
    }
    if (entries_.size() > maxObjects)
        throw Error(annotationPath_, i18n::tr("the object count of {} exceeds the limit of 65,535", imageName_));
}

void LayerBuilder::mergeShape(SourceShape shape) {
    const std::size_t index =
        shape.group.empty()
            ? entries_.size()
            : entryIndexByGroup_.try_emplace({shape.object.classId, shape.group}, entries_.size()).first->second;
    if (index == entries_.size()) {
        entries_.emplace_back(std::move(shape.object));
    } else {
        ObjectRecord& object = entries_[index].object;
        object.region.append_range(shape.object.region);
        object.zOrder = std::max(object.zOrder, shape.object.zOrder);
        if (object.geometry.kind == GeometryKind::polygon && shape.object.geometry.kind == GeometryKind::polygon) {
            object.geometry.parts.append_range(shape.object.geometry.parts);
        } else {
            object.geometry = {};
        }
    }
    ObjectSource& source = entries_[index].source;
    source.annotations.push_back(std::move(shape.annotation));
    source.positions.push_back(shape.position);
    source.hasKeypoints = source.hasKeypoints || shape.hasKeypoints;
    source.hasOtherFields = source.hasOtherFields || shape.hasOtherFields;
}

LabelLayers LayerBuilder::finish(Size size, ClassId defaultClassId, ImageSource imageSource) {
    imageSource.imageKey = makeSourceKey(
        std::format("{} {} {} {}", imageSource.fileKey, imageSource.position, entries_.size(), imageName_));
    for (auto& [object, source] : entries_)
        source.isForeground = object.classId != defaultClassId && object.classId != ignoreId;
    // Shapes of the background get the last ids, so that the ids in the object map have no gaps.
    std::ranges::stable_partition(entries_, [](const Entry& entry) { return entry.source.isForeground; });
    bool hasPixels = false;
    bool hasObjectWithoutMask = false;
    std::vector<std::tuple<int, std::int64_t, std::int64_t, std::size_t>> order;
    for (auto& [object, source] : entries_) {
        if (source.positions.size() > 1) object.region = normalizeRegion(std::move(object.region));
        order.emplace_back(object.zOrder, -computeArea(object.region), source.positions.front(), order.size());
        hasPixels = hasPixels || !object.region.empty();
        hasObjectWithoutMask = hasObjectWithoutMask || (object.geometry.kind != GeometryKind::mask &&
                                                        object.geometry.kind != GeometryKind::polygon);
    }
    std::ranges::sort(order);
    LabelLayers layers{RunLengthMap(size, hasObjectWithoutMask && !hasPixels ? ignoreId : defaultClassId),
                       {},
                       {format_, serializeSource(imageSource)}};
    for (int zOrder = 0; const auto& [sourceZOrder, negatedArea, position, index] : order) {
        auto& [object, source] = entries_[index];
        source.id = object.id = object.index = static_cast<ObjectId>(index + 1);
        source.imageKey = imageSource.imageKey;
        object.zOrder = ++zOrder;
        object.source = {format_, serializeSource(std::move(source))};
        object.hasSourceGeometry = true;
        layers.objects.insert(std::make_shared<const ObjectRecord>(std::move(object)));
    }
    return layers;
}

}  // namespace dn
