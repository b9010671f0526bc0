#include "core/project/editing/label_editor.h"

#include <ranges>

namespace dn {

LabelEditor::LabelEditor(LabelLayers layers) : layers_(std::move(layers)), labels_(flattenLayers(layers_)) {
    Region region;
    for (const ObjectPtr& object : objects().list()) {
        if (object->isHidden || object->classId == ignoreId) region.append_range(object->region);
    }
    redraw(normalizeRegion(std::move(region)));
}

ObjectPtr LabelEditor::findObjectAt(Point pixel) const {
    return labels_.objects.bounds().contains(pixel) ? objects().findByIndex(labels_.objects.at(pixel.x, pixel.y))
                                                    : nullptr;
}

Box LabelEditor::apply(const LabelChange& change) {
    const Region dirtyRegion = change.computeDirtyRegion();
    change.apply(layers_);
    redraw(dirtyRegion);
    Box area = computeBounds(dirtyRegion);
    for (const auto& [before, after] : change.objects() | std::views::values) {
        for (const ObjectPtr& object : {before, after}) {
            if (object && object->region.empty()) area = unite(area, object->computeBounds());
        }
    }
    return area;
}

Box LabelEditor::updateHiddenClasses(const ProjectSettings& settings) {
    ClassLookupTable<bool> isHidden{};
    std::ranges::transform(settings.computeIdRemap(), isHidden.begin(),
                           [&settings](ClassId id) { return id == unpaintedId || settings.hidden.contains(id); });
    if (isHidden == isClassHidden_) return {};
    Region region;
    for (const ObjectPtr& object : objects().list()) {
        if (isHidden[object->classId] != isClassHidden_[object->classId]) region.append_range(object->region);
    }
    region = normalizeRegion(std::move(region));
    isClassHidden_ = isHidden;
    redraw(region);
    return computeBounds(region);
}

void LabelEditor::redraw(const Region& region) {
    redrawLabels(labels_, layers_, region,
                 [this](const ObjectRecord& object) { return object.isHidden || isClassHidden_[object.classId]; });
}

}  // namespace dn
