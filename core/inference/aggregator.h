#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/domain/aggregation.h"
#include "core/domain/model.h"
#include "core/image/bilinear.h"

namespace dn {

/// Equations 1 and 2 of the paper: the maximum or sum of the boxes' scores, each resized to its crop and zero-padded to
/// the window. Boxes are added incrementally, so their scores need not be stored.
class Aggregator {
public:
    /// The map has `size` and covers `window`.
    Aggregator(const Box& window, Size size, int channels, Aggregation aggregation);

    void add(std::span<const BoxScores* const> boxes);

    ScoreMap finish() &&;

private:
    void addRows(const BoxScores& box, int firstRow, int endRow);

    Grid grid_;
    Aggregation aggregation_;
    ScoreMap scores_;
    int boxCount_ = 0;
    Box commonCells_;  ///< Cells covered by every box so far, where zero padding does not apply.
};

}  // namespace dn
