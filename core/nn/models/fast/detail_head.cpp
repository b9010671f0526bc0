#include "core/nn/models/fast/detail_head.h"

#include "core/nn/models/fast/heads.h"
#include "core/nn/ops/operations.h"

namespace dn {
namespace {

constexpr int detailWidth = 24;
constexpr int contextWidth = 48;

/// Concatenates `input` with its difference from the local mean, which amplifies low-contrast cracks and cells.
Tensor appendLocalContrast(const Tensor& input, int patchSize) {
    const Tensor localMean = resizeFeatureMaps(torch::avg_pool2d(input, patchSize), input.size(2), input.size(3));
    return toChannelsFirst(torch::cat({toChannelsLast(input), toChannelsLast((input - localMean) * 3)}, 3));
}

}  // namespace

DetailHead::DetailHead(int classCount, int patchSize)
    : patchSize_(patchSize),
      halfScaleConv_(addConv(
          "half", {.inChannels = 6, .outChannels = detailWidth, .kernelSize = 4, .padding = 1, .stride = stride})),
      quarterScaleConv_(addConv(
          "quarter",
          {.inChannels = detailWidth, .outChannels = contextWidth, .kernelSize = 4, .padding = 1, .stride = 2})),
      semanticProjection_(addConv(
          "fromMeaning",
          {.inChannels = Neck::width, .outChannels = contextWidth, .kernelSize = 1, .relu = false, .gain = 0.3})),
      upsampleConv_(addConv(
          "narrow",
          {.inChannels = contextWidth, .outChannels = 4 * detailWidth, .kernelSize = 1, .relu = false, .gain = 0.7})),
      refineConv_(addConv("refine", {.inChannels = detailWidth, .outChannels = detailWidth, .gain = 0.7})),
      classifier_(
          addConv("classes",
                  {.inChannels = detailWidth, .outChannels = classCount, .kernelSize = 1, .relu = false, .gain = 0.1})),
      corePredictor_(addConv(
          "cores", {.inChannels = detailWidth, .outChannels = 1, .kernelSize = 1, .relu = false, .gain = 0.1})) {
    for (const int dilation : {1, 2, 4, 1}) {
        contextBlocks_.push_back(register_module("context" + std::to_string(contextBlocks_.size()),
                                                 std::make_shared<ResidualBlock>(contextWidth, dilation)));
    }
}

Tensor DetailHead::forward(const Tensor& semanticFeatures, const Tensor& input) const {
    const Tensor halfScale = halfScaleConv_->forward(appendLocalContrast(input, patchSize_));
    Tensor quarterScale = quarterScaleConv_->forward(halfScale);
    quarterScale = addResizedMaps({quarterScale}, semanticProjection_->forward(semanticFeatures));
    for (const auto& block : contextBlocks_) quarterScale = block->forward(quarterScale);
    const Tensor fine = refineConv_->forward(halfScale + torch::pixel_shuffle(upsampleConv_->forward(quarterScale), 2));
    return toChannelsFirst(
        torch::cat({toChannelsLast(classifier_->forward(fine)), toChannelsLast(corePredictor_->forward(fine))}, 3));
}

}  // namespace dn
