#include "core/training/data/splits.h"

#include <format>
#include <map>

#include "core/datasets/open_dataset.h"
#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/platform/files.h"
#include "core/runs/run_files.h"
#include "core/training/checkpoint.h"
#include "core/training/initial_network.h"

namespace dn {
namespace {

DecodeOptions selectDecodeOptions(const TrainOptions& options) {
    // A resumed run keeps the decode options of its checkpoint.
    const auto checkpointMetadata = readSavedMetadata(RunDirectory{options.runDirectory}.checkpointFile());
    return (checkpointMetadata ? checkpointMetadata->decodeOptions : DecodeOptions())
        .withFallback(options.decodeOptions.parse());
}

/// Returns an empty name for a dataset without a training split.
std::string selectTrainingSplit(const TrainOptions& options) {
    if (!options.split.empty()) return options.split;
    const auto splitNames = listSplits(options.dataset, selectDecodeOptions(options).pageMode);
    const auto found =
        std::ranges::find_if(splitNames, [](const std::string& name) { return name.starts_with("train"); });
    return found != splitNames.end() ? *found : "";
}

std::vector<Sample> openValidationSplit(const TrainOptions& options, Dataset& training, const Task& task) {
    Dataset validation = openDataset(options.dataset, options.validationSplit, task, training.decodeOptions);
    if (validation.classes != training.classes)
        throw Error(options.dataset, i18n::tr("the training and validation splits have different classes"));
    // Without a training split, the training samples were drawn from the whole dataset.
    const auto validationNames = std::ranges::to<std::set>(validation.samples | std::views::transform(&Sample::name));
    if (selectTrainingSplit(options).empty() && validationNames.size() < training.samples.size())
        std::erase_if(training.samples, [&](const Sample& sample) { return validationNames.contains(sample.name); });
    return std::move(validation.samples);
}

void checkClasses(std::span<const IndexedSample> samples, const ClassTable& classes, const Task& task) {
    std::vector<std::string> presentClasses;
    std::vector<std::string> missingClasses;
    for (const auto& [info, imageCount] : std::views::zip(classes, countImagesByClass(samples, classes.size())))
        (imageCount > 0 ? presentClasses : missingClasses).push_back(info.name);
    if (presentClasses.empty()) throw Error(i18n::tr("no pixel of any image is labelled"));
    if (presentClasses.size() == 1) {
        throw Error(
            i18n::tr("only '{}' has labelled pixels, but training requires at least 2 classes: label another class, or "
                     "approve an image so that its unpainted pixels count as background",
                     presentClasses.front()));
    }
    if (!missingClasses.empty())
        task.reportNotice(
            i18n::tr("these classes have no examples, and will not be learned: {}", join(missingClasses, ", ")));
}

HoldOutInputs readHoldOutInputs(const TrainOptions& options, const Recipe& recipe,
                                std::span<const IndexedSample> samples) {
    std::string hashes;
    for (const IndexedSample& sample : samples) hashes += std::format("{} {}\n", sample.imageHash, sample.labelHash);
    HoldOutInputs inputs{computeSha256(hashes)};
    const RunDirectory run{options.runDirectory};
    if (!exists(run.checkpointFile())) {
        if (const auto file = findInitialModelFile(options, recipe))
            inputs.history = readTrainingHistory(*file).value_or(TrainingHistory());
    } else if (auto storedInputs = readTrainingState(run.checkpointFile()).holdOutInputs;
               storedInputs.datasetHash == inputs.datasetHash) {
        inputs = std::move(storedInputs);
    } else if (auto history = readTrainingHistory(run.checkpointFile())) {
        inputs.history = std::move(*history);
    } else if (exists(run.statusFile())) {
        // A checkpoint without a history has trained on every image that its run did not validate on.
        inputs.validationNames = readRunStatus(run).validationImages;
        for (const IndexedSample& sample : samples) {
            if (!std::ranges::contains(inputs.validationNames, sample.sample.name))
                inputs.history.imageHashes.insert(sample.imageHash);
        }
    }
    return inputs;
}

HoldOut selectHoldOut(const DatasetSplits& splits, double fraction) {
    const HoldOutInputs& inputs = splits.holdOutInputs;
    HoldOut listed;
    for (const IndexedSample& sample : splits.samples)
        (std::ranges::contains(inputs.validationNames, sample.sample.name) ? listed.validation : listed.training)
            .push_back(sample);
    if (!listed.validation.empty() && !listed.training.empty()) return listed;
    return holdOutSamples(splits.samples, splits.classes, fraction, inputs.history);
}

}  // namespace

bool DatasetSplits::benefitsFromRefit() const {
    constexpr double minTrainingFraction = 0.9;
    return holdOut.bandIndex >= 0 ||
           !std::ranges::equal(
               countImagesByClass(holdOut.training, classes.size()), countImagesByClass(samples, classes.size()),
               [](int trainingCount, int totalCount) { return trainingCount >= minTrainingFraction * totalCount; });
}

TrainingHistory DatasetSplits::getHistory(bool isRefit) const {
    TrainingHistory history{holdOutInputs.history.imageHashes, isRefit ? -1 : holdOut.bandIndex};
    for (const IndexedSample& sample : isRefit ? samples : holdOut.training)
        history.imageHashes.insert(sample.imageHash);
    return history;
}

Dataset openTrainingSplit(const TrainOptions& options, const Task& task) {
    Dataset dataset = openDataset(options.dataset, selectTrainingSplit(options), task, selectDecodeOptions(options));
    if (dataset.samples.empty()) throw Error(options.dataset, i18n::tr("there are no labelled training images"));
    std::multimap<std::string, Sample> samplesByHash;
    for (Sample& sample : dataset.samples) samplesByHash.emplace(computeSha256(sample.name), std::move(sample));
    dataset.samples.assign_range(samplesByHash | std::views::values | std::views::as_rvalue);
    return dataset;
}

DatasetSplits openSplits(const TrainOptions& options, const Recipe& recipe, const TrainingClock& clock,
                         const Task& task) {
    Dataset dataset = openTrainingSplit(options, task);
    DatasetSplits splits{dataset.classes, dataset.decodeOptions};
    splits.isHeldOut = options.validationSplit.empty();
    const auto validationSamples =
        splits.isHeldOut ? std::vector<Sample>() : openValidationSplit(options, dataset, task);
    splits.samples = indexSamples(dataset.samples, splits.classes, clock, task);
    checkClasses(splits.samples, splits.classes, task);
    splits.holdOutInputs = readHoldOutInputs(options, recipe, splits.samples);
    splits.holdOut = splits.isHeldOut
                         ? selectHoldOut(splits, recipe.validationFraction)
                         : HoldOut{splits.samples, indexSamples(validationSamples, splits.classes, clock, task)};
    orderByClassCoverage(splits.holdOut.validation);
    if (clock.isLimited()) orderByClassCoverage(splits.holdOut.training);
    return splits;
}

}  // namespace dn
