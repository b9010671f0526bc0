#include "core/evaluation/error_analysis.h"

#include <random>

#include "tests/support/suite.h"

using namespace dn;

class ErrorAnalysisTest : public QObject {
    Q_OBJECT

    const ClassTable classes_ = makeClassTable({"thing", "background", "other"});

    /// Brute-force reference: the distance from `from` to the nearest pixel that is adjacent to another label.
    static double computeBoundaryDistance(const LabelMap& labels, Point from) {
        double minDistance = 1e9;
        for (int y = 0; y < labels.height(); ++y) {
            for (int x = 0; x < labels.width(); ++x) {
                for (const Point neighbor : {Point{x - 1, y}, Point{x + 1, y}, Point{x, y - 1}, Point{x, y + 1}}) {
                    if (labels.bounds().contains(neighbor) && labels.at(neighbor.x, neighbor.y) != labels.at(x, y))
                        minDistance = std::min(minDistance, std::hypot(x - from.x, y - from.y));
                }
            }
        }
        return minDistance;
    }

private slots:
    void objectsAreBinnedByAreaAndWeightedEqually() {
        LabelMap groundTruth({200, 100}, 1);
        groundTruth.paste(LabelMap({10, 10}, 0), {0, 0});
        groundTruth.paste(LabelMap({31, 33}, 2), {20, 0});
        groundTruth.paste(LabelMap({32, 32}, 0), {100, 0});
        LabelMap prediction = groundTruth;
        prediction.paste(LabelMap({10, 10}, 2), {0, 0});
        prediction.paste(LabelMap({8, 32}, 1), {100, 0});
        ErrorAnalysis analysis;
        analysis.add({{groundTruth}, classes_}, prediction);
        const auto& bins = analysis.bySize();
        QCOMPARE((std::array{bins[0].count, bins[1].count, bins[2].count, bins[3].count}), (std::array{2, 1, 0, 0}));
        QCOMPARE((std::array{bins[0].detectedCount, bins[1].detectedCount}), (std::array{1, 1}));
        QCOMPARE((std::array{bins[0].accuracySum, bins[1].accuracySum}), (std::array{1.0, 0.75}));
    }

    void bandsMatchBruteForce() {
        std::mt19937 rng(5);
        for (int blockCount = 0; blockCount < 4; ++blockCount) {
            LabelMap groundTruth({30, 22}, 1);
            for (int block = 0; block < blockCount; ++block) {
                groundTruth.paste(LabelMap({5, 4}, block == 1 ? ignoreId : 2),
                                  {static_cast<int>(rng() % 16), static_cast<int>(rng() % 20)});
            }
            const PreparedGroundTruth analyzed({groundTruth}, classes_);
            for (int y = 0; y < groundTruth.height(); ++y) {
                for (int x = 0; x < groundTruth.width(); ++x) {
                    const double distance = computeBoundaryDistance(groundTruth, {x, y});
                    const std::array inBand{distance < 2, distance < 5, distance < 10, distance >= 10};
                    for (std::size_t band = 0; band < inBand.size(); ++band)
                        QCOMPARE(analyzed.bands.at(band).at(x, y), inBand.at(band) ? groundTruth.at(x, y) : ignoreId);
                }
            }
        }
    }
};

DN_TEST(ErrorAnalysisTest);
#include "error_analysis_test.moc"
