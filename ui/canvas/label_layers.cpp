#include "ui/canvas/label_layers.h"

#include <QRegion>
#include <ranges>

#include "ui/canvas/rendering/overlay.h"
#include "ui/common/formatting.h"
#include "ui/document/label_edits.h"

namespace dn::ui {
namespace {

Overlay makeLabelOverlay(const Labels& labels) {
    return {&labels.classes, labels.objects.empty() ? nullptr : &labels.objects, labels.classes.bounds()};
}

/// The VOC palette is too dark to be visible in thin stripes and lines.
Rgb brightenColor(Rgb color, int minValue) {
    const QColor original = toQColor(color);
    if (original.value() >= minValue) return color;
    return fromQColor(QColor::fromHsv(original.hue(), original.saturation(), minValue));
}

}  // namespace

void MaskStyle::setOpacity(double opacity) {
    if (std::exchange(opacity_, opacity) != opacity) emit changed();
}

void MaskStyle::setFilled(bool filled) {
    if (std::exchange(filled_, filled) != filled) emit changed();
}

void MaskStyle::setHidden(bool hidden) {
    if (std::exchange(hidden_, hidden) != hidden) emit changed();
}

void MaskStyle::setColorsByObject(bool enabled) {
    if (std::exchange(colorsByObject_, enabled) != enabled) emit changed();
}

void MaskStyle::setPreviewsReplacement(bool enabled) {
    if (std::exchange(previewsReplacement_, enabled) != enabled) emit changed();
}

std::uint8_t MaskStyle::computeFillAlpha(double opacityFactor) const {
    return filled_ ? static_cast<std::uint8_t>(255 * std::clamp(opacity_ * opacityFactor, 0.0, 1.0)) : 0;
}

Rgb getLabelColor(const ProjectSettings& settings, ClassId id) {
    const ClassInfo* info = settings.findClass(id);
    return info != nullptr ? info->color : getPaletteColor(id);
}

Rgb getCurrentClassColor(const Workspace& workspace) {
    const auto id = workspace.session().currentClass();
    return id ? getLabelColor(workspace.session().settings(), *id) : Rgb{76, 154, 255};
}

LabelLayer::LabelLayer(Workspace& workspace, const MaskStyle& style, QObject* parent)
    : Layer(parent), workspace_(workspace), style_(style) {
    connect(&workspace.navigator(), &ImageNavigator::documentChanged, this, &LabelLayer::resetObjects);
    connect(&workspace.navigator(), &ImageNavigator::changeApplied, this, &LabelLayer::applyChange);
    connect(&workspace.navigator(), &ImageNavigator::labelsChanged, this, [this](const Box& box) {
        if (objectColors_.resolveConflicts(workspace_.navigator().document()->labelEditor(), box)) emit changed();
        emit regionChanged(box);
    });
    connect(&workspace.session(), &ProjectSession::settingsChanged, this, &Layer::changed);
    connect(&style, &MaskStyle::changed, this, [this] {
        if (style_.colorsByObject() != objectColors_.colorsByObject()) resetObjects();
        emit changed();
    });
}

void LabelLayer::resetObjects() {
    shapes_.clear();
    const Document* document = workspace_.navigator().document();
    if (document == nullptr) return;
    objectColors_.reset(document->labelEditor(), style_.colorsByObject());
    for (const ObjectPtr& object : document->objects().list()) addShape(object);
}

void LabelLayer::applyChange(const LabelChange& change) {
    objectColors_.applyChange(change);
    // An added object may reuse the index of a removed one.
    for (const auto& [before, after] : change.objects() | std::views::values) {
        if (before && before->index < shapes_.size()) shapes_[before->index] = {};
    }
    for (const auto& [before, after] : change.objects() | std::views::values) {
        if (after) addShape(after);
    }
}

void LabelLayer::addShape(const ObjectPtr& object) {
    if (!object->region.empty() || object->isHidden) return;
    if (object->index >= shapes_.size()) shapes_.resize(object->index + 1);
    shapes_[object->index] = Shape(object);
}

void LabelLayer::drawShapes(const RenderTarget& frame, const Overlay& overlay) const {
    if (shapes_.empty()) return;
    ClassLookupTable<Rgb> classColors;
    std::ranges::transform(overlay.styles, classColors.begin(),
                           [](const OverlayStyle& style) { return brightenColor(style.color, 220); });
    for (std::size_t index = 0; index < shapes_.size(); ++index) {
        const Shape& shape = shapes_[index];
        if (shape.empty() || !overlay.styles[shape.classId()].outlined) continue;
        const std::uint8_t styleId = overlay.objectStyleIds[index];
        shape.draw(frame, styleId == Overlay::classStyleId ? classColors[shape.classId()]
                                                           : overlay.objectStyles[styleId].color);
    }
}

void LabelLayer::blend(const RenderTarget& frame) const {
    const Document* document = workspace_.navigator().document();
    if (document == nullptr || style_.hidden()) return;
    const ProjectSettings& settings = workspace_.session().settings();
    const auto background = settings.findBackground();
    Overlay overlay = makeLabelOverlay(document->labels());
    std::ranges::transform(settings.computeIdRemap(), overlay.styles.begin(), [&](ClassId id) {
        if (id == unpaintedId || settings.hidden.contains(id)) return OverlayStyle{};
        if (style_.previewsReplacement() && !settings.locked.contains(id)) return OverlayStyle{};
        if (id == background) return OverlayStyle{getLabelColor(settings, id), style_.computeFillAlpha(0.6)};
        return OverlayStyle{getLabelColor(settings, id), style_.computeFillAlpha(), true};
    });
    overlay.objectStyleIds = objectColors_.styleIds();
    for (std::uint8_t styleId = 1; styleId < Overlay::hiddenStyleId; ++styleId)
        overlay.objectStyles[styleId] = {getObjectColor(styleId), style_.computeFillAlpha(), true};
    drawOverlay(frame, overlay);
    drawShapes(frame, overlay);
}

SuggestionLayer::SuggestionLayer(Workspace& workspace, const MaskStyle& style, QObject* parent)
    : Layer(parent), workspace_(workspace), style_(style) {
    connect(&workspace.navigator(), &ImageNavigator::predictionChanged, this, &Layer::changed);
    connect(&style, &MaskStyle::changed, this, &Layer::changed);
    const auto updateApproved = [this] {
        const Document* document = workspace_.navigator().document();
        const bool approved = document != nullptr && document->status() == ImageStatus::approved;
        if (std::exchange(approved_, approved) != approved) emit changed();
    };
    connect(&workspace.navigator(), &ImageNavigator::revisionChanged, this, updateApproved);
    connect(&workspace.navigator(), &ImageNavigator::documentChanged, this, updateApproved);
}

void SuggestionLayer::blend(const RenderTarget& frame) const {
    const Document* document = workspace_.navigator().document();
    if (document == nullptr || !document->prediction() || style_.hidden()) return;
    if (approved_ && !style_.previewsReplacement()) return;
    const ProjectSettings& settings = workspace_.session().settings();
    Overlay overlay = makeLabelOverlay(document->prediction()->labels);
    overlay.upperLayer = &document->labels().classes;
    overlay.isTransparentId = getWritableClasses(
        settings, style_.previewsReplacement() ? OverwritePolicy::everything : OverwritePolicy::unpainted);
    for (const ClassInfo& info : document->prediction()->classes) {
        if (!isModelClassVisible(settings, info)) continue;
        overlay.styles[info.id] = {brightenColor(getModelClassColor(settings, info), 235), style_.computeFillAlpha(0.9),
                                   true, true};
    }
    const auto convertToRect = [](const Box& box) { return QRect(box.x0, box.y0, box.width(), box.height()); };
    QRegion unapprovedRegion = convertToRect(frame.area);
    for (const Box& approvedBox : document->approvedBoxes())
        unapprovedRegion -= convertToRect(frame.mapToScreenArea(approvedBox));
    for (const QRect& rect : unapprovedRegion) {
        RenderTarget clippedFrame = frame;
        clippedFrame.area = Box::fromSize({rect.width(), rect.height()}).translated(rect.x(), rect.y());
        drawOverlay(clippedFrame, overlay);
    }
}

}  // namespace dn::ui
