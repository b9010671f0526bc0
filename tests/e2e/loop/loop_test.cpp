#include <QAbstractItemModelTester>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QTabWidget>
#include <QTableView>
#include <csignal>
#include <numeric>

#include "app/gui/features/features.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/platform/locations.h"
#include "core/platform/qt_path.h"
#include "core/review/sample_project.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "ui/common/charts/chart.h"
#include "ui/features/review/review_controller.h"
#include "ui/features/training/gallery.h"
#include "ui/features/training/training_controller.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/main_window.h"
#include "ui/shell/prediction_guard.h"

using namespace dn;
using namespace dn::ui;

/// The 240 s timeout allows for a heavily loaded machine.
#define DN_WAIT_UNTIL(condition)                                                     \
    QVERIFY2(QTest::qWaitFor([&] { return static_cast<bool>(condition); }, 240'000), \
             qPrintable(#condition "; " + getLabelText("runState")))

/// End-to-end tests with the real main window, model and child processes, on a subset of the sample project.
class LoopTest : public QObject {
    Q_OBJECT

    static constexpr int unlabeledImageCount = 3;

    std::unique_ptr<test::TemporaryDirectory> temporaryDirectory_;
    std::unique_ptr<MainWindow> window_;

    Project getProject() const { return Project(*temporaryDirectory_ / "my 浆果"); }
    RunListModel& getRunList() const { return window_->findChild<TrainingController*>()->runs(); }
    ReviewController& getReview() const { return *window_->findChild<ReviewController*>(); }
    QString getLabelText(const char* objectName) const { return findWidget<QLabel>(objectName).text(); }

    template <class Widget>
    Widget& findWidget(const char* name) const {
        auto* widget = window_->findChild<Widget*>(name);
        if (widget == nullptr) throw Error(std::string("no widget ") + name);
        return *widget;
    }

    void clickButton(const char* name) const {
        QVERIFY2(findWidget<QPushButton>(name).isVisible(), name);
        QTest::mouseClick(&findWidget<QPushButton>(name), Qt::LeftButton);
    }

    bool isCurrentRunInPhase(RunPhase phase) const {
        return getRunList().currentRun() != nullptr && getRunList().currentRun()->report.phase == phase;
    }

    void showTabContaining(const char* name) const {
        auto& tabs = findWidget<QTabWidget>("runPages");
        for (int page = 0; page < tabs.count(); ++page) {
            if (tabs.widget(page)->isAncestorOf(&findWidget<QWidget>(name))) tabs.setCurrentIndex(page);
        }
    }

    void openWindow() {
        window_.reset();
        window_ = std::make_unique<MainWindow>(Backend{loadModel, readModelInfo, listModels, listDevices,
                                                       test::getProgramPath("deconvnet"), listArchitectures},
                                               installFeatures);
        window_->resize(1366, 768);
        window_->show();
        new QAbstractItemModelTester(&getRunList(), window_.get());
        new QAbstractItemModelTester(&getReview().queue(), window_.get());
        QVERIFY(window_->open({toQString(getProject().directory())}));
        DN_WAIT_UNTIL(window_->workspace().navigator().images().countImages(ImageStatus::approved) > 0);
    }

    /// Opens the sample project with only the given scenes (1-based).
    void openSampleProject(const std::set<int>& sceneNumbers) {
        makeSampleProject(getProject().directory(), {});
        int sceneNumber = 0;
        for (const auto& name : listImages(getProject().directory())) {
            if (sceneNumbers.contains(++sceneNumber)) continue;
            getProject().writeAnnotation(name.string(), {}, {});
            remove(getProject().directory() / name);
        }
        openWindow();
    }

    void startRun(int steps) const {
        TrainOptions options = window_->findChild<TrainingController*>()->makeDefaultOptions();
        options.steps = steps;
        window_->findChild<TrainingController*>()->startRun(options);
    }

private slots:
    void init() {
        DN_NEEDS(getUserModelsDirectory() / "dinov2-small.safetensors");
        temporaryDirectory_ = std::make_unique<test::TemporaryDirectory>();
        QCoreApplication::setOrganizationName("deconvnet-tests");
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, toQString(*temporaryDirectory_ / "settings"));
    }

    void cleanup() {
        window_.reset();
        if (!temporaryDirectory_) return;
        for (const RunDirectory& run : listRuns(getProject().runsDirectory())) {
            requestStop(run);
            QTRY_VERIFY_WITH_TIMEOUT(!isActivePhase(getRunReport(run).phase), 60'000);
        }
    }

    void trainsSelectsModelPredictsAndReviews() {
        openSampleProject({1, 2, 3, 4, 7, 10, 11, 12, 14});
        window_->actionRegistry().findAction("train.options")->trigger();
        DN_WAIT_UNTIL(!findWidget<QPlainTextEdit>("trainVerdict").toPlainText().isEmpty());
        QVERIFY2(findWidget<Gallery>("trainExamples").count() == 2,
                 qPrintable(findWidget<QPlainTextEdit>("trainVerdict").toPlainText()));
        findWidget<QSpinBox>("steps").setValue(40);
        QVERIFY(findWidget<QPlainTextEdit>("trainCommand").toPlainText().endsWith("/run-1' --steps 40"));
        clickButton("trainStart");

        // The run continues after its window closes, and a new window discovers it.
        DN_WAIT_UNTIL(isCurrentRunInPhase(RunPhase::preparing) || isCurrentRunInPhase(RunPhase::training));
        openWindow();
        DN_WAIT_UNTIL(getRunList().currentRun() != nullptr && !isActivePhase(getRunList().currentRun()->report.phase));
        QVERIFY2(isCurrentRunInPhase(RunPhase::finished), qPrintable(getLabelText("runState")));
        const Series& loss = *findWidget<Chart>("chart.loss").curves().at(0).series;
        QCOMPARE(loss.steps.back(), 40);
        QVERIFY(loss.values.back() < loss.values.front());
        QCOMPARE(findWidget<Chart>("chart.classIou").curves().size(), 3U);
        QCOMPARE(findWidget<Chart>("chart.meanIou").markers().back().step,
                 getRunList().currentRun()->report.status.bestStep);
        QVERIFY2(getLabelText("runScore").contains("mean IoU"), qPrintable(getLabelText("runScore")));

        showTabContaining("runPreviews");
        DN_WAIT_UNTIL(findWidget<Gallery>("runPreviews").count() >= 2);
        showTabContaining("confusionMatrix");
        const auto& matrix = findWidget<QTableView>("confusionMatrix");
        window_->workspace().navigator().showImage("scene-11.jpg");
        QTest::mouseClick(matrix.viewport(), Qt::LeftButton, {},
                          matrix.visualRect(matrix.model()->index(1, 1)).center());
        DN_WAIT_UNTIL(std::ranges::count(getRunList().currentRun()->report.status.validationImages,
                                         window_->workspace().navigator().currentImageName()) == 1);

        clickButton("run.adopt");
        DN_WAIT_UNTIL(getReview().predictionJobs().isBusy());
        DN_WAIT_UNTIL(!getReview().predictionJobs().isBusy());
        QVERIFY(window_->workspace().session().autoSaver().flush());
        QVERIFY(exists(getProject().directory() / getProject().readSettings().model));
        const LabelMap predicted = getProject().readPrediction("scene-11.jpg").value().labels.classes;
        const LabelMap groundTruth = drawSampleScene(10).labels.classes;
        const auto correctPixelCount = std::inner_product(groundTruth.pixels().begin(), groundTruth.pixels().end(),
                                                          predicted.pixels().begin(), 0, std::plus{}, std::equal_to{});
        QVERIFY2(correctPixelCount > 0.97 * groundTruth.size().area(), qPrintable(QString::number(correctPixelCount)));

        // The deliberate label error is first in the queue and the easy scene is last. The order of scene 14 (unripe
        // berries in dim light) and scene 11 (a berry on a leaf) depends on the weights.
        const std::vector<ReviewItem> queue = getReview().queue().items();
        QCOMPARE(std::ssize(queue), 1 + unlabeledImageCount);
        QVERIFY(queue[0].isLabelError && queue[0].name == "scene-07.jpg");
        QCOMPARE(queue.back().name, "scene-12.jpg");
        window_->actionRegistry().findAction("review.next")->trigger();
        QCOMPARE(window_->workspace().navigator().currentImageName(), "scene-07.jpg");
        clickButton("reviewDismiss");
        DN_WAIT_UNTIL(getReview().queue().rowCount() == unlabeledImageCount);
        window_->actionRegistry().findAction("review.next")->trigger();
        DN_WAIT_UNTIL(!window_->workspace().navigator().isLoading() &&
                      window_->workspace().navigator().document()->prediction());
        window_->canvas().fitToView();
        DN_WAIT_UNTIL(window_->segmentationController().isUpToDate() &&
                      window_->predictionGuard().wasSeen(window_->canvas().visibleBox()));
        window_->actionRegistry().findAction("image.acceptAndApprove")->trigger();
        QCOMPARE(getReview().queue().rowCount(), unlabeledImageCount - 1);
        QCOMPARE(window_->workspace().navigator().currentImageName(), queue[2].name);
    }

    void handlesPauseQueueStopResumeAndCrash() {
        openSampleProject({1, 2});
        startRun(100'000);
        DN_WAIT_UNTIL(isCurrentRunInPhase(RunPhase::training));
        const RunDirectory firstRun = getRunList().currentRun()->directory;
        clickButton("run.pause");
        DN_WAIT_UNTIL(isCurrentRunInPhase(RunPhase::paused));

        window_->actionRegistry().findAction("train.start")->trigger();
        DN_WAIT_UNTIL(isCurrentRunInPhase(RunPhase::waiting));
        clickButton("run.stop");
        DN_WAIT_UNTIL(isCurrentRunInPhase(RunPhase::stopped));

        findWidget<QTableView>("runList").selectRow(1);
        clickButton("run.pause");
        DN_WAIT_UNTIL(isCurrentRunInPhase(RunPhase::training));
        clickButton("run.stop");
        DN_WAIT_UNTIL(isCurrentRunInPhase(RunPhase::stopped));
        const std::int64_t stepAtStop = getRunList().currentRun()->history->lastStep;
        clickButton("run.resume");
        DN_WAIT_UNTIL(isCurrentRunInPhase(RunPhase::training) &&
                      getRunList().currentRun()->history->lastStep > stepAtStop);
        QVERIFY(std::ranges::is_sorted(getRunList().currentRun()->history->loss.steps));

        // The lock file begins with the trainer's process id.
        QCOMPARE(kill(std::stoi(readText(firstRun.lockFile())), SIGKILL), 0);
        DN_WAIT_UNTIL(isCurrentRunInPhase(RunPhase::failed));
        QVERIFY2(getLabelText("runState").contains("signal 9"), qPrintable(getLabelText("runState")));
        QVERIFY(exists(firstRun.checkpointFile()) && findWidget<QPushButton>("run.resume").isVisible());
    }

    void trainDialogReportsInvalidOptions() {
        openSampleProject({1});
        window_->actionRegistry().findAction("train.options")->trigger();
        findWidget<QLineEdit>("trainData").setText(toQString(*temporaryDirectory_ / "nowhere"));
        clickButton("trainCheck");
        DN_WAIT_UNTIL(findWidget<QPlainTextEdit>("trainVerdict").toPlainText().contains("nowhere"));
        findWidget<QLineEdit>("stages").setText("unheard-of");
        clickButton("trainStart");
        QVERIFY(findWidget<QPlainTextEdit>("trainVerdict").toPlainText().contains("unheard-of"));
        QVERIFY(listRuns(getProject().runsDirectory()).empty());
    }
};

DN_TEST(LoopTest);
#include "loop_test.moc"
