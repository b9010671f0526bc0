#include "core/inference/pipeline.h"

#include "core/evaluation/confusion_matrix.h"
#include "core/image/resample.h"
#include "tests/support/fake_model.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class PipelineTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const Image> scene_ = std::make_shared<const Image>(makeFakeScene());

    Pipeline createPipeline(const Model& model, const SegmentOptions& options = {}) const {
        return {encodeImage(model, scene_, {}), options};
    }

private slots:
    void everyStageFindsObjects() {
        Pipeline pipeline = createPipeline(FakeModel());
        QCOMPARE(pipeline.stages().size(), 6U);
        for (const Stage stage : pipeline.stages())
            QCOMPARE(pipeline.computeLabels(stage, {}), computeFakeLabels(*scene_));
        QVERIFY(!pipeline.boxes().front().scores);
    }

    void listsStagesWithoutEncoding() {
        FakeModel model;
        QCOMPARE(Pipeline({.info = model.info()}, {}).stages().size(), 6U);
        model.mutableInfo().canScoreImage = false;
        QCOMPARE(Pipeline({.info = model.info()}, {}).stages().size(), 2U);
    }

    void windowYieldsCroppedLabels() {
        const FakeModel model;
        const Box window{50, 15, 150, 100};
        Pipeline pipeline({model.encode(scene_, window, {}), model.info(), scene_, window}, {});
        for (const Stage stage : pipeline.stages()) {
            QCOMPARE(pipeline.computeLabels(stage, {}), computeFakeLabels(*scene_).cropped(window));
        }
    }

    void largeImageUsesReducedMapsAndFullSizeLabels() {
        const auto large = std::make_shared<const Image>(resampleIds(*scene_, scene_->bounds(), {1280, 960}));
        Pipeline pipeline(encodeImage(FakeModel(), large, {}), {.crf = false});
        ConfusionMatrix confusion;
        confusion.add(computeFakeLabels(*large), pipeline.computeLabels(pipeline.finalStage(), {}));
        QVERIFY(confusion.meanIou() > 0.98);
        QVERIFY(pipeline.mapSize().area() < large->size().area() / 3);
        QVERIFY(computeWorkingSize({6000, 4000}, 254).area() * 254 <= 16'000'000);
    }

    void optionChangeRecomputesOnlyLaterStages() {
        const FakeModel model;
        SegmentOptions options{.boxes = 2};
        Pipeline pipeline = createPipeline(model, options);
        pipeline.enableBoxScoreCache();
        const auto recomputeAfter = [&](auto edit) {
            edit();
            pipeline.setOptions(options);
            return pipeline.computeProbabilities(pipeline.finalStage(), {});
        };
        const auto first = recomputeAfter([] {});
        const auto aggregated = pipeline.findCachedProbabilities({Branch::boxes});
        QVERIFY(recomputeAfter([] {}) == first);
        QVERIFY(recomputeAfter([&] { options.crfOptions.iterations = 2; }) != first);
        recomputeAfter([&] { options.boxWeight = 0.3; });
        QVERIFY(pipeline.findCachedProbabilities({Branch::boxes}) == aggregated);
        recomputeAfter([&] { options.aggregation = Aggregation::sum; });
        QVERIFY(pipeline.findCachedProbabilities({Branch::boxes}) != aggregated);
        QCOMPARE(model.calls().scoredBoxCount.load(), 2);
        QCOMPARE(model.calls().proposeCount.load(), 1);
        recomputeAfter([&] { options.boxes = 3; });
        QCOMPARE(model.calls().scoredBoxCount.load(), 3);
        QCOMPARE(model.calls().scoredImageCount.load(), 1);
    }

    void boxEditsChangeAggregate() {
        const FakeModel model;
        Pipeline pipeline = createPipeline(model, {.boxes = 2});
        pipeline.enableBoxScoreCache();
        const auto sampleClassesWithEdits = [&](const BoxEdits& edits) {
            pipeline.setEdits(edits);
            const LabelMap labels = pipeline.computeLabels({Branch::boxes}, {});
            return std::vector<int>{labels.at(20, 20), labels.at(120, 30), labels.at(70, 95)};
        };
        QCOMPARE(sampleClassesWithEdits({}), (std::vector{1, 2, 0}));
        QCOMPARE(sampleClassesWithEdits({.disabledIds = {0}}), (std::vector{0, 2, 0}));
        QCOMPARE(sampleClassesWithEdits({.largestBoxLimit = 1}), (std::vector{1, 0, 0}));
        QCOMPARE(model.calls().scoredBoxCount.load(), 2);
        QCOMPARE(sampleClassesWithEdits({.manualBoxes = {{1, fakeBlueBox}}}), (std::vector{1, 0, 3}));
        BoxEdits added;
        const int id = added.add(fakeBlueBox);
        QCOMPARE(sampleClassesWithEdits(added), (std::vector{1, 2, 3}));
        QCOMPARE(pipeline.boxes().back().id, id);
    }

    void zeroWeightBranchIsSkippedUntilRequested() {
        FakeModel model;
        model.mutableInfo().boxWeight = 0;
        model.mutableInfo().benefitsFromCrf = false;
        Pipeline pipeline = createPipeline(model);
        QVERIFY(!pipeline.finalStage().crf);
        QVERIFY(createPipeline(model, {.forceCrf = true}).finalStage().crf);
        pipeline.computeLabels(pipeline.finalStage(), {});
        QCOMPARE(model.calls().proposeCount.load(), 0);
        pipeline.computeLabels({Branch::boxes}, {});
        QCOMPARE(model.calls().proposeCount.load(), 1);
    }

    void uncoveredPixelsAreBackgroundOrIgnored() {
        FakeModel model;
        const SegmentOptions oneBox{.boxes = 1, .branch = Branch::boxes, .crf = false};
        model.mutableInfo().classes = makeClassTable({"sky", "red", "green", "blue"});
        QCOMPARE(segmentImage(model, scene_, oneBox, {}).at(120, 30), ignoreId);
        QCOMPARE(segmentImage(model, scene_, {.boxes = 1}, {}).at(120, 30), 2);
        model.mutableInfo().classes[3].name = "background";
        QCOMPARE(segmentImage(model, scene_, oneBox, {}).at(120, 30), 3);
    }

    void partnerSuppliesWholeImageMap() {
        FakeModel model;
        FakeModel partner;
        model.mutableInfo().canScoreImage = false;
        Pipeline pipeline = createPipeline(model, {.boxes = 1});
        QVERIFY_THROWS_EXCEPTION(Error, pipeline.computeLabels({Branch::image}, {}));
        QCOMPARE(pipeline.computeLabels({}, {}).at(120, 30), 0);
        pipeline.setEnsemblePartner(encodeImage(partner, scene_, {}));
        QCOMPARE(pipeline.computeLabels({}, {}).at(120, 30), 2);
        partner.mutableInfo().classes[1].name = "crimson";
        QVERIFY_THROWS_EXCEPTION(Error, pipeline.setEnsemblePartner(encodeImage(partner, scene_, {})));
    }

    void fallsBackToEdgeBoxesWithoutModelProposals() {
        FakeModel model;
        model.mutableInfo().canProposeBoxes = false;
        QCOMPARE(segmentImage(model, scene_, {.boxes = 10, .branch = Branch::boxes}, {}).at(20, 20), 1);
        QCOMPARE(model.calls().proposeCount.load(), 0);
    }

    void resumesAfterCancellation() {
        const FakeModel model;
        const auto stop = std::make_unique<std::stop_source>();
        model.calls().beforeCall = [&](std::string_view call) {
            if (call == "scoreBoxes") stop->request_stop();
        };
        Pipeline pipeline = createPipeline(model);
        QVERIFY_THROWS_EXCEPTION(Cancelled, pipeline.computeLabels({}, {stop->get_token()}));
        QVERIFY(!pipeline.findCachedProbabilities({Branch::boxes}));
        QCOMPARE(pipeline.computeLabels({}, {}), computeFakeLabels(*scene_));
    }
};

DN_TEST(PipelineTest);
#include "pipeline_test.moc"
