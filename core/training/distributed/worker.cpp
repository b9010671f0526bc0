#include "core/training/distributed/worker.h"

#include "core/platform/temporary_directory.h"
#include "core/training/initial_network.h"
#include "core/training/stage_preparer.h"

namespace dn {

void runWorkerLoop(ProcessGroup& processGroup, const TrainOptions& options,
                   const std::filesystem::path& featuresDirectory, const Task& task) {
    const Task silentTask{task.stop};  // Only rank 0 reports progress and notices.
    TrainingClock clock;
    Recipe recipe;
    DatasetSplits splits;
    std::optional<TrainingSet> trainingSet;
    std::shared_ptr<Network> network;
    std::shared_ptr<const std::filesystem::path> localFeaturesDirectory;
    std::exception_ptr exception;
    try {
        recipe = readRecipe(options);
        clock.setLimit(recipe.timeLimit);
        splits = openSplits(options, recipe, clock, silentTask);
        network = createInitialNetwork(options, recipe, splits, silentTask).network;
        // With a time limit, rank 0 may encode only some images, and waiting for it would consume the limit, so use a
        // private cache.
        if (clock.isLimited() && !options.preview) localFeaturesDirectory = makeTemporaryDirectory();
        trainingSet.emplace(splits, *network, recipe,
                            localFeaturesDirectory ? *localFeaturesDirectory : featuresDirectory, clock, silentTask);
        if (localFeaturesDirectory) trainingSet->encodeTrainingImages(recipe, clock, silentTask);
    } catch (const std::exception&) {
        exception = std::current_exception();
    }
    // If rank 0 failed too, it sends the end command and reports the error once.
    if (processGroup.broadcastCommand().kind == StepCommand::Kind::end) return;
    if (exception) std::rethrow_exception(exception);
    if (!localFeaturesDirectory) trainingSet->encodeTrainingImages(recipe, clock, silentTask);

    ExampleSampler sampler(*trainingSet, *network, recipe);
    StagePreparer stagePreparer{options, recipe, *network, splits, *trainingSet, sampler, clock, silentTask};
    Optimizer optimizer(*network, recipe);
    GradientComputer gradientComputer(*network, sampler, recipe);
    processGroup.broadcastState(*network, optimizer);
    network->train();
    for (StepCommand command = processGroup.broadcastCommand(); command.kind == StepCommand::Kind::step;
         command = processGroup.broadcastCommand()) {
        processGroup.computeStep(gradientComputer, stagePreparer.prepareStep(command, gradientComputer), command);
        optimizer.updateParameters(command.learningRate, command.step + 1);
    }
}

}  // namespace dn
