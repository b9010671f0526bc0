#pragma once

#include "core/training/augmentation/example_sampler.h"

namespace dn {

/// Cross-entropy over the labeled pixels, plus `iouLossWeight` times the mean (1 - soft IoU) of the classes present.
Tensor computeClassLoss(const Tensor& scores, const Tensor& classes, double iouLossWeight);

/// Cross-entropy plus (1 - soft IoU) of each example's object mask, summed over the decoder's output resolutions.
Tensor computeObjectLoss(std::span<const Tensor> logits, const Tensor& objectMasks);

/// Generalized IoU loss of the boxes, plus an objectness loss whose target is each box's IoU.
Tensor computeLayoutLoss(const Tensor& predictions, const LayoutExample& example);

/// Weighted binary cross-entropy of `logits` against the values of computeCoreTargets; both are [N, height, width].
Tensor computeCoreLoss(const Tensor& logits, const Tensor& coreTargets);

}  // namespace dn
