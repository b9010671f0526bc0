#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <cerrno>
#include <cstring>

#include "core/datasets/open_dataset.h"
#include "core/io/image_file.h"
#include "core/io/png_encoder.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "tests/support/faults/storage_fault.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/features/import_export/import_export_dialog.h"

using namespace dn;
using namespace dn::test;

class ImportExportTest : public QObject {
    Q_OBJECT

    std::unique_ptr<MainWindowFixture> fixture_;
    ui::ImportExportDialog* dialog_ = nullptr;

    std::filesystem::path getSiblingPath(const std::string& name) const {
        return fixture_->imageDirectory().parent_path() / name;
    }
    QString getReportText() const { return dialog_->findChild<QPlainTextEdit*>()->toPlainText(); }
    QPushButton& findButton(const char* name) const { return *dialog_->findChild<QPushButton*>(name); }

    void openDialog(const QString& command) {
        fixture_->triggerCommand(command);
        dialog_ = fixture_->window().findChildren<ui::ImportExportDialog*>().last();
        dialog_->activateWindow();
        MainWindowFixture::waitUntil([this] { return QApplication::activeWindow() == dialog_; }, "the dialog");
    }

    void waitForJob() const {
        MainWindowFixture::waitUntil([this] { return !dialog_->isBusy(); }, "the dialog's job");
    }

    void enterSourcePath(const std::filesystem::path& source) const {
        auto* field = dialog_->findChild<QLineEdit*>();
        field->setText(toQString(source));
        QTest::keyClick(field, Qt::Key_Return);
        waitForJob();
    }

    void runDialogAction() const {
        QTRY_VERIFY(findButton("action").isEnabled());
        findButton("action").click();
        waitForJob();
    }

    /// Writes masks for the project's 1.png and 2.png, and for a different image that is also named 3.png.
    void writeSourceDataset() const {
        writeAtomically(getSiblingPath("set/classes.txt"), "background\nGreen\n<b>new</b>\n");
        LabelMap labels(makeFakeScene().size(), 1);
        labels.at(0, 0) = 2;
        for (const std::string name : {"1.png", "2.png", "3.png"}) {
            writeImage(getSiblingPath("set/images/" + name), name == "3.png" ? Image(labels.size()) : makeFakeScene());
            writeLabelMap(getSiblingPath("set/masks/" + name), labels, {});
        }
        writeLabelMap(getSiblingPath("set/masks/orphan.png"), labels, {});
    }

private slots:
    void init() {
        fixture_ = std::make_unique<MainWindowFixture>();
        fixture_->startWithClasses();
        fixture_->drawBox(fakeRedBox);
    }

    void cleanup() { fixture_.reset(); }

    void importShowsPlanAndPreservesUserLabels() {
        writeSourceDataset();
        const Annotation userAnnotation = fixture_->waitForSavedAnnotation("1.png");
        const std::vector<std::string> filesBefore = listFiles(fixture_->imageDirectory() / ".deconvnet");
        openDialog("file.import");
        enterSourcePath(getSiblingPath("set"));
        for (const char* expectedText :
             {"folder: 1", "no labels yet: 1", "will be kept: 1", "New classes: <b>new</b>", "orphan.png"}) {
            QVERIFY2(getReportText().contains(expectedText), qPrintable(getReportText()));
        }
        QCOMPARE(listFiles(fixture_->imageDirectory() / ".deconvnet"), filesBefore);
        QCOMPARE(listImages(fixture_->imageDirectory()).size(), 3U);

        runDialogAction();
        QVERIFY2(getReportText().contains("imported: 2"), qPrintable(getReportText()));
        QCOMPARE(fixture_->waitForSavedAnnotation("1.png"), userAnnotation);
        QCOMPARE(fixture_->waitForSavedLabels("2.png").classes.at(0, 0), 3);
        QCOMPARE(fixture_->waitForSavedLabels("2.png").classes.at(1, 0), 2);
        QCOMPARE(fixture_->waitForSavedAnnotation("3.png").status, ImageStatus::untouched);
        QCOMPARE(readImage(fixture_->imageDirectory() / "3.png"), makeFakeScene());
        QCOMPARE(fixture_->waitForSavedAnnotation("3 (2).png").status, ImageStatus::approved);
        QCOMPARE(fixture_->workspace().session().settings().classes.back().name, "<b>new</b>");
        QTRY_VERIFY(fixture_->workspace().navigator().images().contains("3 (2).png"));
    }

    void importOverwritesLabelsOnlyWhenRequested() {
        writeSourceDataset();
        openDialog("file.import");
        enterSourcePath(getSiblingPath("set"));
        dialog_->findChild<QCheckBox*>()->click();
        QVERIFY(getReportText().contains("will be replaced: 1"));
        runDialogAction();
        findButton("close").click();
        fixture_->waitForImage("1.png");
        QCOMPARE(fixture_->document().labels().classes.at(20, 20), 2);
    }

