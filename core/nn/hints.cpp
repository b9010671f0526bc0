#include "core/nn/hints.h"

namespace dn {
namespace {

std::vector<float> computeAxisCoverage(int boxBegin, int boxEnd, int cropBegin, int cropEnd, int side) {
    const double scale = static_cast<double>(side) / (cropEnd - cropBegin);
    std::vector<float> coverage(side);
    for (int index = 0; index < side; ++index) {
        const double covered =
            std::min(index + 1.0, (boxEnd - cropBegin) * scale) - std::max(index + 0.0, (boxBegin - cropBegin) * scale);
        coverage[index] = static_cast<float>(std::max(0.0, covered));
    }
    return coverage;
}

}  // namespace

Tensor makeEmptyHints(const Box& crop, int side, const Box& imageBounds) {
    Tensor hints = torch::zeros({side, side, hint::channelCount});
    drawBoxHint(hints, hint::insideImage, crop, imageBounds);
    return hints;
}

void drawBoxHint(const Tensor& hints, int channel, const Box& crop, const Box& box) {
    const auto side = static_cast<int>(hints.size(0));
    const auto columnCoverage = computeAxisCoverage(box.x0, box.x1, crop.x0, crop.x1, side);
    const auto rowCoverage = computeAxisCoverage(box.y0, box.y1, crop.y0, crop.y1, side);
    auto values = hints.accessor<float, 3>();
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) values[y][x][channel] = rowCoverage[y] * columnCoverage[x];
    }
}

void drawClickHint(const Tensor& hints, bool isInclude, double x, double y) {
    constexpr double sigma = 3;
    const auto side = static_cast<int>(hints.size(0));
    const Box center = Box{0, 0, 1, 1}.translated(static_cast<int>(std::clamp(x, -1e6, 1e6)),
                                                  static_cast<int>(std::clamp(y, -1e6, 1e6)));
    const Box support = intersect(center.expanded(static_cast<int>(3 * sigma)), Box::fromSize({side, side}));
    auto values = hints.accessor<float, 3>();
    for (int row = support.y0; row < support.y1; ++row) {
        for (int column = support.x0; column < support.x1; ++column) {
            const double distance = std::hypot(column - x, row - y) / sigma;
            float& value = values[row][column][isInclude ? hint::includeClick : hint::excludeClick];
            value = std::max(value, static_cast<float>(std::exp(-distance * distance / 2)));
        }
    }
}

void drawPreviousMaskHint(const Tensor& hints, const Tensor& logits) {
    hints.select(2, hint::previousMask).copy_(logits.detach().to(torch::kFloat).tanh());
}

std::optional<Box> findCloseUpWindow(const Network& network, const Box& object, const Box& window, Size viewSize,
                                     const Box& imageBounds) {
    constexpr double minTokenSpan = 7;
    constexpr double contextScale = 1.45;
    constexpr int minSide = 24;
    const double pixelsPerToken =
        network.patchSize() * std::sqrt(static_cast<double>(window.area()) / static_cast<double>(viewSize.area()));
    if (object.longerSide() >= minTokenSpan * pixelsPerToken) return std::nullopt;
    const Box square =
        makeSquareCrop(object, std::max(contextScale, static_cast<double>(minSide) / object.longerSide()));
    // Shift the square inside the image so that no tokens cover padding.
    const int dx = std::max(0, imageBounds.x0 - square.x0) + std::min(0, imageBounds.x1 - square.x1);
    const int dy = std::max(0, imageBounds.y0 - square.y0) + std::min(0, imageBounds.y1 - square.y1);
    return intersect(square.translated(dx, dy), imageBounds);
}

Size getCloseUpSize(const Network& network) {
    constexpr int tokensPerSide = 12;
    return {tokensPerSide * network.patchSize(), tokensPerSide * network.patchSize()};
}

}  // namespace dn
