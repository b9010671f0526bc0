#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSignalSpy>
#include <random>

#include "core/io/image_file.h"
#include "core/project/labels/final_labels.h"
#include "tests/support/suite.h"
#include "tests/ui/features/objects/object_fixture.h"
#include "ui/document/class_edits.h"

using namespace dn;
using namespace dn::test;

/// The object list and the attribute editor.
class ObjectListTest : public QObject {
    Q_OBJECT

    using Column = ui::ObjectListModel::Column;

    const std::vector<ObjectRecord> threeObjects_{makeMaskRecord({10, 10, 30, 30}), makeMaskRecord({50, 10, 60, 20}, 2),
                                                  makeBoxRecord({100, 70, 130, 100})};

    static QString formatExpectedAreas(const ObjectFixture& fixture) {
        std::multiset<qint64> areas;
        for (const ObjectPtr& object : listCountedObjects(fixture.document().layers(), 0))
            areas.insert(computeArea(object->region));
        QStringList cells;
        for (const qint64 area : areas) cells << QLocale().toString(area);
        return cells.join('|');
    }

    template <class Control>
    static Control& findAttributeControl(const ObjectFixture& fixture, const QString& objectName) {
        QTest::qWait(5);  // The form is rebuilt from a timer.
        const auto* editor = fixture.window().findChild<QScrollArea*>("attributeEditor");
        auto* control = editor->widget()->findChild<Control*>(objectName);
        if (control == nullptr) throw Error("no control " + objectName.toStdString());
        return *control;
    }

private slots:
    void sortsFiltersAndSharesSelection() {
        ObjectFixture fixture;
        fixture.startWithObjects(threeObjects_);
        QCOMPARE(fixture.formatColumn(Column::areaColumn), "400|100|box");
        fixture.table().sortByColumn(Column::classColumn, Qt::AscendingOrder);
        QCOMPARE(fixture.formatColumn(Column::idColumn), "2|1|3");
        fixture.click({20, 20});
        QCOMPARE(fixture.table().selectionModel()->selectedRows().value(0).row(), 1);
        fixture.pressKey(Qt::Key_2);
        QCOMPARE(fixture.formatColumn(Column::idColumn), "1|2|3");
        QCOMPARE(fixture.table().selectionModel()->selectedRows().value(0).row(), 0);

        fixture.pressKey(Qt::Key_B);
        fixture.clickCell(1, Column::classColumn);
        fixture.clickCell(2, Column::classColumn, Qt::ControlModifier);
        QCOMPARE(fixture.listSelectedIds(), (QList<RecordId>{2, 3}));
        QCOMPARE(fixture.window().toolManager().activeTool().info().id, "select");
        fixture.clickCell(1, Column::lockedColumn);
        fixture.clickCell(2, Column::hiddenColumn);
        QVERIFY(fixture.findObject(2)->isLocked && fixture.findObject(3)->isHidden);
        QCOMPARE(fixture.listSelectedIds(), (QList<RecordId>{2, 3}));
        fixture.window().findChild<QComboBox*>("objectFilter")->setCurrentIndex(3);
        QCOMPARE(fixture.formatColumn(Column::idColumn), "2|3");

        fixture.window().canvas().zoomTo({0, 0, 10, 10});
        fixture.table().setCurrentIndex(fixture.listModel().index(1, 0));
        fixture.table().setFocus();
        fixture.pressKey(Qt::Key_Return);
        QVERIFY(intersect(fixture.window().canvas().visibleBox(), {100, 70, 130, 100}) == (Box{100, 70, 130, 100}));
    }

    void rowsMatchCountedObjectsAfterRandomEdits() {
        LabelLayers layers = makeLayersWithObjects(ObjectFixture::imageSize, {threeObjects_[0], threeObjects_[1]});
        layers.regions.fill(boxToRegion({10, 60, 150, 80}), 1);
        layers.regions.fill(boxToRegion({10, 90, 150, 110}), 2);
        layers.regions.fill(boxToRegion({100, 5, 101, 6}), 1);  // A fragment, which does not count.
        ObjectFixture fixture;
        fixture.startWithLayers(layers);
        const QAbstractItemModelTester modelTester(&fixture.listModel());
        fixture.table().sortByColumn(Column::areaColumn, Qt::AscendingOrder);
        QTRY_COMPARE(fixture.formatColumn(Column::idColumn), "2|1||");
        fixture.clickCell(3, Column::classColumn);
        fixture.triggerCommand("class.1");
        QCOMPARE(fixture.listSelectedIds(), QList<RecordId>{3});
        QCOMPARE(fixture.getPixelLabel({20, 100}), (PixelLabel{1, 3}));

        std::mt19937 rng(2);
        for (int step = 0; step < 24; ++step) {
            const auto pickPixel = [&rng] { return Point(rng() % 160, rng() % 120); };
            fixture.pressKey(std::array{Qt::Key_B, Qt::Key_E, Qt::Key_K}[step % 3]);
            fixture.drag({pickPixel(), pickPixel()});
            if (step % 4 != 3) continue;
            fixture.triggerCommand("edit.undo");
            QTRY_COMPARE(fixture.formatColumn(Column::areaColumn), formatExpectedAreas(fixture));
        }
    }

