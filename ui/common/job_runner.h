#pragma once

#include <QObject>
#include <QThreadPool>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>

#include "core/domain/task.h"

namespace dn::ui {

/// The argument of a JobRunner::StreamingJob.
struct JobContext {
    Task task;

    /// Runs a function on the GUI thread, unless the job's results have been invalidated by then.
    std::function<void(std::function<void()>)> postResult;
};

/// Runs jobs on background threads and delivers their results on the GUI thread. Call it on the GUI thread, where it
/// also emits its signals. The destructor cancels the jobs and waits for them, so declare a JobRunner member after the
/// members that they use.
class JobRunner : public QObject, private QRunnable {
    Q_OBJECT

public:
    using Callback = std::function<void()>;
    using ErrorCallback = std::function<void(const QString& reason)>;
    /// Returns its completion callback, which may be empty.
    using Job = std::function<Callback(const Task&)>;
    /// Posts any number of results while it runs.
    using StreamingJob = std::function<void(const JobContext&)>;

    /// Both are below the priority of the GUI thread. `lowest` is for speculative work.
    enum class Priority : std::uint8_t { low, lowest };

    explicit JobRunner(int threadCount = 1, Priority priority = Priority::low);
    ~JobRunner() override;

    /// Queues `job` after the other jobs. `onError` receives the message of any exception from `job` or its completion
    /// callback, except after cancellation. Such a job does not affect isBusy() or the signals.
    void enqueueJob(Job job, ErrorCallback onError);

    /// Cancels the other jobs and starts `job`, whose state is reported by isBusy() and the signals.
    void replaceJobs(StreamingJob job);

    /// Like replaceJobs(), but results that the running job posts are still delivered, so that a drag shows
    /// intermediate results.
    void replaceJobsKeepingResults(StreamingJob job);

    /// Requests all jobs to stop. None of their results or errors will be delivered.
    void cancelJobs();

    /// Blocks until no job is running. Results are still delivered through the event loop.
    void waitForJobs();

    /// Whether the latest StreamingJob has neither finished nor been cancelled.
    bool isBusy() const { return isBusy_; }

signals:
    void busyChanged(bool busy);
    void progressChanged(const QString& activity, qint64 done, qint64 total);
    void noticeReported(const QString& message);
    void failed(const QString& message);

    /// Internal: wakes the GUI thread.
    void callbackPosted(QPrivateSignal);

private:
    void run() override;
    JobContext createJobContext();
    void runStreamingJob(const StreamingJob& job, const JobContext& context);
    void stopJobs();
    void setBusy(bool busy);
    void postToPool(Callback function);
    void postToGuiThread(Callback function);
    Callback takeFirst(std::deque<Callback>& queue);

    Priority priority_;
    std::stop_source stopSource_;
    std::uint64_t generation_ = 0;  ///< Results that were posted under an earlier value are discarded.
    bool isBusy_ = false;

    // Functions cross threads only through these queues, and Qt only wakes the other thread, because ThreadSanitizer
    // cannot see Qt's locks.
    std::mutex mutex_;
    std::deque<Callback> poolQueue_;
    std::deque<Callback> guiQueue_;
    QThreadPool pool_;
};

}  // namespace dn::ui
