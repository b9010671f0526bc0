#include "tests/core/crf/brute_force.h"

#include <opencv2/core.hpp>

namespace dn::test {
namespace {

cv::Mat1d computeKernelMatrix(const Image& image, double positionSigma, double colorSigma, bool normalize) {
    std::vector<cv::Vec<double, 5>> features;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const Rgb color = image.at(x, y);
            features.emplace_back(x / positionSigma, y / positionSigma, color.r / colorSigma, color.g / colorSigma,
                                  color.b / colorSigma);
        }
    }
    const cv::Mat1d points = cv::Mat(features).reshape(1);
    cv::Mat1d squaredNorms;
    cv::reduce(points.mul(points), squaredNorms, 1, cv::REDUCE_SUM);
    const cv::Mat1d halfSquaredNorms = cv::repeat(squaredNorms, 1, points.rows) / 2;
    cv::Mat1d kernel;
    cv::exp(points * points.t() - halfSquaredNorms - halfSquaredNorms.t(), kernel);
    if (!normalize) return kernel;
    cv::Mat1d factors;
    cv::reduce(kernel, factors, 1, cv::REDUCE_SUM);
    cv::pow(factors, -0.5, factors);
    return kernel.mul(factors * factors.t());
}

}  // namespace

ScoreMap runBruteForceCrf(const Image& image, const ScoreMap& probabilities, const CrfOptions& options) {
    const cv::Mat1d pairwise =
        options.smoothWeight * computeKernelMatrix(image, options.smoothSigma, 1e30, options.normalize) +
        options.edgeWeight * computeKernelMatrix(image, options.edgeSigma, options.colorSigma, options.normalize);
    ScoreMap result = probabilities;
    const cv::Mat1f resultView(pairwise.rows, result.channels(), result.data());
    cv::Mat1d marginals = resultView;
    cv::Mat1d logPrior;
    cv::log(marginals, logPrior);
    for (int iteration = 0; iteration < options.iterations; ++iteration) {
        const cv::Mat1d energy = logPrior + pairwise * marginals;
        for (int i = 0; i < energy.rows; ++i) {
            double maxEnergy = 0;
            cv::minMaxLoc(energy.row(i), nullptr, &maxEnergy);
            cv::exp(energy.row(i) - maxEnergy, marginals.row(i));
            marginals.row(i) /= cv::sum(marginals.row(i))[0];
        }
    }
    marginals.convertTo(resultView, CV_32F);
    return result;
}

}  // namespace dn::test
