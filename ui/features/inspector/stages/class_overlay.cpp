#include "ui/features/inspector/stages/class_overlay.h"

#include <QCoreApplication>
#include <algorithm>

#include "core/image/bilinear.h"
#include "core/image/resample.h"
#include "core/inference/probabilities.h"
#include "core/project/labels/fill.h"
#include "core/project/labels/final_labels.h"
#include "ui/document/label_edits.h"

namespace dn::ui {
namespace {

/// Limits maps that are built on the GUI thread to about one screen of pixels.
Size limitToScreenArea(Size size) { return shrinkToArea(size, 2'000'000); }

ClassTable makeOverlayClassTable(ClassTable classes, const ProjectSettings& settings) {
    if (const auto background = findBackgroundIndex(classes)) classes.erase(classes.begin() + *background);
    for (ClassInfo& info : classes) info.color = getModelClassColor(settings, info);
    return classes;
}

ClassOverlay makeUserLabelsOverlay(const Document& document, const ProjectSettings& settings) {
    const LabelMap& stored = document.labels().classes;
    const Size size = limitToScreenArea(stored.size());
    Annotation downsampled{document.status(), makeLabelLayers({resampleIds(stored, stored.bounds(), size)})};
    for (const Box& box : document.approvedBoxes())
        downsampled.approvedBoxes.push_back(Grid(stored.bounds(), size).mapToCells(box));
    LabelMap ids;
    try {
        ids = finalizeLabels(std::move(downsampled), settings).classes;
    } catch (const Error&) {
        return {};  // The labels contain an undeclared class id, which training and export report.
    }
    ClassTable classes = settings.classes;
    std::erase_if(classes, [&](const ClassInfo& info) { return info.id == settings.findBackground(); });
    return {std::make_shared<const LabelMap>(std::move(ids)), stored.bounds(), classes};
}

ClassOverlay makeStageOverlay(const Prediction& prediction, Stage stage, const ProjectSettings& settings) {
    const Pipeline& pipeline = prediction.pipeline;
    return {prediction.labels(stage), pipeline.source().window, makeOverlayClassTable(pipeline.classes(), settings)};
}

constexpr int unlabeledClassKey = -1;
constexpr int backgroundClassKey = -2;

/// Maps each class id of `view` to a key that is equal for the same class in every view.
ClassLookupTable<int> computeClassKeys(View view, const ClassOverlay& classOverlay, const ProjectSettings& settings) {
    ClassLookupTable<int> classKeys{};
    classKeys.fill(backgroundClassKey);
    if (view == View::labels) classKeys[ignoreId] = unlabeledClassKey;
    for (const ClassInfo& info : classOverlay.classes) {
        const auto projectClassId = view == View::labels ? info.id : settings.mapModelClass(info.name);
        if (projectClassId && !settings.isObjectClass(*projectClassId)) continue;
        classKeys[info.id] = projectClassId ? *projectClassId : static_cast<int>(classKeys.size()) + info.id;
    }
    return classKeys;
}

/// Resamples the ids of `classOverlay` within `box`, which must lie inside its bounds, to `size`.
LabelMap resampleOverlayIds(const ClassOverlay& classOverlay, const Box& box, Size size) {
    return resampleIds(*classOverlay.ids, Grid(classOverlay.bounds, classOverlay.ids->size()).mapToCells(box), size,
                       ignoreId);
}

}  // namespace

void ClassOverlay::draw(const RenderTarget& frame, std::uint8_t fillAlpha) const {
    if (!ids) return;
    Overlay overlay{ids.get(), nullptr, bounds};
    for (const ClassInfo& info : classes) overlay.styles[info.id] = {info.color, fillAlpha, true};
    drawOverlay(frame, overlay);
}

ClassTable ClassOverlay::computeLegend() const {
    if (!ids) return {};
    ClassLookupTable<int> areas{};
    const int rowStride = 1 + static_cast<int>(ids->size().area() / 3'000'000);
    for (int y = 0; y < ids->height(); y += rowStride) {
        for (const ClassId id : std::span(ids->row(y), ids->width())) ++areas[id];
    }
    ClassTable result = classes;
    std::erase_if(result, [&areas](const ClassInfo& info) { return areas[info.id] == 0; });
    std::ranges::stable_sort(result, std::greater(), [&areas](const ClassInfo& info) { return areas[info.id]; });
    return result;
}

ClassOverlay makeViewOverlay(View view, const InspectionState& inspection) {
    const Document* document = inspection.workspace().navigator().document();
    const ProjectSettings& settings = inspection.workspace().session().settings();
    if (document == nullptr || !hasClassMap(view)) return {};
    const auto stage = inspection.findStage(view);
    if (!stage) return makeUserLabelsOverlay(*document, settings);

    const auto& prediction = inspection.segmentationController().prediction();
    if (!prediction) return {};
    const ClassTable& classes = prediction->pipeline.classes();
    if (view != View::boxMask) return makeStageOverlay(*prediction, *stage, settings);
    const BoxResult* box = inspection.selectedBox();
    if (box == nullptr) return {};
    const Box crop = box->scores->crop;
    const Box clippedCrop = intersect(crop, prediction->pipeline.source().window);
    const LabelMap cropLabels =
        computeArgmaxLabels(softmax(box->scores->scores), classes, limitToScreenArea(crop.size()));
    return {std::make_shared<const LabelMap>(cropLabels.cropped(Grid(crop, cropLabels.size()).mapToCells(clippedCrop))),
            clippedCrop, makeOverlayClassTable(classes, settings)};
}

ClassOverlay makeResultOverlay(const InspectionState& inspection) {
    const auto& result = inspection.segmentationController().result();
    if (!result) return {};
    return {{result, &result->classes},
            result->classes.bounds(),
            makeOverlayClassTable(inspection.modelManager().model()->info().classes,
                                  inspection.workspace().session().settings())};
}

ClassOverlay makeDifferenceOverlay(View first, View second, const InspectionState& inspection) {
    const ClassOverlay firstOverlay = makeViewOverlay(first, inspection);
    const ClassOverlay secondOverlay = makeViewOverlay(second, inspection);
    const Box intersection = intersect(firstOverlay.bounds, secondOverlay.bounds);
    if (!firstOverlay.ids || !secondOverlay.ids || intersection.empty()) return {};

    const auto formatOnlyInLabel = [](View view) {
        return QCoreApplication::translate("View", "Only in %1").arg(getViewInfo(view).title()).toStdString();
    };
    const ClassTable categories{{1, formatOnlyInLabel(first), {230, 97, 1}},
                                {2, formatOnlyInLabel(second), {0, 140, 255}},
                                {3, QCoreApplication::translate("View", "Another class").toStdString(), {255, 235, 0}}};
    const ClassLookupTable<int> firstKeys =
        computeClassKeys(first, firstOverlay, inspection.workspace().session().settings());
    const ClassLookupTable<int> secondKeys =
        computeClassKeys(second, secondOverlay, inspection.workspace().session().settings());
    const auto categorizePixel = [&](ClassId firstId, ClassId secondId) -> ClassId {
        const int firstKey = firstKeys[firstId];
        const int secondKey = secondKeys[secondId];
        if (firstKey == secondKey || firstKey == unlabeledClassKey || secondKey == unlabeledClassKey) return 0;
        if (secondKey == backgroundClassKey) return 1;
        return firstKey == backgroundClassKey ? 2 : 3;
    };
    LabelMap ids(limitToScreenArea(intersection.size()));
    const LabelMap firstIds = resampleOverlayIds(firstOverlay, intersection, ids.size());
    const LabelMap secondIds = resampleOverlayIds(secondOverlay, intersection, ids.size());
    std::ranges::transform(firstIds.pixels(), secondIds.pixels(), ids.data(), categorizePixel);
    return {std::make_shared<const LabelMap>(std::move(ids)), intersection, categories};
}

}  // namespace dn::ui
