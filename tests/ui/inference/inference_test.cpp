#include <QSemaphore>
#include <QSignalSpy>

#include "tests/support/fake_zoom_model.h"
#include "tests/support/suite.h"
#include "ui/inference/prompt_controller.h"
#include "ui/inference/segmentation_controller.h"

using namespace dn;
using namespace dn::test;
using namespace dn::ui;

class InferenceTest : public QObject {
    Q_OBJECT

    std::shared_ptr<FakeModel> model_;
    std::unique_ptr<ModelManager> modelManager_;
    std::unique_ptr<SegmentationController> segmentation_;
    std::unique_ptr<PromptController> promptController_;
    std::shared_ptr<const Image> scene_ = std::make_shared<const Image>(makeFakeScene());
    std::shared_ptr<const Image> blueImage_ = std::make_shared<const Image>(Size{40, 30}, fakeBlue);
    QSemaphore blockedSemaphore_;
    QSemaphore resumeSemaphore_;

    /// Blocks the model's first call of `blockedMethod` until resumeSemaphore_ is released.
    void blockFirstCall(std::string_view blockedMethod) {
        model_->calls().beforeCall = [this, blockedMethod, isFirstCall = std::make_shared<std::atomic<bool>>(true)](
                                         std::string_view methodName) {
            if (methodName != blockedMethod || !isFirstCall->exchange(false)) return;
            blockedSemaphore_.release();
            resumeSemaphore_.tryAcquire(1, 10'000);
        };
    }

    bool waitUntilBlocked() {
        return QTest::qWaitFor([this] { return blockedSemaphore_.available() > 0; }) && blockedSemaphore_.tryAcquire();
    }

    void setImage(const std::shared_ptr<const Image>& image) {
        promptController_->setImage(image);
        segmentation_->setImage(image);
    }

private slots:
    void init() {
        model_ = std::make_shared<FakeModel>();
        modelManager_ = std::make_unique<ModelManager>([this](const ModelOptions& options, const Task&) {
            if (options.model == "broken") throw Error("broken.safetensors", "the file is cut short");
            return model_;
        });
        segmentation_ = std::make_unique<SegmentationController>(*modelManager_);
        promptController_ = std::make_unique<PromptController>(*modelManager_);
        modelManager_->setModel({});
    }

    void cleanup() {
        promptController_.reset();
        segmentation_.reset();
        modelManager_.reset();
    }

    void discardsStaleResultAfterImageChange() {
        blockFirstCall("scoreImage");
        segmentation_->setOptions({.branch = Branch::image, .crf = false});
        std::vector<Size> predictionSizes;
        connect(segmentation_.get(), &SegmentationController::predictionChanged, this, [&] {
            if (segmentation_->prediction())
                predictionSizes.push_back(segmentation_->prediction()->finalLabels()->size());
        });
        setImage(scene_);
        QVERIFY(waitUntilBlocked());
        setImage(blueImage_);
        resumeSemaphore_.release();
        QTRY_VERIFY(!segmentation_->isBusy());
        QCOMPARE(predictionSizes, std::vector{blueImage_->size()});
    }

    void promptCompletesWhilePredictionIsBlocked() {
        blockFirstCall("scoreBoxes");
        setImage(scene_);
        const auto first = promptController_->requestMask({.include = {{20, 20}}});  // Before the model has loaded.
        QVERIFY(waitUntilBlocked());
        QTRY_COMPARE(computeBounds(first->region()), fakeRedBox);
        const auto second = promptController_->requestMask({.include = {{120, 30}}});
        QTRY_COMPARE(computeBounds(second->region()), fakeGreenBox);
        QVERIFY(!segmentation_->prediction());
        resumeSemaphore_.release();
        QTRY_VERIFY(segmentation_->isUpToDate());
        QCOMPARE(model_->calls().encodeCount.load(), 1);
    }

    void answersPromptsForImagesThatWereLeftWithOneEncodingEach() {
        QTRY_VERIFY(modelManager_->model());
        blockFirstCall("prompt");
        std::vector<std::shared_ptr<PromptRequest>> requests;
        for (int imageIndex = 0; imageIndex < 6; ++imageIndex) {
            setImage(std::make_shared<const Image>(*scene_));
            QTRY_VERIFY(segmentation_->isUpToDate());
            requests.push_back(promptController_->requestMask({.include = {{20, 20}}}));
            static_cast<void>(
                promptController_->requestMask({.include = {{120, 30}}}));  // Destroyed, and so cancelled.
        }
        QVERIFY(waitUntilBlocked());
        resumeSemaphore_.release();
        QTRY_VERIFY(!promptController_->hasPendingRequests());
        for (const auto& request : requests) QCOMPARE(computeBounds(request->region()), fakeRedBox);
        QCOMPARE(model_->calls().promptCount.load(), 6);
        QCOMPARE(model_->calls().encodeCount.load(), 6);
    }

    void failsAPromptIfNoModelLoads() {
        modelManager_->setModel({.model = "broken"});
        setImage(scene_);
        const auto request = promptController_->requestMask({.include = {{20, 20}}});
        QTRY_VERIFY(request->isFinished());
        QCOMPARE(request->error().value_or(""), "no model is loaded");
    }

    void failsAPromptForARejectedImage() {
        const QSignalSpy rejectionSpy(promptController_.get(), &PromptController::imageRejected);
        promptController_->setImage(scene_, "wrong page mode");
        QCOMPARE(promptController_->requestMask({.include = {{20, 20}}})->error().value_or(""), "wrong page mode");
        QCOMPARE(rejectionSpy.size(), 1);
    }

    void promptRestartsACancelledLoad() {
        segmentation_->cancel();
        QVERIFY(!modelManager_->isLoading());
        promptController_->setImage(scene_);
        const auto request = promptController_->requestMask({.include = {{20, 20}}});
        QTRY_COMPARE(computeBounds(request->region()), fakeRedBox);
    }

    void cancelsAndResumesPrediction() {
        blockFirstCall("scoreBoxes");
        const QSignalSpy progressSpy(segmentation_.get(), &SegmentationController::progressChanged);
        setImage(scene_);
        QVERIFY(waitUntilBlocked());
        QTRY_COMPARE(progressSpy.constLast().constFirst().toString(), "Scoring boxes");
        segmentation_->cancel();
        QVERIFY(!segmentation_->isBusy());
        resumeSemaphore_.release();
        QTest::qWait(50);
        QVERIFY(!segmentation_->prediction());
        QCOMPARE(model_->calls().scoredBoxCount.load(), 0);
        segmentation_->resume();
        QTRY_VERIFY(segmentation_->isUpToDate());
        QCOMPARE(*segmentation_->prediction()->finalLabels(), computeFakeLabels(*scene_));
    }

    void prefetchesNextImageAndEvictsOldEncodings() {
        setImage(scene_);
        segmentation_->prefetch(blueImage_);
        QTRY_COMPARE(model_->calls().encodeCount.load(), 2);
        setImage(blueImage_);
        QTRY_VERIFY(segmentation_->isUpToDate());
        QCOMPARE(model_->calls().encodeCount.load(), 2);
        for (int i = 0; i < 3; ++i) {
            setImage(std::make_shared<const Image>(*blueImage_));
            QTRY_VERIFY(segmentation_->isUpToDate());
        }
        QTRY_COMPARE(scene_.use_count(), 1);
    }

    void showsCoarseResultBeforeSmallObjects() {
        const auto zoomModel = std::make_shared<FakeZoomModel>();
        model_ = zoomModel;
        modelManager_->setModel({.model = "zoom"});
        QTRY_VERIFY(modelManager_->model() == zoomModel);
        std::vector<int> objectCounts;
        connect(segmentation_.get(), &SegmentationController::resultChanged, this, [&] {
            if (segmentation_->result())
                objectCounts.push_back(std::ranges::max(segmentation_->result()->objects.pixels()));
        });
        setImage(std::make_shared<const Image>(makeFakeLargeScene()));
        QTRY_VERIFY_WITH_TIMEOUT(objectCounts.size() == 2 && !segmentation_->isBusy(), 60'000);
        QCOMPARE(objectCounts, (std::vector{1, 2}));

        const int viewCount = zoomModel->zoomedViewCount;
        segmentation_->setVisibleStages({{Branch::image}});
        QTRY_VERIFY_WITH_TIMEOUT(segmentation_->isUpToDate() && !segmentation_->isBusy(), 60'000);
        QCOMPARE(zoomModel->zoomedViewCount.load(), viewCount);
        QCOMPARE(objectCounts.size(), 2);
    }

    void keepsPreviousModelOnLoadFailure() {
        setImage(scene_);
        QTRY_VERIFY(segmentation_->isUpToDate());
        const QSignalSpy failureSpy(modelManager_.get(), &ModelManager::failed);
        modelManager_->setModel({.model = "broken"});
        QTRY_COMPARE(failureSpy.size(), 1);
        QCOMPARE(failureSpy[0][0].toString(), "broken.safetensors: the file is cut short");
        QCOMPARE(modelManager_->modelOptions(), ModelOptions());
        QVERIFY(segmentation_->isUpToDate());
    }
};

DN_TEST(InferenceTest);
#include "inference_test.moc"
