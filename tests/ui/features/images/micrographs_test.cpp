#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "core/io/image_file.h"
#include "core/io/tiff_file.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/inference/segmentation_controller.h"

using namespace dn;
using test::MainWindowFixture;

/// GUI tests for high-bit-depth images, large images and images with many objects.
class MicrographsTest : public QObject {
    Q_OBJECT

    static void writeHighBitDepthImage(const std::filesystem::path& file, ObjectId maxValue) {
        ObjectMap frame({160, 120}, 100);
        frame.paste(ObjectMap({20, 20}, maxValue), {10, 10});
        writeObjectMap(file, frame);
    }

    static int getGreenValue(const MainWindowFixture& fixture) {
        return fixture.workspace().navigator().document() == nullptr ? -1 : fixture.document().image()->at(20, 20).g;
    }

    /// Overwrites 1.png with a 1600 × 1200 image that has a row of small red squares and one green square.
    static void writeLargeImage(const MainWindowFixture& fixture) {
        Image image({1600, 1200}, test::fakeBackground);
        for (int x = 20; x < 1600; x += 100) image.paste(Image({30, 30}, test::fakeRed), {x, 440});
        image.paste(Image({30, 30}, test::fakeGreen), {1400, 1000});
        writeImage(fixture.imageDirectory() / "1.png", image);
    }

private slots:
    void usesProjectIntensityRangeUntilModelOverridesIt() {
        MainWindowFixture fixture;
        writeHighBitDepthImage(fixture.imageDirectory() / "1.png", 200);
        writeHighBitDepthImage(fixture.imageDirectory() / "2.png", 4000);
        fixture.startWithClasses();
        const Project project(fixture.imageDirectory());
        QCOMPARE(getGreenValue(fixture), 200 / 16);
        QVERIFY(project.readSettings().decodeOptions.intensity.empty());
        fixture.drawBox({10, 10, 40, 40});
        fixture.waitForSavedAnnotation("1.png");
        QCOMPARE(project.readSettings().decodeOptions.intensity, (IntensityRanges{{0, 4095}}));

        fixture.triggerCommand("image.reading");
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        dialog->findChild<QLineEdit*>()->setText("0 - 511");
        dialog->accept();
        QTRY_COMPARE(getGreenValue(fixture), 100);
        QCOMPARE(fixture.getPixelLabel({20, 20}).classId, 1);
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QTRY_COMPARE(getGreenValue(fixture), 200 / 16);

        fixture.model().mutableInfo().decodeOptions.intensity = {{0, 1023}};
        fixture.window().modelManager().setModel({});
        QTRY_COMPARE(getGreenValue(fixture), 50);
        QCOMPARE(fixture.window().segmentationController().image(), fixture.document().image());
    }

    void toneSlidersAffectOnlyDisplay() {
        MainWindowFixture fixture;
        fixture.start();
        fixture.waitForPrediction();
        const auto result = fixture.window().segmentationController().result();
        const QColor before = fixture.grabScreenColor({150, 110});
        fixture.window().canvas().setTone({0.8, 0.3});
        QVERIFY(fixture.grabScreenColor({150, 110}) != before);
        QCOMPARE(*fixture.window().segmentationController().image(), test::makeFakeScene());
        QVERIFY(!fixture.window().segmentationController().isBusy());
        QCOMPARE(fixture.window().segmentationController().result(), result);
    }

    void switchingTiffPageModePreservesLabels() {
        MainWindowFixture fixture;
        const ImagePlanes planes{{ObjectMap({160, 120}, 50), ObjectMap({160, 120}, 90)}, false};
        writeAtomically(fixture.imageDirectory() / "0.tif", encodeTiffChannels(planes));
        fixture.startWithClasses();
        QCOMPARE(fixture.document().image()->at(0, 0), (Rgb{50, 90, 0}));
        const auto setPageMode = [&](TiffPageMode pageMode, std::size_t expectedImageCount) {
            fixture.workspace().session().changeSettings(
                [pageMode](ProjectSettings& settings) { settings.decodeOptions.pageMode = pageMode; });
            MainWindowFixture::waitUntil(
                [&] {
                    return fixture.workspace().navigator().images().names().size() == expectedImageCount &&
                           !fixture.workspace().navigator().isLoading();
                },
                "the list");
        };
        setPageMode(TiffPageMode::images, 5);
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("0_page2.tif");
        QCOMPARE(getGreenValue(fixture), 90);
        fixture.drawBox({10, 10, 40, 40});
        setPageMode(TiffPageMode::channels, 4);
        QCOMPARE(fixture.waitForSavedLabels("0_page2.tif").classes.at(20, 20), 1);
    }

