#include "ui/features/import_export/import_export_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>

namespace dn::ui {

ImportExportDialog::ImportExportDialog(const QString& title, const QString& actionText, QWidget* parent)
    : QDialog(parent),
      formWidget_(new QWidget),
      form_(new QFormLayout(formWidget_)),
      reportView_(new QPlainTextEdit),
      progressBar_(new QProgressBar) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    form_->setContentsMargins({});
    reportView_->setReadOnly(true);
    reportView_->setAccessibleName(tr("Report"));
    progressBar_->hide();

    auto* buttons = new QDialogButtonBox;
    actionButton_ = buttons->addButton(actionText, QDialogButtonBox::ActionRole);
    actionButton_->setObjectName("action");
    closeButton_ = buttons->addButton(tr("Close"), QDialogButtonBox::RejectRole);
    closeButton_->setObjectName("close");
    // Pressing Enter in a path field must not start the job or close the dialog.
    for (QPushButton* button : {actionButton_, closeButton_}) button->setAutoDefault(false);
    connect(buttons, &QDialogButtonBox::rejected, this, &ImportExportDialog::reject);

    auto* mainLayout = new QVBoxLayout(this);
    mainLayout->addWidget(formWidget_);
    mainLayout->addWidget(reportView_, 1);
    mainLayout->addWidget(progressBar_);
    mainLayout->addWidget(buttons);
    resize(680, 440);

    progressTimer_.setInterval(50);
    connect(&progressTimer_, &QTimer::timeout, this, &ImportExportDialog::updateProgressBar);
}

ImportExportDialog::~ImportExportDialog() {
    if (stopSource_) stopSource_->request_stop();
}

void ImportExportDialog::reject() {
    if (isBusy()) {
        stopSource_->request_stop();
    } else {
        QDialog::reject();
    }
}

QLineEdit* ImportExportDialog::addPathRow(const QString& label, const std::vector<PathChooser>& choosers) {
    auto* field = new QLineEdit;
    field->setAccessibleName(label);
    form_->addRow(label, makePathRow(field, choosers));
    field->setFocus();
    return field;
}

void ImportExportDialog::startJob(JobRunner::Job job) {
    stopSource_ = std::make_shared<std::stop_source>();
    const auto recordProgress = [this](const Message& activity, std::int64_t doneCount, std::int64_t totalCount) {
        const std::scoped_lock lock(progress_.mutex);
        progress_.activity = QString::fromStdString(activity.text());
        progress_.doneCount = doneCount;
        progress_.totalCount = totalCount;
    };
    recordProgress({}, 0, 0);
    setBusy(true);
    const auto finishJob = [this](const JobRunner::Callback& callback) {
        stopSource_.reset();
        setBusy(false);
        callback();
        emit jobFinished();
    };
    // Uses its own stop token: canceling `jobRunner_` would drop the callback, which signals that the job has stopped.
    jobRunner_.enqueueJob(
        [this, job = std::move(job), finishJob,
         task = Task{stopSource_->get_token(), recordProgress, {}}](const Task&) -> JobRunner::Callback {
            try {
                return [finishJob, callback = job(task)] { finishJob(callback); };
            } catch (const Cancelled&) {
                return
                    [this, finishJob] { finishJob([this] { showReport({tr("Cancelled. Nothing was written.")}); }); };
            }
        },
        [this, finishJob](const QString& reason) { finishJob([&] { showReport({reason}); }); });
}

void ImportExportDialog::setBusy(bool busy) {
    if (busy) actionWasEnabled_ = actionButton_->isEnabled();
    actionButton_->setEnabled(!busy && actionWasEnabled_);
    formWidget_->setEnabled(!busy);
    closeButton_->setText(busy ? tr("Cancel") : tr("Close"));
    if (busy) {
        updateProgressBar();
        progressTimer_.start();
    } else {
        progressTimer_.stop();
        hideProgress();
    }
}

void ImportExportDialog::updateProgressBar() {
    const std::scoped_lock lock(progress_.mutex);
    showProgress(progress_.activity, progress_.doneCount, progress_.totalCount);
}

void ImportExportDialog::showProgress(const QString& activity, std::int64_t doneCount, std::int64_t totalCount) {
    progressBar_->setRange(0, static_cast<int>(totalCount));
    progressBar_->setValue(static_cast<int>(doneCount));
    progressBar_->setFormat(tr("%1: %v of %m").arg(activity));
    progressBar_->show();
}

void ImportExportDialog::hideProgress() { progressBar_->hide(); }

void ImportExportDialog::showReport(const QStringList& summary, const std::vector<Message>& problems,
                                    const std::vector<Message>& notes, const std::vector<Message>& losses) {
    constexpr std::size_t maxListedEntries = 500;
    QStringList lines = summary;
    const auto addSection = [&](const QString& heading, const std::vector<Message>& entries) {
        if (entries.empty()) return;
        lines << QString() << heading;
        for (std::size_t index = 0; index < std::min(entries.size(), maxListedEntries); ++index)
            lines << "• " + QString::fromStdString(entries[index].text());
        if (entries.size() > maxListedEntries) lines << tr("…and %1 more").arg(entries.size() - maxListedEntries);
    };
    addSection(tr("What this format cannot hold"), losses);
    addSection(tr("Notes"), notes);
    addSection(tr("Broken or missing, and left out"), problems);
    reportView_->setPlainText(lines.join('\n'));
}

}  // namespace dn::ui
