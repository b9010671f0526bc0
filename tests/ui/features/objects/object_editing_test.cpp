#include <QApplication>
#include <QMenu>

#include "core/io/image_file.h"
#include "tests/support/suite.h"
#include "tests/ui/features/objects/object_fixture.h"
#include "ui/canvas/keyboard_cursor.h"
#include "ui/common/formatting.h"

using namespace dn;
using namespace dn::test;

/// Selecting, moving, reshaping, copying and drawing objects on the canvas.
class ObjectEditingTest : public QObject {
    Q_OBJECT

    using Ids = QList<RecordId>;

    const Geometry square_{GeometryKind::polygon, {{{20.25, 20.25}, {60.25, 20.25}, {60.25, 60.25}, {20.25, 60.25}}}};
    const ObjectRecord polygon_ = makeShapeRecord(square_, ObjectFixture::imageSize);

    static bool isNear(PointF actual, PointF expected) {
        return std::hypot(actual.x - expected.x, actual.y - expected.y) < 0.5;
    }

private slots:
    void repeatedClicksCycleThroughCoveredObjectsAndBoxes() {
        ObjectFixture fixture;
        fixture.startWithObjects(
            {makeMaskRecord({30, 30, 50, 50}), makeMaskRecord({20, 20, 60, 60}, 2), makeBoxRecord({10, 10, 100, 100})});
        for (const RecordId expectedId : {2, 1, 3, 2}) {
            fixture.click({40, 40});
            QCOMPARE(fixture.listSelectedIds(), Ids{expectedId});
        }
        fixture.drag({{15, 15}, {70, 70}});
        QCOMPARE(fixture.listSelectedIds(), (Ids{1, 2}));
        fixture.pressKey(Qt::Key_B);
        fixture.pressKey(Qt::Key_2);
        QVERIFY(fixture.listSelectedIds().empty());
        QCOMPARE(fixture.document().undoStack().count(), 0);
    }

    void moveKeepsVerticesOtherObjectsAndSelection() {
        ObjectFixture fixture;
        fixture.startWithObjects({polygon_, makeMaskRecord({70, 30, 100, 50}, 2)});
        const LabelLayers original = fixture.document().layers();
        fixture.drag({{40, 40}, {45, 45}});
        QVERIFY(fixture.document().layers() == original);  // It was not selected.
        fixture.click({40, 40});
        fixture.drag({{40, 40}, {50, 40}, {70, 45}});
        QVERIFY(fixture.findObject(1)->geometry.parts[0][0] == (PointF{50.25, 25.25}));
        QVERIFY(fixture.findObject(1)->region == boxToRegion({50, 25, 90, 65}));
        QVERIFY(fixture.findObject(2) == original.objects.findById(2));
        QVERIFY(fixture.waitForSavedAnnotation("1.png").layers == fixture.document().layers());
        fixture.pressKey(Qt::Key_Delete);
        for (const char* command : {"edit.undo", "edit.undo", "edit.redo", "edit.undo"}) {
            fixture.triggerCommand(command);
            QCOMPARE(fixture.listSelectedIds(), Ids{1});
        }
        QVERIFY(fixture.document().layers() == original);
    }

