#pragma once

#include "core/image/render_target.h"
#include "core/project/editing/region.h"

namespace dn::ui {

/// A region that a tool displays but has not painted: a selection or a candidate mask.
class Highlight {
public:
    enum class Outline : std::uint8_t { solid, dashed };

    Highlight() = default;
    explicit Highlight(Region region);

    const Region& region() const { return region_; }
    bool empty() const { return region_.empty(); }
    bool contains(Point pixel) const;

    /// Fills the region with `color` and draws a white outline.
    void blend(const RenderTarget& frame, Rgb color, std::uint8_t fillAlpha, Outline outline = Outline::solid) const;

private:
    Region region_;
    CroppedMask mask_;
};

}  // namespace dn::ui
