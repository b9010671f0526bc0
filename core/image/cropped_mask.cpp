#include "core/image/cropped_mask.h"

#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"

namespace dn {

std::int64_t countPixels(const CroppedMask& mask) { return mask.mask.empty() ? 0 : cv::countNonZero(asMat(mask.mask)); }

Box computeTightBounds(const CroppedMask& mask) {
    if (mask.mask.empty()) return {};
    const cv::Rect rect = cv::boundingRect(asMat(mask.mask));
    return rect.empty() ? Box{} : Box{rect.x, rect.y, rect.br().x, rect.br().y}.translated(mask.box.x0, mask.box.y0);
}

double computeIou(const CroppedMask& a, const CroppedMask& b) {
    const Box overlap = intersect(a.box, b.box);
    if (overlap.empty()) return 0;
    const auto viewOverlap = [&](const CroppedMask& mask) {
        return asMat(mask.mask)(asRect(overlap.translated(-mask.box.x0, -mask.box.y0)));
    };
    const int commonCount = cv::countNonZero(cv::min(viewOverlap(a), viewOverlap(b)));
    return commonCount == 0 ? 0 : commonCount / static_cast<double>(countPixels(a) + countPixels(b) - commonCount);
}

CroppedMask selectComponents(const CroppedMask& mask, std::span<const Point> pixels) {
    CroppedMask result{mask.box, Mask(mask.box.size())};
    if (mask.mask.empty()) return result;
    cv::Mat values = asMat(result.mask);
    cv::min(asMat(mask.mask), 1, values);
    for (const Point pixel : pixels) {
        const cv::Point seed(pixel.x - mask.box.x0, pixel.y - mask.box.y0);
        if (mask.box.contains(pixel) && values.at<std::uint8_t>(seed) == 1)
            cv::floodFill(values, seed, 255, nullptr, 0, 0, 8);
    }
    cv::threshold(values, values, 1, 255, cv::THRESH_BINARY);
    return result;
}

}  // namespace dn
