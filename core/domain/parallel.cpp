#include "core/domain/parallel.h"

#include <omp.h>

#include <atomic>
#include <exception>
#include <mutex>

namespace dn {

int getParallelThreadCount() { return omp_in_parallel() != 0 ? 1 : omp_get_max_threads(); }

void parallelFor(int count, const std::function<void(int)>& body, int threadCount) {
    if (count <= 1 || threadCount <= 1) {
        for (int index = 0; index < count; ++index) body(index);
        return;
    }
    std::atomic<int> claimedCount = 0;
    std::atomic<int> endIndex = count;  // Lowered to the lowest failing index.
    std::mutex exceptionMutex;
    std::exception_ptr exception;
    // The team is not limited to `count`, because libgomp ends and restarts threads whenever the team size changes.
#pragma omp parallel num_threads(threadCount)
    for (int index = omp_get_thread_num(); index < endIndex; index = omp_get_num_threads() + claimedCount++) {
        try {
            body(index);
        } catch (...) {
            // An exception that leaves an OpenMP region terminates the process.
            const std::scoped_lock lock(exceptionMutex);
            if (index < endIndex) {
                endIndex = index;
                exception = std::current_exception();
            }
        }
    }
    if (exception) std::rethrow_exception(exception);
}

}  // namespace dn
