#pragma once

#include <QObject>
#include <memory>
#include <optional>

#include "core/project/editing/region.h"
#include "ui/inference/job_scope.h"

namespace dn::ui {

/// A mask that is computed on a worker thread. Create it with std::make_shared; destroying it cancels the job.
class MaskRequest : public QObject, public std::enable_shared_from_this<MaskRequest> {
    Q_OBJECT

public:
    /// Queues `compute` after the other jobs of `jobRunner`.
    void start(JobRunner& jobRunner, std::function<Region(const Task&)> compute);

    bool isFinished() const { return finished_; }
    const Region& region() const { return region_; }
    const std::optional<QString>& error() const { return error_; }

signals:
    /// Emitted when region() or error() is available.
    void finished();

private:
    void finish(Region region);

    bool finished_ = false;
    Region region_;
    std::optional<QString> error_;
    JobScope jobs_;
};

}  // namespace dn::ui
