#pragma once

#include "core/nn/network.h"

namespace dn {

/// Decodes the output of Network::predictBoxes to [cells, 4] boxes: x0, y0, x1, y1 in cell units.
Tensor decodePredictedBoxes(const Tensor& predictions);

/// Selects up to `maxCount` of the predicted boxes by soft non-maximum suppression, in image pixel coordinates.
std::vector<Proposal> selectBoxProposals(const Tensor& predictions, const Box& window, int maxCount);

}  // namespace dn
