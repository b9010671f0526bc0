#include <QCoreApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QVBoxLayout>

#include "core/runs/queue/queue_files.h"
#include "core/runs/stored_arguments.h"
#include "ui/common/language/language.h"
#include "ui/features/training/run_page.h"
#include "ui/features/training/run_pages.h"
#include "ui/features/training/shell_command.h"

namespace dn::ui {
namespace {

constexpr qint64 maxLogBytes = 32'000;

class LogPage : public RunPage {
    Q_DECLARE_TR_FUNCTIONS(LogPage)

public:
    explicit LogPage(const RunListModel& runs) : RunPage(runs) {
        logView_->setObjectName("runLog");
        logView_->setReadOnly(true);
        logView_->setPlaceholderText(tr("What the trainer prints appears here."));
        logView_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(logView_);
    }

private:
    void showRun(const Run& run) override {
        const RunStatus& status = run.report.status;
        const auto arguments = resolveStoredArguments(status.arguments, run.directory.root);
        const QString command = arguments.empty() ? QString() : "$ " + formatShellCommand(arguments) + '\n';
        QByteArray output;
        if (QFile log(getRunLogFile(run.directory)); !run.directory.root.empty() && log.open(QIODevice::ReadOnly)) {
            log.seek(std::max<qint64>(0, log.size() - maxLogBytes));
            output = log.read(maxLogBytes);
        }
        const QString failure =
            run.report.phase == RunPhase::failed ? '\n' + QString::fromStdString(status.message.text()) : QString();
        const QString text = command + QString::fromUtf8(output) + failure;
        if (std::exchange(previousText_, text) == text) return;
        logView_->setPlainText(command + translateOutput(output, getRunMessageFile(run.directory)) + failure);
        logView_->moveCursor(QTextCursor::End);
    }

    QPlainTextEdit* logView_ = new QPlainTextEdit;
    QString previousText_;
};

}  // namespace

QWidget* makeLogPage(const RunListModel& runs) { return new LogPage(runs); }

}  // namespace dn::ui
