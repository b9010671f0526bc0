#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <semaphore>

#include "core/image/objects.h"
#include "core/io/image_file.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/tool_manager.h"

using namespace dn;
using test::MainWindowFixture;

class ModelToolsTest : public QObject {
    Q_OBJECT

    static constexpr Point redPixel{40, 30};
    static constexpr Point greenPixel{120, 30};
    static constexpr Point bluePixel{70, 90};

private slots:
    void boxPromptCreatesObjectAndAsksForFirstClass() {
        MainWindowFixture fixture;
        fixture.start();
        fixture.waitForPrediction();
        fixture.drag({{5, 5}, {75, 65}});
        fixture.waitForPrompt();
        QCOMPARE(fixture.getPixelLabel(redPixel), PixelLabel{});
        QString suggestedName;
        fixture.handleNextDialog([&](QDialog& dialog) {
            suggestedName = dialog.findChild<QLineEdit*>()->text();
            dialog.accept();
        });
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(suggestedName, "red");
        const auto objects = listObjects(fixture.waitForSavedLabels("1.png"));
        QCOMPARE(objects.size(), 1U);
        QCOMPARE(objects[0].box, test::fakeRedBox);
        QCOMPARE(Project(fixture.imageDirectory()).readSettings().findClass(objects[0].classId)->name, "red");
    }

