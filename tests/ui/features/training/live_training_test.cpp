#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QStandardPaths>

#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "core/runs/queue/queue_files.h"
#include "core/runs/run_files.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/features/training/training_controller.h"
#include "ui/inference/segmentation_controller.h"

using namespace dn;

/// The test takes the trainer's part, by writing the run's files. A weight file holds the name of its model.
class LiveTrainingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::MainWindowFixture> fixture_;
    std::shared_ptr<std::atomic<int>> loadCount_;
    RunDirectory run_;
    std::shared_ptr<void> runLock_;

    ui::RunListModel& getRuns() const { return fixture_->window().findChild<ui::TrainingController*>()->runs(); }
    QString getLabelText(const char* name) const { return fixture_->window().findChild<QLabel*>(name)->text(); }
    bool offersModel() const { return fixture_->window().findChild<QPushButton*>("run.adopt")->isVisible(); }
    std::string getProjectModel() const { return fixture_->workspace().session().settings().model; }

    std::string getSuggestionModel() const {
        return fixture_->document().prediction() ? fixture_->document().prediction()->scores.model : "";
    }

    void startRun() {
        fixture_->pressKey(Qt::Key_T, Qt::ControlModifier);
        run_ = listRuns(getRuns().directory()).at(0);
        runLock_ = lockRun(run_);
        remove(getQueuedMarkerFile(run_));
        QTRY_VERIFY(getRuns().currentRun() != nullptr && getRuns().currentRun()->directory.root == run_.root);
    }

    void writeWeights(const std::string& name, double cellIou, std::optional<double> startMeanIou = {}) const {
        writeRunStatus(run_, {.state = RunState::training,
                              .classes = makeClassTable({"background", "cell", "<b>dust"}),
                              .validationImages = {"1.png"},
                              .bestMeanIou = cellIou / 2,
                              .startMeanIou = startMeanIou,
                              .score = RunScore{{{1, 0.99}, {1, cellIou, 0.75}, {1, 0.0}}}});
        writeAtomically(run_.bestModelFile(), name);
    }

    void endRun(RunState state) {
        RunStatus status = readRunStatus(run_);
        status.state = state;
        writeRunStatus(run_, status);
        runLock_.reset();
        QTRY_VERIFY(!isActivePhase(getRuns().currentRun()->report.phase));
    }

    void waitForPolls(int count) const {
        QSignalSpy polls(&getRuns(), &ui::RunListModel::updated);
        for (int index = 0; index < count; ++index) {
            getRuns().refresh();
            QVERIFY(polls.wait());
        }
    }

