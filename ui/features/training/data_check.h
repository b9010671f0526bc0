#pragma once

#include <QProcess>
#include <QTemporaryDir>
#include <memory>

#include "core/runs/train_options.h"
#include "ui/features/training/gallery.h"

namespace dn::ui {

/// Runs the trainer as a child process in preview mode, which validates the options and data and renders each stage's
/// examples without training.
class DataCheck : public QObject {
    Q_OBJECT

public:
    explicit DataCheck(std::filesystem::path program);
    ~DataCheck() override;

    /// Cancels any running check, then starts a new one.
    void start(TrainOptions options);
    void cancel();

signals:
    /// `message` holds the trainer's notices or the error text.
    void finished(bool passed, const QString& message, const std::vector<dn::ui::CaptionedImage>& exampleSheets);

private:
    QString getMessageFile() const { return temporaryDirectory_->filePath("messages.jsonl"); }
    void reportResult();

    std::filesystem::path program_;
    std::unique_ptr<QTemporaryDir> temporaryDirectory_;
    QProcess process_;
};

}  // namespace dn::ui