    void pointPromptsIncludeAndExcludeWithoutBox() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_R);
        for (const Point pixel : {redPixel, greenPixel, bluePixel}) fixture.click(pixel);
        fixture.click({45, 35}, Qt::RightButton);
        fixture.click({125, 35}, Qt::LeftButton, Qt::ShiftModifier);
        fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(listObjects(fixture.document().labels()).at(0).box, test::fakeBlueBox);
    }

    void escapeCancelsPromptAndUndoRemovesLastPoint() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.click(redPixel);
        fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Escape);
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.document().undoStack().count(), 0);
        fixture.click(greenPixel);
        fixture.click(bluePixel);
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(listObjects(fixture.document().labels()).at(0).box, test::fakeGreenBox);
    }

    void enterAcceptsPendingPromptResultOnlyOnSameImage() {
        std::counting_semaphore<> resumeSemaphore(0);
        MainWindowFixture fixture;
        fixture.model().calls().beforeCall = [&resumeSemaphore](std::string_view methodName) {
            if (methodName == "prompt") static_cast<void>(resumeSemaphore.try_acquire_for(std::chrono::seconds(5)));
        };
        fixture.startWithClasses();
        fixture.click(redPixel);
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.getPixelLabel(redPixel), PixelLabel{});
        resumeSemaphore.release();
        QTRY_COMPARE(fixture.getPixelLabel(redPixel), (PixelLabel{1, 1}));

        fixture.click(greenPixel);
        fixture.pressKey(Qt::Key_Return);
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("2.png");
        resumeSemaphore.release(2);
        fixture.click(bluePixel);
        fixture.waitForPrompt();
        QCOMPARE(fixture.document().status(), ImageStatus::untouched);
        QCOMPARE(listObjects(fixture.waitForSavedLabels("1.png")).size(), 2U);
    }

    void promptStopsAtOtherObjectsUnlessOverlapIsAllowed() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_2);
        fixture.drawBox({12, 12, 22, 22});
        fixture.pressKey(Qt::Key_1);
        fixture.pressKey(Qt::Key_R);
        fixture.click(redPixel);
        fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.getPixelLabel({15, 15}), (PixelLabel{2, 1}));
        QCOMPARE(fixture.getPixelLabel(redPixel), (PixelLabel{1, 2}));

        fixture.click(redPixel);
        fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.document().objects().size(), 2U);

        const ObjectList objectsBefore = fixture.document().objects();
        fixture.workspace().session().changeSettings([](ProjectSettings& settings) { settings.allowsOverlap = true; });
        fixture.pressKey(Qt::Key_Return);
        const ObjectList objects = fixture.waitForSavedAnnotation("1.png").layers.objects;
        QCOMPARE(objects.list().size(), 3U);
        QCOMPARE(objects.findByIndex(3)->region, boxToRegion(test::fakeRedBox));
        for (const ObjectPtr& object : objectsBefore.list()) QCOMPARE(*objects.findById(object->id), *object);
    }

    void clickAcceptsPredictedObjectOrProposal() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.waitForPrediction();
        fixture.pressKey(Qt::Key_T);
        fixture.click(greenPixel);
        QCOMPARE(fixture.getPixelLabel({105, 25}), (PixelLabel{2, 1}));
        QCOMPARE(fixture.workspace().session().currentClass(), 2);
        QCOMPARE(fixture.getPixelLabel(redPixel), PixelLabel{});

        fixture.click(bluePixel, Qt::RightButton);
        QVERIFY(fixture.window().toolManager().activeTool().hint().startsWith("Proposal 3, blue"));
        fixture.waitForExposure();
        fixture.click(bluePixel);
        QCOMPARE(fixture.workspace().session().settings().findClass(fixture.getPixelLabel(bluePixel).classId)->name,
                 "blue");
        QVERIFY(computeIou(listObjects(fixture.document().labels()).at(1).box, test::fakeBlueBox) > 0.85);
    }

    void acceptsSingleClassFromMenu() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.waitForPrediction();
        auto* menu = fixture.window().findChild<QMenu*>("acceptClassMenu");
        menu->popup({});
        QCOMPARE(menu->actions().size(), 3);
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions()[1]).center());
        QCOMPARE(fixture.getPixelLabel(greenPixel).classId, 2);
        QCOMPARE(fixture.getPixelLabel(redPixel), PixelLabel{});
        QCOMPARE(fixture.workspace().session().settings().classes.size(), 3U);
    }

    void predictionOverwritesUserLabelsOnlyWhenRequested() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_B);
        fixture.pressKey(Qt::Key_2);
        fixture.click({25, 25});
        fixture.pressKey(Qt::Key_0);
        fixture.click({55, 45});
        const Annotation userAnnotation = fixture.waitForSavedAnnotation("1.png");
        fixture.waitForPrediction();
        Project(fixture.imageDirectory()).writePrediction("1.png", *fixture.document().prediction());
        QCOMPARE(fixture.waitForSavedAnnotation("1.png"), userAnnotation);

        fixture.pressKey(Qt::Key_W);
        QCOMPARE(fixture.getPixelLabel({25, 25}).classId, 2);
        QCOMPARE(fixture.getPixelLabel({55, 45}).classId, 0);
        QCOMPARE(fixture.getPixelLabel({60, 15}).classId, 1);
        fixture.handleNextDialog([&fixture](QDialog& dialog) {
            fixture.waitForExposure();
            for (QPushButton* button : dialog.findChildren<QPushButton*>()) {
                if (button->text() == "&Replace") button->click();
            }
        });
        fixture.triggerCommand("image.replace");
        QCOMPARE(fixture.getPixelLabel({25, 25}).classId, 1);
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(fixture.waitForSavedAnnotation("1.png"), userAnnotation);
    }

    void acceptingPredictionDoesNotDuplicateLabeledObject() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox(test::fakeRedBox.expanded(-3));
        fixture.waitForPrediction();
        fixture.pressKey(Qt::Key_W);
        QCOMPARE(fixture.getPixelLabel({11, 30}), fixture.getPixelLabel(redPixel));
        QCOMPARE(listObjects(fixture.document().labels()).size(), 3U);
    }

    void togglesPredictionVisibility() {
        MainWindowFixture fixture;
        fixture.start();
        fixture.waitForPrediction();
        fixture.pressKey(Qt::Key_H, Qt::ShiftModifier);
        QVERIFY(fixture.window().findChild<QLabel*>("hint")->text().startsWith("Predictions are hidden"));
        QVERIFY(!fixture.document().prediction());
        fixture.pressKey(Qt::Key_H, Qt::ShiftModifier);
        QTRY_VERIFY(fixture.document().prediction());
    }

    void classMappingRemapsOrDropsModelClasses() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.waitForPrediction();
        fixture.handleNextDialog([](QDialog& dialog) {
            dialog.findChild<QComboBox*>("blue")->setCurrentText("red");
            dialog.findChild<QComboBox*>("green")->setCurrentText("Leave out");
            dialog.accept();
        });
        fixture.triggerCommand("class.mapping");
        fixture.start();
        fixture.waitForPrediction();
        fixture.pressKey(Qt::Key_W);
        QCOMPARE(fixture.getPixelLabel(bluePixel).classId, 1);
        QVERIFY(fixture.getPixelLabel(bluePixel).object != fixture.getPixelLabel(redPixel).object);
        QCOMPARE(fixture.getPixelLabel(greenPixel), PixelLabel{});
    }

    void approvingPredictedImageAsksWhetherToAcceptPrediction() {
        MainWindowFixture fixture;
        fixture.start();
        fixture.waitForPrediction();
        fixture.clickInNextDialog("Empty");
        fixture.pressKey(Qt::Key_S);
        fixture.waitForImage("2.png");
        fixture.waitForPrediction();
        fixture.pressKey(Qt::Key_S, Qt::ShiftModifier);
        fixture.waitForImage("3.png");
        QCOMPARE(fixture.waitForSavedAnnotation("1.png"),
                 (Annotation{ImageStatus::approved, makeUnpaintedLayers({160, 120})}));
        QCOMPARE(fixture.waitForSavedAnnotation("2.png").status, ImageStatus::approved);
        QCOMPARE(listObjects(fixture.waitForSavedLabels("2.png")).size(), 3U);

        fixture.workspace().navigator().showImage("1.png");
        fixture.waitForImage("1.png");
        fixture.waitForPrediction();
        QCOMPARE(fixture.waitForSavedLabels("1.png"), makeUnpaintedLabels({160, 120}));
    }

    void prefetchesEncodingOfNextImage() {
        MainWindowFixture fixture;
        std::filesystem::remove(fixture.imageDirectory() / "3.png");
        fixture.start();
        fixture.waitForPrediction();
        QTRY_COMPARE(fixture.model().calls().encodeCount.load(), 2);
        fixture.pressKey(Qt::Key_D);
        QCOMPARE(fixture.document().name(), "2.png");
        fixture.waitForPrediction();
        QCOMPARE(fixture.model().calls().encodeCount.load(), 2);
    }
};

DN_TEST(ModelToolsTest);
#include "model_tools_test.moc"
