#include <opencv2/imgproc.hpp>
#include <random>

#include "core/image/mat.h"
#include "core/image/polygon_fill.h"
#include "core/image/run_lengths.h"
#include "core/project/editing/region.h"
#include "core/project/editing/snap.h"
#include "tests/support/flat_labels.h"
#include "tests/support/suite.h"

using namespace dn;

class RegionsTest : public QObject {
    Q_OBJECT

    static constexpr Size size{83, 61};

    static PointF makeRandomPoint(std::mt19937& rng) {
        std::uniform_real_distribution<double> coordinate(-15, 95);
        return {coordinate(rng), coordinate(rng)};
    }

    static Mask toMask(const Region& region) { return regionToMask(region, Box::fromSize(size)).mask; }

    static Region makeRandomRegion(std::mt19937& rng) {
        Region region;
        for (unsigned count = rng() % 5; count > 0; --count)
            region.append_range(rasterizeStroke(makeRandomPoint(rng), makeRandomPoint(rng), 1 + rng() % 12, size));
        return normalizeRegion(region);
    }

    static Region toRegion(const cv::Mat& values) {
        Mask mask(size);
        values.copyTo(asMat(mask));
        return maskToRegion({Box::fromSize(size), mask}, size);
    }

private slots:
    void strokeCoversPixelsWithinRadius() {
        std::mt19937 rng(1);
        for (int trial = 0; trial < 100; ++trial) {
            const PointF from = makeRandomPoint(rng);
            const PointF to = trial % 10 == 0 ? from : makeRandomPoint(rng);
            const double diameter = 2 + rng() % 30;
            const Mask mask = toMask(rasterizeStroke(from, to, diameter, size));
            const cv::Point2d direction(to.x - from.x, to.y - from.y);
            for (int y = 0; y < size.height; ++y) {
                for (int x = 0; x < size.width; ++x) {
                    const cv::Point2d offset(x + 0.5 - from.x, y + 0.5 - from.y);
                    const double fraction =
                        std::clamp(offset.dot(direction) / std::max(direction.dot(direction), 1e-9), 0.0, 1.0);
                    QCOMPARE(mask.at(x, y) != 0, cv::norm(offset - fraction * direction) < diameter / 2);
                }
            }
        }
    }

    void onePixelStrokeIsConnected() {
        std::mt19937 rng(2);
        QCOMPARE(rasterizeStroke({3, 3}, {3, 3}, 1, size), (Region{{3, 3, 4}}));
        for (int trial = 0; trial < 100; ++trial) {
            cv::Mat components;
            const Mask mask = toMask(rasterizeStroke({40.2, 30.9}, makeRandomPoint(rng), 1, size));
            QCOMPARE(cv::connectedComponents(asMat(mask), components, 8), 2);
        }
    }

    void polygonMatchesOpenCv() {
        std::mt19937 rng(3);
        for (int trial = 0; trial < 50; ++trial) {
            std::vector<PointF> vertices(3 + rng() % 6);
            std::vector<cv::Point2f> contour;
            for (PointF& vertex : vertices) {
                vertex = makeRandomPoint(rng);
                contour.emplace_back(vertex.x - 0.5, vertex.y - 0.5);
            }
            const Mask mask = toMask(rasterizePolygon(vertices, size));
            for (int y = 0; y < size.height; ++y) {
                for (int x = 0; x < size.width; ++x) {
                    const double signedDistance = cv::pointPolygonTest(contour, cv::Point2f(x, y), true);
                    // The vertices and the edges are each rounded to 1/5 pixel; OraclesTest checks that against
                    // pycocotools.
                    if (std::abs(signedDistance) > 0.4) QCOMPARE(mask.at(x, y) != 0, signedDistance > 0);
                }
            }
        }
    }

