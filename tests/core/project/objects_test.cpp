#include "core/image/objects.h"

#include <cmath>
#include <random>

#include "core/platform/files.h"
#include "core/project/editing/accept.h"
#include "core/project/editing/magic_wand.h"
#include "core/project/editing/paint.h"
#include "core/project/editing/region.h"
#include "core/project/editing/split.h"
#include "core/project/labels/final_labels.h"
#include "core/project/storage/project.h"
#include "tests/support/flat_labels.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;

class ObjectsTest : public QObject {
    Q_OBJECT

    static constexpr Size size{80, 80};

    static Region makeDisc(PointF center, double diameter) { return rasterizeStroke(center, center, diameter, size); }

private slots:
    void splitAtAnyAnglePreservesPixelsAndSeparatesSides() {
        std::mt19937 rng(1);
        std::uniform_real_distribution<double> uniform(-1, 1);
        const Region object = makeDisc({40, 40}, 40);
        for (int trial = 0; trial < 200; ++trial) {
            const double angle = 3.2 * uniform(rng);
            const PointF pivot{40 + 8 * uniform(rng), 40 + 8 * uniform(rng)};
            const auto getPointOnLine = [&](double length) {
                return PointF{pivot.x + length * std::cos(angle), pivot.y + length * std::sin(angle)};
            };
            const auto parts = splitAlongPath(object, std::array{getPointOnLine(-60), getPointOnLine(60)}, size);
            QCOMPARE(parts.size(), 2U);
            QVERIFY(computeArea(parts[0]) >= computeArea(parts[1]));
            QCOMPARE(computeArea(parts[0]) + computeArea(parts[1]), computeArea(object));
            Region merged = parts[0];
            merged.insert(merged.end(), parts[1].begin(), parts[1].end());
            QCOMPARE(regionToMask(merged, Box::fromSize(size)).mask, regionToMask(object, Box::fromSize(size)).mask);
            for (const Region& part : parts) {
                std::set<bool> sides;
                for (const Span& span : part) {
                    for (const int x : {span.x0, span.x1 - 1}) {
                        const double signedDistance =
                            (span.y + 0.5 - pivot.y) * std::cos(angle) - (x + 0.5 - pivot.x) * std::sin(angle);
                        if (std::abs(signedDistance) > 1) sides.insert(signedDistance > 0);
                    }
                }
                QCOMPARE(sides.size(), 1U);
            }
            QVERIFY(splitAlongPath(object, std::array{getPointOnLine(-60), pivot}, size).empty());
        }
    }

    void thinDiagonalSplitsOnlyAtCrossing() {
        const Region diagonal = rasterizeStroke({5, 5}, {70, 70}, 1, size);
        QCOMPARE(splitAlongPath(diagonal, std::array{PointF{20, 41}, PointF{41, 20}}, size).size(), 2U);
    }

    void pathRegionHasNoDuplicatePixels() {
        const Region region =
            rasterizePath(std::array{PointF{10, 10}, PointF{60, 60}, PointF{60, 10}, PointF{10, 60}}, 5, size);
        const CroppedMask mask = regionToMask(region, Box::fromSize(size));
        QCOMPARE(computeArea(region), std::ranges::count(mask.mask.pixels(), 255));
        QVERIFY(mask.mask.at(61, 35) != 0 && mask.mask.at(64, 35) == 0);
    }

    void magicWandFillsOnlySmallHolesAndRespectsSearchBox() {
        Image image(size);
        image.paste(Image({40, 40}, {200, 200, 200}), {10, 10});
        image.paste(Image({10, 40}, {200, 170, 200}), {50, 10});
        image.paste(Image({5, 5}), {30, 30});
        image.at(20, 20) = {};
        QCOMPARE(computeArea(selectSimilarColor(image, {12, 12}, 29, image.bounds())), 1600 - 25);
        QCOMPARE(computeArea(selectSimilarColor(image, {12, 12}, 30, image.bounds())), 2000 - 25);
        QCOMPARE(computeBounds(selectSimilarColor(image, {16, 16}, 30, {15, 15, 25, 99})), (Box{15, 15, 25, 50}));
        QVERIFY(selectSimilarColor(image, {-1, 0}, 30, image.bounds()).empty());
    }

    void countsTouchingObjectsSeparatelyAndIgnoresSmallFragments() {
        const ProjectSettings settings{.classes = makeClassTable({"background", "cell"})};
        Labels predicted{LabelMap(size), ObjectMap(size)};
        for (const auto& [region, object] :
             {std::pair(makeDisc({20, 20}, 20), 7), {makeDisc({34, 20}, 20), 9}, {makeDisc({70, 70}, 2), 0}}) {
            paintLabels(predicted, region, {1, static_cast<ObjectId>(object)});
        }
        LabelEditor editor(makeUnpaintedLayers(size));
        editor.apply(makeAcceptChange(editor, predicted, settings.computeIdRemap(), settings,
                                      findUnpaintedIds(settings), boxToRegion(Box::fromSize(size))));
        QCOMPARE(listCountedObjects(editor.layers(), 0).size(), 2U);
        Labels labels = editor.labels();
        QCOMPARE(labels.classes, predicted.classes);
        QCOMPARE(std::ssize(countObjects(labels, 0).objects), 2);
        labels.classes.at(5, 60) = 1;
        labels.objects = {};
        QCOMPARE(std::ssize(countObjects(labels, 0).objects), 3);
        labels.objects = ObjectMap(size);
        paintLabels(labels, makeDisc({60, 50}, 16), {1, 1});
        QCOMPARE(std::ssize(countObjects(labels, 0).objects), 2);
    }

    void ignoresPixelsOutsideApprovedRectangles() {
        const test::TemporaryDirectory tempDirectory;
        const Project project(tempDirectory.path());
        const ProjectSettings settings{.classes = makeClassTable({"background", "cell"})};
        Labels labels = makeUnpaintedLabels(size);
        paintLabels(labels, makeDisc({30, 20}, 20), {1, 1});
        const Annotation annotation{
            ImageStatus::inProgress, makeLabelLayers(labels), {{0, 0, 30, 40}, {70, 70, 99, 99}}};
        project.writeAnnotation("a.png", annotation, settings.classes);
        QCOMPARE(project.readAnnotation("a.png"), annotation);
        QVERIFY(project.readRecord("a.png").hasApprovedBoxes);
        QVERIFY(readText(project.dataDirectory() / "labels/a.png/status.json").contains("\"version\": 3"));

        const Labels finalized = finalizeLabels(annotation, settings);
        QCOMPARE(getPixelLabel(finalized, {29, 20}), (PixelLabel{1, 1}));
        QCOMPARE(getPixelLabel(finalized, {30, 20}), (PixelLabel{ignoreId, 0}));
        QCOMPARE(getPixelLabel(finalized, {2, 2}), (PixelLabel{0, 0}));
        QCOMPARE(std::ranges::count(finalized.classes.pixels(), ignoreId), size.area() - 1200 - 100);
    }
};

DN_TEST(ObjectsTest);
#include "objects_test.moc"