    void editUpdatesOneRowOfFiftyThousand() {
        const Size size{822, 549};
        ObjectFixture fixture;
        writeImage(fixture.imageDirectory() / "1.png", Image(size, fakeRed));
        fixture.startWithLayers(makeObjectGrid(size, true));
        QCOMPARE(fixture.listModel().rowCount(), 50'142);
        const QSignalSpy resets(&fixture.listModel(), &QAbstractItemModel::modelReset);
        const QSignalSpy removals(&fixture.listModel(), &QAbstractItemModel::rowsRemoved);
        fixture.click({400, 301});
        const RecordId id = fixture.listSelectedIds().value(0);
        QCOMPARE(fixture.table().currentIndex().row() + 1, int(id));
        fixture.pressKey(Qt::Key_Delete);
        QCOMPARE(fixture.listModel().rowCount(), 50'141);
        fixture.triggerCommand("edit.undo");
        QVERIFY(fixture.listModel().getObject(id - 1) == fixture.findObject(id));
        QVERIFY(resets.empty() && removals.size() == 1);
    }

    void dialogDeclaresAttributesAndRejectsBadDefault() {
        ObjectFixture fixture;
        fixture.startWithObjects(threeObjects_);
        fixture.handleNextDialog([](QDialog& dialog) {
            dialog.findChild<QPushButton*>("addAttribute")->click();
            QTest::keyClicks(dialog.findChild<QLineEdit*>("name"), "pose");
            QTest::keyClicks(dialog.findChild<QLineEdit*>("choices"), "left, right,,left");
            auto* defaultField = dialog.findChild<QLineEdit*>("default");
            QTest::keyClicks(defaultField, "up");
            QTest::keyClick(defaultField, Qt::Key_Return);
            const QString errorText = dialog.findChild<QLabel*>("error")->text();
            defaultField->setText("right");
            QTest::keyClick(defaultField, Qt::Key_Return);
            if (dialog.isVisible()) dialog.reject();
            QCOMPARE(errorText, "The default of \"pose\" must be one of its choices, got \"up\".");
        });
        fixture.triggerCommand("class.attributes");
        fixture.waitForSavedAnnotation("1.png");
        const std::vector<AttributeDefinition> expected{{"pose", AttributeType::choice, {"left", "right"}, "right"}};
        QVERIFY(ui::getAttributeDefinitions(Project(fixture.imageDirectory()).readSettings(), 1) == expected);
        fixture.triggerCommand("edit.undo");
        QVERIFY(fixture.workspace().session().settings().attributes.empty());
    }

    void editorSetsValuesAndKeepsUndeclaredOnes() {
        std::vector<ObjectRecord> objects = threeObjects_;
        objects[0].attributes = {{"note", "<b>kept</b>"}};
        ObjectFixture fixture;
        fixture.startWithObjects(objects);
        ui::declareAttributes(fixture.workspace(), 1,
                              {{"pose", AttributeType::choice, {"left", "right"}},
                               {"occluded", AttributeType::flag},
                               {"age", AttributeType::number}});
        fixture.click({20, 20});
        QCOMPARE(findAttributeControl<QLineEdit>(fixture, "attribute.note").text(), "<b>kept</b>");
        fixture.click({110, 80}, Qt::LeftButton, Qt::ShiftModifier);
        QTest::keyClick(&findAttributeControl<QComboBox>(fixture, "attribute.pose"), Qt::Key_End);
        findAttributeControl<QCheckBox>(fixture, "attribute.occluded").click();
        findAttributeControl<QCheckBox>(fixture, "crowd").click();
        auto& ageField = findAttributeControl<QLineEdit>(fixture, "attribute.age");
        ageField.setFocus();
        QTest::keyClicks(&ageField, "old");
        QTest::keyClick(&ageField, Qt::Key_Return);
        QTRY_COMPARE(ageField.text(), "");
        QTest::keyClicks(&ageField, "2.5");
        fixture.clickCell(1, Column::classColumn);  // Typed text goes to the objects that it was typed for.
        QTRY_VERIFY(fixture.findObject(3)->attributes.contains("age"));

        const ObjectList stored = fixture.waitForSavedAnnotation("1.png").layers.objects;
        Attributes expected{{"pose", "right"}, {"occluded", true}, {"age", 2.5}};
        QVERIFY(stored.findById(3)->attributes == expected && stored.findById(3)->isCrowd);
        expected["note"] = "<b>kept</b>";
        QVERIFY(stored.findById(1)->attributes == expected && stored.findById(2)->attributes.empty());
        QCOMPARE(fixture.document().undoStack().count(), 5);
    }

    void mergingClassesUnitesDeclarations() {
        ObjectFixture fixture;
        fixture.startWithObjects(threeObjects_);
        ui::declareAttributes(fixture.workspace(), 1, {{"pose", AttributeType::choice, {"left"}}, {"note"}});
        ui::declareAttributes(fixture.workspace(), 2, {{"pose", AttributeType::choice, {"right"}}});
        const ProjectSettings original = fixture.workspace().session().settings();
        ui::retireClass(fixture.workspace(), 1, 2);
        const std::vector<AttributeDefinition> expected{{"pose", AttributeType::choice, {"right", "left"}}, {"note"}};
        QVERIFY(fixture.workspace().session().settings().attributes.at(2) == expected);
        QCOMPARE(fixture.formatColumn(Column::classColumn), "green|green|green");
        fixture.triggerCommand("edit.undo");
        QVERIFY(fixture.workspace().session().settings() == original);
    }
};

DN_TEST(ObjectListTest);
#include "object_list_test.moc"
