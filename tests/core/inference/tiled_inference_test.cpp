#include "core/inference/tiled_inference.h"

#include <random>

#include "core/image/objects.h"
#include "core/inference/tile_blender.h"
#include "tests/support/fake_model.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class TiledInferenceTest : public QObject {
    Q_OBJECT

    /// Returns an image with 40-pixel squares in three colors, spaced 90 pixels apart.
    static std::shared_ptr<const Image> makeSquareGridImage(Size size) {
        Image image(size, fakeBackground);
        const std::array colors{fakeRed, fakeGreen, fakeBlue};
        int count = 0;
        for (int y = 10; y + 40 < size.height; y += 90) {
            for (int x = 10; x + 40 < size.width; x += 90) image.paste(Image({40, 40}, colors.at(count++ % 3)), {x, y});
        }
        return std::make_shared<const Image>(std::move(image));
    }

    static FloatMap makeLogits(const Box& object, const Box& box) {
        const Box crop = makeSquareCrop(box);
        FloatMap logits(crop.size(), -4);
        logits.paste(FloatMap(object.size(), 4), {object.x0 - crop.x0, object.y0 - crop.y0});
        return logits;
    }

private slots:
    void tilesCoverImageWithOverlap() {
        std::mt19937 rng(5);
        for (int trial = 0; trial < 300; ++trial) {
            const Size size{1 + static_cast<int>(rng() % 3000), 1 + static_cast<int>(rng() % 3000)};
            const WorkingScale scale{std::array{0.2, 0.63, 1.0, 2.0}.at(rng() % 4), 56 + static_cast<int>(rng() % 113)};
            const Tiling tiling(size, scale);
            for (int probe = 0; probe < 20; ++probe) {
                const Point point{static_cast<int>(rng() % size.width), static_cast<int>(rng() % size.height)};
                const Box window = tiling.getWindow(tiling.findTileIndex(point));
                const Box context = Box{point.x, point.y, point.x + 1, point.y + 1}.expanded(
                    static_cast<int>(scale.overlap / 2.0 / scale.zoom) - 2);
                QCOMPARE(intersect(window, Box::fromSize(size)), window);
                QCOMPARE(intersect(context, window), intersect(context, Box::fromSize(size)));
                QVERIFY(static_cast<double>(window.area()) * scale.zoom * scale.zoom < 1.15 * maxWindowPixels);
            }
        }
        QCOMPARE(Tiling({16'000, 16'000}, {}).count(), 1);
    }

    void conflictingTilesSplitAtOverlapCenter() {
        const Tiling tiling({900, 500}, {.zoom = 1});
        QCOMPARE(tiling.count(), 2);
        TileBlender blender(tiling, makeClassTable({"a", "b"}));
        for (const int tile : {1, 0}) {
            ScoreMap oneHot({50, 50}, 2);
            for (std::size_t index = tile; index < oneHot.values().size(); index += 2) oneHot.values()[index] = 1;
            blender.blend(tiling.getWindow(tile), oneHot);
        }
        LabelMap expected({900, 500});
        expected.paste(LabelMap({450, 500}, 1), {450, 0});
        QCOMPARE(std::move(blender).finish(), expected);
    }

    void tilingDoesNotDuplicateObjects() {
        const auto image = makeSquareGridImage({1000, 700});
        FakeModel model;
        model.mutableInfo().scale = {.zoom = 1};
        const Segmentation result = segmentTiles(
            {model, nullptr, {.boxes = 100, .branch = Branch::image, .crf = false}}, image, {.objects = true}, {});
        QCOMPARE(model.calls().encodeCount.load(), 6);
        QCOMPARE(result.labels.classes, computeFakeLabels(*image));
        const std::vector<ObjectInfo> objects = listObjects(result.labels);
        QCOMPARE(objects.size(), 11 * 8);
        for (const ObjectInfo& object : objects) QCOMPARE(object.area, 1600);
    }

    void boxesSeparateTouchingObjects() {
        const Box left{10, 10, 50, 50};
        const Box right{50, 10, 90, 50};
        LabelMap classes({120, 80});
        classes.paste(LabelMap({80, 44}, 1), {10, 10});
        classes.paste(LabelMap({20, 10}, 1), {95, 65});
        classes.at(2, 2) = 1;
        const FloatMap leftLogits = makeLogits(left, left);
        const FloatMap rightLogits = makeLogits(right, right);
        const FloatMap bothLogits = makeLogits(unite(left, right), unite(left, right));
        const auto seeds = selectObjectSeeds({{unite(left, right), 0.7F, nullptr, &bothLogits},
                                              {left, 0.9F, nullptr, &leftLogits},
                                              {left, 0.85F, nullptr, &leftLogits},
                                              {right, 0.8F, nullptr, &rightLogits}},
                                             classes, classes.bounds(), 0);
        const ModelInfo info{.classes = makeClassTable({"background", "thing"}),
                             .scale = {.zoom = 1, .minObjectArea = 10}};
        const auto objects = listObjects({classes, assignObjectIds(classes, classes.bounds(), seeds, info)});
        QCOMPARE(objects.size(), 3);
        QCOMPARE(objects[0].box, (Box{10, 10, 50, 54}));
        QCOMPARE(objects[1].box, (Box{50, 10, 90, 54}));
        QCOMPARE(objects[2].area, 200);
    }
};

DN_TEST(TiledInferenceTest);
#include "tiled_inference_test.moc"
