#pragma once

#include <opencv2/core.hpp>
#include <type_traits>

#include "core/domain/raster.h"

namespace dn {

/// Wraps the pixels of `raster` in a cv::Mat without copying. cv::Mat has no read-only form, so the caller must respect
/// constness.
template <class T>
cv::Mat asMat(const Raster<T>& raster) {
    using Element = std::conditional_t<std::is_same_v<T, Rgb>, cv::Vec3b, T>;
    return {raster.height(), raster.width(), cv::traits::Type<Element>::value, const_cast<T*>(raster.data())};
}

inline cv::Rect asRect(const Box& box) { return {box.x0, box.y0, box.width(), box.height()}; }

}  // namespace dn
