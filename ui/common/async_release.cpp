#include "ui/common/async_release.h"

#include <QCoreApplication>
#include <QThread>

#include "ui/common/job_runner.h"

namespace dn::ui {

void releaseInBackground(std::shared_ptr<const void> value) {
    QCoreApplication* application = QCoreApplication::instance();
    if (application == nullptr || application->thread() != QThread::currentThread()) return;
    auto* jobRunner = application->findChild<JobRunner*>("releasing", Qt::FindDirectChildrenOnly);
    if (jobRunner == nullptr) {
        jobRunner = new JobRunner;
        jobRunner->setObjectName("releasing");
        jobRunner->setParent(application);
    }
    jobRunner->enqueueJob(
        [value = std::move(value)](const Task&) mutable {
            value.reset();
            return JobRunner::Callback();
        },
        {});
}

}  // namespace dn::ui
