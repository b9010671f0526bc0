#include <random>

#include "tests/support/flat_labels.h"
#include "tests/support/suite.h"
#include "tests/ui/prompt_model_fixture.h"
#include "ui/features/tools/reopened_object.h"

using namespace dn;
using namespace dn::test;

/// Reopening an object with Ctrl+click, and correcting it with clicks.
class ObjectCorrectionTest : public QObject {
    Q_OBJECT

    using Fixture = PromptModelFixture;

    static constexpr PixelLabel importedLabel{2, 7};
    static constexpr PixelLabel neighborLabel{1, 3};
    static constexpr Box importedBox{20, 20, 50, 50};
    static constexpr Box neighborBox{54, 20, 60, 50};
    static constexpr Point addedPixel{52, 30};
    static constexpr Point removedPixel{22, 22};

    /// Starts with two stored objects. The current class is not that of the first.
    static Labels startWithImportedObjects(Fixture& fixture) {
        ProjectSettings settings;
        for (const char* name : {"red", "green"}) settings.addClass(name);
        Labels labels = makeUnpaintedLabels(makeFakeScene().size());
        for (const auto& [box, label] : {std::pair{importedBox, importedLabel}, {neighborBox, neighborLabel}}) {
            const Region region = maskToRegion({box, Mask(box.size(), 255)}, labels.classes.size());
            paintLabels(labels, region, label);
        }
        Project(fixture.imageDirectory())
            .writeAnnotation("1.png", {ImageStatus::inProgress, makeLabelLayers(labels)}, settings.classes);
        fixture.startWithModels();
        return labels;
    }

    static void reopenAndClick(const Fixture& fixture) {
        fixture.click(Fixture::redPixel, Qt::LeftButton, Qt::ControlModifier);
        fixture.click(addedPixel);
        fixture.click(removedPixel, Qt::RightButton);
    }

private slots:
    void keepsIdAndClassInOneUndoStep_data() {
        QTest::addColumn<bool>("isQueued");
        QTest::newRow("final") << false;
        QTest::newRow("queued") << true;
    }

    void keepsIdAndClassInOneUndoStep() {
        QFETCH(bool, isQueued);
        Fixture fixture;
        fixture.encodeGate->setOpen(!isQueued);
        const Labels originalLabels = startWithImportedObjects(fixture);
        reopenAndClick(fixture);
        if (!isQueued) fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.workspace().editor().queuedEditCount(), isQueued ? 1 : 0);
        fixture.encodeGate->setOpen(true);
        fixture.waitForEmptyQueue();
        const Labels labels = fixture.waitForSavedLabels("1.png");
        QCOMPARE(getPixelLabel(labels, Fixture::redPixel), importedLabel);
        QCOMPARE(getPixelLabel(labels, addedPixel), importedLabel);
        QCOMPARE(getPixelLabel(labels, removedPixel), PixelLabel{});
        QCOMPARE(getPixelLabel(labels, {55, 30}), neighborLabel);
        QCOMPARE(fixture.document().undoStack().count(), 1);
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(fixture.document().labels() == originalLabels);
    }

    void leavesObjectUntouchedOnEscapeOrWithoutClicks() {
        Fixture fixture;
        const Labels originalLabels = startWithImportedObjects(fixture);
        reopenAndClick(fixture);
        fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Escape);
        fixture.click(Fixture::redPixel, Qt::LeftButton, Qt::ControlModifier);
        QCOMPARE(fixture.findDrawnBounds(), importedBox);
        fixture.pressKey(Qt::Key_Return);
        QVERIFY(fixture.findDrawnBounds().empty());
        QVERIFY(fixture.document().labels() == originalLabels);
        QCOMPARE(fixture.document().undoStack().count(), 0);
    }

    void preservesEarlierQueuedCorrection() {
        Fixture fixture;
        fixture.encodeGate->setOpen(false);
        startWithImportedObjects(fixture);
        reopenAndClick(fixture);
        fixture.pressKey(Qt::Key_Return);
        fixture.click(Fixture::redPixel, Qt::LeftButton, Qt::ControlModifier);
        fixture.click({30, 52});
        fixture.pressKey(Qt::Key_Return);
        fixture.encodeGate->setOpen(true);
        fixture.waitForEmptyQueue();
        QCOMPARE(fixture.getPixelLabel({30, 52}), importedLabel);
        QCOMPARE(fixture.getPixelLabel(addedPixel), importedLabel);
        QCOMPARE(fixture.getPixelLabel(removedPixel), PixelLabel{});
    }

    void keepsObjectIfPromptModelFails() {
        Fixture fixture;
        fixture.encodeGate->setOpen(false);
        fixture.encodeGate->setException(Error("simulated failure"));
        const Labels originalLabels = startWithImportedObjects(fixture);
        reopenAndClick(fixture);
        fixture.pressKey(Qt::Key_Return);
        fixture.encodeGate->setOpen(true);
        fixture.waitForEmptyQueue();
        QVERIFY(fixture.getLabelText("editFailures").contains("simulated failure"));
        QCOMPARE(fixture.getPixelLabel({45, 45}), importedLabel);
        QCOMPARE(fixture.getPixelLabel({55, 30}), getPixelLabel(originalLabels, {55, 30}));
    }

    void acceptsCorrectedPredictionWithItsClass() {
        Fixture fixture;
        fixture.startWithModels();
        fixture.click(Fixture::greenPixel, Qt::LeftButton, Qt::ControlModifier);
        QCOMPARE(fixture.findDrawnBounds(), fakeGreenBox);
        fixture.click({102, 22}, Qt::RightButton);
        fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.getPixelLabel(Fixture::greenPixel), (PixelLabel{2, 1}));
        QCOMPARE(fixture.getPixelLabel({102, 22}), PixelLabel{});
        QCOMPARE(fixture.document().undoStack().count(), 1);

        fixture.click(Fixture::redPixel, Qt::LeftButton, Qt::ControlModifier);
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.listStoredBoxes().back(), fakeRedBox);
    }

    void reopensNeitherLockedObjectNorBackground() {
        Fixture fixture;
        startWithImportedObjects(fixture);
        fixture.triggerCommand("class.lock");
        for (const Point pixel : {Point{55, 30}, {150, 110}}) {
            fixture.click(pixel, Qt::LeftButton, Qt::ControlModifier);
            QVERIFY(fixture.findDrawnBounds().empty());
            QVERIFY(!fixture.promptController().hasPendingRequests());
        }
    }
};

DN_TEST(ObjectCorrectionTest);
#include "object_correction_test.moc"
