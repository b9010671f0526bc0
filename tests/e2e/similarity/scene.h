#pragma once

#include <memory>
#include <random>

#include "core/domain/similarity.h"
#include "core/image/cropped_mask.h"
#include "tests/support/fake_model.h"

namespace dn::test {

/// A synthetic image of shaded ellipses on a noisy background, with their masks.
class Scene {
public:
    explicit Scene(Size size) : image_(size, fakeBackground) {}

    CroppedMask addEllipse(Point center, Size radii, Rgb color) {
        const Box box{center.x - radii.width, center.y - radii.height, center.x + radii.width + 1,
                      center.y + radii.height + 1};
        CroppedMask ellipse{box, Mask(box.size())};
        for (int y = box.y0; y < box.y1; ++y) {
            for (int x = box.x0; x < box.x1; ++x) {
                const double radius =
                    std::hypot((x - center.x) / (radii.width + 0.5), (y - center.y) / (radii.height + 0.5));
                if (radius > 1) continue;
                const auto shade = [radius](int level) {
                    return static_cast<std::uint8_t>(level * (1 - 0.25 * radius * radius));
                };
                image_.at(x, y) = {shade(color.r), shade(color.g), shade(color.b)};
                ellipse.mask.at(x - box.x0, y - box.y0) = 255;
            }
        }
        return ellipse;
    }

    /// Adds `count` ellipses of slightly different sizes, five radii apart, from `first` to the right.
    std::vector<CroppedMask> addRow(Point first, int count, Rgb color, int radius = 10) {
        std::vector<CroppedMask> masks;
        masks.reserve(count);
        for (int index = 0; index < count; ++index)
            masks.push_back(addEllipse({first.x + 5 * radius * index, first.y},
                                       {radius + index % 3 - 1, radius + index % 2}, color));
        return masks;
    }

    std::shared_ptr<const Image> render() const {
        auto image = std::make_shared<Image>(image_);
        std::mt19937 random(1);
        for (Rgb& pixel : image->pixels()) {
            const auto addNoise = [noise = random() % 12](std::uint8_t level) {
                return static_cast<std::uint8_t>(level + noise);
            };
            pixel = {addNoise(pixel.r), addNoise(pixel.g), addNoise(pixel.b)};
        }
        return image;
    }

private:
    Image image_;
};

}  // namespace dn::test
