#pragma once

namespace dn {

/// Subpixel image coordinates. The center of pixel (0, 0) is (0.5, 0.5), unless a function documents otherwise.
struct PointF {
    double x = 0;
    double y = 0;
    bool operator==(const PointF&) const = default;
};

}  // namespace dn
