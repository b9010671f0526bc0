#include "core/nn/similarity/token_encoder.h"

#include <ATen/CPUGeneratorImpl.h>

#include "core/domain/tr.h"
#include "core/image/resample.h"
#include "core/nn/backbones/dinov2.h"
#include "core/nn/tensors.h"

namespace dn {
namespace {

/// In tokens. Attention makes larger views more expensive per token.
constexpr int maxViewSide = 38;
constexpr int viewOverlap = 4;

struct ViewSpan {
    int start = 0;
    int length = 0;
};

std::vector<ViewSpan> splitIntoViews(int tokenCount) {
    const auto divideUp = [](int dividend, int divisor) { return (dividend + divisor - 1) / divisor; };
    const int viewCount = std::max(1, divideUp(tokenCount - viewOverlap, maxViewSide - viewOverlap));
    const int length = divideUp(tokenCount + (viewCount - 1) * viewOverlap, viewCount);
    std::vector<ViewSpan> spans{{0, length}};
    for (int index = 1; index < viewCount; ++index)
        spans.push_back({index * (tokenCount - length) / (viewCount - 1), length});
    return spans;
}

/// Returns weights that fall linearly across the overlap at both ends.
Tensor makeBlendRamp(int length) {
    const Tensor ramp = torch::arange(1, length + 1, torch::kFloat);
    return ramp.minimum(ramp.flip(0)).clamp_max(viewOverlap + 1);
}

Tensor cropToView(const Tensor& map, ViewSpan rows, ViewSpan columns, int stride = 1) {
    return map.narrow(0, rows.start * stride, rows.length * stride)
        .narrow(1, columns.start * stride, columns.length * stride);
}

}  // namespace

TokenEncoder::TokenEncoder(const Runtime& runtime, const Task& task)
    : runtime_(runtime), backbone_(Dinov2::getSharedInstance(runtime, task)) {
    // The tokens of uniform noise differ mostly by position.
    constexpr int positionRank = 12;
    const int side = 16 * backbone_->stride();
    const Tensor noise = torch::randint(96, 160, {side, side, 3}, at::detail::createCPUGenerator(0), torch::kByte);
    const Tensor tokens = encodeView(noise, task).flatten(0, 1);
    positionBasis_ = std::get<2>(torch::linalg_svd(tokens - tokens.mean(0), false)).slice(0, 0, positionRank).clone();
}

Tensor TokenEncoder::encodeView(const Tensor& pixels, const Task& task) const {
    const Tensor layers = runInInferenceMode(runtime_, [&] {
        return backbone_->forward(preprocessPixels(pixels.unsqueeze(0), {}, runtime_), task.withoutProgress());
    });
    // The earlier layers have about three times the magnitude of the last.
    const Tensor layerWeights = torch::tensor({0.25F, 0.3F, 1.0F}).unsqueeze(1);
    return (layers.to(torch::kCPU, torch::kFloat).unflatten(2, {-1, channelCount()}) * layerWeights).sum(2);
}

Tensor TokenEncoder::encode(const Image& image, const Box& window, double zoom, const Task& task) const {
    const int stride = backbone_->stride();
    const auto countTokens = [&](int length) {
        return std::max(1, static_cast<int>(std::lround(length * zoom / stride)));
    };
    const Size grid{countTokens(window.width()), countTokens(window.height())};
    const Tensor pixels = toTensor(resampleImage(image, window, {grid.width * stride, grid.height * stride}));
    const Tensor sums = torch::zeros({grid.height, grid.width, channelCount()});
    const Tensor weightSums = torch::zeros({grid.height, grid.width, 1});
    const std::vector<ViewSpan> rowSpans = splitIntoViews(grid.height);
    const std::vector<ViewSpan> columnSpans = splitIntoViews(grid.width);
    int viewIndex = 0;
    for (const ViewSpan rows : rowSpans) {
        for (const ViewSpan columns : columnSpans) {
            task.reportProgress(i18n::tr("Encoding the image"), viewIndex++,
                                std::ssize(rowSpans) * std::ssize(columnSpans));
            const Tensor weights = makeBlendRamp(rows.length).outer(makeBlendRamp(columns.length)).unsqueeze(2);
            cropToView(sums, rows, columns)
                .addcmul_(encodeView(cropToView(pixels, rows, columns, stride), task), weights);
            cropToView(weightSums, rows, columns).add_(weights);
        }
    }
    const Tensor tokens = sums / weightSums;
    return (tokens - tokens.matmul(positionBasis_.t()).matmul(positionBasis_)).to(torch::kHalf);
}

}  // namespace dn
