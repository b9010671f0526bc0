#include "ui/features/inspector/box_rendering.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"
#include "ui/document/image_conversion.h"

namespace dn::ui {

QImage renderHeatMap(const FloatMap& values, float maxValue) {
    cv::Mat levels;
    asMat(values).convertTo(levels, CV_8U, maxValue > 0 ? 255 / maxValue : 0);
    cv::Mat bgr;
    cv::applyColorMap(levels, bgr, cv::COLORMAP_INFERNO);
    return QImage(bgr.data, bgr.cols, bgr.rows, static_cast<qsizetype>(bgr.step), QImage::Format_BGR888).copy();
}

QImage renderActivationMap(const FloatMap& values) {
    std::vector<float> sorted(values.pixels().begin(), values.pixels().end());
    const auto percentile = sorted.begin() + std::ssize(sorted) * 995 / 1000;
    std::ranges::nth_element(sorted, percentile);
    return renderHeatMap(values, *percentile > 0 ? *percentile : *std::max_element(percentile, sorted.end()));
}

QImage renderMaskedImage(const Image& image, const Mask& mask, Rgb tint) {
    const cv::Mat pixels = asMat(image);
    Image result(image.size());
    cv::Mat resultMat = asMat(result);
    pixels.convertTo(resultMat, CV_8U, 0.25);
    cv::add(pixels * 0.6, cv::Scalar(tint.r, tint.g, tint.b) * 0.5, resultMat, asMat(mask));
    return toQImage(result);
}

}  // namespace dn::ui
