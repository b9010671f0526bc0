#include "core/image/logit_mask.h"

#include <opencv2/imgproc.hpp>

#include "core/image/bilinear.h"
#include "core/image/mat.h"
#include "core/image/resample.h"

namespace dn {
namespace {

cv::Mat asLogitMat(const ScoreMap& logits) {
    return {logits.height(), logits.width(), CV_32F, const_cast<float*>(logits.data())};
}

Box findCellsAbove(const ScoreMap& logits, float threshold) {
    const cv::Rect rect = cv::boundingRect(cv::Mat(asLogitMat(logits) > threshold));
    return {rect.x, rect.y, rect.br().x, rect.br().y};
}

/// Returns the center of `pixel` in the coordinates of `mask`'s cells, whose centers are integers.
cv::Point2d mapToCellPosition(const LogitMask& mask, Point pixel) {
    return {(pixel.x - mask.window.x0 + 0.5) * mask.logits.width() / mask.window.width() - 0.5,
            (pixel.y - mask.window.y0 + 0.5) * mask.logits.height() / mask.window.height() - 0.5};
}

}  // namespace

float LogitMask::getLogit(Point pixel) const {
    if (!window.contains(pixel)) return std::numeric_limits<float>::lowest();
    const Grid grid(window, logits.size());
    float logit = 0;
    interpolateBilinear(logits, grid.xAxis.computeTap(pixel.x + 0.5), grid.yAxis.computeTap(pixel.y + 0.5),
                        {&logit, 1});
    return logit;
}

Box LogitMask::computeBounds(float threshold) const {
    return Grid(window, logits.size()).mapToPixels(findCellsAbove(logits, threshold));
}

void LogitMask::blendWith(const LogitMask& other, float otherWeight) {
    RowResampler resampler(other.logits, other.window, Grid(window, logits.size()));
    const int width = logits.width();
    for (int y = 0; y < logits.height(); ++y) {
        const auto otherRow = resampler.row(y);
        float* row = logits.at(0, y);
        for (int x = 0; x < width; ++x) row[x] += otherWeight * (otherRow[x] - row[x]);
    }
}

void LogitMask::addVote(const CroppedMask& mask, float weight) {
    constexpr int supersampling = 2;
    constexpr double blurSigma = 0.6;
    const Mask samples = resampleIds(mask.mask, window.translated(-mask.box.x0, -mask.box.y0),
                                     {supersampling * logits.width(), supersampling * logits.height()});
    cv::Mat values = asLogitMat(logits);
    cv::Mat vote;
    cv::resize(asMat(samples) != 0, vote, values.size(), 0, 0, cv::INTER_AREA);
    vote.convertTo(vote, CV_32F, 2 * weight / 255, -weight);
    cv::GaussianBlur(vote, vote, {}, blurSigma);
    values += vote;
}

void LogitMask::addClamped(const LogitMask& other, float maxMagnitude) {
    RowResampler resampler(other.logits, other.window, Grid(window, logits.size()));
    const Box& cells = resampler.cells();
    for (int y = cells.y0; y < cells.y1; ++y) {
        const auto otherRow = resampler.row(y);
        for (int x = 0; x < cells.width(); ++x)
            *logits.at(cells.x0 + x, y) += std::clamp(otherRow[x], -maxMagnitude, maxMagnitude);
    }
}

void LogitMask::addGaussian(Point pixel, float amount, double sigma) {
    const cv::Point2d center = mapToCellPosition(*this, pixel);
    const auto sampleAxis = [sigma](int cellCount, double mean) {
        std::vector<float> samples(cellCount);
        // The lower limit avoids slow denormals.
        for (int cell = 0; cell < cellCount; ++cell)
            samples[cell] = static_cast<float>(std::exp(std::max(-0.5 * std::pow((cell - mean) / sigma, 2), -30.0)));
        return samples;
    };
    const std::vector<float> columns = sampleAxis(logits.width(), center.x);
    const std::vector<float> rows = sampleAxis(logits.height(), center.y);
    for (int y = 0; y < logits.height(); ++y) {
        for (int x = 0; x < logits.width(); ++x) *logits.at(x, y) += amount * rows[y] * columns[x];
    }
}

int LogitMask::countPositiveCells() const { return cv::countNonZero(asLogitMat(logits) > 0); }

void LogitMask::keepComponentsAt(std::span<const Point> pixels) {
    cv::Mat values = asLogitMat(logits);
    cv::Mat unselected = values > 0;
    std::vector<cv::Point> positiveCells;
    cv::findNonZero(unselected, positiveCells);
    if (positiveCells.empty()) return;
    for (const Point pixel : pixels) {
        const cv::Point2d position = mapToCellPosition(*this, pixel);
        const cv::Point nearest =
            std::ranges::min(positiveCells, {}, [&](cv::Point cell) { return cv::norm(cv::Point2d(cell) - position); });
        if (unselected.at<std::uint8_t>(nearest) != 0) cv::floodFill(unselected, nearest, 0, nullptr, 0, 0, 8);
    }
    cv::subtract(0, values, values, unselected);
}

CroppedMask LogitMask::toMask() const {
    const Box cells = findCellsAbove(logits, 0);
    if (cells.empty()) return {};
    // Interpolation extends the mask by less than one cell.
    const Box box = intersect(Grid(window, logits.size()).mapToPixels(cells.expanded(1)), window);
    CroppedMask result{box, Mask(box.size())};
    RowResampler resampler(logits, window, Grid(box, box.size()));
    const int width = box.width();
    for (int y = 0; y < box.height(); ++y) {
        const auto row = resampler.row(y);
        std::uint8_t* output = result.mask.row(y);
        for (int x = 0; x < width; ++x) output[x] = row[x] > 0 ? 255 : 0;
    }
    return result;
}

}  // namespace dn
