#include "core/image/objects.h"
#include "core/inference/tiled_inference.h"
#include "tests/support/fake_zoom_model.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class ZoomSearchTest : public QObject {
    Q_OBJECT

    static Labels segment(const Model& model, Image image, const SegmentOptions& options = {}, const Task& task = {}) {
        return segmentTiles({model, nullptr, options}, std::make_shared<const Image>(std::move(image)),
                            {.objects = true}, task)
            .labels;
    }

private slots:
    void findsSmallObjectAndPreservesLargeOne() {
        FakeZoomModel model;
        const Labels labels = segment(model, makeFakeLargeScene());
        std::vector<ObjectInfo> objects = listObjects(labels);
        std::ranges::sort(objects, {}, &ObjectInfo::classId);
        QCOMPARE(objects.size(), 2);
        QCOMPARE_GT(computeIou(objects[1].box, fakeSmallBox), 0.93);
        QCOMPARE(objects[1].classId, 2);

        model.mutableInfo().isScaleInvariant = false;
        const Labels coarse = segment(model, makeFakeLargeScene());
        QCOMPARE(listObjects(coarse).size(), 1);
        QCOMPARE(labels.classes.cropped({0, 0, 1200, 1200}), coarse.classes.cropped({0, 0, 1200, 1200}));
    }

    void doesNotAcceptPartOfLargerObject() {
        // The whole-image pass misses the green rectangle and proposes the blue one, whose window shows a part of it.
        Image image({1600, 1200}, fakeBackground);
        image.paste(Image({800, 600}, fakeGreen), {100, 100});
        image.paste(Image({60, 60}, fakeBlue), {910, 300});
        const FakeZoomModel model;
        const Labels labels = segment(model, std::move(image));
        QCOMPARE_GT(model.zoomedViewCount.load(), 0);
        QVERIFY(!std::ranges::contains(labels.classes.pixels(), 2));
        QCOMPARE(listObjects(labels).size(), 1);
    }

    void viewCountIsBounded() {
        Image image({1600, 1200}, fakeBackground);
        for (int index = 0; index < 48; ++index)
            image.paste(Image({50, 50}, fakeGreen), {60 + 200 * (index % 8), 60 + 200 * (index / 8)});
        const FakeZoomModel model;
        QCOMPARE_GE(listObjects(segment(model, std::move(image), {.boxes = 3})).size(), 12);
        QCOMPARE_LE(model.zoomedViewCount.load(), 32);
    }

    void skipsSmallImagesAndSingleBranches() {
        const FakeZoomModel model;
        segment(model, makeFakeLargeScene().cropped({1000, 700, 1500, 1075}));
        segment(model, makeFakeLargeScene(), {.branch = Branch::image});
        QCOMPARE(model.zoomedViewCount.load(), 0);
    }

    void stopsOnCancellation() {
        const FakeZoomModel model;
        std::stop_source stop;
        model.calls().beforeCall = [&](std::string_view) {
            if (model.zoomedViewCount > 0) stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, segment(model, makeFakeLargeScene(), {}, {stop.get_token()}));
    }
};

DN_TEST(ZoomSearchTest);
#include "zoom_search_test.moc"
