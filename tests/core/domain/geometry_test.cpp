#include "core/domain/geometry.h"

#include <random>

#include "core/domain/class_table.h"
#include "core/image/objects.h"
#include "core/image/resample.h"
#include "tests/support/suite.h"

using namespace dn;

class GeometryTest : public QObject {
    Q_OBJECT

private slots:
    void squareCropContainsBoxAndSharesCenter() {
        std::mt19937 rng(1);
        std::uniform_int_distribution<int> corner(-50, 400);
        std::uniform_int_distribution<int> length(1, 300);
        for (int trial = 0; trial < 1000; ++trial) {
            const Box box = Box::fromSize({length(rng), length(rng)}).translated(corner(rng), corner(rng));
            const Box square = makeSquareCrop(box);
            QCOMPARE(square.width(), square.height());
            QVERIFY(std::abs(square.width() - 1.2 * box.longerSide()) <= 0.5);
            QCOMPARE(intersect(square, box), box);
            QVERIFY(std::abs(square.x0 + square.x1 - box.x0 - box.x1) <= 1);
        }
    }

    void iouCountsPixels() {
        QCOMPARE(computeIou({0, 0, 4, 4}, {2, 0, 6, 4}), 1.0 / 3);
        QCOMPARE(computeIou({0, 0, 4, 4}, {4, 0, 8, 4}), 0.0);
    }

    void paletteMatchesVoc() {
        QCOMPARE(getPaletteColor(1), (Rgb{128, 0, 0}));
        QCOMPARE(getPaletteColor(15), (Rgb{192, 128, 128}));
        QCOMPARE(getPaletteColor(255), (Rgb{224, 224, 192}));
    }

    void cropsArePaddedWithBlack() {
        for (const int side : {10, 1000}) {
            const Image white({side, side}, {255, 255, 255});
            const Image crop = resampleImage(white, {-side, 0, side, side}, {8, 4});
            QCOMPARE(crop.at(3, 2), Rgb{});
            QCOMPARE(crop.at(4, 2), (Rgb{255, 255, 255}));
        }
    }

    void idResamplingRoundTripsAtOddSizes() {
        std::mt19937 rng(2);
        LabelMap ids({37, 23});
        for (ClassId& id : ids.pixels()) id = rng() % 200;
        const LabelMap upsampled = resampleIds(ids, ids.bounds(), {213, 196});
        QCOMPARE(resampleIds(upsampled, upsampled.bounds(), ids.size()), ids);
    }

    void touchingClassesAreSeparateObjects() {
        Labels labels{LabelMap({9, 3})};
        labels.classes.paste(LabelMap({2, 2}, 1), {0, 0});
        labels.classes.paste(LabelMap({2, 2}, 2), {2, 0});
        labels.classes.paste(LabelMap({3, 1}, 1), {6, 2});
        labels.objects = labelConnectedComponents(labels.classes, 0);
        const auto objects = listObjects(labels);
        QCOMPARE(objects.size(), 3U);
        QCOMPARE(objects[1].box, (Box{6, 2, 9, 3}));
        QCOMPARE(objects[2].classId, 2);
        QCOMPARE(objects[2].area, 4);
    }
};

DN_TEST(GeometryTest);
#include "geometry_test.moc"
