#include "core/io/image_file.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"

using namespace dn;
using namespace dn::test;

/// An image above 4 megapixels is saved as changes, and accepts a prediction in the background.
class LargeImageTest : public QObject {
    Q_OBJECT

    static constexpr Size size{2400, 1800};
    static constexpr Box redBox{300, 200, 900, 800};

    static void startWithLargeImage(MainWindowFixture& fixture) {
        Image image(size);
        image.paste(Image(redBox.size(), fakeRed), {redBox.x0, redBox.y0});
        writeImage(fixture.imageDirectory() / "1.png", image);
        fixture.startWithClasses();
    }

    static void waitUntilSaved(const MainWindowFixture& fixture) {
        MainWindowFixture::waitUntil([&] { return fixture.workspace().session().autoSaver().isFullySaved(); },
                                     "saving");
    }

private slots:
    void editIsStoredBeforeLabelMapsAreRewritten() {
        MainWindowFixture fixture;
        startWithLargeImage(fixture);
        const Project project(fixture.imageDirectory());
        fixture.drawBox({100, 100, 600, 600});
        const Labels firstLabels = fixture.waitForSavedLabels("1.png");

        // Only the event loop starts the rewrite, and it does not run here.
        fixture.drawBox({1000, 1000, 1600, 1600});
        while (!fixture.workspace().session().autoSaver().isFullySaved()) QTest::qSleep(1);
        QCOMPARE(project.readAnnotation("1.png").layers, fixture.document().layers());
        QCOMPARE(fixture.document().objects().size(), 2U);
        QCOMPARE(readStoredLabelMaps(project, "1.png"), firstLabels);

        MainWindowFixture::waitUntil([&] { return !hasLabelChanges(project.labelFiles("1.png")); }, "the rewrite");
        fixture.workspace().session().autoSaver().flush();
        QCOMPARE(readStoredLabelMaps(project, "1.png"), fixture.document().labels());

        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        waitUntilSaved(fixture);
        QVERIFY(fixture.window().close());
        QCOMPARE(readStoredLabelMaps(project, "1.png"), firstLabels);
        QVERIFY(!exists(project.dataDirectory() / "replaced"));
    }

    void acceptedPredictionPrecedesApprovalAndCanBeUndone() {
        MainWindowFixture fixture;
        startWithLargeImage(fixture);
        fixture.waitForPrediction();
        const LabelMap predictedClasses = fixture.document().prediction()->labels.classes;
        QCOMPARE(predictedClasses.at(600, 500), 1);
        fixture.triggerCommand("image.accept");
        QVERIFY(fixture.document().hasQueuedEdits());
        fixture.triggerCommand("image.approve");
        MainWindowFixture::waitUntil([&] { return fixture.workspace().editor().queuedEditCount() == 0; }, "accepting");
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").status, ImageStatus::approved);
        QCOMPARE(fixture.waitForSavedLabels("1.png").classes, predictedClasses);

        fixture.workspace().navigator().showImage("1.png");
        fixture.waitForImage("1.png");
        for (int step = 0; step < 2; ++step) fixture.triggerCommand("edit.undo");
        QCOMPARE(fixture.document().labels(), makeUnpaintedLabels(size));
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").status, ImageStatus::untouched);
    }
};

DN_TEST(LargeImageTest);
#include "large_image_test.moc"