    void importCountsObjectsAndMalformedAnnotationsBeforehand() {
        writeAtomically(getSiblingPath("set.json"), R"({"images": [{"id": 1, "file_name": "2.png"}],
            "categories": [{"id": 1, "name": "red"}], "annotations": [
            {"id": 1, "image_id": 1, "category_id": 1, "segmentation": [[0, 0, 9, 0, 9, 9]]},
            {"id": 2, "image_id": 1, "category_id": 1, "bbox": [1, 1, 4, 4]},
            {"id": 3, "image_id": 1, "category_id": 8, "bbox": [1, 1, 4, 4]}]})");
        openDialog("file.import");
        enterSourcePath(getSiblingPath("set.json"));
        for (const char* expectedText : {"Objects: 2", "have no mask: 1", "category 8 is not declared"})
            QVERIFY2(getReportText().contains(expectedText), qPrintable(getReportText()));
        runDialogAction();
        QCOMPARE(fixture_->waitForSavedAnnotation("2.png").layers.objects.size(), 2U);
        QVERIFY(fixture_->workspace().session().settings().allowsOverlap);
    }

    void importReportsUnreadableSource() {
        openDialog("file.import");
        enterSourcePath(getSiblingPath("nowhere"));
        QVERIFY(getReportText().contains("nowhere: no such file"));
        QVERIFY(!findButton("action").isEnabled());
    }

    void exportWritesLatestEditAndReportsDataLoss() {
        openDialog("file.export");
        auto* formatComboBox = dialog_->findChild<QComboBox*>();
        formatComboBox->setCurrentIndex(formatComboBox->findData("coco"));
        QVERIFY(!findButton("action").isEnabled());
        QTRY_VERIFY(findButton("action").isEnabled());
        const QString loss = "Areas of ignored (void) pixels that become background: 1";
        QVERIFY2(getReportText().contains(loss), qPrintable(getReportText()));
        QVERIFY(!exists(getSiblingPath("images-coco")));
        runDialogAction();
        QVERIFY2(getReportText().contains(loss), qPrintable(getReportText()));
        const Dataset exportedDataset = openDataset(getSiblingPath("images-coco"), "", {});
        QCOMPARE(exportedDataset.samples.size(), 1U);
        QCOMPARE(exportedDataset.samples[0].readLabels().classes.at(20, 20), 1);

        runDialogAction();
        QVERIFY(getReportText().contains("exists already"));
        dialog_->findChild<QLineEdit*>()->setText(toQString(fixture_->imageDirectory() / "inside"));
        runDialogAction();
        QVERIFY(getReportText().contains("outside the project directory"));
    }

    void exportStripsMetadataUnlessAsked() {
        fixture_->waitForSavedAnnotation("1.png");
        writeAtomically(fixture_->imageDirectory() / "1.png",
                        readBytes(fixture_->imageDirectory() / "1.png") + "SECRET");
        openDialog("file.export");
        auto* destination = dialog_->findChild<QLineEdit*>();
        destination->setText(toQString(getSiblingPath("default")));
        runDialogAction();
        QVERIFY(!readBytes(getSiblingPath("default/images/1.png")).contains("SECRET"));
        dialog_->findChild<QCheckBox*>("keepMetadata")->click();
        destination->setText(toQString(getSiblingPath("unstripped")));
        runDialogAction();
        QVERIFY(readBytes(getSiblingPath("unstripped/images/1.png")).contains("SECRET"));
    }

    void dialogsReportFullDisk() {
        writeSourceDataset();
        openDialog("file.export");
        {
            const StorageFault fault(fixture_->imageDirectory().parent_path(), SystemCall::write, ENOSPC, 1);
            runDialogAction();
        }
        QVERIFY2(getReportText().contains(std::strerror(ENOSPC)), qPrintable(getReportText()));
        QVERIFY(!exists(getSiblingPath("images-masks")));
        findButton("close").click();

        openDialog("file.import");
        enterSourcePath(getSiblingPath("set"));
        const StorageFault fault(fixture_->imageDirectory() / ".deconvnet/labels", SystemCall::write, ENOSPC);
        runDialogAction();
        QVERIFY2(getReportText().contains("The import stopped") && getReportText().contains(std::strerror(ENOSPC)),
                 qPrintable(getReportText()));
        QCOMPARE(listImages(fixture_->imageDirectory()).size(), 3U);
    }

    void exportsPredictionsAsLabels() {
        const StoredPrediction prediction{
            {"fake"}, fixture_->model().info().classes, {computeFakeLabels(makeFakeScene()), {}}};
        fixture_->workspace().session().project()->writePrediction("2.png", prediction);
        fixture_->workspace().navigator().notifyPredictionStored("2.png", prediction.scores);
        openDialog("file.export");
        dialog_->findChild<QCheckBox*>()->click();
        runDialogAction();
        const Dataset exportedDataset = openDataset(getSiblingPath("images-masks"), "", {});
        QCOMPARE(exportedDataset.classes.back().name, "blue");
        QCOMPARE(exportedDataset.samples.at(1).readLabels().classes, prediction.labels.classes);
    }

    void cancelStopsImportBetweenImages() {
        constexpr int imageCount = 300;
        for (int imageIndex = 0; imageIndex < imageCount; ++imageIndex) {
            const std::string name = "many" + std::to_string(imageIndex) + ".png";
            writeNewFile(getSiblingPath("set/images/" + name), readBytes(fixture_->imageDirectory() / "1.png"));
            writeNewFile(getSiblingPath("set/masks/" + name), encodeLabelMap(computeFakeLabels(makeFakeScene()), {}));
        }
        openDialog("file.import");
        enterSourcePath(getSiblingPath("set"));
        findButton("action").click();
        QCOMPARE(findButton("close").text(), "Cancel");
        findButton("close").click();
        QVERIFY(dialog_->isVisible());
        waitForJob();
        QVERIFY2(getReportText().contains("Cancelled"), qPrintable(getReportText()));
        const std::size_t copiedCount = listImages(fixture_->imageDirectory()).size() - 3;
        QVERIFY(copiedCount < imageCount);
        QCOMPARE(fixture_->workspace().session().project()->readRecords({}).size(), copiedCount + 1);
    }
};

DN_TEST(ImportExportTest);
#include "import_export_test.moc"
