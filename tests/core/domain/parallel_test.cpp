#include "core/domain/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>
#include <vector>

#include "tests/support/capture_error.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class ParallelTest : public QObject {
    Q_OBJECT

private slots:
    void callsEachIndexOnce() {
        for (const int threadCount : {1, 2, 5}) {
            for (const int count : {0, 1, 3, 100}) {
                std::vector<std::atomic<int>> callCounts(count);
                parallelFor(count, [&](int index) { ++callCounts.at(index); }, threadCount);
                QCOMPARE(std::ranges::count(callCounts, 1, [](const auto& calls) { return calls.load(); }), count);
            }
        }
    }

    void rethrowsLowestFailingIndexEvenIfItFailsLast() {
        std::promise<void> secondCallStarted;
        auto secondCallStatus = std::future_status::timeout;
        const auto throwIndex = [&](int index) {
            if (index == 1) secondCallStarted.set_value();
            if (index == 0) {
                secondCallStatus = secondCallStarted.get_future().wait_for(std::chrono::seconds(30));
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
            }
            throw Error(std::to_string(index));
        };
        QCOMPARE(captureError([&] { parallelFor(2, throwIndex, 2); }), "0");
        QVERIFY(secondCallStatus == std::future_status::ready);
    }

    void skipsHigherIndicesAndPreservesExceptionType() {
        constexpr int firstFailingIndex = 10;
        for (const int threadCount : {1, 3}) {
            std::atomic<int> completedCount = 0;
            std::atomic<int> failedCount = 0;
            const auto cancelFromFirstFailingIndex = [&](int index) {
                ++(index < firstFailingIndex ? completedCount : failedCount);
                if (index >= firstFailingIndex) throw Cancelled();
            };
            QVERIFY_THROWS_EXCEPTION(Cancelled, parallelFor(1000, cancelFromFirstFailingIndex, threadCount));
            QCOMPARE(completedCount.load(), firstFailingIndex);
            QVERIFY(failedCount <= threadCount);
        }
    }

    void nestedLoopRunsOnCallingThread() {
        std::atomic<int> sameThreadCount = 0;
        const auto runInnerLoop = [&](int /*outerIndex*/) {
            const auto outerThread = std::this_thread::get_id();
            parallelFor(
                4, [&](int /*innerIndex*/) { sameThreadCount += std::this_thread::get_id() == outerThread ? 1 : 0; });
        };
        parallelFor(3, runInnerLoop, 2);
        QCOMPARE(sameThreadCount.load(), 12);
    }
};

DN_TEST(ParallelTest);
#include "parallel_test.moc"
