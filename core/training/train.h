#pragma once

#include "core/domain/task.h"
#include "core/runs/run_directory.h"
#include "core/runs/train_options.h"
#include "core/training/resources.h"

namespace dn {

/// Trains into the run directory and returns the final status. A stop request saves a checkpoint and returns. A failure
/// is written to the status, then thrown; a rejected directory or a rejected --resume changes no file. Under mpirun or
/// srun this applies to rank 0; the worker ranks compute their shard of each step and return an empty status.
RunStatus train(const TrainOptions& options, const Task& task,
                const ResourceQuery& queryResources = AvailableResources::query);

}  // namespace dn
