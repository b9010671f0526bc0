#include "core/crf/position_filter.h"

#include <cmath>

namespace dn::crf {

PositionFilter::PositionFilter(Size size, int stride, double sigma, double weight, bool normalize)
    : size_(size),
      stride_(stride),
      radius_(static_cast<int>(std::min<double>(std::ceil(3 * sigma), std::max(size.width, size.height)))),
      kernels_(getKernels(stride)),
      weight_(weight) {
    for (int offset = -radius_; offset <= radius_; ++offset) {
        taps_.push_back(std::exp(-0.5 * std::pow(offset / sigma, 2)));
    }
    rowFactors_ = computeNormalizationFactors(size.height, normalize);
    for (const float factor : computeNormalizationFactors(size.width, normalize)) {
        columnFactors_.insert(columnFactors_.end(), stride, factor);
    }
}

std::vector<float> PositionFilter::computeNormalizationFactors(int length, bool normalize) const {
    std::vector<float> factors(length, 1);
    for (int i = 0; normalize && i < length; ++i) {
        float total = 0;
        for (int j = std::max(i - radius_, 0); j < std::min(i + radius_ + 1, length); ++j) {
            total += taps_[j - i + radius_];
        }
        factors[i] = 1 / std::sqrt(total);
    }
    return factors;
}

void PositionFilter::filterRow(const float* pixels, int y, float* row, std::vector<float>& scratch) const {
    const int count = size_.width * stride_;
    const int margin = radius_ * stride_;
    scratch.resize(count + 2 * margin + taps_.size());  // Layout: a zero-padded row, then the vertical taps.

    const int top = std::max(y - radius_, 0);
    const auto verticalTaps = std::span(scratch).last(std::min(y + radius_ + 1, size_.height) - top);
    for (int k = 0; k < std::ssize(verticalTaps); ++k) {
        verticalTaps[k] = weight_ * taps_[top + k - y + radius_] * rowFactors_[top + k] * rowFactors_[y];
    }
    kernels_.convolve(pixels + std::ptrdiff_t{top} * count, verticalTaps, count, columnFactors_.data(),
                      &scratch[margin], count);
    kernels_.convolve(scratch.data(), taps_, stride_, columnFactors_.data(), row, count);
}

}  // namespace dn::crf
