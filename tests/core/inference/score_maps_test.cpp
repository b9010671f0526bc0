#include <cmath>
#include <opencv2/imgproc.hpp>
#include <random>

#include "core/inference/aggregator.h"
#include "core/inference/probabilities.h"
#include "core/inference/uncertainty.h"
#include "tests/support/suite.h"

using namespace dn;

namespace {

ScoreMap makeRandomScores(Size size, int channels, std::mt19937& rng) {
    ScoreMap scores(size, channels);
    std::normal_distribution<float> normal(0, 3);
    for (float& score : scores.values()) score = normal(rng);
    return scores;
}

cv::Mat toMat(const ScoreMap& map) {
    return cv::Mat(std::vector<float>(map.values().begin(), map.values().end()), true)
        .reshape(map.channels(), map.height());
}

cv::Mat resizeWithOpenCv(const ScoreMap& map, Size size) {
    cv::Mat resized;
    cv::resize(toMat(map), resized, {size.width, size.height}, 0, 0, cv::INTER_LINEAR);
    return resized;
}

/// G in the DeconvNet paper: a box's scores resized to its crop and zero-padded to `window`.
cv::Mat padWithOpenCv(const BoxScores& box, const Box& window) {
    cv::Mat padded = cv::Mat::zeros(window.height(), window.width(), CV_32FC(box.scores.channels()));
    const Box intersection = intersect(box.crop, window);
    const auto toLocalRect = [&intersection](const Box& origin) {
        return cv::Rect(intersection.x0 - origin.x0, intersection.y0 - origin.y0, intersection.width(),
                        intersection.height());
    };
    if (!intersection.empty())
        resizeWithOpenCv(box.scores, box.crop.size())(toLocalRect(box.crop)).copyTo(padded(toLocalRect(window)));
    return padded;
}

}  // namespace

class ScoreMapsTest : public QObject {
    Q_OBJECT

private slots:
    void aggregationMatchesPaperEquations() {
        std::mt19937 rng(1);
        const auto randomInt = [&](int minValue, int maxValue) {
            return std::uniform_int_distribution(minValue, maxValue)(rng);
        };
        for (int trial = 0; trial < 60; ++trial) {
            const Box window =
                Box::fromSize({randomInt(1, 70), randomInt(1, 70)}).translated(randomInt(0, 9), randomInt(0, 9));
            const int channels = randomInt(1, 21);
            const Aggregation rule = trial % 2 == 0 ? Aggregation::max : Aggregation::sum;
            Aggregator aggregator(window, window.size(), channels, rule);
            cv::Mat expected;
            for (int remaining = randomInt(1, 4); remaining > 0; --remaining) {
                const int side = randomInt(1, 110);
                const BoxScores box{Box::fromSize({side, side}).translated(randomInt(-30, 40), randomInt(-30, 40)),
                                    makeRandomScores({14, 14}, channels, rng)};
                aggregator.add(std::vector{&box});
                const cv::Mat padded = padWithOpenCv(box, window);
                if (expected.empty()) {
                    expected = padded;
                } else if (rule == Aggregation::max) {
                    cv::max(expected, padded, expected);
                } else {
                    expected += padded;
                }
            }
            QVERIFY(cv::norm(toMat(std::move(aggregator).finish()), expected, cv::NORM_INF) < 1e-3);
        }
    }

    void reducedMapSamplesSamePositions() {
        // At one third of the size, each cell center coincides with the center of every third pixel.
        std::mt19937 rng(2);
        const Box window{5, 7, 95, 67};
        const BoxScores box{{20, -10, 81, 51}, makeRandomScores({14, 14}, 1, rng)};
        Aggregator aggregator(window, {30, 20}, 1, Aggregation::sum);
        aggregator.add(std::vector{&box});
        const ScoreMap reduced = std::move(aggregator).finish();
        const cv::Mat full = padWithOpenCv(box, window);
        for (int y = 0; y < 20; ++y) {
            for (int x = 0; x < 30; ++x)
                QVERIFY(std::abs(*reduced.at(x, y) - full.at<float>(3 * y + 1, 3 * x + 1)) < 1e-3);
        }
    }

    void softmaxIsStableForLargeScores() {
        ScoreMap scores({1, 1}, 3);
        std::ranges::copy(std::vector{1000.0F, 1000 + std::log(3.0F), -1000.0F}, scores.data());
        const ScoreMap probabilities = softmax(scores);
        QVERIFY(std::abs(probabilities.data()[0] - 0.25) < 1e-4);
        QVERIFY(std::abs(probabilities.data()[1] - 0.75) < 1e-4);
        QVERIFY(probabilities.data()[2] < 1e-20);
    }

    void labelsAreArgmaxOfResizedProbabilities() {
        std::mt19937 rng(3);
        const ClassTable classes{{3, "a"}, {9, "b"}, {4, "c"}};
        const ScoreMap probabilities = softmax(resizeScores(makeRandomScores({6, 5}, 3, rng), {23, 17}));
        const Size size{101, 83};
        const LabelMap labels = computeArgmaxLabels(probabilities, classes, size);
        const cv::Mat resized = resizeWithOpenCv(probabilities, size);
        QVERIFY(cv::norm(toMat(resizeScores(probabilities, size)), resized, cv::NORM_INF) < 1e-4);
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const auto& pixel = resized.at<cv::Vec3f>(y, x);
                const float selectedProbability = pixel[findClassIndexById(classes, labels.at(x, y)).value_or(0)];
                QVERIFY(selectedProbability > std::max({pixel[0], pixel[1], pixel[2]}) - 1e-5);
            }
        }
    }

    void ensembleIsWeightedMeanWhereBoxesCover() {
        ScoreMap boxes({2, 1}, 2);
        ScoreMap image({2, 1}, 2);
        std::ranges::copy(std::vector{1.0F, 0.0F, 0.5F, 0.5F}, boxes.data());
        std::ranges::copy(std::vector{0.0F, 1.0F, 0.0F, 1.0F}, image.data());
        const ScoreMap mean = computeMeanEnsemble(boxes, image, 0.25F);
        QVERIFY(std::ranges::equal(mean.values(), std::vector{0.25F, 0.75F, 0.0F, 1.0F}));
    }

    void findsMostUncertainRegion() {
        ScoreMap probabilities({80, 40}, 3);
        const Box ambiguousBox{70, 30, 80, 40};
        for (int y = 0; y < 40; ++y) {
            for (int x = 0; x < 80; ++x) {
                probabilities.at(x, y)[0] = ambiguousBox.contains({x, y}) ? 0.6F : 1;
                probabilities.at(x, y)[2] = 1 - probabilities.at(x, y)[0];
            }
        }
        const Uncertainty uncertainty = findMostUncertainRegion(probabilities, {100, 0, 900, 400});
        QVERIFY(std::abs(uncertainty.value - 0.8) < 1e-4);
        QCOMPARE(uncertainty.region, (Box{800, 300, 900, 400}));
        QVERIFY(findMostUncertainRegion(probabilities, {100, 0, 900, 400}, std::array{uncertainty.region}).value < 0.5);
    }
};

DN_TEST(ScoreMapsTest);
#include "score_maps_test.moc"
