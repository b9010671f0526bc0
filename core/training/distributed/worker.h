#pragma once

#include "core/runs/train_options.h"
#include "core/training/distributed/process_group.h"

namespace dn {

/// Runs a worker rank: prepares the same data as rank 0 and executes steps until it receives the end command.
/// `featuresDirectory` is where rank 0 stores its encoded images.
void runWorkerLoop(ProcessGroup& processGroup, const TrainOptions& options,
                   const std::filesystem::path& featuresDirectory, const Task& task);

}  // namespace dn
