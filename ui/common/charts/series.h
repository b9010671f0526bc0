#pragma once

#include <optional>
#include <span>
#include <vector>

namespace dn::ui {

/// A sequence of finite values at non-decreasing steps.
struct Series {
    std::vector<double> steps;
    std::vector<double> values;

    bool empty() const { return steps.empty(); }

    /// Does nothing if `value` is missing or not finite.
    void addPoint(double step, std::optional<double> value);
    void truncateAfter(double step);

    /// Returns the index of the point nearest to `step`. The series must not be empty.
    std::size_t findNearestIndex(double step) const;
};

/// Computes a bias-corrected exponential moving average. At `strength` 0 the values are unchanged; at 1 the averaging
/// window is one tenth of the number of points.
std::vector<double> computeMovingAverage(std::span<const double> values, double strength);

/// Downsamples the points from `firstStep` to `lastStep` to the minimum and maximum of each of `columnCount` equal
/// intervals, and adds one point beyond each end. At a width of `columnCount` pixels the result draws the same line as
/// the input, including spikes.
Series downsampleMinMax(std::span<const double> steps, std::span<const double> values, double firstStep,
                        double lastStep, int columnCount);

}  // namespace dn::ui
