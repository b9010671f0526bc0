#pragma once

#include "core/domain/score_map.h"
#include "core/nn/model_metadata.h"
#include "core/nn/runtime.h"

namespace dn {

/// Returns the size of a tensor whose first two dimensions are rows and columns.
inline Size getSpatialSize(const Tensor& map) { return {static_cast<int>(map.size(1)), static_cast<int>(map.size(0))}; }

/// [height, width, 3] bytes.
Tensor toTensor(const Image& image);
/// [height, width] bytes.
Tensor toTensor(const Raster<std::uint8_t>& ids);

/// [height, width, channels] floats.
Tensor toTensor(const ScoreMap& map);

Image toImage(const Tensor& pixels);
Mask toMask(const Tensor& values);
FloatMap toFloatMap(const Tensor& values);
/// `scores` is [classes, height, width].
ScoreMap toScoreMap(const Tensor& scores);

/// Convert between [N, H, W, C] and [N, C, H, W] views of the same memory, without copying.
inline Tensor toChannelsFirst(const Tensor& maps) { return maps.permute({0, 3, 1, 2}); }
inline Tensor toChannelsLast(const Tensor& maps) { return maps.permute({0, 2, 3, 1}); }

/// Converts [N, H, W, 3] bytes to a network's normalized input: channels-last [N, 3, H, W], in at least fp32.
Tensor preprocessPixels(const Tensor& pixels, const Preprocessing& preprocessing, const Runtime& runtime);

/// Resizes [N, C, H, W] maps bilinearly to `height` × `width`.
Tensor resizeFeatureMaps(const Tensor& maps, std::int64_t height, std::int64_t width);

/// One of the eight symmetries of a square.
struct Orientation {
    bool flipHorizontal = false;
    bool flipVertical = false;
    bool transpose = false;

    /// Applies the transform to a tensor whose first two dimensions are rows and columns.
    Tensor operator()(Tensor map) const;
};

}  // namespace dn
