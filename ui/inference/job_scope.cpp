#include "ui/inference/job_scope.h"

#include <QStringList>
#include <utility>

namespace dn::ui {

void JobScope::enqueueJob(JobRunner& jobRunner, JobRunner::Job job, JobRunner::ErrorCallback onError) {
    jobRunner.enqueueJob(
        [stopSource = stopSource_, onNotice = onNotice_, job = std::move(job)](const Task& runnerTask) {
            const std::stop_callback forwardStop(runnerTask.stop,
                                                 [source = stopSource]() mutable { source.request_stop(); });
            QStringList notices;
            const Task task{stopSource.get_token(), {}, [&notices](const Message& message) {
                                notices << QString::fromStdString(message.text());
                            }};
            task.throwIfStopped();
            JobRunner::Callback onComplete;
            try {
                onComplete = job(task);
            } catch (const std::bad_alloc&) {
                throw Error(JobRunner::tr("Out of memory").toStdString());
            }
            return [stopToken = task.stop, onNotice, notices, onComplete = std::move(onComplete)] {
                for (const QString& message : notices) {
                    if (onNotice && !stopToken.stop_requested()) onNotice(message);
                }
                if (!stopToken.stop_requested()) onComplete();
            };
        },
        [stopToken = stopSource_.get_token(), onError = std::move(onError)](const QString& reason) {
            if (!stopToken.stop_requested()) onError(reason);
        });
}

void JobScope::cancelJobs() { std::exchange(stopSource_, {}).request_stop(); }

}  // namespace dn::ui
