#pragma once

#include "ui/common/job_runner.h"

namespace dn::ui {

/// The jobs of one owner on shared JobRunners. After cancelJobs() or destruction none of their callbacks run, so the
/// callbacks may capture the owner. Use it on the GUI thread.
class JobScope {
public:
    using NoticeCallback = std::function<void(const QString& message)>;

    explicit JobScope(NoticeCallback onNotice = {}) : onNotice_(std::move(onNotice)) {}
    ~JobScope() { stopSource_.request_stop(); }
    JobScope(const JobScope&) = delete;
    JobScope& operator=(const JobScope&) = delete;

    /// Like JobRunner::enqueueJob. The job's notices are delivered before its completion callback.
    void enqueueJob(JobRunner& jobRunner, JobRunner::Job job, JobRunner::ErrorCallback onError);
    void cancelJobs();

private:
    NoticeCallback onNotice_;
    std::stop_source stopSource_;
};

}  // namespace dn::ui
