#include "ui/features/training/run_controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <ranges>

#include "core/platform/qt_path.h"
#include "core/review/trained_model.h"
#include "core/runs/run_score.h"
#include "ui/common/formatting.h"
#include "ui/common/theme.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

constexpr int runProgressBarMaximum = 1000;

QString formatTimeRemaining(double seconds) {
    if (seconds < 100) return RunControls::tr("%1 s left").arg(qRound(seconds));
    if (seconds < 100 * 60) return RunControls::tr("%1 min left").arg(qRound(seconds / 60));
    return RunControls::tr("%L1 h left").arg(seconds / 3600, 0, 'f', 1);
}

/// Joins the first `maxCount` of `messages`, and says how many others there are.
QString joinRunMessages(const std::vector<Message>& messages, std::size_t maxCount, const QString& separator) {
    QStringList parts;
    for (const Message& message : messages | std::views::take(maxCount))
        parts << QString::fromStdString(message.text());
    if (messages.size() > maxCount)
        parts << RunControls::tr("and %L1 more, in the tooltip").arg(messages.size() - maxCount);
    return parts.join(separator);
}

QString formatRunScore(const RunScoreReport& report, std::size_t maxClassCount, std::size_t maxAdviceCount) {
    QStringList lines{RunControls::tr("Score: %1").arg(QString::fromStdString(report.summary.text())),
                      joinRunMessages(report.classLines, maxClassCount, "  ·  "),
                      joinRunMessages(report.advice, maxAdviceCount, "\n")};
    lines.removeAll(QString());
    return lines.join('\n');
}

}  // namespace

RunControls::RunControls(TrainingController& training, const FeatureContext& context)
    : training_(training),
      context_(context),
      rowLayout_(new QHBoxLayout(this)),
      stateLabel_(makePlainLabel("runState")),
      scoreLabel_(makePlainLabel("runScore")),
      progressBar_(new QProgressBar) {
    progressBar_->setMaximum(runProgressBarMaximum);
    progressBar_->setTextVisible(false);
    progressBar_->setFixedSize(120, 8);
    auto* textLayout = new QVBoxLayout;
    textLayout->setSpacing(0);
    textLayout->addWidget(stateLabel_);
    textLayout->addWidget(scoreLabel_);
    rowLayout_->setContentsMargins({});
    rowLayout_->addLayout(textLayout, 1);
    rowLayout_->addWidget(progressBar_);

    pauseButton_ = addButton("pause", {}, tr("A paused run gives the processor back, and its clock stops"),
                             [](const Run& run) { requestPause(run.directory, !run.report.isPauseRequested); });
    stopButton_ = addButton("stop", tr("Stop"), tr("Save a checkpoint and end; the run can be resumed"),
                            [](const Run& run) { requestStop(run.directory); });
    resumeButton_ = addButton("resume", tr("Resume"), tr("Go on from the last checkpoint"),
                              [this](const Run& run) { training_.resumeRun(run.directory); });
    deleteButton_ = addButton("delete", tr("Delete"), tr("Delete the run's files"),
                              [this](const Run& run) { confirmDeleteRun(run); });
    useModelButton_ =
        addButton("adopt", tr("Use This Model"), tr("Make it the project's model, and predict every image with it"),
                  [this](const Run& run) { training_.adoptModel(run.directory); });
    useModelButton_->setProperty("role", "primary");
    connect(&training.runs(), &RunListModel::updated, this, &RunControls::updateControls);
    connect(&training, &TrainingController::modelAdopted, this, &RunControls::updateControls);
    updateControls();
}

QPushButton* RunControls::addButton(const QString& id, const QString& text, const QString& tooltip,
                                    const std::function<void(const Run&)>& handler) {
    auto* button = new QPushButton(text);
    button->setObjectName("run." + id);
    button->setToolTip(tooltip);
    button->setFocusPolicy(Qt::TabFocus);
    rowLayout_->addWidget(button);
    connect(button, &QPushButton::clicked, this, [this, handler] {
        if (const Run* run = training_.runs().currentRun()) executeAndReportErrors([&] { handler(Run(*run)); });
    });
    return button;
}

void RunControls::executeAndReportErrors(const std::function<void()>& operation) {
    try {
        operation();
    } catch (const Error& error) {
        context_.host.showError(QString::fromUtf8(error.what()));
    }
    training_.runs().refresh();
}

