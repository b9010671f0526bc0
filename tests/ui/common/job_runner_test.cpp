#include "ui/common/job_runner.h"

#include <QSemaphore>
#include <QSignalSpy>

#include "core/domain/error.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::ui;

class JobRunnerTest : public QObject {
    Q_OBJECT

    QStringList events_;

    JobRunner::ErrorCallback recordError() {
        return [this](const QString& reason) { events_ << "error: " + reason; };
    }

    JobRunner::StreamingJob makeStreamingJob(const QString& result) {
        return [this, result](const JobContext& job) { job.postResult([this, result] { events_ << result; }); };
    }

private slots:
    void init() { events_.clear(); }

    void reportsErrorsOfAJobAndOfItsCallback() {
        JobRunner jobRunner;
        jobRunner.enqueueJob([](const Task&) -> JobRunner::Callback { throw Error("job"); }, recordError());
        jobRunner.enqueueJob([](const Task&) { return [] { throw Error("callback"); }; }, recordError());
        QVERIFY(!jobRunner.isBusy());
        QTRY_COMPARE(events_, (QStringList{"error: job", "error: callback"}));
    }

    void cancellationDiscardsUndeliveredCallbacksButNotLaterJobs() {
        JobRunner jobRunner;
        jobRunner.enqueueJob([this](const Task&) { return [this] { events_ << "cancelled"; }; }, recordError());
        jobRunner.enqueueJob([](const Task&) -> JobRunner::Callback { throw Error("cancelled"); }, recordError());
        jobRunner.waitForJobs();
        jobRunner.cancelJobs();
        jobRunner.enqueueJob([this](const Task&) { return [this] { events_ << "later"; }; }, recordError());
        QTRY_COMPARE(events_, QStringList{"later"});
    }

    void replacementDiscardsUndeliveredResultsUnlessRetained() {
        JobRunner jobRunner;
        const QSignalSpy busySpy(&jobRunner, &JobRunner::busyChanged);
        jobRunner.replaceJobs(makeStreamingJob("discarded"));
        jobRunner.waitForJobs();
        jobRunner.replaceJobs(makeStreamingJob("kept"));
        jobRunner.waitForJobs();
        jobRunner.replaceJobsKeepingResults(makeStreamingJob("latest"));
        QTRY_VERIFY(!jobRunner.isBusy());
        QCOMPARE(events_, (QStringList{"kept", "latest"}));
        QCOMPARE(busySpy.size(), 2);
    }

    void destructorStopsTheRunningJobWithoutSignals() {
        QSemaphore startedSemaphore;
        QSemaphore stoppedSemaphore;
        bool wasStopped = false;
        auto jobRunner = std::make_unique<JobRunner>();
        jobRunner->replaceJobs([&](const JobContext& job) {
            const std::stop_callback onStop(job.task.stop, [&] { stoppedSemaphore.release(); });
            startedSemaphore.release();
            wasStopped = stoppedSemaphore.tryAcquire(1, 10'000);
        });
        QVERIFY(startedSemaphore.tryAcquire(1, 10'000));
        const QSignalSpy busySpy(jobRunner.get(), &JobRunner::busyChanged);
        jobRunner.reset();
        QVERIFY(wasStopped);
        QCOMPARE(busySpy.size(), 0);
    }
};

DN_TEST(JobRunnerTest);
#include "job_runner_test.moc"
