#pragma once

#include <span>

#include "core/domain/score_map.h"

namespace dn {

/// A mask as logits at a model's resolution. A pixel is inside if its bilinearly interpolated logit is positive.
struct LogitMask {
    ScoreMap logits;  ///< One channel.
    Box window;       ///< The pixels that `logits` covers.

    /// Returns the lowest float outside `window`.
    float getLogit(Point pixel) const;

    /// Returns the pixels that the bounding box of the cells above `threshold` covers.
    Box computeBounds(float threshold = 0) const;

    /// Interpolates linearly toward `other`, whose window must contain this one's.
    void blendWith(const LogitMask& other, float otherWeight);

    /// Adds `weight` inside `mask` and subtracts it outside, with a transition of about one cell.
    void addVote(const CroppedMask& mask, float weight);

    /// Adds the logits of `other`, limited to ±`maxMagnitude`, in the cells that its window covers.
    void addClamped(const LogitMask& other, float maxMagnitude);

    /// Adds a Gaussian with `sigma` in cells, whose height changes the logit at `pixel` by about `amount`.
    void addGaussian(Point pixel, float amount, double sigma);

    int countPositiveCells() const;

    /// Removes each connected component unless it is the nearest to one of `pixels`.
    void keepComponentsAt(std::span<const Point> pixels);

    /// Returns the mask at image resolution, 255 inside.
    CroppedMask toMask() const;
};

}  // namespace dn
