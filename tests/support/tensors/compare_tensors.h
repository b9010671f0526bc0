#pragma once

#include <QtTest/QTest>
#include <string>

#include "core/nn/runtime.h"

namespace dn::test {

enum class ErrorMetric : std::uint8_t {
    maxAbsolute,  ///< max |actual - expected|
    maxRelative,  ///< max |actual - expected| / max |expected|
    l2Relative,   ///< ||actual - expected|| / ||expected||
};

/// The default requires equality.
struct Tolerance {
    ErrorMetric metric = ErrorMetric::maxAbsolute;
    double maxError = 0;
};

/// Computes in double precision. The shapes must be equal. Returns NaN if either tensor contains one.
double computeError(const Tensor& actual, const Tensor& expected, ErrorMetric metric);

/// Returns an empty string if the shapes are equal and the error is within `tolerance`. Otherwise returns the shapes,
/// or the error and the indices and values of the elements that differ most.
std::string describeMismatch(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance = {});

}  // namespace dn::test

/// Takes the arguments of describeMismatch, and fails the test with its result unless that is empty.
#define DN_COMPARE_TENSORS(...)                                                                 \
    do {                                                                                        \
        const std::string tensorMismatch = dn::test::describeMismatch(__VA_ARGS__);             \
        if (!tensorMismatch.empty())                                                            \
            QFAIL(("Compared tensors differ: " #__VA_ARGS__ "\n   " + tensorMismatch).c_str()); \
    } while (false)
