#include "ui/inference/encoding_request.h"

#include "ui/common/async_release.h"

namespace dn::ui {

void EncodingRequest::start(JobRunner& jobRunner) {
    cancel();
    error_.reset();
    jobRunner_ = &jobRunner;
    jobs_.enqueueJob(
        jobRunner,
        [this, model = model_, image = image_, window = window_](const Task& task) {
            return [this,
                    encoding = makeSharedWithAsyncRelease<PromptEncoding>(encodeWindow(*model, image, window, task))] {
                encoding_ = encoding;
                finish();
            };
        },
        [this](const QString& reason) {
            error_ = reason;
            finish();
        });
}

void EncodingRequest::cancel() {
    jobs_.cancelJobs();
    jobRunner_ = nullptr;
}

void EncodingRequest::finish() {
    const auto self = shared_from_this();  // A receiver may release the last other reference.
    jobRunner_ = nullptr;
    emit finished();
}

}  // namespace dn::ui