private slots:
    void init() {
        fixture_ = std::make_unique<test::MainWindowFixture>();
        loadCount_ = std::make_shared<std::atomic<int>>();
        fixture_->setCliExecutable(toPath(QStandardPaths::findExecutable("true")));
        fixture_->setModelLoader([loadCount = loadCount_](const ModelOptions& options, const Task&) {
            auto model = std::make_shared<test::FakeModel>();
            model->mutableInfo().name = defaultModelName;
            if (options.model == defaultModelName) return model;
            ++*loadCount;
            model->mutableInfo().name = readBytes(options.model);
            model->mutableInfo().file = options.model;
            model->mutableInfo().classes[1].name = "cell";
            return model;
        });
        ProjectSettings settings;
        settings.addClass("cell");
        Project(fixture_->imageDirectory()).writeSettings(settings);
        fixture_->start();
        fixture_->drawBox(test::fakeRedBox);
        startRun();
    }

    void cleanup() {
        runLock_.reset();
        fixture_.reset();
    }

    void suggestsNewestWeightsAndAdoptsFinalOnes() {
        writeWeights("early", 0.5);
        QTRY_COMPARE_WITH_TIMEOUT(getSuggestionModel(), "early", 60'000);
        QVERIFY(getProjectModel().empty());
        QTRY_VERIFY(getLabelText("runState").contains("newest weights"));

        // The suggestions never disappear, and a pending prompt is kept.
        connect(&fixture_->document(), &ui::Document::predictionChanged, this,
                [this] { QVERIFY(fixture_->document().prediction()); });
        fixture_->pressKey(Qt::Key_R);
        fixture_->click(test::fakeGreenBox.center());
        writeWeights("later", 0.6);
        QTRY_COMPARE_WITH_TIMEOUT(getSuggestionModel(), "later", 60'000);
        writeWeights("final", 0.8);
        MetricsWriter(run_, std::nullopt).append({.step = 1, .meanIou = 0.6, .classIou = {1.0, 0.8, 0.0}});
        endRun(RunState::finished);
        QTRY_COMPARE_WITH_TIMEOUT(getSuggestionModel(), "final", 60'000);
        QTRY_VERIFY(!getProjectModel().empty() && !fixture_->window().modelManager().isPreviewing());
        QCOMPARE(readBytes(fixture_->imageDirectory() / getProjectModel()), "final");
        fixture_->pressKey(Qt::Key_Return);
        QTRY_COMPARE_WITH_TIMEOUT(fixture_->getPixelLabel(test::fakeGreenBox.center()).classId, 1, 60'000);
        QTRY_VERIFY(Project(fixture_->imageDirectory()).readPrediction("3.png"));

        QVERIFY(!offersModel());
        const QString score = getLabelText("runScore");
        QVERIFY2(score.contains("foreground mean IoU 0.400") && score.contains("cell: IoU 0.800, object F1 0.750") &&
                     score.contains("'<b>dust' was not learned"),
                 qPrintable(score));
        QCOMPARE(getRuns().data(getRuns().index(0, 1), Qt::DisplayRole), "IoU 0.400");
        QCOMPARE(getRuns().currentRun()->history->meanIou.values.back(), 0.4);
    }

    void skipsWeightsThatAreReplacedQuickly() {
        constexpr int writeCount = 20;
        for (int index = 0; index < writeCount; ++index) {
            writeWeights(std::to_string(index), 0.5);
            waitForPolls(1);
        }
        QTRY_COMPARE_WITH_TIMEOUT(getSuggestionModel(), std::to_string(writeCount - 1), 30'000);
        QVERIFY(*loadCount_ < writeCount / 2);
    }

    void doesNotPresentRunThatLearnedNothing() {
        writeWeights("nothing", 0.1);
        waitForPolls(2);
        endRun(RunState::finished);
        waitForPolls(2);
        QCOMPARE(loadCount_->load(), 0);
        QVERIFY(getProjectModel().empty() && !offersModel());
        QVERIFY2(getLabelText("runState").contains("Learned nothing"), qPrintable(getLabelText("runState")));
        startRun();
        QCOMPARE(readRunRequest(run_).getFlagValue("--start"), "");
    }

    void keepsModelIfRunScoresBelowIt() {
        writeWeights("worse", 0.6, 0.45);
        endRun(RunState::finished);
        waitForPolls(2);
        QVERIFY(getProjectModel().empty() && offersModel());
        QVERIFY2(getLabelText("runState").contains("scores below"), qPrintable(getLabelText("runState")));
    }

    void restoresProjectModelAfterStop() {
        writeWeights("early", 0.5);
        QTRY_COMPARE_WITH_TIMEOUT(getSuggestionModel(), "early", 60'000);
        endRun(RunState::stopped);
        QCOMPARE(getSuggestionModel(), "");
        QCOMPARE(fixture_->window().modelManager().model()->info().name, defaultModelName);
        QVERIFY(getProjectModel().empty() && offersModel());
    }

    void keepsModelThatUserSelects() {
        writeWeights("early", 0.5);
        QTRY_COMPARE_WITH_TIMEOUT(getSuggestionModel(), "early", 60'000);
        writeAtomically(fixture_->imageDirectory() / "own.safetensors", "own");
        fixture_->workspace().session().changeSettings(
            [](ProjectSettings& settings) { settings.model = "own.safetensors"; });
        writeWeights("final", 0.8);
        endRun(RunState::finished);
        waitForPolls(2);
        QTRY_COMPARE_WITH_TIMEOUT(getSuggestionModel(), "own", 60'000);
        QCOMPARE(getProjectModel(), "own.safetensors");
    }

    void continuesFromLatestUsableRun() {
        QCOMPARE(readRunRequest(run_).getFlagValue("--start"), "");
        writeWeights("refitted", 0.8);
        const std::filesystem::path validatedFile = run_.validatedModelFile();
        writeAtomically(validatedFile, "validated");
        endRun(RunState::finished);
        startRun();
        QVERIFY(equivalent(std::filesystem::path(readRunRequest(run_).getFlagValue("--start")), validatedFile));
        writeWeights("nothing", 0.1);
        endRun(RunState::finished);

        fixture_->triggerCommand("train.options");
        const auto& commandView = *fixture_->window().findChild<QPlainTextEdit*>("trainCommand");
        auto& checkBox = *fixture_->window().findChild<QCheckBox*>("trainContinue");
        QCOMPARE(checkBox.text(), "Continue from run-1");
        QVERIFY(commandView.toPlainText().contains("run-1/validated.safetensors"));
        checkBox.click();
        QVERIFY(!commandView.toPlainText().contains("--start"));
        checkBox.click();
        fixture_->window().findChild<QComboBox*>("start")->setCurrentText("none");
        QVERIFY(!checkBox.isChecked() && commandView.toPlainText().endsWith("--start none"));
        checkBox.click();
        fixture_->window().findChild<QComboBox*>("recipe")->setCurrentText("fcn8s-compact");
        QVERIFY(!commandView.toPlainText().contains("--start"));
    }
};

DN_TEST(LiveTrainingTest);
#include "live_training_test.moc"
