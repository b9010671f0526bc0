#include "core/project/editing/object_changes.h"

#include <random>

#include "core/domain/error.h"
#include "core/project/editing/object_order.h"
#include "core/project/editing/polygon_tracing.h"
#include "core/project/editing/region.h"
#include "tests/support/object_records.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class ObjectChangesTest : public QObject {
    Q_OBJECT

    static constexpr Size imageSize{200, 150};
    const Geometry square_{GeometryKind::polygon, {{{10.25, 10.25}, {40.25, 10.25}, {40.25, 40.25}, {10.25, 40.25}}}};

    static VertexHandle findHandle(const Geometry& geometry, int index, bool isMidpoint) {
        const std::vector<VertexHandle> handles = listVertexHandles(geometry);
        return *std::ranges::find_if(handles, [&](const VertexHandle& handle) {
            return handle.index == index && handle.isMidpoint == isMidpoint;
        });
    }

    static bool isOverlapping(const ObjectPtr& a, const ObjectPtr& b) {
        return a != b && !intersect(a->computeBounds(), b->computeBounds()).empty();
    }

private slots:
    void orderStepSwapsExactlyOneOverlappingPair() {
        std::mt19937 rng(3);
        int swapCount = 0;
        for (int round = 0; round < 2000; ++round) {
            LabelLayers layers = makeUnpaintedLayers(imageSize);
            for (ObjectId id = 1; id <= 7; ++id) {
                ObjectRecord object = makeMaskRecord(Box{0, 0, 20, 20}.translated(rng() % 40, rng() % 20));
                object.id = object.index = id;
                object.zOrder = static_cast<int>(rng() % 4);
                layers.objects.insert(std::make_shared<const ObjectRecord>(object));
            }
            std::vector<ObjectPtr> order = layers.objects.list();
            const auto direction = round % 2 == 0 ? OrderDirection::up : OrderDirection::down;
            if (direction == OrderDirection::down) std::ranges::reverse(order);
            const auto moved = order.begin() + rng() % 7;
            const auto passed = std::find_if(moved, order.end(), std::bind_front(isOverlapping, *moved));
            makeOrderStepChange(layers.objects, *moved, direction).apply(layers);
            for (auto a = order.begin(); a != order.end(); ++a) {
                for (auto b = a; b != order.end(); ++b) {
                    if (!isOverlapping(*a, *b)) continue;
                    const bool isSwapped = isBeneath(**a, **b) != isBeneath(*layers.objects.findById((*a)->id),
                                                                            *layers.objects.findById((*b)->id));
                    QCOMPARE(isSwapped, a == moved && b == passed);
                    swapCount += isSwapped ? 1 : 0;
                }
            }
        }
        QVERIFY(swapCount > 1000);
    }

    void orderToEndKeepsRelativeOrder() {
        LabelLayers layers = makeLayersWithObjects(imageSize, std::vector(4, makeMaskRecord({0, 0, 9, 9})));
        const auto reorder = [&layers](RecordId a, RecordId b, OrderDirection direction) {
            makeOrderToEndChange(layers.objects, {layers.objects.findById(a), layers.objects.findById(b)}, direction)
                .apply(layers);
            QString ids;
            for (const ObjectPtr& object : layers.objects.list()) ids += QString::number(object->id);
            return ids;
        };
        QCOMPARE(reorder(3, 1, OrderDirection::up), "2413");
        QCOMPARE(reorder(4, 3, OrderDirection::down), "4321");
        QVERIFY(makeOrderToEndChange(layers.objects, {layers.objects.findById(1)}, OrderDirection::up).empty());
    }

    void moveStopsAtImageEdgeAndLosesNoPixel() {
        LabelLayers layers = makeLayersWithObjects(imageSize, {makeShapeRecord(square_, imageSize)});
        makeMoveChange(layers.objects.list(), {500, -3}, imageSize).apply(layers);
        const ObjectPtr moved = layers.objects.findById(1);
        QVERIFY(moved->region == boxToRegion({170, 7, 200, 37}));
        QVERIFY(moved->geometry.parts[0][0] == (PointF{170.25, 7.25}));
    }

    void pasteFitsSmallerImageAndAvoidsOriginal() {
        ObjectRecord original = makeMaskRecord({150, 100, 190, 140});
        original.source = {"coco", "{}"};
        original.hasSourceGeometry = original.isLocked = true;
        LabelLayers layers = makeLayersWithObjects(imageSize, {original});
        const std::vector<ObjectPtr> copied = layers.objects.list();
        for (int count = 0; count < 3; ++count) makePasteChange(layers, copied).apply(layers);
        std::set<int> leftEdges;
        for (const ObjectPtr& object : layers.objects.list()) leftEdges.insert(object->computeBounds().x0);
        QCOMPARE(leftEdges.size(), 4U);

        LabelLayers smallLayers = makeUnpaintedLayers({60, 30});
        makePasteChange(smallLayers, copied).apply(smallLayers);
        const ObjectPtr copy = smallLayers.objects.findById(1);
        QVERIFY(copy->region == boxToRegion({20, 0, 60, 30}));
        QVERIFY(copy->source == SourceFields{} && !copy->hasSourceGeometry && !copy->isLocked);
    }

    void mergeRefusesObjectWithoutMask() {
        const LabelLayers layers =
            makeLayersWithObjects(imageSize, {makeMaskRecord({0, 0, 9, 9}), makeBoxRecord({20, 20, 30, 30})});
        QVERIFY_THROWS_EXCEPTION(Error, makeMergeChange(layers.objects.list()));
    }

    void polygonKeepsHolesAndPartsAndCountsOmittedSpecks() {
        const Region region =
            uniteRegions(subtractRegion(boxToRegion({10, 10, 90, 80}),
                                        uniteRegions(boxToRegion({23, 21, 60, 60}), boxToRegion({70, 33, 72, 35}))),
                         uniteRegions(boxToRegion({30, 30, 40, 40}), boxToRegion({150, 0, 151, 150})));
        const Region specks{{15, 15, 16}, {100, 100, 101}};
        const auto [polygon, omittedCount] =
            tracePolygon(uniteRegions(subtractRegion(region, {specks[0]}), {specks[1]}));
        QCOMPARE(omittedCount, 2);
        QCOMPARE(polygon.parts.size(), 3U);
        QVERIFY(rasterizeGeometry(polygon, imageSize) == region);
    }

    void polygonOfLargeDiskHasFewVertices() {
        const Size size{2000, 2000};
        const Region disk = rasterizeStroke({1000, 1000}, {1000, 1000}, 1900, size);
        const Geometry polygon = tracePolygon(disk).geometry;
        QVERIFY(polygon.parts.size() == 1 && polygon.parts[0].size() <= 100);
        const Region region = rasterizeGeometry(polygon, size);
        QVERIFY(computeArea(intersectRegions(region, disk)) > 0.99 * computeArea(uniteRegions(region, disk)));
    }

    void polygonOfNoiseKeepsNearlyAllPixels() {
        std::mt19937 rng(5);
        Region noise;
        for (int pixel = 0; pixel < 40 * 40; ++pixel) {
            if (rng() % 3 != 0) appendSpan(noise, {pixel / 40, pixel % 40, pixel % 40 + 1});
        }
        const Region region = rasterizeGeometry(tracePolygon(noise).geometry, imageSize);
        QVERIFY(computeArea(intersectRegions(region, noise)) > 0.9 * computeArea(uniteRegions(region, noise)));
    }

    void insertsAndRemovesVertices() {
        const Geometry pentagon = moveVertex(square_, findHandle(square_, 0, true), {2, 25});
        QVERIFY(pentagon.parts[0].size() == 5 && pentagon.parts[0][0] == (PointF{2, 25}));
        QVERIFY(removeVertex(pentagon, findHandle(pentagon, 0, false)) == square_);
        const Geometry triangle = removeVertex(square_, findHandle(square_, 1, false));
        QVERIFY_THROWS_EXCEPTION(Error, removeVertex(triangle, findHandle(triangle, 0, false)));
    }

    void boxCornerMayPassItsOpposite() {
        const Geometry box = makeBoxGeometry({10, 10}, {30, 20});
        QVERIFY(moveVertex(box, findHandle(box, 1, false), {4, 26}) == makeBoxGeometry({4, 20}, {10, 26}));
        QVERIFY(moveVertex(box, findHandle(box, 2, false), {10, 10}) == makeBoxGeometry({9, 9}, {10, 10}));
    }

    void vertexStopsAtOtherObjectOnlyIfItEntersIt() {
        ObjectRecord imported = makeShapeRecord(square_, imageSize);
        imported.region = boxToRegion({10, 10, 39, 40});  // Another fill rule leaves a column to the neighbor.
        const LabelEditor editor(makeLayersWithObjects(imageSize, {imported, makeMaskRecord({39, 10, 60, 40})}));
        ProjectSettings settings;
        settings.addClass("a");
        const auto dragCorner = [&](int index, PointF position) {
            const LabelChange change =
                makeGeometryChange(editor, settings, editor.objects().findById(1),
                                   moveVertex(square_, findHandle(square_, index, false), position));
            return change.objects().size() == 1 ? change.objects().at(1).after : nullptr;
        };
        QVERIFY(dragCorner(0, {2, 10.25})->geometry.kind == GeometryKind::polygon);
        QVERIFY_THROWS_EXCEPTION(Error, dragCorner(1, {55, 10.25}));
        QVERIFY(dragCorner(1, {55, 2})->geometry.kind == GeometryKind::mask);
        settings.allowsOverlap = true;
        QVERIFY(containsPixel(dragCorner(1, {55, 10.25})->region, {50, 11}));
    }
};

DN_TEST(ObjectChangesTest);
#include "object_changes_test.moc"
