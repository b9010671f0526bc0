#include "core/inference/aggregator.h"

#include <algorithm>
#include <limits>

#include "core/domain/parallel.h"
#include "core/domain/tr.h"

namespace dn {
namespace {

void accumulateMax(RowResampler::InterpolatedRow row, int length, float* out) {
#pragma omp simd
    for (int i = 0; i < length; ++i) {
        const float current = out[i];
        const float score = row[i];
        out[i] = current > score ? current : score;
    }
}

void accumulateSum(RowResampler::InterpolatedRow row, int length, float* out) {
#pragma omp simd
    for (int i = 0; i < length; ++i) out[i] += row[i];
}

}  // namespace

Aggregator::Aggregator(const Box& window, Size size, int channels, Aggregation aggregation)
    : grid_(window, size),
      aggregation_(aggregation),
      scores_(size, channels, aggregation == Aggregation::max ? std::numeric_limits<float>::lowest() : 0),
      commonCells_(Box::fromSize(size)) {}

void Aggregator::add(std::span<const BoxScores* const> boxes) {
    for (const BoxScores* box : boxes) {
        if (box->scores.channels() != scores_.channels())
            throw Error(i18n::tr("the model's scores have {} channels; expected {}, one for each class",
                                 box->scores.channels(), scores_.channels()));
        commonCells_ = intersect(commonCells_, grid_.mapToCells(box->crop));
        ++boxCount_;
    }
    parallelFor((scores_.height() + rowsPerBand - 1) / rowsPerBand, [&](int bandIndex) {
        for (const BoxScores* box : boxes) addRows(*box, bandIndex * rowsPerBand, (bandIndex + 1) * rowsPerBand);
    });
}

void Aggregator::addRows(const BoxScores& box, int firstRow, int endRow) {
    const Box cells = intersect(grid_.mapToCells(box.crop), {0, firstRow, scores_.width(), endRow});
    if (cells.empty()) return;
    RowResampler resampler(box.scores, box.crop, grid_);
    const auto combine = aggregation_ == Aggregation::max ? accumulateMax : accumulateSum;
    for (int y = cells.y0; y < cells.y1; ++y) combine(resampler.row(y), resampler.rowLength(), scores_.at(cells.x0, y));
}

ScoreMap Aggregator::finish() && {
    if (aggregation_ == Aggregation::sum) return std::move(scores_);
    const auto clampToZero = [](float* first, float* end) {
        std::transform(first, end, first, [](float score) { return score > 0 ? score : 0.0F; });
    };
#pragma omp parallel for
    for (int y = 0; y < scores_.height(); ++y) {
        const bool intersectsCommonCells = boxCount_ > 0 && y >= commonCells_.y0 && y < commonCells_.y1;
        clampToZero(scores_.at(0, y), scores_.at(intersectsCommonCells ? commonCells_.x0 : 0, y));
        clampToZero(scores_.at(intersectsCommonCells ? commonCells_.x1 : 0, y), scores_.at(scores_.width(), y));
    }
    return std::move(scores_);
}

}  // namespace dn
