#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/runs/queue/run_request.h"
#include "core/runs/train_options.h"

namespace dn {

// A directory of runs is also their queue. All state is in files, so any process can read or modify the queue at any
// time, and runs continue after the GUI exits. These functions throw Error.

/// Returns the run directories in `runsDirectory`, newest first.
std::vector<RunDirectory> listRuns(const std::filesystem::path& runsDirectory);

/// Returns "run-N", where N is one more than the highest existing number.
RunDirectory getNextRunDirectory(const std::filesystem::path& runsDirectory);

/// Queues `options.runDirectory` as a new run.
void queueNewRun(const TrainOptions& options);

/// Queues a stopped or failed run to resume from its checkpoint.
void requeueRun(const RunDirectory& run);

/// Starts `program queue RUNS` as a detached process, which executes the queued runs and exits. Call it after queueing.
void startSupervisor(const std::filesystem::path& program, const std::filesystem::path& runsDirectory);

void requestPause(const RunDirectory& run, bool paused);

/// Dequeues a waiting run, or requests its trainer to save a checkpoint and exit.
void requestStop(const RunDirectory& run);

/// Removes the files that the trainer and the queue created for an inactive run. Returns false if the directory remains
/// because it contains other files.
bool deleteRun(const RunDirectory& run);

enum class RunPhase : std::uint8_t { waiting, preparing, training, paused, stopped, finished, failed };

inline bool isActivePhase(RunPhase phase) { return phase <= RunPhase::paused; }

/// The actual state of a run, which can differ from run.json: a killed trainer leaves the state "training".
struct RunReport {
    RunPhase phase = RunPhase::stopped;
    RunStatus status;  ///< Its message contains the cause of any failure.
    bool isPauseRequested = false;
    bool isStopRequested = false;
    /// Modification time of best.safetensors, if it exists.
    std::optional<std::filesystem::file_time_type> bestModelTime;
};

/// Never throws: an unreadable run is reported as failed.
RunReport getRunReport(const RunDirectory& run);

}  // namespace dn
