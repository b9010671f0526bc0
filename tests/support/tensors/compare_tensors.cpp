#include "tests/support/tensors/compare_tensors.h"

#include <format>
#include <ranges>

namespace dn::test {
namespace {

constexpr std::int64_t maxPrintedElements = 5;

Tensor flattenToDouble(const Tensor& tensor) { return tensor.detach().to(torch::kCPU, torch::kDouble).flatten(); }

std::vector<std::int64_t> unravelIndex(std::int64_t flatIndex, torch::IntArrayRef shape) {
    std::vector<std::int64_t> index = shape.vec();
    for (std::int64_t& coordinate : index | std::views::reverse) {
        const std::int64_t size = coordinate;
        coordinate = flatIndex % size;
        flatIndex /= size;
    }
    return index;
}

}  // namespace

double computeError(const Tensor& actual, const Tensor& expected, ErrorMetric metric) {
    if (expected.numel() == 0) return 0;
    const double normOrder = metric == ErrorMetric::l2Relative ? 2 : std::numeric_limits<double>::infinity();
    const Tensor expectedValues = flattenToDouble(expected);
    const auto error = (flattenToDouble(actual) - expectedValues).norm(normOrder).item<double>();
    if (metric == ErrorMetric::maxAbsolute || error == 0) return error;
    return error / std::max(expectedValues.norm(normOrder).item<double>(), 1e-9);
}

std::string describeMismatch(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance) {
    if (!actual.defined() || !expected.defined())
        return std::format("the {} tensor is undefined", actual.defined() ? "expected" : "actual");
    if (actual.sizes() != expected.sizes())
        return std::format("actual shape {}, expected shape {}", actual.sizes().vec(), expected.sizes().vec());
    const double error = computeError(actual, expected, tolerance.metric);
    if (error <= tolerance.maxError) return {};

    const Tensor actualValues = flattenToDouble(actual);
    const Tensor expectedValues = flattenToDouble(expected);
    const Tensor differences = (actualValues - expectedValues).abs();
    const auto differenceCount = differences.count_nonzero().item<std::int64_t>();
    std::string description = std::format("error {:.3g} exceeds {:.3g}; {} of {} elements differ in shape {}", error,
                                          tolerance.maxError, differenceCount, actual.numel(), actual.sizes().vec());
    // topk orders NaN first.
    const Tensor flatIndices = std::get<1>(differences.topk(std::min(differenceCount, maxPrintedElements)));
    for (const std::int64_t flatIndex : std::span(flatIndices.data_ptr<std::int64_t>(), flatIndices.numel())) {
        description += std::format("\n   {}: actual {:.9g}, expected {:.9g}", unravelIndex(flatIndex, actual.sizes()),
                                   actualValues[flatIndex].item<double>(), expectedValues[flatIndex].item<double>());
    }
    return description;
}

}  // namespace dn::test
