#include "ui/common/job_runner.h"

#include <utility>

#ifdef Q_OS_LINUX
#include <unistd.h>
#endif

namespace dn::ui {
namespace {

/// Keeps the GUI thread from waiting for a CPU core. Qt's thread priorities have no effect on Linux, where the nice
/// value is per thread and is inherited by child threads. The training process is between the two priorities.
void lowerCurrentThreadPriority([[maybe_unused]] JobRunner::Priority priority) {
#ifdef Q_OS_LINUX
    [[maybe_unused]] thread_local const int niceness = nice(priority == JobRunner::Priority::lowest ? 19 : 5);
#endif
}

}  // namespace

JobRunner::JobRunner(int threadCount, Priority priority) : priority_(priority) {
    setAutoDelete(false);
    pool_.setMaxThreadCount(threadCount);
    pool_.setThreadPriority(priority == Priority::lowest ? QThread::LowestPriority : QThread::LowPriority);
    pool_.setExpiryTimeout(-1);  // Library thread pools are tied to these threads and are slow to recreate.
    connect(this, &JobRunner::callbackPosted, this, [this] { takeFirst(guiQueue_)(); }, Qt::QueuedConnection);
}

JobRunner::~JobRunner() {
    stopJobs();
    waitForJobs();
}

void JobRunner::enqueueJob(Job job, ErrorCallback onError) {
    postToPool([this, job = std::move(job), onError = std::move(onError), stopToken = stopSource_.get_token()] {
        Callback onComplete;
        try {
            onComplete = job(Task{stopToken});
        } catch (...) {
            onComplete = [exception = std::current_exception()] { std::rethrow_exception(exception); };
        }
        if (!onComplete) return;
        postToGuiThread([onComplete = std::move(onComplete), onError, stopToken] {
            try {
                if (!stopToken.stop_requested()) onComplete();
            } catch (const std::exception& error) {
                onError(QString::fromUtf8(error.what()));
            }
        });
    });
}

void JobRunner::replaceJobs(StreamingJob job) {
    ++generation_;
    replaceJobsKeepingResults(std::move(job));
}

void JobRunner::replaceJobsKeepingResults(StreamingJob job) {
    stopJobs();
    postToPool([this, job = std::move(job), context = createJobContext()] { runStreamingJob(job, context); });
    setBusy(true);
}

void JobRunner::cancelJobs() {
    ++generation_;
    stopJobs();
    setBusy(false);
}

void JobRunner::waitForJobs() {
    pool_.waitForDone();
    const std::scoped_lock memoryBarrier(mutex_);
}

void JobRunner::run() {
    lowerCurrentThreadPriority(priority_);
    // The final takeFirst() locks `mutex_`, which publishes the last job's writes to waitForJobs().
    while (const Callback function = takeFirst(poolQueue_)) function();
}

JobContext JobRunner::createJobContext() {
    const auto postResult = [this, generation = generation_](Callback callback) {
        postToGuiThread([this, generation, callback = std::move(callback)] {
            if (generation == generation_) callback();
        });
    };
    const auto onProgress = [this, postResult](const Message& activity, std::int64_t done, std::int64_t total) {
        postResult(
            [=, this, text = QString::fromStdString(activity.text())] { emit progressChanged(text, done, total); });
    };
    const auto onNotice = [this, postResult](const Message& message) {
        postResult([this, message] { emit noticeReported(QString::fromStdString(message.text())); });
    };
    return {{stopSource_.get_token(), onProgress, onNotice}, postResult};
}

void JobRunner::runStreamingJob(const StreamingJob& job, const JobContext& context) {
    QString errorMessage;
    try {
        job(context);
    } catch (const Cancelled&) {
        if (context.task.stop.stop_requested()) return;
    } catch (const std::bad_alloc&) {
        errorMessage = tr("Out of memory");
    } catch (const std::exception& error) {
        errorMessage = QString::fromUtf8(error.what());
    }
    context.postResult([this, errorMessage, stopToken = context.task.stop] {
        if (stopToken.stop_requested()) return;
        setBusy(false);
        if (!errorMessage.isNull()) emit failed(errorMessage);
    });
}

void JobRunner::stopJobs() {
    std::deque<Callback> discardedJobs;  // Destroyed outside the lock.
    {
        const std::scoped_lock lock(mutex_);
        discardedJobs.swap(poolQueue_);
    }
    stopSource_.request_stop();
    stopSource_ = {};
}

void JobRunner::setBusy(bool busy) {
    if (std::exchange(isBusy_, busy) != busy) emit busyChanged(busy);
}

void JobRunner::postToPool(Callback function) {
    {
        const std::scoped_lock lock(mutex_);
        poolQueue_.push_back(std::move(function));
    }
    pool_.start(this);
}

void JobRunner::postToGuiThread(Callback function) {
    {
        const std::scoped_lock lock(mutex_);
        guiQueue_.push_back(std::move(function));
    }
    emit callbackPosted(QPrivateSignal());
}

JobRunner::Callback JobRunner::takeFirst(std::deque<Callback>& queue) {
    const std::scoped_lock lock(mutex_);
    if (queue.empty()) return {};
    Callback function = std::move(queue.front());
    queue.pop_front();
    return function;
}

}  // namespace dn::ui
