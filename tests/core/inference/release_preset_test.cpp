#include <cmath>

#include "core/inference/pipeline.h"
#include "core/inference/probabilities.h"
#include "tests/support/fake_model.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

/// Tests the options in which the DeconvNet authors' released code differs from their paper.
class ReleasePresetTest : public QObject {
    Q_OBJECT

    static Pipeline createPipeline(const SegmentOptions& options) {
        return {encodeImage(FakeModel(), std::make_shared<const Image>(makeFakeScene()), {}), options};
    }

private slots:
    void productEnsembleIgnoresNegativeImageScores() {
        ScoreMap boxes({1, 1}, 3);
        ScoreMap image({1, 1}, 3);
        std::ranges::copy(std::array{2.0F, -3.0F, -1.0F}, boxes.at(0, 0));
        std::ranges::copy(std::array{0.5F, -4.0F, 2.0F}, image.at(0, 0));
        const ScoreMap result = computeProductEnsemble(boxes, image);
        const double total = std::exp(1) + 1 + std::exp(-2);
        for (int channel = 0; const double score : {1, 0, -2})
            QVERIFY(std::abs(result.at(0, 0)[channel++] - std::exp(score) / total) < 1e-5);
    }

    void productEnsembleRequiresBoxCoverageUnlikeMean() {
        Pipeline pipeline = createPipeline({.boxes = 1});
        QCOMPARE(pipeline.computeLabels({}, {}).at(120, 30), 2);
        pipeline.setOptions({.boxes = 1, .ensemble = EnsembleRule::product});
        QCOMPARE(pipeline.computeLabels({}, {}).at(120, 30), 0);
        QCOMPARE(pipeline.computeLabels({}, {}).at(30, 30), 1);
    }

    void filtersSmallProposalsBeforeTopKSelection() {
        Pipeline pipeline = createPipeline({.boxes = 2});
        pipeline.computeLabels({Branch::boxes}, {});
        QCOMPARE(pipeline.boxes().back().box, fakeGreenBox);
        pipeline.setOptions({.boxes = 2, .minBoxSide = fakeRedBox.height()});
        pipeline.computeLabels({Branch::boxes}, {});
        QCOMPARE(pipeline.boxes().front().box, fakeRedBox);
        QCOMPARE(pipeline.boxes().back().box, makeFakeScene().bounds());
    }
};

DN_TEST(ReleasePresetTest);
#include "release_preset_test.moc"
