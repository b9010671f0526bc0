#include "core/training/validation/validation.h"

#include <format>

#include "core/domain/parallel.h"
#include "core/evaluation/class_mapping.h"
#include "core/image/resample.h"
#include "core/inference/pipeline.h"
#include "core/io/image_file.h"
#include "core/nn/architectures.h"
#include "core/nn/layers/weight_init.h"
#include "core/platform/files.h"
#include "core/runs/run_ownership.h"
#include "core/runs/run_score.h"
#include "core/training/validation/prompt_guidance.h"
#include "core/training/validation/score_accumulator.h"

namespace dn {
namespace {

constexpr std::size_t previewCount = 4;

Size computePreviewSize(Size size) { return shrinkToArea(size, 100'000); }

LabelMap getGroundTruthIds(const DecodedTile& tile, const ClassTable& classes) {
    LabelMap ids = tile.labels.classes;
    for (ClassId& id : ids.pixels()) id = id == ignoreId ? ignoreId : classes[id].id;
    return ids;
}

struct TimeLimitExceeded : std::exception {};

/// One pipeline configuration.
struct TuningTrial {
    float boxWeight = 0;
    bool useCrf = false;
};

std::vector<TuningTrial> makeTuningTrials(const Network& network, bool shouldTune) {
    const bool hasBothBranches = network.capabilities().cropSide > 0 && network.capabilities().imageStride > 0;
    const float defaultWeight = network.metadata().boxWeight;
    if (!shouldTune) return {{defaultWeight, false}};
    // The CRF erases thin structures, so it is not the default for the head that detects them.
    const bool prefersCrf = !network.capabilities().predictsCores;
    std::vector<TuningTrial> trials{{defaultWeight, prefersCrf}, {defaultWeight, !prefersCrf}};
    for (const float weight : {0.0F, 0.25F, 0.5F}) {
        if (hasBothBranches && weight != defaultWeight)
            trials.insert(trials.end(), {{weight, prefersCrf}, {weight, !prefersCrf}});
    }
    return trials;
}

/// Returns a prediction for each trial. The trials with another box weight than the first are dropped once less than
/// `reservedSeconds` remain, since scoring hundreds of boxes is slow.
std::vector<Labels> predictTile(EncodedImage source, std::span<const TuningTrial> trials, bool includeObjects,
                                double reservedSeconds, const TrainingClock& clock, const Task& task) {
    const Task timeLimitedTask{task.stop, [&](const auto&... /*progress*/) {
                                   if (clock.remaining() < reservedSeconds) throw TimeLimitExceeded();
                               }};
    Pipeline pipeline(std::move(source), {});
    std::vector<Labels> predictions;
    try {
        for (const TuningTrial& trial : trials) {
            pipeline.setOptions({.boxWeight = trial.boxWeight});
            const Task& trialTask = trial.boxWeight == trials.front().boxWeight ? task : timeLimitedTask;
            const Stage stage{Branch::ensemble, trial.useCrf};
            Labels labels{pipeline.computeLabels(stage, trialTask)};
            if (includeObjects) {
                labels.objects = assignObjectIds(labels.classes, pipeline.source().window,
                                                 pipeline.computeObjectSeeds(stage, trialTask), pipeline.source().info);
            }
            predictions.push_back(std::move(labels));
        }
    } catch (const TimeLimitExceeded&) {
        return predictions;
    }
    return predictions;
}

struct TrialResult {
    ScoreAccumulator scores;
    std::vector<LabelMap> previews;
};

/// Returns the result of the best of `trials`. The first trial is the default configuration.
ValidationResult selectBestTrial(std::span<const TuningTrial> trials, std::span<TrialResult> results,
                                 const Network& network) {
    // Scores on a few images are noisy, so a later trial must be better by a margin. For small objects the other trials
    // are slow and can erase a class, and a class that was not learned would not show that.
    const bool hasSmallObjects = network.capabilities().predictsCores;
    const double minGain = hasSmallObjects ? 0.005 : 0.002;
    const bool keepsDefault = hasSmallObjects && std::ranges::any_of(results.front().scores.computeClassScores(),
                                                                     [](const ClassScore& score) {
                                                                         return score.iou.value_or(1) < minLearnedIou;
                                                                     });
    const auto computeScore = [&](std::size_t index) {
        return computeSelectionScore(results[index].scores.computeClassScores());
    };
    std::size_t bestIndex = 0;
    for (std::size_t index = 1; index < trials.size() && !keepsDefault; ++index) {
        if (computeScore(index) > computeScore(bestIndex) + minGain) bestIndex = index;
    }
    TrialResult& best = results[bestIndex];
    ValidationResult result{best.scores.createMetricRow(), network.metadata(), best.scores.computeClassScores(),
                            std::move(best.previews)};
    if (!result.row.meanIou) return result;
    result.metadata.boxWeight = trials[bestIndex].boxWeight;
    if (std::ranges::any_of(trials, &TuningTrial::useCrf)) result.metadata.crfHelps = trials[bestIndex].useCrf;
    return result;
}

ValidationResult runTrials(std::vector<TuningTrial> trials, bool mayScoreBoxes, const NetworkModel& model,
                           const Network& network, const TrainingSet& trainingSet, const TrainingClock& clock,
                           const Task& task) {
    const std::vector<std::string> names = trainingSet.getValidationNames();
    const std::span<const TrainingImage> images = trainingSet.validation();
    const bool includeObjects =
        std::ranges::any_of(images, &TrainingImage::hasObjectIds) &&
        (mayScoreBoxes || model.info().predictsInstanceMasks || !model.info().isTrainedOnInstances);
    // One tile for each thread; the paper's networks would take too much memory for that.
    const std::size_t batchSize =
        network.runtime().device.is_cpu() && network.backbone() != nullptr ? getParallelThreadCount() : 1;
    std::vector<TrialResult> results(trials.size(), {ScoreAccumulator(trainingSet.classes())});
    double batchSeconds = 0;  // Of the trials with the default box weight.
    std::size_t tileCount = 0;
    while (tileCount < images.size() && clock.remaining() >= batchSeconds) {
        const double startTime = clock.elapsed();
        const auto batch = images.subspan(tileCount, std::min(batchSize, images.size() - tileCount));
        const double reservedSeconds =
            batchSeconds * static_cast<double>(images.size() - tileCount) / static_cast<double>(batchSize);
        std::vector<std::vector<Labels>> predictions(batch.size());
        parallelFor(static_cast<int>(batch.size()), [&](int index) {
            const auto tile = trainingSet.loadTile(batch[index]);
            predictions[index] = predictTile(encodeTrainingImage(model, network, batch[index], tile, task), trials,
                                             includeObjects, reservedSeconds, clock, task);
        });
        batchSeconds = (clock.elapsed() - startTime) * std::min(1.0, 2.0 / static_cast<double>(trials.size()));
        for (const auto& [image, trialPredictions] : std::views::zip(batch, predictions)) {
            trials.resize(std::min(trials.size(), trialPredictions.size()));
            const auto tile = trainingSet.loadTile(image);
            const Labels groundTruth{getGroundTruthIds(*tile, trainingSet.classes()), tile->labels.objects};
            const auto imageIndex = static_cast<int>(std::ranges::find(names, image.sample.name) - names.begin());
            for (const auto& [result, prediction] : std::views::zip(results, trialPredictions)) {
                result.scores.addTile(imageIndex, groundTruth, prediction);
                const LabelMap& classes = prediction.classes;
                if (result.previews.size() < previewCount)
                    result.previews.push_back(
                        resampleIds(classes, classes.bounds(), computePreviewSize(classes.size())));
            }
        }
        tileCount += batch.size();
    }
    ValidationResult result = selectBestTrial(trials, results, network);
    result.tileCount = tileCount;
    result.isComplete = tileCount == images.size();
    return result;
}

}  // namespace

NetworkModel makeInferenceCopy(const Network& network, const Task& task) {
    const SkipWeightInitScope skipInit;
    const auto copy = makeNetwork(network.metadata(), network.runtime(), task);
    loadStateDict(*copy, {"the weights in training", getStateDict(network)});
    return {copy, "validation"};
}

EncodedImage encodeTrainingImage(const NetworkModel& model, const Network& network, const TrainingImage& image,
                                 const std::shared_ptr<const DecodedTile>& tile, const Task& task) {
    const std::shared_ptr<const Image> pixels(tile, &tile->image);
    View view = image.views.empty()
                    ? network.createView(*pixels, image.bounds, network.computeViewSize(image.window), false, task)
                    : image.views.front();
    return {model.encode(pixels, std::move(view)), model.info(), pixels, image.bounds};
}

ValidationResult validateNetwork(const Network& network, const TrainingSet& trainingSet,
                                 const ValidationOptions& options, const TrainingClock& clock, const Task& task) {
    const NetworkModel model = makeInferenceCopy(network, task);
    const bool shouldTunePrompts = options.shouldTune && model.info().supportsPrompts && model.info().canScoreImage;
    const float promptGuidanceWeight = shouldTunePrompts
                                           ? tunePromptGuidanceWeight(model, network, trainingSet, clock, task)
                                           : network.metadata().promptTrust;
    ValidationResult result = runTrials(makeTuningTrials(network, options.shouldTune), options.isLast, model, network,
                                        trainingSet, clock, task);
    result.metadata.promptTrust = promptGuidanceWeight;
    return result;
}

ValidationResult validateSavedModel(const NetworkModel& model, const Network& network, const TrainingSet& trainingSet,
                                    bool isTuned, const TrainingClock& clock, const Task& task) {
    return runTrials({{model.info().boxWeight, isTuned && model.info().benefitsFromCrf}}, true, model, network,
                     trainingSet, clock, task);
}

std::optional<double> evaluateBaselineModel(const NetworkModel& model, const Network& network, TrainingSet& trainingSet,
                                            const TrainingClock& clock, const Task& task) {
    const ClassMapping mapping(model.info().classes, trainingSet.classes());
    if (!mapping.unknownToModel().empty() || model.info().scale.zoom != network.metadata().scale.zoom ||
        trainingSet.validation().empty())
        return std::nullopt;
    trainingSet.encodeValidationImages(clock, task);
    ConfusionMatrix confusion;
    const double deadline = clock.elapsed() + clock.limit() / 10;
    for (const TrainingImage& image : trainingSet.validation()) {
        if (clock.elapsed() > deadline) return std::nullopt;
        const auto tile = trainingSet.loadTile(image);
        Pipeline pipeline(encodeTrainingImage(model, network, image, tile, task), {});
        confusion.add(getGroundTruthIds(*tile, trainingSet.classes()),
                      mapping.apply(pipeline.computeLabels(pipeline.finalStage(), task)));
    }
    return confusion.meanIou();
}

void writePreviewImages(const RunDirectory& run, const TrainingSet& trainingSet) {
    for (std::size_t index = 0; index < std::min(previewCount, trainingSet.validation().size()); ++index) {
        const auto tile = trainingSet.loadTile(trainingSet.validation()[index]);
        const Box bounds = tile->image.bounds();
        const Size size = computePreviewSize(bounds.size());
        const auto file = run.previewsDirectory() / std::format("{}.jpg", index);
        const std::string previousBytes = exists(file) ? readBytes(file) : "";
        writeImage(file, resampleImage(tile->image, bounds, size));
        if (readBytes(file) != previousBytes) removePreviewPredictions(run, index);
        writeLabelMap(run.previewsDirectory() / std::format("{}-truth.png", index),
                      resampleIds(getGroundTruthIds(*tile, trainingSet.classes()), bounds, size),
                      trainingSet.classes());
    }
}

}  // namespace dn
