#pragma once

#include <optional>
#include <vector>

#include "core/image/bilinear.h"
#include "core/inference/pipeline.h"

namespace dn {

// Per-box predictions and their contribution to the aggregate. Requires Pipeline::enableBoxScoreCache().

/// The dominant class of a box, as an index into the model's class table: the majority class of its object or, without
/// an object output, the most frequent non-background class inside the box. `confidence` is its mean probability on
/// those pixels.
struct BoxClass {
    int channel = 0;
    float confidence = 0;
};
BoxClass findTopClass(const BoxResult& box, const ClassTable& classes);

/// Returns the mask of the box's central object, or else of its top class, at image resolution and clipped to `bounds`.
CroppedMask extractObjectMask(const BoxResult& box, const ClassTable& classes, const Box& bounds);

/// Like extractObjectMask, but on the cells of `grid`.
CroppedMask extractObjectMaskOnGrid(const BoxResult& box, const ClassTable& classes, const Grid& grid);

/// Returns the IoU of `mask` with the labeled object that it overlaps most, or nullopt if it overlaps none. `mask` must
/// lie inside `objects`.
std::optional<double> computeBestObjectIou(const CroppedMask& mask, const ObjectMap& objects);

/// One box's prediction at a pixel: its top class there, with that class's score and probability.
struct Vote {
    int boxId = 0;
    int channel = 0;
    float score = 0;
    float probability = 0;
    bool isEnabled = true;              ///< False for a disabled box.
    std::optional<int> winningChannel;  ///< The aggregate's top class, if this box has the highest score for it.
};

/// Returns the votes of the boxes whose crops cover `pixel`, highest score first.
std::vector<Vote> collectVotes(const Pipeline& pipeline, Point pixel);

/// Returns, for each box, the number of image pixels at which it has the highest score for the aggregate's top class.
/// The per-box branch must already be computed.
std::vector<std::int64_t> countWinningPixels(const Pipeline& pipeline);

/// Samples `map`, which covers `window`, at the image position `pixel`.
std::vector<float> sampleScoreMap(const ScoreMap& map, const Box& window, Point pixel);

}  // namespace dn
