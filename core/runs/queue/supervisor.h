#pragma once

#include <filesystem>

#include "core/domain/task.h"

namespace dn {

/// Executes the queued runs in `runsDirectory`, oldest first, each as a child process `program train`, until the queue
/// is empty. Waits for any other supervisor of the directory, and records the cause if a trainer exits without
/// reporting one. A stop request is forwarded to the trainer. Returns the number of failed runs.
int superviseRuns(const std::filesystem::path& program, const std::filesystem::path& runsDirectory, const Task& task);

}  // namespace dn
