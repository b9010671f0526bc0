#pragma once

#include <functional>

namespace dn {

/// Returns the default thread count of parallelFor on the calling thread; 1 inside a parallel loop.
int getParallelThreadCount();

/// Calls `body` for each index in [0, count) on up to `threadCount` threads, the calling thread included, and waits for
/// all calls. Thread i starts with index i, and the other indices are claimed in ascending order.
///
/// If a call throws, higher indices that have not started are skipped, and the exception of the lowest failing index is
/// rethrown. The threads are the OpenMP pool that LibTorch and the CPU kernels share, so nested loops and operators run
/// single-threaded.
void parallelFor(int count, const std::function<void(int index)>& body, int threadCount = getParallelThreadCount());

}  // namespace dn
