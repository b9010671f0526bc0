#pragma once

#include "core/runs/run_directory.h"
#include "core/training/augmentation/view_stream.h"
#include "core/training/distributed/process_group.h"

namespace dn {

/// Prepares the data and the weights for each step, on every rank: freezes weights, adds pseudo-labeled images, and
/// advances the view stream. The referenced objects must outlive it.
struct StagePreparer {
    const TrainOptions& options;
    const Recipe& recipe;
    Network& network;
    DatasetSplits& splits;
    TrainingSet& trainingSet;
    ExampleSampler& sampler;
    const TrainingClock& clock;
    const Task& task;
    int preparedCount = 0;
    std::optional<ViewStream> viewStream;

    /// Prepares all unprepared stages up to `stageIndex` (several after a resume).
    void prepareStages(int stageIndex, GradientComputer& gradientComputer);

    /// Returns the command's stage, restricted to the supported example kinds.
    TrainingStage prepareStep(const StepCommand& command, GradientComputer& gradientComputer);

private:
    void reloadSamples();
};

}  // namespace dn
