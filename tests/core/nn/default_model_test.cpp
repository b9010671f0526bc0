#include <algorithm>

#include "core/inference/pipeline.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/locations.h"
#include "tests/support/capture_error.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

/// Tests the bundled weights on a photograph of a cat and on a synthetic image of unseen shapes.
class DefaultModelTest : public QObject {
    Q_OBJECT

    static constexpr Box square{40, 40, 160, 150};
    static constexpr Box neighbor{200, 60, 290, 200};
    static constexpr Box smallObject{330, 220, 352, 240};

    std::shared_ptr<const Model> model_;
    std::shared_ptr<const Encoding> syntheticEncoding_;

    static double computeClassFraction(const LabelMap& labels, ClassId id) {
        return static_cast<double>(std::ranges::count(labels.pixels(), id)) / static_cast<double>(labels.size().area());
    }

    static double computeMaskBoxIou(const CroppedMask& actual, const Box& expected) {
        const auto countMaskPixels = [&actual](const Box& box) {
            const Mask region = actual.mask.cropped(box.translated(-actual.box.x0, -actual.box.y0));
            return static_cast<double>(std::ranges::count(region.pixels(), 255));
        };
        return countMaskPixels(expected) /
               (countMaskPixels(actual.box) + static_cast<double>(expected.area()) - countMaskPixels(expected));
    }

    static bool containsPoint(const CroppedMask& actual, Point point) {
        return actual.box.contains(point) && actual.mask.at(point.x - actual.box.x0, point.y - actual.box.y0) != 0;
    }

private Q_SLOTS:
    void initTestCase() {
        model_ = loadModel({.device = "cpu", .precision = Precision::fp32}, {});
        const auto image = std::make_shared<Image>(Size{400, 300}, Rgb{200, 205, 190});
        image->paste(Image(square.size(), {170, 30, 40}), {square.x0, square.y0});
        image->paste(Image(neighbor.size(), {30, 60, 150}), {neighbor.x0, neighbor.y0});
        image->paste(Image(smallObject.size(), {20, 90, 30}), {smallObject.x0, smallObject.y0});
        syntheticEncoding_ = model_->encode(image, image->bounds(), {});
    }

    void allStagesSegmentCat() {
        const auto imagePath = getSamplesDirectory() / "chelsea.png";
        DN_NEEDS(imagePath);
        const auto image = std::make_shared<const Image>(readImage(imagePath));
        Pipeline pipeline(encodeImage(*model_, image, {}), {.boxes = 10});
        const ClassId cat = *findClassIndexByName(getVocClasses(), "cat");
        for (const Stage stage : pipeline.stages())
            QVERIFY2(computeClassFraction(pipeline.computeLabels(stage, {}), cat) > 0.7, getStageName(stage).c_str());
    }

    void segmentsObjectFromBoxOrClick() {
        QVERIFY(computeMaskBoxIou(syntheticEncoding_->promptSegmenter->segmentPrompt({square.expanded(6)}), square) >
                0.85);
        QVERIFY(computeMaskBoxIou(syntheticEncoding_->promptSegmenter->segmentPrompt({smallObject.expanded(1)}),
                                  smallObject) > 0.75);
        QVERIFY(computeMaskBoxIou(syntheticEncoding_->promptSegmenter->segmentPrompt({.include = {{245, 130}}}),
                                  neighbor) > 0.8);
    }

    void maskSatisfiesAllClicks() {
        const Point outside{175, 100};
        const Point inside{100, 95};
        const CroppedMask actual = syntheticEncoding_->promptSegmenter->segmentPrompt({square, {outside}, {inside}});
        QVERIFY(containsPoint(actual, outside));
        QVERIFY(!containsPoint(actual, inside));
    }

    void rejectsInvalidPromptsWithReason() {
        QVERIFY(captureError([&] { syntheticEncoding_->promptSegmenter->segmentPrompt({}); }).contains("needs a box"));
        QVERIFY(captureError([&] {
                    syntheticEncoding_->promptSegmenter->segmentPrompt({Box{500, 0, 600, 50}});
                }).contains("outside the image"));
        QVERIFY(captureError([&] {
                    syntheticEncoding_->promptSegmenter->segmentPrompt({.include = {{-1, 0}}});
                }).contains("outside the image"));
    }

    void preservesImageSizeForExtremeShapes() {
        for (const Size size : {Size{1, 1}, Size{3, 90}, Size{300, 2}}) {
            const auto image = std::make_shared<const Image>(size, Rgb{90, 120, 60});
            QCOMPARE(segmentImage(*model_, image, {.boxes = 3}, {}).size(), size);
            const CroppedMask actual =
                model_->encode(image, image->bounds(), {})->promptSegmenter->segmentPrompt({.include = {{0, 0}}});
            QVERIFY(containsPoint(actual, {0, 0}));
        }
    }
};

DN_TEST(DefaultModelTest);
#include "default_model_test.moc"
