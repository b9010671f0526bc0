#include "core/training/train.h"

#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/write_error.h"
#include "core/runs/run_ownership.h"
#include "core/runs/stored_arguments.h"
#include "core/training/augmentation/example_sheet.h"
#include "core/training/disk_guard.h"
#include "core/training/distributed/worker.h"
#include "core/training/initial_network.h"
#include "core/training/trainer.h"
#include "core/training/validation/validation.h"

namespace dn {
namespace {

void writeExampleSheets(const TrainingSet& trainingSet, const Network& network, const Recipe& recipe,
                        const RunDirectory& run, int seed) {
    const ExampleSampler sampler(trainingSet, network, recipe);
    for (const TrainingStage& stage : recipe.stages) {
        const auto file = run.examplesDirectory() / std::filesystem::path(stage.name + ".png").filename();
        const Image sheet = renderExampleSheet(sampler, sampler.filterSupportedKinds(stage), trainingSet.classes(),
                                               RandomStream(seed, 0, 0));
        writeTrainerPng(file, encodeImage(file, sheet));
    }
}

void calibrateNetwork(Network& network, const TrainingSet& trainingSet, const Task& task) {
    constexpr std::size_t maxViewCount = 64;
    std::vector<View> views;
    for (const TrainingImage& image : trainingSet.training() | std::views::take(maxViewCount)) {
        if (image.views.empty()) continue;
        const PrecisionScope precision(network.runtime());
        const bool isEncoded = image.views.front().tokens.defined();
        views.push_back(isEncoded ? image.views.front()
                                  : network.createView(image.cachedTile->image, image.bounds, image.bounds.size(),
                                                       false, task.withoutProgress()));
    }
    network.calibrate(views);
}

RunState prepareAndTrain(const TrainOptions& options, RunControl& control, ProcessGroup& processGroup,
                         const ResourceQuery& queryResources) {
    const RunDirectory& run = control.directory();
    const Task& task = control.task();
    TrainingClock& clock = control.clock();
    const Recipe recipe = readRecipe(options);
    clock.setLimit(recipe.timeLimit);

    DatasetSplits splits = openSplits(options, recipe, clock, task);
    control.status().classes = splits.classes;
    const InitialNetwork initialNetwork = createInitialNetwork(options, recipe, splits, task);
    Network& network = *initialNetwork.network;
    if (std::filesystem::exists(run.checkpointFile())) {
        for (const auto& file : {run.checkpointFile(), run.bestModelFile()}) requireSameModel(file, network.metadata());
        control.setReadOnly(options.preview);
        control.publishStatus();
    }
    TrainingSet trainingSet(splits, network, recipe, run.featuresDirectory(), clock, task);
    if (recipe.isStreamed())
        trainingSet.replaceTrainingImages(
            ViewStream(splits.holdOut.training, network, recipe, options.seed).renderFirstViews());
    const DiskGuard diskGuard(run, network, trainingSet, recipe, queryResources);
    const Task guardedTask = diskGuard.wrapTask(task);
    if (clock.isLimited()) {
        diskGuard.requireSpaceForNextImage();
    } else {
        diskGuard.requireSpaceForAllImages();
    }
    writeExampleSheets(trainingSet, network, recipe, run, options.seed);
    if (options.preview) return RunState::stopped;

    try {
        // Without a time limit, the validation images wait for the first validation, so that training starts sooner.
        if (clock.isLimited()) trainingSet.encodeValidationImages(clock, guardedTask);
        trainingSet.encodeTrainingImages(recipe, clock, guardedTask);
        control.status().validationImages = trainingSet.getValidationNames();
        writePreviewImages(run, trainingSet);
        if (initialNetwork.isUntrained) calibrateNetwork(network, trainingSet, task);

        ExampleSampler sampler(trainingSet, network, recipe);
        StagePreparer setup{options, recipe, network, splits, trainingSet, sampler, clock, guardedTask};
        Trainer trainer(setup, control, processGroup);
        if (trainer.isAtStart() && initialNetwork.sourceFile) {
            const auto model = std::dynamic_pointer_cast<const NetworkModel>(
                loadModel({initialNetwork.sourceFile->string(), options.device, options.precision}, task));
            if (const auto score = evaluateBaselineModel(*model, network, trainingSet, clock, task.withoutProgress()))
                trainer.setInitialScore(*score);
        }
        return trainer.run() ? RunState::finished : RunState::stopped;
    } catch (const StorageError&) {
        // The cache can be recomputed, and run.json needs space to record the cause.
        removeFeatureCache(run);
        throw;
    } catch (const Error&) {
        if (std::filesystem::exists(run.root) && !diskGuard.hasSpaceForNextImage()) removeFeatureCache(run);
        throw;
    }
}

/// Throws Error if training would overwrite the run's model with one that is trained from step 0.
void requireNoModelLoss(const RunDirectory& run, bool resume) {
    const bool hasCheckpoint = std::filesystem::exists(run.checkpointFile());
    if (!hasCheckpoint && !std::filesystem::exists(run.bestModelFile())) return;
    if (!resume) {
        throw Error(
            run.root,
            i18n::tr("the directory already contains a run; add --resume to continue it, or choose another directory"));
    }
    // The first checkpoint follows step 1, so only a model of that step can exist without one after a kill.
    if (!hasCheckpoint && readRunStatus(run).bestStep > 1) {
        throw Error(run.checkpointFile(),
                    i18n::tr("the checkpoint is missing, so the run cannot be resumed; train into a "
                             "new directory, with --start set to this run's best.safetensors"));
    }
}

/// A worker rank can write to features/ before it receives a command from rank 0, so it also validates the directory.
void runWorkerRank(const TrainOptions& options, ProcessGroup& processGroup, const Task& task) {
    const RunDirectory run{options.runDirectory};
    try {
        requireTrainableDirectory(run);
    } catch (const Error&) {
        if (processGroup.broadcastCommand().kind == StepCommand::Kind::end) return;  // Rank 0 reports the error.
        throw;
    }
    runWorkerLoop(processGroup, options, run.featuresDirectory(), task);
}

}  // namespace

RunStatus train(const TrainOptions& options, const Task& task, const ResourceQuery& queryResources) {
    const RunDirectory run{options.runDirectory};
    ProcessGroup processGroup(options.seed, task);
    if (!processGroup.isRootRank()) {
        runWorkerRank(options, processGroup, task);
        return {};
    }
    RunControl control(run, task);
    requireTrainableDirectory(run);
    const auto lock = lockRun(run);
    requireNoModelLoss(run, options.resume);
    TrainOptions storedOptions = options;
    storedOptions.resume = storedOptions.preview = false;
    const std::vector<std::string> arguments = makeTrainArguments(storedOptions);
    RunStatus& status = control.status();
    status.arguments = makeArgumentsRelative(arguments, run.root);
    // An existing run keeps its status until the options are verified to match its checkpoint.
    control.setReadOnly(std::filesystem::exists(run.checkpointFile()));
    control.publishStatus();

    const auto finishRun = [&](RunState state, const Message& message) {
        std::error_code ignored;
        std::filesystem::remove(run.stopRequestFile(), ignored);
        std::filesystem::remove(run.pauseRequestFile(), ignored);
        if (state == RunState::finished) removeFeatureCache(run);
        status.state = state;
        status.message = makeMessageRelative(message, arguments, run.root);
        status.secondsLeft = 0;
        control.publishStatus();
    };
    const auto recordFailure = [&](const Message& cause) {
        try {
            finishRun(RunState::failed, cause);
        } catch (const Error& writeError) {
            task.reportNotice(writeError.message());
        }
        return Error(cause);
    };
    try {
        finishRun(prepareAndTrain(options, control, processGroup, queryResources), "");
    } catch (const Cancelled&) {
        finishRun(RunState::stopped, "");
    } catch (const c10::Error& error) {
        throw recordFailure(error.what_without_backtrace());
    } catch (const std::exception& error) {
        throw recordFailure(getErrorMessage(error));
    }
    return status;
}

}  // namespace dn
