#include "core/datasets/item_layers.h"

#include "core/project/labels/fill.h"
#include "core/project/labels/final_labels.h"

namespace dn {

void setLayerLoader(DatasetItem& item, std::optional<ClassId> background, std::function<LabelLayers(Size)> loadLayers) {
    item.loadLabels = [loadLayers, background](Size size) { return flattenItemLayers(loadLayers(size), background); };
    item.loadLayers = std::move(loadLayers);
}

LabelLayers loadItemLayers(const DatasetItem& item, Size size) {
    return item.loadLayers ? item.loadLayers(size) : makeLabelLayers(item.loadLabels(size));
}

Labels flattenItemLayers(const LabelLayers& layers, std::optional<ClassId> background) {
    Labels labels = flattenFinalLayers(layers, background);
    const auto isInstance = [background](const ObjectPtr& object) {
        return !object->region.empty() && object->classId != ignoreId && object->classId != background;
    };
    ClassLookupTable<bool> present = layers.regions.findPresentIds();
    present[ignoreId] = present[unpaintedId] = present[background.value_or(ignoreId)] = false;
    if (std::ranges::contains(present, true) && std::ranges::none_of(layers.objects.list(), isInstance))
        labels.objects = {};
    return labels;
}

bool hasNoLabeledPixels(const LabelLayers& layers) {
    return layers.regions == RunLengthMap(layers.size(), ignoreId) &&
           std::ranges::all_of(layers.objects.list(), [](const ObjectPtr& object) { return object->region.empty(); });
}

Annotation makeImportedAnnotation(LabelLayers layers) {
    if (!hasNoLabeledPixels(layers)) return {ImageStatus::approved, std::move(layers)};
    layers.regions = RunLengthMap(layers.size(), unpaintedId);
    return {ImageStatus::inProgress, std::move(layers)};
}

}  // namespace dn