    void floodFillMatchesOpenCv() {
        std::mt19937 rng(4);
        Labels labels = makeUnpaintedLabels(size);
        for (int trial = 0; trial < 200; ++trial) {
            const Region stroke = rasterizeStroke(makeRandomPoint(rng), makeRandomPoint(rng), 1 + rng() % 12, size);
            paintLabels(labels, stroke, {static_cast<ClassId>(rng() % 3), static_cast<ObjectId>(rng() % 2 * 300)});
            const Point seed{static_cast<int>(rng() % size.width), static_cast<int>(rng() % size.height)};
            const PixelLabel label = getPixelLabel(labels, seed);
            cv::Mat sameLabel = (asMat(labels.classes) == label.classId) & (asMat(labels.objects) == label.object);
            cv::floodFill(sameLabel, {seed.x, seed.y}, 7);
            const Region region = floodFillRegion(labels, seed, ProjectSettings().computeIdRemap());
            const Mask mask = toMask(region);
            QCOMPARE(cv::countNonZero(asMat(mask) != (sameLabel == 7)), 0);
            QCOMPARE(computeArea(region), cv::countNonZero(sameLabel == 7));
        }
    }

    void setOperationsMatchOpenCv() {
        std::mt19937 rng(5);
        for (int trial = 0; trial < 300; ++trial) {
            const Region a = makeRandomRegion(rng);
            const Region b = makeRandomRegion(rng);
            const Mask maskA = toMask(a);
            const Mask maskB = toMask(b);
            QCOMPARE(uniteRegions(a, b), toRegion(asMat(maskA) | asMat(maskB)));
            QCOMPARE(intersectRegions(a, b), toRegion(asMat(maskA) & asMat(maskB)));
            QCOMPARE(subtractRegion(a, b), toRegion(asMat(maskA) & ~asMat(maskB)));
            const Point pixel{static_cast<int>(rng() % size.width), static_cast<int>(rng() % size.height)};
            QCOMPARE(containsPixel(a, pixel), maskA.at(pixel.x, pixel.y) != 0);
            const Point offset{pixel.x - 40, pixel.y - 30};
            QCOMPARE(toMask(translateRegion(a, offset, size)),
                     maskA.cropped(maskA.bounds().translated(-offset.x, -offset.y)));
            QCOMPARE(rowRunsToRegion(regionToRowRuns(a, computeBounds(a)), computeBounds(a)), a);
        }
    }

    void runLengthMapMatchesDenseMap() {
        std::mt19937 rng(6);
        Labels expected = makeUnpaintedLabels(size);
        LabelLayers layers = makeUnpaintedLayers(size);
        for (int trial = 0; trial < 200; ++trial) {
            const Region region = makeRandomRegion(rng);
            const auto id = static_cast<ClassId>(rng() % 3);
            paintLabels(expected, region, {id});
            layers.regions.fill(region, id);
            QCOMPARE(flattenLayers(layers), expected);
            QCOMPARE(layers, makeLabelLayers(expected));  // Equal pixels have equal runs.
        }
    }

    void throwsWhenObjectIndicesAreExhausted() {
        Labels labels{LabelMap({256, 256}, 1), ObjectMap({256, 256})};
        std::iota(labels.objects.pixels().begin(), labels.objects.pixels().end(), 0);
        labels.objects.at(9, 1) = 0;
        const LabelLayers layers = makeLabelLayers(labels);
        ObjectAllocator allocator(layers.objects);
        const ObjectRecord object = allocator.allocate({});
        QCOMPARE(object.index, 265);
        QCOMPARE(object.id, 65'536U);
        QVERIFY_THROWS_EXCEPTION(Error, allocator.allocate({}));
    }

    void snappingFitsDiscAndPreservesDrawnHole() {
        Image image({200, 160}, {60, 90, 60});
        cv::circle(asMat(image), {100, 80}, 50, {200, 170, 90}, cv::FILLED);
        Mask disc(image.size());
        cv::circle(asMat(disc), {100, 80}, 50, 255, cv::FILLED);
        Mask rough(image.size());
        cv::circle(asMat(rough), {105, 77}, 52, 255, cv::FILLED);
        cv::circle(asMat(rough), {100, 80}, 5, 0, cv::FILLED);

        const Region region = snapToEdges(image, maskToRegion({image.bounds(), rough}, image.size()), {});
        const Mask snapped = regionToMask(region, image.bounds()).mask;
        QVERIFY(cv::countNonZero(asMat(snapped) != asMat(disc)) < cv::countNonZero(asMat(rough) != asMat(disc)) / 5);
        const cv::Rect hole(94, 74, 13, 13);
        QCOMPARE(cv::countNonZero(asMat(snapped)(hole) != asMat(rough)(hole)), 0);
    }
};

DN_TEST(RegionsTest);
#include "regions_test.moc"
