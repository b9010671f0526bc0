#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/domain/raster.h"

namespace dn {

/// Scores or probabilities in channels-last (HWC) layout. Channel i corresponds to entry i of a ClassTable.
class ScoreMap {
public:
    ScoreMap() = default;
    ScoreMap(Size size, int channels, float fill = 0)
        : size_(size), channels_(channels), values_(static_cast<std::size_t>(size.area() * channels), fill) {}

    Size size() const { return size_; }
    int width() const { return size_.width; }
    int height() const { return size_.height; }
    int channels() const { return channels_; }
    bool empty() const { return values_.empty(); }

    float* data() { return values_.data(); }
    const float* data() const { return values_.data(); }
    float* at(int x, int y) { return data() + (std::ptrdiff_t{y} * size_.width + x) * channels_; }
    const float* at(int x, int y) const { return data() + (std::ptrdiff_t{y} * size_.width + x) * channels_; }
    std::span<float> values() { return values_; }
    std::span<const float> values() const { return values_; }

private:
    Size size_;
    int channels_ = 0;
    std::vector<float> values_;
};

}  // namespace dn
