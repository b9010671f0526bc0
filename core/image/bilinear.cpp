#include "core/image/bilinear.h"

#include <algorithm>
#include <cmath>

#include "core/domain/parallel.h"

namespace dn {

int GridAxis::findFirstCell(int position) const {
    const double cell = std::ceil(static_cast<double>(position - start) * cellCount / length - 0.5);
    return static_cast<int>(std::clamp<double>(cell, 0, cellCount));
}

BilinearTap GridAxis::computeTap(double position) const {
    const double cell = std::clamp<double>((position - start) * cellCount / length - 0.5, 0, cellCount - 1);
    const int low = static_cast<int>(cell);
    return {low, std::min(low + 1, cellCount - 1), static_cast<float>(cell - low)};
}

Box Grid::mapToCells(const Box& box) const {
    return {xAxis.findFirstCell(box.x0), yAxis.findFirstCell(box.y0), xAxis.findFirstCell(box.x1),
            yAxis.findFirstCell(box.y1)};
}

Box Grid::mapToPixels(const Box& cells) const {
    const auto toPixelEdge = [](const GridAxis& axis, int cell) {
        return axis.start + static_cast<int>(std::lround(static_cast<double>(cell) * axis.length / axis.cellCount));
    };
    return {toPixelEdge(xAxis, cells.x0), toPixelEdge(yAxis, cells.y0), toPixelEdge(xAxis, cells.x1),
            toPixelEdge(yAxis, cells.y1)};
}

void interpolateBilinear(const ScoreMap& map, BilinearTap xTap, BilinearTap yTap, std::span<float> values) {
    const float* topLeft = map.at(xTap.low, yTap.low);
    const float* topRight = map.at(xTap.high, yTap.low);
    const float* bottomLeft = map.at(xTap.low, yTap.high);
    const float* bottomRight = map.at(xTap.high, yTap.high);
    for (std::size_t c = 0; c < values.size(); ++c) {
        const float above = topLeft[c] + xTap.weight * (topRight[c] - topLeft[c]);
        const float below = bottomLeft[c] + xTap.weight * (bottomRight[c] - bottomLeft[c]);
        values[c] = above + yTap.weight * (below - above);
    }
}

RowResampler::RowResampler(const ScoreMap& source, const Box& box, const Grid& target)
    : source_(&source), sourceGrid_(box, source.size()), targetGrid_(target), cells_(target.mapToCells(box)) {
    columnTaps_.reserve(cells_.width());
    for (int x = cells_.x0; x < cells_.x1; ++x)
        columnTaps_.push_back(sourceGrid_.xAxis.computeTap(targetGrid_.xAxis.getCellCenter(x)));
    for (std::vector<float>& values : rowCache_) values.resize(rowLength());
}

RowResampler::InterpolatedRow RowResampler::row(int y) {
    const BilinearTap tap = sourceGrid_.yAxis.computeTap(targetGrid_.yAxis.getCellCenter(y));
    const float* above = getResampledRow(tap.low);
    return {above, tap.weight > 0 ? getResampledRow(tap.high) : above, tap.weight};
}

const float* RowResampler::getResampledRow(int sourceRow) {
    const int slot = sourceRow % 2;
    if (cachedRowIndices_[slot] != sourceRow) {
        cachedRowIndices_[slot] = sourceRow;
        const int channels = source_->channels();
        float* out = rowCache_[slot].data();
        for (const BilinearTap tap : columnTaps_) {
            const float* left = source_->at(tap.low, sourceRow);
            const float* right = source_->at(tap.high, sourceRow);
#pragma omp simd
            for (int c = 0; c < channels; ++c) out[c] = left[c] + tap.weight * (right[c] - left[c]);
            out += channels;
        }
    }
    return rowCache_[slot].data();
}

ScoreMap resizeScores(const ScoreMap& map, Size size) {
    ScoreMap resized(size, map.channels());
    const Box bounds = Box::fromSize(size);
    const auto resizeBand = [&](int bandIndex) {
        const int top = bandIndex * rowsPerBand;
        RowResampler resampler(map, bounds, Grid(bounds, size));
        const int length = resampler.rowLength();
        for (int y = top; y < std::min(top + rowsPerBand, size.height); ++y) {
            const RowResampler::InterpolatedRow row = resampler.row(y);
            float* out = resized.at(0, y);
#pragma omp simd
            for (int i = 0; i < length; ++i) out[i] = row[i];
        }
    };
    parallelFor((size.height + rowsPerBand - 1) / rowsPerBand, resizeBand);
    return resized;
}

}  // namespace dn
