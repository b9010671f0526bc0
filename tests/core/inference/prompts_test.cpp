#include <algorithm>

#include "core/inference/encoded_image.h"
#include "core/inference/prompt_refinement.h"
#include "tests/support/capture_error.h"
#include "tests/support/fake_model.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

namespace {

/// Returns the prompt's box as the mask, without validating it.
class BoxFillingSegmenter : public PromptSegmenter {
public:
    CroppedMask segmentPrompt(const Prompt& prompt) const override {
        const Box box = prompt.box.value_or(Box{});
        return {box, Mask(box.size(), 255)};
    }
};

/// A prompt model that is not a segmentation model.
class BoxFillingPromptModel : public PromptModel {
public:
    const PromptModelInfo& info() const override { return info_; }
    std::shared_ptr<const PromptSegmenter> encode(std::shared_ptr<const Image> /*image*/, const Box& /*window*/,
                                                  const Task& /*task*/) const override {
        return std::make_shared<BoxFillingSegmenter>();
    }

private:
    PromptModelInfo info_{.name = "box-filling"};
};

/// A segmentation model whose prompt masks are too large, so that refinement changes them.
class BoxFillingModel : public FakeModel {
public:
    std::shared_ptr<const Encoding> encode(std::shared_ptr<const Image> image, const Box& window,
                                           const Task& task) const override {
        Encoding encoding = *FakeModel::encode(std::move(image), window, task);
        encoding.promptSegmenter = std::make_shared<BoxFillingSegmenter>();
        return std::make_shared<const Encoding>(std::move(encoding));
    }
};

}  // namespace

class PromptsTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const Image> scene_ = std::make_shared<const Image>(makeFakeScene());

    PromptEncoding encodeScene(const PromptModel& model) const {
        return encodeWindow(model, scene_, scene_->bounds(), {});
    }

    static std::int64_t computeMaskArea(const CroppedMask& object) {
        return std::ranges::count(object.mask.pixels(), 255);
    }

private slots:
    void promptModelReceivesClippedBox() {
        const PromptEncoding source = encodeScene(BoxFillingPromptModel());
        QCOMPARE(segmentPromptedObject(source, {Box{-20, 100, 30, 500}}).box, (Box{0, 100, 30, 120}));
    }

    void rejectsInvalidPromptsForAnyPromptModel() {
        const PromptEncoding source = encodeScene(BoxFillingPromptModel());
        const auto capturePromptError = [&](const Prompt& prompt) {
            return captureError([&] { segmentPromptedObject(source, prompt); });
        };
        QVERIFY(capturePromptError({.exclude = {{1, 1}}}).contains("needs a box"));
        QVERIFY(capturePromptError({Box{160, 0, 200, 50}}).contains("160,0,200,50"));
        QVERIFY(capturePromptError({.include = {{0, 120}}}).contains("0,120 is outside"));
        QVERIFY(capturePromptError({.box = fakeRedBox, .exclude = {{-1, 5}}}).contains("-1,5 is outside"));
    }

    void segmentationModelProvidesPromptModel() {
        const auto model = std::make_shared<FakeModel>();
        model->mutableInfo().scale.zoom = 2;
        model->mutableInfo().decodeOptions.intensity = {{0, 1023}};
        const auto promptModel = createPromptModel(model);
        QVERIFY(promptModel->info().scale == model->info().scale);
        QVERIFY(promptModel->info().decodeOptions == model->info().decodeOptions);

        const PromptEncoding source = encodeScene(*promptModel);
        QCOMPARE(segmentPromptedObject(source, {.include = {fakeRedBox.center()}}).box, fakeRedBox);
        QCOMPARE(segmentPromptedObject(source, {.include = {fakeBlueBox.center()}}).box, fakeBlueBox);
        QCOMPARE(model->calls().encodeCount.load(), 1);
    }

    void rejectsSegmentationModelWithoutPromptRole() {
        const auto model = std::make_shared<FakeModel>();
        model->mutableInfo().supportsPrompts = false;
        const QString expectedError = "the model fake does not support prompts";
        QCOMPARE(captureError([&] { createPromptModel(model); }), expectedError);
        QCOMPARE(captureError([&] { segmentPromptedObject(encodeImage(*model, scene_, {}), {fakeRedBox}); }),
                 expectedError);
    }

    void appliesClassGuidanceOnlyWithImageScorer() {
        const auto model = std::make_shared<BoxFillingModel>();
        model->mutableInfo().promptGuidanceWeight = 0.7F;
        const Box looseBox = fakeRedBox.expanded(4);
        for (const bool canScoreImage : {true, false}) {
            model->mutableInfo().canScoreImage = canScoreImage;
            const auto expectedArea = (canScoreImage ? fakeRedBox : looseBox).area();
            QCOMPARE(computeMaskArea(segmentPromptedObject(encodeScene(*createPromptModel(model)), {looseBox})),
                     expectedArea);
            QCOMPARE(computeMaskArea(segmentPromptedObject(encodeImage(*model, scene_, {}), {looseBox})), expectedArea);
        }
    }

    void promptWindowMaximizesObjectResolution() {
        const Size imageSize{6000, 4000};
        const Prompt prompt{Box{3000, 2000, 3040, 2030}};
        QCOMPARE(selectPromptWindow(WorkingScale{}, imageSize, prompt), Box::fromSize(imageSize));
        QCOMPARE(selectPromptWindow(WorkingScale{}, imageSize, prompt, Box::fromSize(imageSize)),
                 Box::fromSize(imageSize));
        QCOMPARE(selectPromptWindow(WorkingScale{.zoom = 1}, imageSize, prompt).size(),
                 Tiling(imageSize, {.zoom = 1}).getWindow(0).size());
        const Box viewport{2800, 1900, 3400, 2300};
        const Box window = selectPromptWindow(WorkingScale{}, imageSize, prompt, viewport);
        QCOMPARE(intersect(window, viewport), viewport);
        QVERIFY(window.width() < 3 * viewport.width());
        const Prompt acrossTiles{Box{100, 100, 1500, 300}};
        QCOMPARE(intersect(selectPromptWindow(WorkingScale{.zoom = 1}, imageSize, acrossTiles), *acrossTiles.box),
                 *acrossTiles.box);
    }

    void classGuidanceRefinesMaskWithoutViolatingPrompt() {
        const FakeModel model;
        const EncodedImage source = encodeImage(model, std::make_shared<const Image>(makeFakeScene()), {});
        const Box looseBox = fakeRedBox.expanded(4);
        const CroppedMask filled{looseBox, Mask(looseBox.size(), 255)};
        const auto computeRefinedArea = [&](const Prompt& prompt, const CroppedMask& initialMask,
                                            float guidanceWeight) {
            return std::ranges::count(refineMaskWithClassMap(source, prompt, initialMask, guidanceWeight).mask.pixels(),
                                      255);
        };
        QCOMPARE(computeRefinedArea({looseBox}, filled, 0), looseBox.area());
        QCOMPARE(computeRefinedArea({looseBox}, filled, 0.7F), fakeRedBox.area());
        QCOMPARE(computeRefinedArea({looseBox, {{looseBox.x0, looseBox.y0}}}, filled, 0.7F), looseBox.area());
        const Box backgroundBox{100, 70, 140, 110};
        QCOMPARE(computeRefinedArea({backgroundBox}, {backgroundBox, Mask(backgroundBox.size(), 255)}, 1),
                 backgroundBox.area());
    }
};

DN_TEST(PromptsTest);
#include "prompts_test.moc"
