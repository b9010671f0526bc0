#include "ui/features/training/data_check.h"

#include "core/domain/error.h"
#include "core/platform/message_file.h"
#include "core/platform/qt_path.h"
#include "ui/common/language/language.h"

namespace dn::ui {

DataCheck::DataCheck(std::filesystem::path program) : program_(std::move(program)) {
    connect(&process_, &QProcess::finished, this, &DataCheck::reportResult);
    connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            emit finished(false, toQString(program_) + ": " + process_.errorString(), {});
    });
}

DataCheck::~DataCheck() { cancel(); }

void DataCheck::start(TrainOptions options) {
    cancel();
    // Create the temporary directory next to the run directory, because the checks include the free space on that disk.
    // A failure to create the parent is reported by isValid() below.
    std::error_code ignoredError;
    std::filesystem::create_directories(options.runDirectory.parent_path(), ignoredError);
    temporaryDirectory_ =
        std::make_unique<QTemporaryDir>(toQString(options.runDirectory.parent_path() / ".check-XXXXXX"));
    if (!temporaryDirectory_->isValid()) {
        emit finished(false, toQString(options.runDirectory.parent_path()) + ": " + temporaryDirectory_->errorString(),
                      {});
        return;
    }
    options.runDirectory = toPath(temporaryDirectory_->filePath("run"));
    options.preview = true;
    QStringList arguments;
    for (const std::string& argument : makeTrainArguments(options)) arguments << QString::fromStdString(argument);
    arguments << messageFileFlag << getMessageFile();
    process_.start(toQString(program_), arguments);
}

void DataCheck::cancel() {
    const QSignalBlocker signalBlocker(process_);
    process_.kill();
    process_.waitForFinished();
    temporaryDirectory_.reset();
}

void DataCheck::reportResult() {
    const QString message = translateOutput(process_.readAllStandardError(), toPath(getMessageFile())).trimmed();
    if (process_.exitStatus() != QProcess::NormalExit) {
        emit finished(false, tr("The trainer crashed.") + '\n' + message, {});
        return;
    }
    try {
        emit finished(process_.exitCode() == 0, message,
                      readExampleSheets({toPath(temporaryDirectory_->filePath("run"))}));
    } catch (const Error& error) {
        emit finished(false, QString::fromUtf8(error.what()), {});
    }
}

}  // namespace dn::ui
