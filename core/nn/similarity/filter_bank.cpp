#include "core/nn/similarity/filter_bank.h"

#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"

namespace dn {
namespace {

/// Added to the local contrast, so that noise in flat regions is not amplified. The full range is 1.
constexpr double contrastFloor = 0.02;

/// A blurred map, at the lowest resolution that still represents it.
class BlurredMap {
public:
    BlurredMap(const cv::Mat& map, double sigma) : fullSize_(map.size()) {
        const int factor = std::max(1, static_cast<int>(sigma / 2));
        sigma_ = sigma / factor;
        cv::resize(map, values_, {(map.cols + factor - 1) / factor, (map.rows + factor - 1) / factor}, 0, 0,
                   cv::INTER_AREA);
        cv::GaussianBlur(values_, values_, {}, sigma_, sigma_, cv::BORDER_REFLECT);
    }

    /// Returns a scale-normalized derivative of first or second order, at the reduced resolution.
    cv::Mat differentiate(int xOrder, int yOrder) const {
        cv::Mat derivative;
        cv::Sobel(values_, derivative, CV_32F, xOrder, yOrder, 3,
                  xOrder + yOrder == 1 ? sigma_ / 8 : sigma_ * sigma_ / 4);
        return derivative;
    }

    cv::Mat upsample(const cv::Mat& reduced) const {
        cv::Mat map;
        cv::resize(reduced, map, fullSize_);
        return map;
    }

    cv::Mat upsample() const { return upsample(values_); }

private:
    cv::Size fullSize_;
    cv::Mat values_;
    double sigma_;  ///< In pixels of `values_`.
};

cv::Mat blurMat(const cv::Mat& map, double sigma) { return BlurredMap(map, sigma).upsample(); }

/// The smoothed minimum of each pixel's neighborhood, and its distance from the maximum.
struct LocalRange {
    cv::Mat minimum;
    cv::Mat contrast;

    LocalRange(const cv::Mat& map, double radius) {
        const int side = 2 * static_cast<int>(radius) + 1;
        const cv::Mat square = cv::Mat::ones(side, side, CV_8U);
        cv::erode(map, minimum, square);
        cv::dilate(map, contrast, square);
        minimum = blurMat(minimum, radius / 3);
        contrast = blurMat(contrast, radius / 3) - minimum + contrastFloor;
    }

    /// Maps the range to [-1, 1].
    cv::Mat normalize(const cv::Mat& map) const { return (map - minimum) / contrast * 2 - 1; }
};

/// Returns the gradient's magnitude, the Hessian's eigenvalues, and the second derivative along the gradient.
std::array<cv::Mat, 4> computeDifferentialInvariants(const BlurredMap& map) {
    const cv::Mat x = map.differentiate(1, 0);
    const cv::Mat y = map.differentiate(0, 1);
    const cv::Mat xx = map.differentiate(2, 0);
    const cv::Mat xy = map.differentiate(1, 1);
    const cv::Mat yy = map.differentiate(0, 2);
    cv::Mat gradient;
    cv::magnitude(x, y, gradient);
    cv::Mat anisotropy;
    cv::magnitude((xx - yy) / 2, xy, anisotropy);
    const cv::Mat meanCurvature = (xx + yy) / 2;
    const cv::Mat alongGradient =
        (x.mul(x).mul(xx) + 2 * x.mul(y).mul(xy) + y.mul(y).mul(yy)) / (gradient.mul(gradient) + 1e-9);
    return {map.upsample(gradient), map.upsample(meanCurvature + anisotropy), map.upsample(meanCurvature - anisotropy),
            map.upsample(alongGradient)};
}

/// Returns the brightness, red minus green, and yellow minus blue.
std::array<cv::Mat, 3> splitOpponentColors(const Image& image) {
    cv::Mat colors;
    asMat(image).convertTo(colors, CV_32F, 1.0 / 255);
    cv::transform(colors, colors, cv::Matx33f(1.0F / 3, 1.0F / 3, 1.0F / 3, 1, -1, 0, 0.5F, 0.5F, -1));
    std::array<cv::Mat, 3> planes;
    cv::split(colors, planes.data());
    return planes;
}

}  // namespace

Tensor applyFilterBank(const Image& image, double objectSide) {
    const Tensor responses = torch::empty({filterCount, image.height(), image.width()}, torch::kHalf);
    auto append = [&responses, channel = 0](const cv::Mat& response) mutable {
        responses[channel++].copy_(torch::from_blob(response.data, {response.rows, response.cols}));
    };
    constexpr double minSigma = 0.9;
    const double sigmaRatio = std::cbrt(0.3 * objectSide / minSigma);
    const std::array sigmas{minSigma, minSigma * sigmaRatio, minSigma * sigmaRatio * sigmaRatio, 0.3 * objectSide};
    const auto [gray, redGreen, yellowBlue] = splitOpponentColors(image);
    const cv::Mat denoised = blurMat(gray, std::max(1.0, objectSide / 20));
    const cv::Mat surround = blurMat(gray, objectSide);
    const LocalRange narrowRange(denoised, 0.2 * objectSide);
    const LocalRange wideRange(denoised, 0.7 * objectSide);
    const auto appendRelative = [&](const cv::Mat& response, double gain) {
        append(response / wideRange.contrast * gain);
    };

    append(denoised);
    append(surround);
    for (const cv::Mat& color : {redGreen, yellowBlue}) append(blurMat(color, sigmas[1]) * 2);
    cv::Mat logContrast;
    cv::log(wideRange.contrast, logContrast);
    append(logContrast / 4);

    append(narrowRange.normalize(denoised));
    append(wideRange.normalize(denoised));
    appendRelative(narrowRange.contrast - contrastFloor, 1);
    appendRelative(gray - denoised, 2);
    appendRelative(denoised - surround, 2);
    appendRelative(blurMat(cv::abs(gray - denoised), sigmas[2]), 4);
    for (const double sigma : sigmas) {
        const BlurredMap blurred(gray, sigma);
        append(wideRange.normalize(blurred.upsample()));
        for (const cv::Mat& invariant : computeDifferentialInvariants(blurred)) appendRelative(invariant, 6);
    }
    for (const cv::Mat& color : {redGreen, yellowBlue}) {
        const cv::Mat colorSurround = blurMat(color, 0.7 * objectSide);
        for (const double sigma : {sigmas[0], sigmas[2]}) appendRelative(blurMat(color, sigma) - colorSurround, 3);
    }
    return responses.permute({1, 2, 0}).contiguous();
}

FloatMap blurMap(const FloatMap& map, double sigma) {
    FloatMap blurred(map.size());
    blurMat(asMat(map), sigma).copyTo(asMat(blurred));
    return blurred;
}

}  // namespace dn
