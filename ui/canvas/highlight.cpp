#include "ui/canvas/highlight.h"

#include "ui/canvas/rendering/overlay.h"

namespace dn::ui {

Highlight::Highlight(Region region)
    : region_(std::move(region)), mask_(regionToMask(region_, computeBounds(region_))) {}

bool Highlight::contains(Point pixel) const {
    return mask_.box.contains(pixel) && mask_.mask.at(pixel.x - mask_.box.x0, pixel.y - mask_.box.y0) != 0;
}

void Highlight::blend(const RenderTarget& frame, Rgb color, std::uint8_t fillAlpha, Outline outline) const {
    Overlay overlay{&mask_.mask, nullptr, mask_.box};
    const OverlayStyle outlineStyle{.color = {255, 255, 255}, .outlined = true, .dashed = outline == Outline::dashed};
    for (const OverlayStyle& style : {OverlayStyle{color, fillAlpha}, outlineStyle}) {
        overlay.styles.back() = style;
        drawOverlay(frame, overlay);
    }
}

}  // namespace dn::ui