    void listsPagesOfSingleStackInLargeDirectoryAsynchronously() {
        MainWindowFixture fixture;
        writeAtomically(fixture.imageDirectory() / "0.tif",
                        encodeTiffChannels({{ObjectMap({16, 12}), ObjectMap({16, 12})}}));
        Project(fixture.imageDirectory()).writeSettings({.decodeOptions = {TiffPageMode::images}});
        writeImage(fixture.imageDirectory() / "z.tif", Image({16, 12}));
        for (int linkIndex = 0; linkIndex < 2000; ++linkIndex)
            std::filesystem::create_hard_link(fixture.imageDirectory() / "z.tif",
                                              fixture.imageDirectory() / (std::to_string(linkIndex) + "z.tif"));
        fixture.start();
        fixture.waitForImage("0.tif");
        QTRY_VERIFY(fixture.workspace().navigator().images().contains("0_page2.tif"));
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("0_page2.tif");
    }

    void skipsInferenceWhenPageModeDiffersFromModel() {
        MainWindowFixture fixture;
        const ImagePlanes planes{{ObjectMap({160, 120}, 50), ObjectMap({160, 120}, 90)}, false};
        writeAtomically(fixture.imageDirectory() / "0.tif", encodeTiffChannels(planes));
        ProjectSettings settings;
        settings.decodeOptions.pageMode = TiffPageMode::images;
        Project(fixture.imageDirectory()).writeSettings(settings);
        fixture.model().mutableInfo().decodeOptions.pageMode = TiffPageMode::channels;
        fixture.start();
        const ui::SegmentationController& segmentation = fixture.window().segmentationController();
        auto* followModelButton = fixture.window().findChild<QPushButton*>("followModel");
        QTRY_VERIFY(followModelButton->isVisible());
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("0_page2.tif");
        QVERIFY(followModelButton->isVisible() && !segmentation.image() && !fixture.document().prediction());
        fixture.click({20, 20});
        QVERIFY(fixture.window().findChild<QLabel*>("model-problem")->text().contains("as channels"));
        QCOMPARE(fixture.model().calls().promptCount.load(), 0);

        fixture.triggerCommand("review.predict");
        QTRY_COMPARE(fixture.workspace().navigator().images().countImages(ImageStatus::predicted), 3);
        QVERIFY(!Project(fixture.imageDirectory()).readPrediction("0.tif"));

        followModelButton->click();
        fixture.waitForImage("0.tif");
        fixture.waitForPrediction();
        QCOMPARE(segmentation.image()->at(0, 0), (Rgb{50, 90, 0}));
        QVERIFY(!followModelButton->isVisible());
    }

    void predictsEntireTiledImageAndCountsObjects() {
        MainWindowFixture fixture;
        writeLargeImage(fixture);
        fixture.model().mutableInfo().scale.zoom = 0.5;
        fixture.model().mutableInfo().benefitsFromCrf = false;
        fixture.model().mutableInfo().scale.minObjectArea = 10;
        fixture.startWithClasses();
        fixture.waitForPrediction();
        QVERIFY(fixture.window().segmentationController().isTiled());
        const auto formatCounts = [list = fixture.window().findChild<QTreeWidget*>("objectCounts")] {
            QStringList cells;
            for (int cell = 0; cell < 3 * list->topLevelItemCount(); ++cell)
                cells << list->topLevelItem(cell / 3)->text(cell % 3);
            return cells.join(' ');
        };
        QTRY_COMPARE(formatCounts(), "red 0 16 green 0 1");
        fixture.pressKey(Qt::Key_T);
        fixture.click({135, 455});
        QTRY_COMPARE(formatCounts(), "red 1 16 green 0 1");
        fixture.pressKey(Qt::Key_W);
        QTRY_COMPARE(formatCounts(), "red 16 16 green 1 1");

        fixture.window().canvas().zoomTo({1350, 950, 1450, 1050});
        fixture.pressKey(Qt::Key_F5);
        QTRY_VERIFY(fixture.window().segmentationController().isUpToDate());
        QVERIFY(!fixture.window().segmentationController().prediction()->pipeline.source().window.contains({0, 0}));
        fixture.window().canvas().zoomTo({0, 0, 100, 100});
        QTRY_VERIFY(fixture.window().segmentationController().isUpToDate());
        QVERIFY(fixture.window().segmentationController().prediction()->pipeline.source().window.contains({0, 0}));
        fixture.triggerCommand("stage.inspector");
        QVERIFY(fixture.window().findChild<QLabel*>("tile-note")->isVisible());
    }

    void boxPromptWhileZoomedInEncodesVisibleRegion() {
        MainWindowFixture fixture;
        writeLargeImage(fixture);
        fixture.model().mutableInfo().benefitsFromCrf = false;
        fixture.startWithClasses();
        fixture.waitForPrediction();
        fixture.drag({{1390, 990}, {1420, 1020}, {1440, 1040}});
        fixture.waitForPrompt();
        QTRY_COMPARE(fixture.model().calls().encodeCount.load(), 2);  // The current and the prefetched image.
        fixture.pressKey(Qt::Key_Escape);
        fixture.window().canvas().zoomTo({1350, 950, 1480, 1080});
        fixture.drag({{1390, 990}, {1420, 1020}, {1440, 1040}});
        fixture.waitForPrompt();
        QCOMPARE(fixture.model().calls().encodeCount.load(), 3);
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.getPixelLabel({1410, 1010}).classId, 1);
    }
};

DN_TEST(MicrographsTest);

#include "micrographs_test.moc"
