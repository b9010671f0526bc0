#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QSpinBox>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "tests/support/suite.h"
#include "tests/ui/features/inspector/stage_view_fixture.h"
#include "ui/shell/tool_manager.h"

using namespace dn;
using namespace dn::test;
using namespace dn::ui;

class StagesTest : public QObject {
    Q_OBJECT

    static void saveAs(const StageViewFixture& fixture, const QString& command, const std::filesystem::path& file) {
        fixture.handleNextDialog([file](QDialog& dialog) {
            dialog.findChild<QLineEdit*>()->setText(toQString(file));
            dialog.accept();
        });
        fixture.triggerCommand(command);
    }

private slots:
    void functionKeysSelectStageViews() {
        StageViewFixture fixture;
        fixture.openProject();
        fixture.getChild<QSpinBox>("boxes").setValue(2);
        const std::vector<std::pair<Qt::Key, std::vector<bool>>> expected{
            {Qt::Key_F1, {false, false, false}}, {Qt::Key_F2, {false, false, false}},
            {Qt::Key_F3, {true, false, false}},  {Qt::Key_F4, {true, true, false}},
            {Qt::Key_F5, {true, true, true}},    {Qt::Key_F6, {true, true, true}}};
        for (const auto& [key, expectedFlags] : expected) {
            fixture.showView(key);
            QCOMPARE(fixture.getOverlayFlags(), expectedFlags);
        }
        QCOMPARE(fixture.inspection().view(), View::crf);
        QCOMPARE(fixture.stageRendering().computeLegend().size(), 3U);
        fixture.window().maskStyle().setOpacity(0);
        QCOMPARE(fixture.getOverlayFlags(), (std::vector{false, false, false}));
    }

    void hoverShowsValueOfVisibleStage() {
        StageViewFixture fixture;
        fixture.openProject();
        fixture.getChild<QSpinBox>("boxes").setValue(1);
        fixture.showView(Qt::Key_F5);
        fixture.hover(StageViewFixture::greenPixel);
        QCOMPARE(fixture.getChild<QLabel>("reading").text(), "Model: green 100%");
        fixture.showView(Qt::Key_F4);
        QCOMPARE(fixture.getChild<QLabel>("reading").text(), "No box votes here");
    }

    void optionChangesRecomputeOnlyDownstreamStagesAndPersist() {
        StageViewFixture fixture;
        fixture.openProject();
        fixture.getChild<QComboBox>("aggregation").setCurrentText("sum");
        fixture.getChild<QCheckBox>("crf").click();
        fixture.waitForInference();
        QCOMPARE(fixture.window().segmentationController().prediction()->pipeline.options(),
                 (SegmentOptions{.aggregation = Aggregation::sum, .crf = false}));
        QCOMPARE(fixture.model().calls().scoredBoxCount.load(), 4);
        QCOMPARE(fixture.model().calls().scoredImageCount.load(), 1);
        fixture.start();
        QCOMPARE(fixture.window().segmentationController().options().aggregation, Aggregation::sum);
    }

    void projectPersistsSelectedModel() {
        StageViewFixture fixture;
        fixture.openProject();
        auto& modelComboBox = fixture.getChild<QComboBox>("model");
        const QString file = toQString(fixture.imageDirectory() / "runs/best.safetensors");
        modelComboBox.addItem(file);
        modelComboBox.setCurrentText(file);
        QTRY_COMPARE(fixture.workspace().session().settings().model, "runs/best.safetensors");
        fixture.start();
        fixture.waitForInference();
        QCOMPARE(fixture.window().modelManager().modelOptions().model, file.toStdString());
    }

    void showsInferenceErrorAndAllowsRetry() {
        StageViewFixture fixture;
        std::atomic<bool> shouldFail = true;
        fixture.model().calls().beforeCall = [&shouldFail](std::string_view) {
            if (shouldFail) throw Error("<b>out of memory</b>");
        };
        fixture.start();
        QTRY_VERIFY(fixture.getChild<QLabel>("model-problem").isVisible());
        QCOMPARE(fixture.getChild<QLabel>("model-problem").text(), "<b>out of memory</b>");
        shouldFail = false;
        QTRY_VERIFY(fixture.getChild<QWidget>("resume-inference").isVisible());
        QTest::mouseClick(&fixture.getChild<QWidget>("resume-inference"), Qt::LeftButton);
        fixture.waitForInference();
        QVERIFY(!fixture.getChild<QLabel>("model-problem").isVisible());
        fixture.start({});
    }

    void toolsPaintOnlyInLabelsView() {
        StageViewFixture fixture;
        fixture.openProject();
        fixture.pressKey(Qt::Key_B);
        const Tool* brush = &fixture.window().toolManager().activeTool();
        fixture.showView(Qt::Key_F4);
        fixture.drag({{100, 80}, {120, 100}});
        QVERIFY(!isLabeled(fixture.document().status()));
        fixture.pressKey(Qt::Key_F8);
        QCOMPARE(&fixture.window().toolManager().activeTool(), brush);
        fixture.pressKey(Qt::Key_F4);
        fixture.pressKey(Qt::Key_P);
        QCOMPARE(fixture.inspection().view(), View::labels);
    }

