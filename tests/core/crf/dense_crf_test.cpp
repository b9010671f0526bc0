#include "core/crf/dense_crf.h"

#include <hwy/targets.h>
#include <omp.h>

#include <QCoreApplication>
#include <numeric>
#include <random>

#include "tests/core/crf/brute_force.h"
#include "tests/support/suite.h"

using namespace dn;

namespace {

struct Scene {
    Image image;
    ScoreMap probabilities;
};

/// Creates noisy color stripes, one per class, with noisier probabilities. Classes from index `presentClassCount` on
/// have low probability.
Scene makeStripedScene(Size size, int presentClassCount, int classCount) {
    std::mt19937 rng(presentClassCount);
    std::normal_distribution<float> noise;
    Scene scene{Image(size), ScoreMap(size, classCount)};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const int trueClass = (x + y) * presentClassCount / (size.width + size.height);
            const auto sampleIntensity = [&](int step) {
                return static_cast<std::uint8_t>(20 + trueClass * step % 200 + rng() % 8);
            };
            scene.image.at(x, y) = {sampleIntensity(70), sampleIntensity(33), sampleIntensity(91)};
            const std::span pixel(scene.probabilities.at(x, y), classCount);
            for (int c = 0; c < classCount; ++c) pixel[c] = c < presentClassCount ? std::exp(noise(rng)) : 0.02F;
            pixel[trueClass] *= 4;
            const float total = std::accumulate(pixel.begin(), pixel.end(), 0.F);
            for (float& value : pixel) value /= total;
        }
    }
    return scene;
}

struct Similarity {
    double labelAgreement = 0;  ///< The fraction of pixels with the same argmax.
    double distance = 0;        ///< Mean total variation distance.
};

Similarity computeSimilarity(const ScoreMap& a, const ScoreMap& b) {
    Similarity result;
    const double pixelWeight = 1.0 / a.size().area();
    for (std::int64_t i = 0; i < a.size().area(); ++i) {
        const auto p = a.values().subspan(i * a.channels(), a.channels());
        const auto q = b.values().subspan(i * a.channels(), a.channels());
        if (std::ranges::max_element(p) - p.begin() == std::ranges::max_element(q) - q.begin())
            result.labelAgreement += pixelWeight;
        for (int c = 0; c < a.channels(); ++c) result.distance += std::abs(p[c] - q[c]) * pixelWeight / 2;
    }
    return result;
}

}  // namespace

class DenseCrfTest : public QObject {
    Q_OBJECT

private slots:
    void matchesBruteForce_data() {
        QTest::addColumn<int>("present");
        QTest::addColumn<int>("classes");
        QTest::addColumn<bool>("normalize");
        QTest::newRow("two classes") << 2 << 2 << true;
        QTest::newRow("five of twenty-one") << 5 << 21 << true;
        QTest::newRow("eleven") << 11 << 11 << true;
        QTest::newRow("not normalised") << 3 << 3 << false;
    }

    void matchesBruteForce() {
        QFETCH(const int, present);
        QFETCH(const int, classes);
        QFETCH(const bool, normalize);
        const Scene scene = makeStripedScene({37, 29}, present, classes);
        const CrfOptions options{.smoothWeight = 1, .edgeSigma = 10, .normalize = normalize};
        const ScoreMap expected = test::runBruteForceCrf(scene.image, scene.probabilities, options);
        QVERIFY(computeSimilarity(expected, scene.probabilities).labelAgreement < 0.9);
        const Similarity similarity =
            computeSimilarity(expected, runDenseCrf(scene.image, scene.probabilities, options, {}));
        qInfo() << "labels" << similarity.labelAgreement << "distance" << similarity.distance;
        QVERIFY(similarity.labelAgreement > 0.99);
        QVERIFY(similarity.distance < 0.01);
    }

    void positionKernelIsExact() {
        const Scene scene = makeStripedScene({31, 17}, 3, 3);
        for (const bool normalize : {true, false}) {
            const CrfOptions options{
                .smoothSigma = 2, .smoothWeight = normalize ? 2 : 0.05, .edgeWeight = 0, .normalize = normalize};
            QVERIFY(computeSimilarity(test::runBruteForceCrf(scene.image, scene.probabilities, options),
                                      runDenseCrf(scene.image, scene.probabilities, options, {}))
                        .distance < 1e-3);
        }
    }

    void isIndependentOfThreadCountAndInstructionSet() {
        const int originalThreadCount = omp_get_max_threads();
        for (const int presentClassCount : {3, 6, 12, 30}) {
            const Scene scene = makeStripedScene({41, 130}, presentClassCount, 30);
            const CrfOptions options{.smoothWeight = 1, .edgeWeight = 2};
            omp_set_num_threads(1);
            const ScoreMap expected = runDenseCrf(scene.image, scene.probabilities, options, {});
            omp_set_num_threads(3);
            for (const std::int64_t target : {hwy::SupportedTargets(), std::int64_t{HWY_STATIC_TARGET}}) {
                hwy::SetSupportedTargetsForTest(target);
                hwy::GetChosenTarget().DeInit();
                QVERIFY(
                    computeSimilarity(expected, runDenseCrf(scene.image, scene.probabilities, options, {})).distance <
                    1e-5);
            }
            hwy::SetSupportedTargetsForTest(0);
            hwy::GetChosenTarget().DeInit();
        }
        omp_set_num_threads(originalThreadCount);
    }

    void marginalsSumToOneForAnySizeAndOptions() {
        for (const Size size : {Size{1, 1}, Size{1, 70}, Size{70, 1}, Size{9, 9}}) {
            Scene scene = makeStripedScene(size, 3, 5);
            std::ranges::copy(std::array{1.F, 0.F, 0.F, 0.F, 0.F}, scene.probabilities.data());
            for (const CrfOptions& options : {CrfOptions{}, CrfOptions{100, 100, 1000, 255, 100, 3, false},
                                              CrfOptions{0.1, 100, 0.1, 0.1, 100, 3, true}}) {
                const ScoreMap result = runDenseCrf(scene.image, scene.probabilities, options, {});
                for (std::int64_t i = 0; i < size.area(); ++i) {
                    const auto pixel = result.values().subspan(i * 5, 5);
                    QVERIFY(std::abs(std::accumulate(pixel.begin(), pixel.end(), 0.0) - 1) < 1e-4);
                }
            }
        }
    }

    void rejectsInvalidInputAndSupportsCancellation() {
        const Scene scene = makeStripedScene({8, 8}, 2, 2);
        QVERIFY_THROWS_EXCEPTION(Error, runDenseCrf(Image({8, 9}), scene.probabilities, {}, {}));
        QVERIFY_THROWS_EXCEPTION(Error, runDenseCrf(scene.image, scene.probabilities, {.colorSigma = 0}, {}));
        std::stop_source stop;
        const Task task{stop.get_token(), [&](const auto&...) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, runDenseCrf(scene.image, scene.probabilities, {}, task));
    }
};

DN_TEST(DenseCrfTest);
DN_TEST_MAIN(QCoreApplication)
#include "dense_crf_test.moc"
