#pragma once

#include "core/crf/dense_crf.h"
#include "core/domain/aggregation.h"
#include "core/nn/runtime.h"

// Pipeline operations on a device. A map is a contiguous fp32 [height, width, channels] tensor.
namespace dn::cuda {

/// Returns [boxes, side, side, 3] bytes: resampleImage of each square, to within one intensity level.
Tensor resampleCrops(const Image& image, std::vector<Box> squares, int side, const torch::Device& device);

/// Accumulates [boxes, channels, height, width] `scores`, which cover `crops`, into `map`, which covers `window`.
void aggregateScores(const Tensor& scores, std::span<const Box> crops, const Box& window, Aggregation rule,
                     const Tensor& map);

/// dn::denseCrf without class pruning. On a GPU, rounding varies between runs because the summation order does.
Tensor denseCrf(const Image& image, const Tensor& probabilities, const CrfOptions& options, const Task& task);

}  // namespace dn::cuda
