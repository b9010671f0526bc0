#include "app/cli/shared/evaluation_dataset.h"

#include <algorithm>
#include <format>

#include "app/cli/shared/batch_processor.h"
#include "core/datasets/open_dataset.h"
#include "core/domain/join.h"

namespace dn::cli {
namespace {

/// Returns the validation split, or "" if there is none. Scoring the training images too would inflate the scores.
std::string findValidationSplit(const std::filesystem::path& dataset, TiffPageMode pageMode) {
    const std::vector<std::string> splits = listSplits(dataset, pageMode);
    const auto found = std::ranges::find_if(splits, [](const std::string& name) { return name.starts_with("val"); });
    return found == splits.end() ? "" : *found;
}

std::vector<Sample> selectEvenlySpaced(std::vector<Sample> samples, std::size_t count) {
    if (count == 0 || count >= samples.size()) return samples;
    std::vector<Sample> selected;
    selected.reserve(count);
    for (std::size_t index = 0; index < count; ++index)
        selected.push_back(std::move(samples[index * samples.size() / count]));
    return selected;
}

}  // namespace

void EvaluationDataset::declareArguments(Arguments& arguments) {
    arguments.add("DATASET", "Labelled images, in any format that `convert` reads", &source_, Requirement::required);
    arguments.add("--split", "The split to score; by default the validation split, or else every image", &split_);
    arguments.add({{"limit", "Limit", "Score only so many images, evenly spaced; 0 for all", &limit_, 0, 1e9}});
    decodeFlags_.declareArguments(arguments);
}

void EvaluationDataset::open(const CommandContext& context, const ModelInfo& model) {
    const DecodeOptions decodeOptions = decodeFlags_.parseOptions(model.decodeOptions);
    if (split_.empty()) split_ = findValidationSplit(source_, decodeOptions.pageMode);
    CheckedDataset opened = openCheckedDataset(source_, split_, context.task, decodeOptions);
    dataset_ = {std::move(opened.dataset.classes), selectEvenlySpaced(std::move(opened.dataset.samples), limit_)};
    hasProblems_ = std::move(opened.hasProblems);
}

ClassMapping EvaluationDataset::createClassMapping(const ModelInfo& model, const Task& task) const {
    ClassMapping mapping(model.classes, classes());
    const std::string unknownClasses = join(mapping.unknownToModel(), ", ");
    if (!mapping.hasCommonClasses()) {
        throw Error(
            source_,
            std::format("the model {} has none of the data set's classes ({}); fine-tune it with `deconvnet train`",
                        model.name, unknownClasses));
    }
    if (!unknownClasses.empty()) task.reportNotice("the model does not know these classes: " + unknownClasses);
    if (!mapping.unknownToDataset().empty()) {
        task.reportNotice(std::format("the data set lacks these classes, which count as {}: {}",
                                      findBackgroundIndex(classes()) ? "its background" : "mistakes",
                                      join(mapping.unknownToDataset(), ", ")));
    }
    return mapping;
}

int EvaluationDataset::forEachSample(const CommandContext& context,
                                     const std::function<void(Image, Labels, const Task&)>& scoreSample) {
    const std::vector<Sample>& samples = dataset_.samples;
    bool hasAnyLabels = false;
    BatchProcessor batch(context);
    batch.forEach(
        "Evaluating", samples.size(), [&](std::size_t i) { return samples[i].imageFile; },
        [&](std::size_t i) { return std::pair(samples[i].readImage(), samples[i].readLabels()); },
        [&](std::size_t, std::pair<Image, Labels> sample, const Task& task) {
            const bool hasLabels =
                std::ranges::any_of(sample.second.classes.pixels(), [](ClassId id) { return id != ignoreId; });
            scoreSample(std::move(sample.first), std::move(sample.second), task);
            hasAnyLabels = hasAnyLabels || hasLabels;
            ++scoredCount_;
        });
    const int status = batch.finish();
    if (!hasAnyLabels) throw Error(source_, "there are no labelled pixels to score");
    return hasProblems_() ? exitFailure : status;
}

std::string EvaluationDataset::formatSummary() const {
    return std::format("{} image{}{}", scoredCount_, scoredCount_ == 1 ? "" : "s",
                       split_.empty() ? "" : " of " + split_);
}

}  // namespace dn::cli
