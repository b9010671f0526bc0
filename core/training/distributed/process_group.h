#pragma once

#include "core/training/distributed/nccl.h"
#include "core/training/optim/gradient_computer.h"
#include "core/training/optim/optimizer.h"

namespace dn {

/// The command that rank 0 broadcasts to the worker ranks.
struct StepCommand {
    enum class Kind : std::uint8_t { begin, step, end };
    Kind kind = Kind::end;
    int stageIndex = 0;
    std::int64_t step = 0;
    double learningRate = 0;
    std::int64_t refitStep = -1;  ///< See TrainingState.
};

/// Data-parallel training. Only rank 0 owns the schedule, the clock and the run directory, and it broadcasts a command
/// for each step. The ranks therefore stay synchronized, and a pause only delays the next command. A single process is
/// a group of size 1.
class ProcessGroup {
public:
    ProcessGroup(int seed, Task task) : communicator_(task.stop), seed_(seed), task_(std::move(task)) {}
    ProcessGroup(const ProcessGroup&) = delete;
    ProcessGroup& operator=(const ProcessGroup&) = delete;

    /// On rank 0, broadcasts the end command so that the worker ranks exit.
    ~ProcessGroup();

    bool isRootRank() const { return communicator_.rank().index == 0; }

    /// Broadcasts rank 0's `command` and returns it on every rank.
    StepCommand broadcastCommand(StepCommand command = {});

    /// Broadcasts rank 0's weights and optimizer state. `network` must outlive the following steps.
    void broadcastState(const Network& network, const Optimizer& optimizer);

    /// Computes this rank's shard of the step and stores the gradients, averaged over all ranks, in the network.
    /// Returns the mean loss.
    Tensor computeStep(GradientComputer& gradientComputer, const TrainingStage& stage, const StepCommand& command);

private:
    Tensor averageGradientsAndLoss(const Tensor& loss);

    Communicator communicator_;
    int seed_;
    Task task_;
    std::vector<Tensor> parameters_;
    AllReduceFunction gpuAllReduce_;
    bool workersAwaitCommand_ = true;  ///< Whether the worker ranks are waiting for a command rather than for data.
    bool hasEnded_ = false;
};

/// Divides the stage's example counts by `rankCount`, rounding up. Counts that batch norm applies to are not reduced
/// below 2.
TrainingStage computeStageShard(TrainingStage stage, int rankCount);

}  // namespace dn
