#pragma once

#include <vector>

#include "core/inference/pipeline.h"

namespace dn {

struct ZoomCandidate {
    Box window;
    double priority = 0;
};

/// What the pass over the whole image indicates about objects that are too small for it.
class CoarseEvidence {
public:
    /// `pipeline` covers the whole image, and its model has a background class.
    CoarseEvidence(Pipeline& pipeline, const Task& task);

    /// Returns up to `maxCount` distinct square windows, around small proposals and faint foreground, best first.
    std::vector<ZoomCandidate> listCandidates(int maxCount) const;

    /// Whether `box` is too large to need a zoomed window, or is centered on a predicted object that is.
    bool belongsToLargeObject(const Box& box) const;

    /// Returns the square of `side` around `center`, shifted and shrunk to lie inside the image.
    Box makeWindow(Point center, double side) const;

private:
    Point toCell(Point pixel) const;

    Size imageSize_;
    double cellSide_;  ///< Image pixels per cell of the next two maps, which have the model's working resolution.
    Mask largeObjects_;
    FloatMap foreground_;  ///< Smoothed evidence of a foreground class, away from large objects.
    std::vector<Proposal> proposals_;
};

/// Whether the center of `window` is within `fraction` of the side of `other` from that window's center.
bool isNearWindowCenter(const Box& window, const Box& other, double fraction);

}  // namespace dn
