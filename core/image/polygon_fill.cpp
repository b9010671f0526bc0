#include "core/image/polygon_fill.h"

#include <cmath>
#include <numeric>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/image/run_scanner.h"

namespace dn {
namespace {

constexpr int subpixelsPerPixel = 5;
constexpr double maxCoordinate = 1e7;

/// A polygon edge as a digital line on the subpixel grid. The result is independent of the endpoint order.
class SubpixelEdge {
public:
    SubpixelEdge(Point from, Point to) : isXMajor_(std::abs(to.x - from.x) >= std::abs(to.y - from.y)) {
        if (isXMajor_ ? from.x > to.x : from.y > to.y) std::swap(from, to);
        start_ = from;
        stepCount_ = isXMajor_ ? to.x - from.x : to.y - from.y;
        slope_ = stepCount_ == 0 ? 0 : static_cast<double>(isXMajor_ ? to.y - from.y : to.x - from.x) / stepCount_;
    }

    Point getPoint(int step) const {
        // pycocotools truncates here, which differs from rounding for negative coordinates.
        const auto computeMinorCoordinate = [&](int start) {
            return static_cast<int>(std::trunc(start + slope_ * step + 0.5));
        };
        return isXMajor_ ? Point{start_.x + step, computeMinorCoordinate(start_.y)}
                         : Point{computeMinorCoordinate(start_.x), start_.y + step};
    }

    /// Returns the subpixel row in which the edge crosses from subpixel column `x` to `x + 1`.
    int findCrossingRow(int x) const {
        const bool startsLeft = getPoint(0).x <= x;
        int low = isXMajor_ ? x - start_.x : 0;
        for (int high = isXMajor_ ? low + 1 : stepCount_; high - low > 1;) {
            const int middle = std::midpoint(low, high);
            ((getPoint(middle).x <= x) == startsLeft ? low : high) = middle;
        }
        return std::min(getPoint(low).y, getPoint(low + 1).y);
    }

    int left() const { return std::min(getPoint(0).x, getPoint(stepCount_).x); }
    int right() const { return std::max(getPoint(0).x, getPoint(stepCount_).x); }

private:
    bool isXMajor_;
    Point start_;
    int stepCount_ = 0;
    double slope_ = 0;
};

/// Returns the pixels at which a column of the image enters or leaves the polygon, from the top.
std::vector<Point> listColumnCrossings(std::span<const PointF> vertices, Size imageSize) {
    // A pixel's center lies between its subpixel columns 2 and 3.
    constexpr int centerOffset = 2;
    const auto getVertex = [&](std::size_t index) {
        const PointF vertex = vertices[index % vertices.size()];
        return Point{toSubpixel(vertex.x), toSubpixel(vertex.y)};
    };
    const auto ceilToPixel = [](int subpixel) { return (std::max(subpixel, 0) + centerOffset) / subpixelsPerPixel; };
    std::vector<Point> crossings;
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        const SubpixelEdge edge(getVertex(index), getVertex(index + 1));
        const int end = std::min(imageSize.width, ceilToPixel(edge.right()));
        for (int x = ceilToPixel(edge.left()); x < end; ++x) {
            const int y = ceilToPixel(edge.findCrossingRow(x * subpixelsPerPixel + centerOffset));
            crossings.push_back({x, std::min(imageSize.height, y)});
        }
    }
    std::ranges::sort(crossings, {}, &Point::y);
    return crossings;
}

}  // namespace

std::int32_t toSubpixel(double pixels) {
    if (std::isnan(pixels) || std::abs(pixels) > maxCoordinate)
        throw Error(i18n::tr("the coordinate {:.15g} exceeds the maximum magnitude of {:.15g}", pixels, maxCoordinate));
    return static_cast<std::int32_t>(std::trunc(subpixelsPerPixel * pixels + 0.5));
}

Region rasterizePolygon(std::span<const PointF> vertices, Size imageSize) {
    const std::vector<Point> crossings = listColumnCrossings(vertices, imageSize);
    if (crossings.empty()) return {};
    const auto [left, right] = std::ranges::minmax(crossings, {}, &Point::x);
    const int x0 = left.x;
    std::vector<std::uint8_t> isInside(right.x + 1 - x0);
    Region region;
    auto crossing = crossings.begin();
    for (int y = crossings.front().y; y < crossings.back().y; ++y) {
        for (; crossing->y == y; ++crossing) isInside[crossing->x - x0] ^= 1U;
        scanRuns(isInside.data(), 0, static_cast<int>(isInside.size()), [&](int begin, int end, std::uint8_t value) {
            if (value != 0) region.push_back({y, x0 + begin, x0 + end});
        });
    }
    return region;
}

}  // namespace dn
