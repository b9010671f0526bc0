#include "core/inference/probabilities.h"

#include <array>
#include <opencv2/core/hal/hal.hpp>
#include <vector>

#include "core/image/bilinear.h"

namespace dn {
namespace {

float findMaxValue(const float* values, int count) {
    float highest = values[0];
#pragma omp simd reduction(max : highest)
    for (int c = 0; c < count; ++c) highest = values[c] > highest ? values[c] : highest;
    return highest;
}

ClassId getFallbackClass(const ClassTable& classes) { return findBackgroundId(classes).value_or(ignoreId); }

ClassId findMostProbableClass(const float* probabilities, const ClassTable& classes, ClassId fallbackClass) {
    const int channels = static_cast<int>(classes.size());
    const float best = findMaxValue(probabilities, channels);
    if (isUniformDistribution(best, channels)) return fallbackClass;
    int channel = 0;
    while (channel + 1 < channels && probabilities[channel] < best) ++channel;
    return classes[channel].id;
}

}  // namespace

ScoreMap softmax(ScoreMap scores) {
    const int channels = scores.channels();
#pragma omp parallel for schedule(dynamic, rowsPerBand)
    for (int y = 0; y < scores.height(); ++y) {
        for (int x = 0; x < scores.width(); ++x) {
            float* pixel = scores.at(x, y);
            const float highest = findMaxValue(pixel, channels);
            // Clamping at -60 avoids slow denormals in later arithmetic.
#pragma omp simd
            for (int c = 0; c < channels; ++c) {
                const float shifted = pixel[c] - highest;
                pixel[c] = shifted > -60 ? shifted : -60;
            }
        }
        cv::hal::exp32f(scores.at(0, y), scores.at(0, y), scores.width() * channels);
        for (int x = 0; x < scores.width(); ++x) {
            float* pixel = scores.at(x, y);
            float sum = 0;
#pragma omp simd reduction(+ : sum)
            for (int c = 0; c < channels; ++c) sum += pixel[c];
            const float scale = 1 / sum;
#pragma omp simd
            for (int c = 0; c < channels; ++c) pixel[c] *= scale;
        }
    }
    return scores;
}

ScoreMap computeMeanEnsemble(const ScoreMap& boxMap, const ScoreMap& imageMap, float boxWeight) {
    const int channels = imageMap.channels();
    ScoreMap mean(imageMap.size(), channels);
#pragma omp parallel for schedule(dynamic, rowsPerBand)
    for (int y = 0; y < mean.height(); ++y) {
        for (int x = 0; x < mean.width(); ++x) {
            const float* boxPixel = boxMap.at(x, y);
            const float* imagePixel = imageMap.at(x, y);
            const float weight = isUniformDistribution(findMaxValue(boxPixel, channels), channels) ? 0 : boxWeight;
            float* pixel = mean.at(x, y);
#pragma omp simd
            for (int c = 0; c < channels; ++c) pixel[c] = weight * boxPixel[c] + (1 - weight) * imagePixel[c];
        }
    }
    return mean;
}

ScoreMap computeProductEnsemble(ScoreMap boxMap, const ScoreMap& imageMap) {
    const std::int64_t count = boxMap.size().area() * boxMap.channels();
    std::transform(boxMap.at(0, 0), boxMap.at(0, 0) + count, imageMap.at(0, 0), boxMap.at(0, 0),
                   [](float boxValue, float imageValue) { return boxValue * std::max(imageValue, 0.0F); });
    return softmax(std::move(boxMap));
}

LabelMap computeArgmaxLabels(const ScoreMap& probabilities, const ClassTable& classes) {
    const ClassId fallbackClass = getFallbackClass(classes);
    LabelMap coarse(probabilities.size());
#pragma omp parallel for schedule(dynamic, rowsPerBand)
    for (int y = 0; y < coarse.height(); ++y) {
        for (int x = 0; x < coarse.width(); ++x)
            coarse.at(x, y) = findMostProbableClass(probabilities.at(x, y), classes, fallbackClass);
    }
    return coarse;
}

LabelMap upsampleLabels(const LabelMap& coarse, const ScoreMap& probabilities, const ClassTable& classes, Size size) {
    if (size == coarse.size()) return coarse;
    const ClassId fallbackClass = getFallbackClass(classes);

    LabelMap labels(size);
    const Grid grid(labels.bounds(), coarse.size());
    std::vector<BilinearTap> columnTaps(size.width);
    for (int x = 0; x < size.width; ++x) columnTaps[x] = grid.xAxis.computeTap(x + 0.5);
#pragma omp parallel for schedule(dynamic, rowsPerBand)
    for (int y = 0; y < size.height; ++y) {
        std::array<float, maxClasses> buffer{};
        const auto pixel = std::span(buffer).first(classes.size());
        const BilinearTap yTap = grid.yAxis.computeTap(y + 0.5);
        const ClassId* above = coarse.row(yTap.low);
        const ClassId* below = coarse.row(yTap.high);
        for (int x = 0; x < size.width; ++x) {
            // If all four neighbors have the same argmax, so does the interpolated value; only class boundaries need
            // interpolation.
            const BilinearTap xTap = columnTaps[x];
            ClassId id = above[xTap.low];
            if (id != above[xTap.high] || id != below[xTap.low] || id != below[xTap.high]) {
                interpolateBilinear(probabilities, xTap, yTap, pixel);
                id = findMostProbableClass(pixel.data(), classes, fallbackClass);
            }
            labels.at(x, y) = id;
        }
    }
    return labels;
}

}  // namespace dn
