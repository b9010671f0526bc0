#include "ui/features/objects/selection_overlay.h"

#include "ui/canvas/rendering/overlay.h"

namespace dn::ui {

SelectionOverlay::SelectionOverlay(ObjectSpan objects) {
    // Each mask is one pass over its bounds, so many objects share one.
    constexpr std::size_t maxMaskCount = 8;
    Region sharedRegion;
    for (const ObjectPtr& object : objects) {
        if (object->region.empty()) {
            shapes_.emplace_back(object);
        } else if (objects.size() <= maxMaskCount) {
            masks_.push_back(regionToMask(object->region, object->computeBounds()));
        } else {
            sharedRegion.append_range(object->region);
        }
    }
    if (!sharedRegion.empty()) masks_.push_back(regionToMask(sharedRegion, computeBounds(sharedRegion)));
}

void SelectionOverlay::blend(RenderTarget frame, Point offset) const {
    constexpr Rgb white{255, 255, 255};
    frame.left -= offset.x;
    frame.top -= offset.y;
    for (const CroppedMask& mask : masks_) {
        Overlay overlay{&mask.mask, nullptr, mask.box};
        overlay.styles.back() = {white, 70, true};
        drawOverlay(frame, overlay);
    }
    for (const Shape& shape : shapes_) shape.draw(frame, white);
}

}  // namespace dn::ui
