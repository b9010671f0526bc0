#pragma once

#include "core/nn/network.h"

namespace dn {

/// Channel indices of a crop's hint tensor, [side, side, channelCount], which identifies the object to segment.
namespace hint {
constexpr int userBox = 0;      ///< A box drawn by the user, which fits the object closely.
constexpr int proposedBox = 1;  ///< A proposal box, which may fit poorly.
constexpr int includeClick = 2;
constexpr int excludeClick = 3;
constexpr int previousMask = 4;  ///< The previous mask, which the clicks correct, in [-1, 1]; 0 if there is none.
constexpr int insideImage = 5;
constexpr int channelCount = 6;
}  // namespace hint

/// Creates a hint tensor in which only the insideImage channel is set.
Tensor makeEmptyHints(const Box& crop, int side, const Box& imageBounds);

/// Sets each pixel of `channel` to the fraction of that pixel covered by `box`.
void drawBoxHint(const Tensor& hints, int channel, const Box& crop, const Box& box);

/// Adds a Gaussian at (`x`, `y`), in hint pixel coordinates with integer pixel centers.
void drawClickHint(const Tensor& hints, bool isInclude, double x, double y);

/// Sets the previousMask channel from a decoder's [side, side] logits.
void drawPreviousMaskHint(const Tensor& hints, const Tensor& logits);

/// If `object` spans too few tokens in the view of `window`, returns a tighter window around it, to be encoded at
/// getCloseUpSize().
std::optional<Box> findCloseUpWindow(const Network& network, const Box& object, const Box& window, Size viewSize,
                                     const Box& imageBounds);

Size getCloseUpSize(const Network& network);

}  // namespace dn
