#pragma once

#include <memory>
#include <vector>

#include "core/domain/raster.h"
#include "core/image/render_target.h"

namespace dn {

/// Brightness and contrast for display only; they never affect model input.
struct ToneAdjustment {
    double brightness = 0;  ///< -1..1
    double contrast = 0;    ///< -1..1
    bool operator==(const ToneAdjustment&) const = default;
};

/// An image with its mipmap levels, so that drawing time depends on the screen size, not the image size.
class ImagePyramid {
public:
    explicit ImagePyramid(std::shared_ptr<const Image> image);

    const std::shared_ptr<const Image>& image() const { return image_; }

    /// Draws the part of `target.area` that the image covers: bilinear, or nearest-neighbor at high zoom.
    void draw(const RenderTarget& target, const ToneAdjustment& tone) const;

private:
    std::shared_ptr<const Image> image_;
    std::vector<Image> levels_;
};

}  // namespace dn
