#include "ui/common/charts/series.h"

#include <algorithm>
#include <cmath>

namespace dn::ui {

void Series::addPoint(double step, std::optional<double> value) {
    if (!value || !std::isfinite(*value)) return;
    steps.push_back(step);
    values.push_back(*value);
}

void Series::truncateAfter(double step) {
    steps.erase(std::ranges::upper_bound(steps, step), steps.end());
    values.resize(steps.size());
}

std::size_t Series::findNearestIndex(double step) const {
    const std::size_t nextIndex = std::ranges::lower_bound(steps, step) - steps.begin();
    if (nextIndex == 0) return 0;
    return nextIndex == steps.size() || step - steps[nextIndex - 1] < steps[nextIndex] - step ? nextIndex - 1
                                                                                              : nextIndex;
}

std::vector<double> computeMovingAverage(std::span<const double> values, double strength) {
    const double windowSize = std::pow(std::max(1.0, values.size() / 10.0), strength);
    const double decay = 1 - 1 / windowSize;
    std::vector<double> smoothed(values.size());
    double sum = 0;
    double weight = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        sum = sum * decay + values[i];
        weight = weight * decay + 1;
        smoothed[i] = sum / weight;
    }
    return smoothed;
}

Series downsampleMinMax(std::span<const double> steps, std::span<const double> values, double firstStep,
                        double lastStep, int columnCount) {
    const auto findLowerBound = [steps](double step) { return std::ranges::lower_bound(steps, step) - steps.begin(); };
    Series result;
    std::ptrdiff_t lastIndex = -1;
    const auto appendPoint = [&](std::ptrdiff_t index) {
        if (index <= lastIndex || index >= std::ssize(steps)) return;
        result.addPoint(steps[index], values[index]);
        lastIndex = index;
    };
    std::ptrdiff_t begin = findLowerBound(firstStep);
    appendPoint(begin - 1);
    for (int column = 1; column <= columnCount; ++column) {
        const std::ptrdiff_t end = findLowerBound(firstStep + (lastStep - firstStep) * column / columnCount);
        if (end <= begin) continue;
        std::ptrdiff_t minIndex = begin;
        std::ptrdiff_t maxIndex = begin;
        for (std::ptrdiff_t i = begin + 1; i < end; ++i) {
            if (values[i] < values[minIndex]) minIndex = i;
            if (values[i] > values[maxIndex]) maxIndex = i;
        }
        appendPoint(std::min(minIndex, maxIndex));
        appendPoint(std::max(minIndex, maxIndex));
        begin = end;
    }
    appendPoint(begin);
    return result;
}

}  // namespace dn::ui
