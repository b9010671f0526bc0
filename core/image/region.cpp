#include "core/image/region.h"

#include <iterator>
#include <utility>

#include "core/image/run_scanner.h"

namespace dn {
namespace {

std::pair<int, int> getSpanStart(const Span& span) { return {span.y, span.x0}; }

/// Returns the first span in [first, last) that ends after the start of `query`. The search is exponential, because
/// consecutive queries usually advance by only a few spans.
Region::const_iterator skipSpansBefore(Region::const_iterator first, Region::const_iterator last, const Span& query) {
    const auto isBefore = [&query](const Span& span) { return std::pair(span.y, span.x1) <= getSpanStart(query); };
    std::ptrdiff_t step = 1;
    for (; step < last - first && isBefore(first[step - 1]); step *= 2) first += step;
    return std::partition_point(first, first + std::min(step, last - first), isBefore);
}

}  // namespace

Box computeBounds(const Region& region) {
    if (region.empty()) return {};
    Box box{region.front().x0, region.front().y, region.front().x1, region.front().y + 1};
    for (const Span& span : region) {
        box = {std::min(box.x0, span.x0), std::min(box.y0, span.y), std::max(box.x1, span.x1),
               std::max(box.y1, span.y + 1)};
    }
    return box;
}

std::int64_t computeArea(const Region& region) {
    std::int64_t area = 0;
    for (const Span& span : region) area += span.x1 - span.x0;
    return area;
}

Region normalizeRegion(Region region) {
    if (!std::ranges::is_sorted(region, {}, getSpanStart)) std::ranges::sort(region, {}, getSpanStart);
    Region normalized;
    normalized.reserve(region.size());
    for (const Span& span : region) {
        if (span.x0 < span.x1) appendSpan(normalized, span);
    }
    return normalized;
}

Region boxToRegion(const Box& box) {
    Region region;
    for (int y = box.y0; y < box.y1 && !box.empty(); ++y) region.push_back({y, box.x0, box.x1});
    return region;
}

Region maskToRegion(const CroppedMask& mask, Size imageSize) {
    const Box clipped = intersect(mask.mask.bounds(), Box::fromSize(imageSize).translated(-mask.box.x0, -mask.box.y0));
    Region region;
    for (int y = clipped.y0; y < clipped.y1; ++y) {
        scanRuns(mask.mask.row(y), clipped.x0, clipped.x1, [&](int begin, int end, std::uint8_t value) {
            if (value != 0) appendSpan(region, {y + mask.box.y0, begin + mask.box.x0, end + mask.box.x0});
        });
    }
    return region;
}

CroppedMask regionToMask(const Region& region, const Box& box) {
    CroppedMask result{box, Mask(box.size())};
    for (const Span& span : region) {
        const Box part = intersect({span.x0, span.y, span.x1, span.y + 1}, box);
        if (!part.empty()) std::fill_n(&result.mask.at(part.x0 - box.x0, part.y0 - box.y0), part.width(), 255);
    }
    return result;
}

Region translateRegion(const Region& region, Point offset, Size imageSize) {
    Region result;
    for (const Span& span : region) {
        const Span moved{span.y + offset.y, std::max(span.x0 + offset.x, 0),
                         std::min(span.x1 + offset.x, imageSize.width)};
        if (moved.y >= 0 && moved.y < imageSize.height && moved.x0 < moved.x1) result.push_back(moved);
    }
    return result;
}

Region uniteRegions(const Region& a, const Region& b) {
    Region spans;
    spans.reserve(a.size() + b.size());
    std::ranges::merge(a, b, std::back_inserter(spans), {}, getSpanStart, getSpanStart);
    return normalizeRegion(std::move(spans));
}

Region intersectRegions(const Region& a, const Region& b) {
    const Region& shorter = a.size() <= b.size() ? a : b;
    const Region& longer = a.size() <= b.size() ? b : a;
    Region result;
    auto first = longer.begin();
    for (const Span& span : shorter) {
        first = skipSpansBefore(first, longer.end(), span);
        for (auto other = first; other != longer.end() && other->y == span.y && other->x0 < span.x1; ++other)
            result.push_back({span.y, std::max(span.x0, other->x0), std::min(span.x1, other->x1)});
    }
    return result;
}

Region subtractRegion(const Region& region, const Region& subtrahend) {
    Region result;
    auto first = subtrahend.begin();
    for (Span span : region) {
        first = skipSpansBefore(first, subtrahend.end(), span);
        for (auto hole = first; hole != subtrahend.end() && hole->y == span.y && hole->x0 < span.x1; ++hole) {
            if (span.x0 < hole->x0) result.push_back({span.y, span.x0, hole->x0});
            span.x0 = hole->x1;
        }
        if (span.x0 < span.x1) result.push_back(span);
    }
    return result;
}

bool containsPixel(const Region& region, Point pixel) {
    const auto span = skipSpansBefore(region.begin(), region.end(), {pixel.y, pixel.x, pixel.x + 1});
    return span != region.end() && span->y == pixel.y && span->x0 <= pixel.x;
}

}  // namespace dn
