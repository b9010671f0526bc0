#pragma once

#include <vector>

#include "core/crf/kernels.h"
#include "core/domain/geometry.h"

namespace dn::crf {

/// The CRF's spatial Gaussian kernel. Both the kernel and its normalization are separable, so no lattice is needed.
class PositionFilter {
public:
    PositionFilter(Size size, int stride, double sigma, double weight, bool normalize);

    /// Writes row `y` of the filtered pixels to `row`. Each thread passes its own `scratch`, initially empty.
    void filterRow(const float* pixels, int y, float* row, std::vector<float>& scratch) const;

private:
    std::vector<float> computeNormalizationFactors(int length, bool normalize) const;

    Size size_;
    int stride_;
    int radius_;
    Kernels kernels_;
    std::vector<float> taps_;
    std::vector<float> rowFactors_;
    std::vector<float> columnFactors_;  ///< One factor per float of a row.
    float weight_;
};

}  // namespace dn::crf
