#pragma once

#include "core/nn/network.h"

namespace dn {

/// Resamples the feature map `map` of each crop to [N, channels, side, side], and applies the crop's orientation.
/// Downsampling averages, and positions outside the features are zero.
Tensor cropFeatures(std::span<const Crop> crops, Tensor Features::* map, int side, int firstChannel = 0,
                    int channels = -1);

/// Returns the tokens of `view` that overlap `box`, with a margin of one token, and their bounds in the image.
std::pair<Tensor, BoxF> sliceTokens(const View& view, const Box& box);

}  // namespace dn
