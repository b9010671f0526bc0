#pragma once

#include <QObject>
#include <memory>
#include <optional>

#include "core/inference/encoded_image.h"
#include "ui/inference/job_scope.h"

namespace dn::ui {

/// A prompt model's encoding of one image window, computed on a worker thread. Create it with std::make_shared;
/// destroying it cancels the job.
class EncodingRequest : public QObject, public std::enable_shared_from_this<EncodingRequest> {
    Q_OBJECT

public:
    EncodingRequest(std::shared_ptr<const PromptModel> model, std::shared_ptr<const Image> image, const Box& window)
        : model_(std::move(model)), image_(std::move(image)), window_(window) {}

    /// Cancels the previous attempt, if any, and queues a new one on `jobRunner`.
    void start(JobRunner& jobRunner);
    void cancel();
    bool isRunningOn(const JobRunner& jobRunner) const { return jobRunner_ == &jobRunner; }

    const std::shared_ptr<const PromptModel>& model() const { return model_; }
    const std::shared_ptr<const Image>& image() const { return image_; }
    const Box& window() const { return window_; }

    /// Null until an attempt has succeeded.
    const std::shared_ptr<const PromptEncoding>& encoding() const { return encoding_; }
    const std::optional<QString>& error() const { return error_; }
    bool isFinished() const { return encoding_ || error_; }

signals:
    void finished();
    void noticeReported(const QString& message);

private:
    void finish();

    std::shared_ptr<const PromptModel> model_;
    std::shared_ptr<const Image> image_;
    Box window_;
    std::shared_ptr<const PromptEncoding> encoding_;
    std::optional<QString> error_;
    const JobRunner* jobRunner_ = nullptr;
    JobScope jobs_{[this](const QString& message) { emit noticeReported(message); }};
};

}  // namespace dn::ui
