#pragma once

#include "core/domain/task.h"
#include "core/runs/run_directory.h"
#include "core/training/training_clock.h"

namespace dn {

/// Connects the trainer to the run directory and the caller's task: publishes the status and handles pause and stop
/// requests.
class RunControl {
public:
    RunControl(RunDirectory directory, Task callerTask);
    RunControl(const RunControl&) = delete;
    RunControl& operator=(const RunControl&) = delete;
    ~RunControl() = default;

    const RunDirectory& directory() const { return directory_; }
    TrainingClock& clock() { return clock_; }
    RunStatus& status() { return status_; }

    /// The task for data preparation. Each progress report updates the run status and calls handleRequests().
    const Task& task() const { return task_; }

    /// Blocks while a pause is requested. Throws Cancelled if a stop is requested.
    void handleRequests();

    /// Writes run.json and reports the training progress to the caller's task.
    void publishStatus();

    /// While this is set, publishStatus() leaves run.json unchanged.
    void setReadOnly(bool isReadOnly) { isReadOnly_ = isReadOnly; }

private:
    RunDirectory directory_;
    Task callerTask_;
    Task task_;
    TrainingClock clock_;
    RunStatus status_;
    double lastPublishTime_ = 0;
    bool isReadOnly_ = false;
};

}  // namespace dn