void RunControls::confirmDeleteRun(const Run& run) {
    auto* messageBox = new QMessageBox(
        QMessageBox::Question, tr("Delete the Run"),
        tr("Delete %1, with its checkpoint and charts? A model that the project adopted stays.").arg(run.name()),
        QMessageBox::Yes | QMessageBox::Cancel, this);
    messageBox->setTextFormat(Qt::PlainText);
    messageBox->setDefaultButton(QMessageBox::Cancel);
    messageBox->setAttribute(Qt::WA_DeleteOnClose);
    connect(messageBox->button(QMessageBox::Yes), &QAbstractButton::clicked, this, [this, directory = run.directory] {
        executeAndReportErrors([&] {
            if (deleteRun(directory)) return;
            emit context_.workspace.statusMessage(
                tr("The run was deleted. %1 remains, because it contains other files.").arg(toQString(directory.root)));
        });
    });
    messageBox->open();
}

QString RunControls::formatRunState(const Run& run) const {
    const RunStatus& status = run.report.status;
    QStringList parts{tr("%1: %2").arg(run.name(), run.phaseText())};
    if (run.report.phase == RunPhase::training || run.report.phase == RunPhase::paused) {
        if (status.secondsLeft > 0) parts << formatTimeRemaining(status.secondsLeft);
    } else if (!status.message.empty()) {
        parts << QString::fromStdString(status.message.text()).simplified();
    }
    if (training_.isPreviewed(run)) {
        parts << tr("the suggestions come from its newest weights");
    } else if (training_.isAdopted(run)) {
        parts << tr("this is the project's model");
    } else if (run.report.phase == RunPhase::finished && assessRun(status) == RunAssessment::belowStartingModel) {
        parts << tr("it scores below the model that it started from");
    }
    return parts.join("  ·  ");
}

void RunControls::updateScoreLabel(const RunReport& report) {
    constexpr std::size_t maxClassCount = 8;
    constexpr std::size_t maxAdviceCount = 3;
    // While the run is active the label keeps two lines, since a taller panel would move the image under the pointer.
    const bool isActive = isActivePhase(report.phase);
    scoreLabel_->setMinimumHeight(isActive ? 2 * scoreLabel_->fontMetrics().lineSpacing() : 0);
    scoreLabel_->setVisible(isActive || report.bestModelTime);
    RunScoreReport score = describeRunScore(report.status);
    if (isActive && !report.status.bestMeanIou) score.summary = tr("not measured yet").toStdString();
    if (isActive) score.advice.clear();
    scoreLabel_->setText(formatRunScore(score, maxClassCount, maxAdviceCount));
    scoreLabel_->setToolTip(escapeToolTip(formatRunScore(score, maxClasses, maxClasses)));
}

void RunControls::updateControls() {
    const Run* run = training_.runs().currentRun();
    const RunReport report = run != nullptr ? run->report : RunReport{RunPhase::finished};
    const bool runIsActive = isActivePhase(report.phase);
    stateLabel_->setText(run != nullptr
                             ? formatRunState(*run)
                             : tr("Label a few images, then press Train (%1). You can go on labelling while it trains.")
                                   .arg(context_.actionRegistry.getShortcutText("train.start")));
    QPalette labelPalette = palette();
    const bool learnedNothing = !runIsActive && hasLearnedNothing(report.status);
    if (report.phase == RunPhase::failed || (report.phase == RunPhase::finished && learnedNothing))
        labelPalette.setColor(QPalette::WindowText, getErrorColor());
    stateLabel_->setPalette(labelPalette);
    updateScoreLabel(report);
    progressBar_->setVisible(runIsActive);
    progressBar_->setValue(qRound(std::clamp(report.status.progress, 0.0, 1.0) * runProgressBarMaximum));

    pauseButton_->setVisible(runIsActive && report.phase != RunPhase::waiting);
    pauseButton_->setText(report.isPauseRequested ? tr("Continue") : tr("Pause"));
    stopButton_->setVisible(runIsActive);
    stopButton_->setEnabled(!report.isStopRequested);
    resumeButton_->setVisible(report.phase == RunPhase::stopped || report.phase == RunPhase::failed);
    // Only runs in the project's runs directory can be deleted: an external directory may contain other files.
    deleteButton_->setVisible(run != nullptr && !runIsActive &&
                              run->directory.root.parent_path() == training_.runs().directory());
    useModelButton_->setVisible(!runIsActive && report.bestModelTime && !learnedNothing && !training_.isAdopted(*run));
}

}  // namespace dn::ui
