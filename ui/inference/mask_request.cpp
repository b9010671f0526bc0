#include "ui/inference/mask_request.h"

namespace dn::ui {

void MaskRequest::start(JobRunner& jobRunner, std::function<Region(const Task&)> compute) {
    jobs_.enqueueJob(
        jobRunner,
        [this, compute = std::move(compute)](const Task& task) {
            return [this, region = compute(task)] { finish(region); };
        },
        [this](const QString& reason) {
            error_ = reason;
            finish({});
        });
}

void MaskRequest::finish(Region region) {
    const auto self = shared_from_this();  // A receiver may release the last other reference.
    region_ = std::move(region);
    finished_ = true;
    emit finished();
}

}  // namespace dn::ui
