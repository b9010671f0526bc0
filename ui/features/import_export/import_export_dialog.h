#pragma once

#include <QDialog>
#include <QTimer>
#include <memory>
#include <mutex>

#include "ui/common/job_runner.h"
#include "ui/common/widgets/widget_utils.h"

class QFormLayout;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace dn::ui {

/// Base class of the import and export dialogs: a form, a plain-text report, and one cancelable job with progress. It
/// is modal, so the project cannot be edited during a job, and it stays open until the job has stopped.
class ImportExportDialog : public QDialog {
    Q_OBJECT

public:
    ~ImportExportDialog() override;

    bool isBusy() const { return stopSource_ != nullptr; }

    /// Cancels the running job, or closes the dialog if there is none.
    void reject() override;

protected:
    ImportExportDialog(const QString& title, const QString& actionText, QWidget* parent);

    QFormLayout& form() const { return *form_; }
    QPushButton& actionButton() const { return *actionButton_; }

    /// Adds a form row with a path field and one button per chooser.
    QLineEdit* addPathRow(const QString& label, const std::vector<PathChooser>& choosers);

    /// Runs `job` in the background, then its returned callback on the GUI thread. Errors and cancellation are shown in
    /// the report.
    void startJob(JobRunner::Job job);

    /// For work outside startJob, which updates the progress bar itself.
    void showProgress(const QString& activity, std::int64_t doneCount, std::int64_t totalCount);
    void hideProgress();

    void showReport(const QStringList& summary, const std::vector<Message>& problems = {},
                    const std::vector<Message>& notes = {}, const std::vector<Message>& losses = {});

signals:
    /// Emitted after every job, whether it succeeded, failed or was canceled.
    void jobFinished();

private:
    struct Progress {
        std::mutex mutex;
        QString activity;
        std::int64_t doneCount = 0;
        std::int64_t totalCount = 0;
    };

    void setBusy(bool busy);
    void updateProgressBar();

    QWidget* formWidget_;
    QFormLayout* form_;
    QPlainTextEdit* reportView_;
    QProgressBar* progressBar_;
    QPushButton* actionButton_;
    QPushButton* closeButton_;
    bool actionWasEnabled_ = false;
    QTimer progressTimer_;
    std::shared_ptr<std::stop_source> stopSource_;
    Progress progress_;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
