#include "core/inference/proposals/edge_boxes.h"

#include <cmath>
#include <mutex>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <opencv2/ximgproc/edgeboxes.hpp>

#include "core/image/mat.h"
#include "core/image/resample.h"
#include "core/inference/proposals/edges.h"

namespace dn {
namespace {

/// The sizes and thresholds of Edge Boxes were tuned for images of about this area.
constexpr std::int64_t maxGradientPixels = std::int64_t{400} * 300;
/// The structured forest was trained on images of about the size of VOC's.
constexpr std::int64_t maxForestPixels = std::int64_t{500} * 500;
constexpr int minImageSide = 16;
constexpr double blurSigma = 1.5;
constexpr float pi = std::numbers::pi_v<float>;

/// Di Zenzo's color gradient: the largest eigenvalue of the structure tensor, summed over Lab's channels.
EdgeMap computeColorGradient(const Image& image) {
    cv::Mat lab;
    // OpenCV 4.6 initializes its Lab lookup tables on first use, without a lock.
    static std::once_flag labTablesInitialized;
    std::call_once(labTablesInitialized, [&lab] { cv::cvtColor(cv::Mat3b::zeros(1, 1), lab, cv::COLOR_RGB2Lab); });
    cv::cvtColor(asMat(image), lab, cv::COLOR_RGB2Lab);
    lab.convertTo(lab, CV_32F);
    cv::GaussianBlur(lab, lab, {}, blurSigma);
    cv::Mat3f dx;
    cv::Mat3f dy;
    cv::Sobel(lab, dx, CV_32F, 1, 0);
    cv::Sobel(lab, dy, CV_32F, 0, 1);

    EdgeMap edges{cv::Mat1f(lab.size()), cv::Mat1f(lab.size())};
    for (int y = 0; y < lab.rows; ++y) {
        for (int x = 0; x < lab.cols; ++x) {
            const float xx = dx(y, x).dot(dx(y, x));
            const float yy = dy(y, x).dot(dy(y, x));
            const float xy = dx(y, x).dot(dy(y, x));
            edges.strength(y, x) = std::sqrt((xx + yy + std::hypot(xx - yy, 2 * xy)) / 2);
            edges.orientation(y, x) = cv::fastAtan2(2 * xy, xx - yy) * pi / 360;
        }
    }
    return edges;
}

/// Non-maximum suppression along the gradient direction; scales the strength to 0..1.
EdgeMap thinEdges(const EdgeMap& edges) {
    double maxStrength = 0;
    cv::minMaxLoc(edges.strength, nullptr, &maxStrength);
    cv::Mat1f ridges(edges.strength.size(), 0.F);
    for (int y = 1; y + 1 < ridges.rows; ++y) {
        for (int x = 1; x + 1 < ridges.cols; ++x) {
            const int dx = cvRound(std::cos(edges.orientation(y, x)));
            const int dy = cvRound(std::sin(edges.orientation(y, x)));
            const float strength = edges.strength(y, x);
            if (strength > 1 && strength > edges.strength(y + dy, x + dx) &&
                strength >= edges.strength(y - dy, x - dx)) {
                ridges(y, x) = strength / maxStrength;
            }
        }
    }
    return {ridges, edges.orientation};
}

}  // namespace

std::vector<Proposal> computeEdgeBoxes(const Image& image, const Box& window, int maxCount,
                                       const std::filesystem::path& edgeModel) {
    const Box area = intersect(window, image.bounds());
    if (maxCount <= 0 || area.empty()) return {};
    const Size size = shrinkToArea(area.size(), edgeModel.empty() ? maxGradientPixels : maxForestPixels);
    if (std::min(size.width, size.height) < minImageSide) return {};

    const Image resized = resampleImage(image, area, size);
    const EdgeMap edges =
        edgeModel.empty() ? thinEdges(computeColorGradient(resized)) : detectStructuredEdges(resized, edgeModel);
    const auto detector = cv::ximgproc::createEdgeBoxes();
    detector->setMaxBoxes(maxCount);
    std::vector<cv::Rect> rects;
    std::vector<float> scores;
    detector->getBoundingBoxes(edges.strength, edges.orientation, rects, scores);

    const auto toImageX = [&](int x) { return area.x0 + cvRound(static_cast<double>(x) * area.width() / size.width); };
    const auto toImageY = [&](int y) {
        return area.y0 + cvRound(static_cast<double>(y) * area.height() / size.height);
    };
    std::vector<Proposal> proposals;
    for (std::size_t i = 0; i < rects.size(); ++i) {
        // OpenCV returns 1-based coordinates here.
        const cv::Rect& rect = rects[i];
        const Box box =
            intersect(area, {toImageX(rect.x - 1), toImageY(rect.y - 1), toImageX(rect.br().x), toImageY(rect.br().y)});
        if (!box.empty()) proposals.push_back({box, scores[i]});
    }
    return proposals;
}

}  // namespace dn