    void dragsAddsAndDeletesVertices() {
        ObjectFixture fixture;
        const Geometry line{GeometryKind::polyline, {{{100, 20}, {140, 20}}}, 3};
        fixture.startWithObjects(
            {polygon_, makeShapeRecord(line, ObjectFixture::imageSize), makeBoxRecord({100, 70, 130, 100})});
        fixture.click({40, 40});
        fixture.drag({{60, 60}, {80, 70}});
        fixture.drag({{40, 20}, {40, 5}});
        fixture.click({20, 60}, Qt::RightButton);
        const std::vector<PointF> vertices = fixture.findObject(1)->geometry.parts[0];
        QCOMPARE(vertices.size(), 4U);
        QVERIFY(vertices[0] == square_.parts[0][0] && vertices[2] == square_.parts[0][1]);
        QVERIFY(isNear(vertices[1], {40.25, 5.25}) && isNear(vertices[3], {80.25, 70.25}));
        QCOMPARE(fixture.getPixelLabel({40, 10}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.getPixelLabel({22, 58}), PixelLabel{});

        fixture.click({110, 20});
        fixture.drag({{120, 20}, {120, 40}});
        QCOMPARE(fixture.getPixelLabel({120, 39}), (PixelLabel{1, 2}));
        QCOMPARE(fixture.getPixelLabel({120, 20}), PixelLabel{});

        fixture.click({115, 85});
        fixture.drag({{130, 100}, {150, 110}});
        QVERIFY(isNear(fixture.findObject(3)->geometry.parts[0][1], {150, 110}));
        QVERIFY(fixture.findObject(3)->region.empty());
        QCOMPARE(fixture.document().undoStack().count(), 5);
    }

    void keyboardCursorMovesObjectAndOpensMenu() {
        ObjectFixture fixture;
        fixture.startWithObjects({makeMaskRecord({5, 5, 120, 115})});
        fixture.window().canvas().setFocus();
        fixture.window().canvas().zoomTo({30, 30, 90, 90});
        for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Space, Qt::Key_Y, Qt::Key_Right, Qt::Key_Right, Qt::Key_Y})
            fixture.pressKey(key);
        QVERIFY(fixture.findObject(1)->region == boxToRegion({7, 5, 122, 115}));
        fixture.pressKey(Qt::Key_Z);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QVERIFY(menu != nullptr);
        menu->actions().first()->menu()->actions().at(2)->trigger();
        menu->close();
        QCOMPARE(fixture.findObject(1)->classId, 2);
    }

    void pastesIntoSmallerImage() {
        ObjectFixture fixture;
        writeImage(fixture.imageDirectory() / "2.png", Image({50, 50}, fakeRed));
        ObjectRecord original = polygon_;
        original.classId = 2;
        original.attributes = {{"age", 3.0}};
        original.source = {"coco", "{}"};
        fixture.startWithObjects({makeMaskRecord({100, 100, 110, 110}), original});
        fixture.click({40, 40});
        fixture.pressKey(Qt::Key_X, Qt::ControlModifier);
        QVERIFY(!fixture.findObject(2));
        fixture.pressKey(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(fixture.listSelectedIds(), Ids{3});
        QVERIFY(fixture.findObject(3)->geometry == square_);

        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("2.png");
        fixture.pressKey(Qt::Key_V, Qt::ControlModifier);
        const ObjectPtr copy = fixture.waitForSavedAnnotation("2.png").layers.objects.findById(1);
        QVERIFY(copy->classId == 2 && copy->attributes == original.attributes && copy->source.format.empty());
        QVERIFY(copy->region == boxToRegion({10, 10, 50, 50}) && copy->geometry.parts[0][0] == (PointF{10.25, 10.25}));
    }

    void lockedObjectsAndClassesStayUnchanged() {
        ObjectFixture fixture;
        fixture.startWithObjects({polygon_, makeMaskRecord({100, 20, 140, 60}, 2)});
        fixture.click({40, 40});
        fixture.triggerCommand("object.lock");
        fixture.workspace().session().changeSettings([](ProjectSettings& settings) { settings.locked = {2}; });
        const LabelLayers original = fixture.document().layers();
        fixture.drag({{60, 60}, {80, 80}});
        fixture.triggerCommand("object.selectAll");
        QCOMPARE(fixture.listSelectedIds(), (Ids{1, 2}));
        fixture.drag({{40, 40}, {50, 50}});
        for (const char* command :
             {"object.cut", "object.delete", "object.merge", "object.back", "object.toPolygon", "class.0"})
            fixture.triggerCommand(command);
        QVERIFY(fixture.document().layers() == original);
    }

    void queuedEditsGiveSameResultAsImmediateOnes() {
        const auto performEdits = [this](bool isQueued) {
            ObjectFixture fixture;
            fixture.startWithObjects({polygon_, makeMaskRecord({100, 20, 140, 60}, 2)});
            const auto releaseQueue = fixture.blockEditQueue();
            if (!isQueued) releaseQueue();
            fixture.click({40, 40});
            fixture.drag({{20, 20}, {10, 10}});
            fixture.drag({{40, 40}, {45, 60}});
            for (const char* command : {"object.front", "class.2"}) fixture.triggerCommand(command);
            fixture.click({120, 40});
            for (const char* command : {"object.copy", "object.toPolygon", "object.hide", "object.paste"})
                fixture.triggerCommand(command);
            fixture.pressKey(Qt::Key_D);
            fixture.waitForImage("2.png");
            releaseQueue();
            return fixture.waitForSavedAnnotation("1.png").layers;
        };
        const LabelLayers expected = performEdits(false);
        QVERIFY(expected.objects.size() == 3 && expected.objects.findById(1)->classId == 2);
        QVERIFY(performEdits(true) == expected);
    }

    void hiddenObjectIsNotDrawnAndUncoversOthers() {
        ObjectFixture fixture;
        fixture.startWithObjects({makeMaskRecord({30, 30, 50, 50}), makeMaskRecord({20, 20, 60, 60}, 2)});
        fixture.window().suggestionLayer().setVisible(false);
        fixture.window().maskStyle().setOpacity(1);
        fixture.click({25, 25});
        fixture.triggerCommand("object.hide");
        fixture.pressKey(Qt::Key_Escape);
        QCOMPARE(fixture.grabScreenColor({25, 25}), ui::toQColor(fakeRed));
        QCOMPARE(fixture.grabScreenColor({40, 40}), ui::toQColor(getDistinctColor(0)));
        fixture.click({25, 25});
        QVERIFY(fixture.listSelectedIds().empty());
        fixture.triggerCommand("object.showAll");
        QCOMPARE(fixture.grabScreenColor({40, 40}), ui::toQColor(getDistinctColor(1)));
    }

    void drawsShapesWithoutMask() {
        ObjectFixture fixture;
        fixture.startWithObjects({makeBoxRecord({20, 20, 60, 50}),
                                  {.classId = 2, .geometry = {GeometryKind::points, {{{90.5, 70.5}, {110.5, 70.5}}}}},
                                  {.classId = 1, .geometry = {GeometryKind::polyline, {{{100, 100}, {140, 100}}}}}});
        fixture.window().suggestionLayer().setVisible(false);
        const QImage screenshot = fixture.window().canvas().grab().toImage();
        const auto getColor = [&](PointF point) {
            const QPointF position = fixture.window().canvas().viewport().mapToWidget(point);
            return ui::fromQColor(screenshot.pixelColor(qFloor(position.x()), qFloor(position.y())));
        };
        QVERIFY(getColor({40, 20}) == getDistinctColor(0) && getColor({40, 35}) == fakeRed);
        QVERIFY(getColor({90.5, 70.5}) == getDistinctColor(1) && getColor({100, 70.5}) != getDistinctColor(1));
        QVERIFY(getColor({120, 100}) == getDistinctColor(0));
    }

    void touchingObjectsGetDifferentColors() {
        // In rows of 12, each object would have the default color of the one above it.
        std::vector<ObjectRecord> objects;
        const auto getCenter = [](int cell) { return Point{cell % 12 * 10 + 5, cell / 12 * 10 + 5}; };
        objects.reserve(49);
        for (int cell = 0; cell < 48; ++cell)
            objects.push_back(makeMaskRecord(Box{-5, -5, 5, 5}.translated(getCenter(cell).x, getCenter(cell).y)));
        objects.push_back(makeMaskRecord({0, 100, 10, 110}));
        ObjectFixture fixture;
        fixture.startWithObjects(objects);
        fixture.window().maskStyle().setOpacity(1);
        fixture.triggerCommand("view.objectColors");
        for (int cell = 0; cell < 35; ++cell) {
            for (const int offset : {1, 12, 13}) {
                if (cell % 12 == 11 && offset != 12) continue;
                QVERIFY(fixture.grabScreenColor(getCenter(cell)) != fixture.grabScreenColor(getCenter(cell + offset)));
            }
        }
        fixture.click({5, 105});
        fixture.drag({{5, 105}, {5, 5}});
        fixture.drag({{5, 5}, {5, 10}});
        fixture.pressKey(Qt::Key_Escape);
        QVERIFY(fixture.grabScreenColor({5, 2}) != fixture.grabScreenColor({5, 10}));
    }

    /// An upper layer, even a transparent one, selects the method for long runs.
    void shortRunsAreDrawnLikeLongRuns() {
        const Labels labels = flattenLayers(makeObjectGrid({822, 549}, true));
        const auto draw = [&labels](const LabelMap* upperLayer) {
            Overlay overlay{&labels.classes, &labels.objects, labels.classes.bounds()};
            overlay.styles[1] = {{255, 0, 0}, 100, true};
            overlay.styles[2] = {{0, 255, 0}, 100};
            overlay.upperLayer = upperLayer;
            overlay.isTransparentId.fill(true);
            std::vector<std::uint32_t> pixels(300 * 200);
            drawOverlay({pixels.data(), 300, {0, 0, 300, 200}, 0.7, -9.5, 400}, overlay);
            return pixels;
        };
        const std::vector<std::uint32_t> pixels = draw(nullptr);
        QVERIFY(std::ranges::contains(pixels, 0xffff0000U) && pixels == draw(&labels.classes));
    }

    void overlapToggleIsStoredAndAppliesToPolygons() {
        ObjectFixture fixture;
        fixture.startWithObjects({makeMaskRecord({20, 20, 60, 60})});
        fixture.drawBox({40, 20, 80, 40});
        QVERIFY(fixture.findObject(2)->region == boxToRegion({60, 20, 80, 40}));
        fixture.pressKey(Qt::Key_O, Qt::ShiftModifier);
        fixture.drawBox({40, 40, 80, 60});
        QVERIFY(fixture.findObject(3)->region == boxToRegion({40, 40, 80, 60}));
        QVERIFY(fixture.findObject(1)->region == boxToRegion({20, 20, 60, 60}));
        fixture.start();
        QVERIFY(fixture.window().actionRegistry().findAction("edit.overlap")->isChecked());
    }
};

DN_TEST(ObjectEditingTest);
#include "object_editing_test.moc"