    void comparesStagesSideBySideAndAsDifference() {
        StageViewFixture fixture;
        fixture.openProject();
        fixture.getChild<QSpinBox>("boxes").setValue(1);
        fixture.pressKey(Qt::Key_F4);
        fixture.getChild<QAction>("compare.whole-image").trigger();
        fixture.waitForInference();
        auto& secondCanvas = fixture.getChild<Canvas>("second-canvas");
        QTRY_VERIFY(secondCanvas.isVisible() && secondCanvas.x() > 0);
        QCOMPARE(fixture.getOverlayFlags(), (std::vector{true, false, false}));
        QVERIFY(secondCanvas.grab().toImage().pixelColor(fixture.mapToCanvas(StageViewFixture::bluePixel)) !=
                fixture.grabScreenColor(StageViewFixture::bluePixel));
        fixture.pressKey(Qt::Key_C, Qt::ShiftModifier);
        QVERIFY(!secondCanvas.isVisible());
        QCOMPARE(fixture.getOverlayFlags(), (std::vector{false, true, true}));
    }

    void labelDifferenceMatchesClassNamesAndSkipsUnlabeledPixels() {
        StageViewFixture fixture;
        fixture.openProject();
        fixture.drawBox(fakeRedBox);
        fixture.drawBox(fakeGreenBox);
        fixture.drawBox({120, 90, 140, 110});
        const auto sampleDifferenceIds = [&fixture] {
            const LabelMap& ids = *fixture.stageRendering().ids;
            return std::vector<int>{ids.at(20, 20), ids.at(120, 30), ids.at(70, 90), ids.at(130, 100)};
        };
        fixture.showView(Qt::Key_F5);
        fixture.pressKey(Qt::Key_C, Qt::ShiftModifier);
        QCOMPARE(sampleDifferenceIds(), (std::vector{0, 3, 0, 2}));
        fixture.document().setApproved(true);
        QCOMPARE(sampleDifferenceIds(), (std::vector{0, 3, 1, 2}));
    }

    void savesMaskOverlayAndView() {
        const TemporaryDirectory outputDirectory;
        StageViewFixture fixture;
        fixture.openProject();
        saveAs(fixture, "save.mask", outputDirectory / "mask.png");
        fixture.showView(Qt::Key_F3);
        saveAs(fixture, "save.mask", outputDirectory / "box");
        saveAs(fixture, "save.overlay", outputDirectory / "overlay.png");
        saveAs(fixture, "save.view", outputDirectory / "view.jpg");
        QTRY_VERIFY(std::filesystem::exists(outputDirectory / "view.jpg"));
        QCOMPARE(readLabelMap(outputDirectory / "mask.png"), computeFakeLabels(makeFakeScene()));
        LabelMap redOnly = computeFakeLabels(makeFakeScene());
        std::ranges::replace_if(redOnly.pixels(), [](ClassId id) { return id != 1; }, 0);
        QCOMPARE(readLabelMap(outputDirectory / "box.png"), redOnly);
        const Image overlay = readImage(outputDirectory / "overlay.png");
        QVERIFY(overlay.at(20, 20) != fakeRed && overlay.at(120, 30) == fakeGreen);
        QCOMPARE(readImageSize(outputDirectory / "view.jpg").width, fixture.window().canvas().width());

        saveAs(fixture, "save.overlay", outputDirectory / "no.such-format");
        QTRY_VERIFY(fixture.window().findChild<QMessageBox*>());
        QVERIFY(fixture.getChild<QMessageBox>().text().contains("no.such-format"));
    }

    void saveConfirmsFileNameWithAppendedSuffix() {
        const TemporaryDirectory outputDirectory;
        StageViewFixture fixture;
        fixture.openProject();
        writeAtomically(outputDirectory / "truth.png", "ground truth");
        saveAs(fixture, "save.mask", outputDirectory / "truth");
        QVERIFY(fixture.getChild<QMessageBox>().text().contains("truth.png already exists"));
        fixture.clickInNextDialog("Cancel");
        QTRY_VERIFY(!fixture.window().findChild<QMessageBox*>());
        saveAs(fixture, "save.mask", outputDirectory / "new");  // Saves run in order.
        QTRY_VERIFY(std::filesystem::exists(outputDirectory / "new.png"));
        QCOMPARE(readBytes(outputDirectory / "truth.png"), "ground truth");

        saveAs(fixture, "save.mask", outputDirectory / "truth");
        fixture.clickInNextDialog("Replace");
        QTRY_VERIFY(readBytes(outputDirectory / "truth.png") == readBytes(outputDirectory / "new.png"));
    }

    void saveRefusesProjectImagesAndMasksNotNamedPng() {
        const TemporaryDirectory outputDirectory;
        StageViewFixture fixture;
        fixture.openProject();
        const auto image =
            fixture.workspace().session().project()->imageFile(fixture.workspace().navigator().images().names().back());
        const std::string original = readBytes(image);
        for (const auto& [file, expected] :
             {std::pair{image, "is an input"}, {outputDirectory / "mask.jpg", "extension .png"}}) {
            saveAs(fixture, "save.mask", file);
            QTRY_VERIFY(fixture.window().findChild<QMessageBox*>());
            QVERIFY(fixture.getChild<QMessageBox>().text().contains(expected));
            fixture.clickInNextDialog("OK");
            QTRY_VERIFY(!fixture.window().findChild<QMessageBox*>());
        }
        QVERIFY(readBytes(image) == original && !std::filesystem::exists(outputDirectory / "mask.jpg"));
    }
};

DN_TEST(StagesTest);
#include "stages_test.moc"
