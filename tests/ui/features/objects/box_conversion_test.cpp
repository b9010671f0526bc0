#include <QComboBox>
#include <QMessageBox>
#include <QProgressDialog>
#include <QPushButton>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "tests/support/suite.h"
#include "tests/ui/features/objects/object_fixture.h"

using namespace dn;
using namespace dn::test;

/// Converting boxes to masks, which also covers MultiImageEdit.
class BoxConversionTest : public QObject {
    Q_OBJECT

    const std::vector<std::string> names_{"1.png", "2.png", "3.png", "4.png", "5.png"};
    LabelLayers layers_;

    /// Each image has a box around the red object, a locked box, and a box around nothing.
    void startWithBoxes(ObjectFixture& fixture) {
        std::vector objects{makeBoxRecord(fakeRedBox), makeBoxRecord(fakeGreenBox, 2),
                            makeBoxRecord({130, 90, 150, 110})};
        objects[0].attributes = {{"age", 3.0}};
        objects[0].source = {"coco", R"({"id":7})"};
        objects[0].hasSourceGeometry = objects[1].isLocked = true;
        layers_ = makeLayersWithObjects(ObjectFixture::imageSize, objects);
        for (const std::string& name : names_) {
            writeImage(fixture.imageDirectory() / name, makeFakeScene());
            fixture.storeLayers(name, layers_, ImageStatus::approved);
        }
        fixture.start();
    }

    static QProgressDialog* findProgressDialog(const ObjectFixture& fixture) {
        auto* dialog = fixture.window().findChild<QProgressDialog*>("boxConversion");
        return dialog != nullptr && dialog->isVisible() ? dialog : nullptr;
    }

    static void waitForConversion(const ObjectFixture& fixture) {
        MainWindowFixture::waitUntil([&] { return findProgressDialog(fixture) == nullptr; }, "the conversion");
    }

    static void showImage(const ObjectFixture& fixture, const std::string& name) {
        fixture.workspace().navigator().showImage(name);
        fixture.waitForImage(name);
    }

    /// One character for each stored image: 'c' if converted, '-' if as it was stored, and '?' otherwise.
    QString describeImages(const ObjectFixture& fixture) const {
        ObjectRecord expected = *layers_.objects.findById(1);
        expected.region = boxToRegion(ObjectFixture::computeWholeBox(fakeRedBox));
        expected.region.erase(expected.region.begin());  // The fake refinement removes the top row.
        expected.geometry = {};
        expected.author = Author::model;
        expected.hasSourceGeometry = false;
        Annotation converted{ImageStatus::inProgress, layers_};
        converted.layers.objects.erase(1);
        converted.layers.objects.insert(std::make_shared<const ObjectRecord>(expected));
        QString description;
        for (const std::string& name : names_) {
            const Annotation stored = fixture.waitForSavedAnnotation(name);
            description += stored == converted ? 'c' : stored == Annotation{ImageStatus::approved, layers_} ? '-' : '?';
        }
        return description;
    }

private slots:
    void convertsProjectAsOneUndoStepAcrossUnloadedImages() {
        ObjectFixture fixture;
        fixture.loadGate->setOpen(false);
        startWithBoxes(fixture);
        fixture.triggerCommand("boxes.convertProject");
        QVERIFY(findProgressDialog(fixture) != nullptr);
        fixture.loadGate->setOpen(true);
        waitForConversion(fixture);
        QCOMPARE(describeImages(fixture), "ccccc");
        QVERIFY(!fixture.workspace().navigator().findDocument("5.png")->isLoaded());
        fixture.window().findChild<QComboBox*>("objectFilter")->setCurrentIndex(1);
        QCOMPARE(fixture.formatColumn(ui::ObjectListModel::idColumn), "1");

        fixture.triggerCommand("edit.undo");
        QCOMPARE(describeImages(fixture), "-----");
        showImage(fixture, "4.png");
        QVERIFY(fixture.document().layers() == layers_);
        fixture.triggerCommand("edit.redo");
        QCOMPARE(describeImages(fixture), "ccccc");
        QCOMPARE(fixture.getPixelLabel(ObjectFixture::redPixel), (PixelLabel{1, 1}));

        fixture.document().setApproved(true);
        showImage(fixture, "1.png");
        QCOMPARE(fixture.getPixelLabel(ObjectFixture::redPixel), (PixelLabel{1, 1}));
        fixture.triggerCommand("edit.undo");  // Refused, since 4.png has a later step.
        QCOMPARE(describeImages(fixture), "ccc?c");
    }

    void convertsOnlyCurrentImageOrSelection() {
        ObjectFixture fixture;
        startWithBoxes(fixture);
        fixture.workspace().selection().select({fixture.findObject(3)});
        fixture.triggerCommand("boxes.convertSelected");
        waitForConversion(fixture);
        QCOMPARE(describeImages(fixture), "-----");
        fixture.triggerCommand("boxes.convertImage");
        waitForConversion(fixture);
        QCOMPARE(describeImages(fixture), "c----");
    }

    void cancellationChangesNothing() {
        ObjectFixture fixture;
        startWithBoxes(fixture);
        fixture.promptGate->setOpen(false);
        fixture.triggerCommand("boxes.convertProject");
        QTRY_VERIFY(fixture.promptGate->enteredCount > 0);
        findProgressDialog(fixture)->findChild<QPushButton*>()->click();
        fixture.promptGate->setOpen(true);
        QVERIFY(findProgressDialog(fixture) == nullptr);
        QTest::qWait(100);
        QCOMPARE(describeImages(fixture), "-----");
    }

    void reportsImagesThatAreEditedMeanwhileOrUnreadable() {
        ObjectFixture fixture;
        startWithBoxes(fixture);
        writeAtomically(fixture.imageDirectory() / "4.png", std::string_view("not an image"));
        fixture.promptGate->setOpen(false);
        fixture.triggerCommand("boxes.convertProject");
        QTRY_VERIFY(fixture.promptGate->enteredCount > 0);
        fixture.document().setApproved(false);
        ui::addObject(fixture.workspace(), "Add", {boxToRegion({0, 0, 5, 5}), 1});
        fixture.promptGate->setOpen(true);
        waitForConversion(fixture);
        QCOMPARE(describeImages(fixture), "?cc-c");
        QVERIFY(fixture.findObject(1)->region.empty() && fixture.findObject(4));
        const QString report = fixture.window().findChild<QMessageBox*>()->text();
        QVERIFY2(report.contains("1.png") && report.contains("4.png"), qPrintable(report));
    }

    void usesDecoderWithoutSam() {
        ObjectFixture fixture;
        fixture.setPromptModelLoader({});
        startWithBoxes(fixture);
        fixture.triggerCommand("boxes.convertImage");
        waitForConversion(fixture);
        QVERIFY(fixture.findObject(1)->region == boxToRegion(fakeRedBox));
    }
};

DN_TEST(BoxConversionTest);
#include "box_conversion_test.moc"
