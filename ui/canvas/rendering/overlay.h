#pragma once

#include <array>
#include <span>

#include "core/domain/raster.h"
#include "core/image/render_target.h"

namespace dn {

/// How the pixels of one id are drawn. They are invisible if there is no fill and no outline.
struct OverlayStyle {
    Rgb color;
    std::uint8_t fillOpacity = 0;  ///< 0 to 255.
    bool outlined = false;
    bool hatched = false;  ///< Fills with diagonal stripes.
    bool dashed = false;   ///< Draws the outline in alternating dashes of `color` and black.
    bool operator==(const OverlayStyle&) const = default;
};

/// A label map to draw over an image. Outlines are drawn between different styles and between objects.
struct Overlay {
    static constexpr std::uint8_t classStyleId = 0;
    static constexpr std::uint8_t hiddenStyleId = 63;

    const LabelMap* ids = nullptr;
    const ObjectMap* objects = nullptr;  ///< Optional; same size as `ids`.
    Box imageBox;                        ///< The image region that `ids` is scaled to cover.
    std::array<OverlayStyle, 256> styles{};

    /// Optional: an entry for each value of `objects`. Where the id's style is outlined, `hiddenStyleId` draws nothing,
    /// and any other entry but `classStyleId` selects one of `objectStyles`.
    std::span<const std::uint8_t> objectStyleIds;
    std::array<OverlayStyle, hiddenStyleId> objectStyles{};

    /// Optional; same size as `ids`. The overlay is drawn only where `isTransparentId` is true for this layer's id.
    const LabelMap* upperLayer = nullptr;
    std::array<bool, 256> isTransparentId{};
};

inline std::uint32_t packArgb(Rgb color) {
    return 0xff000000U | std::uint32_t{color.r} << 16U | std::uint32_t{color.g} << 8U | color.b;
}

void drawOverlay(const RenderTarget& target, const Overlay& overlay);

}  // namespace dn
