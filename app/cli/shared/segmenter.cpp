#include "app/cli/shared/segmenter.h"

#include <format>
#include <future>
#include <ranges>

#include "core/inference/presets.h"
#include "core/inference/proposals/edge_boxes.h"
#include "core/nn/load_model.h"
#include "core/platform/digest.h"

namespace dn::cli {

void Segmenter::declareArguments(Arguments& arguments, const std::set<std::string>& excludedOptions) {
    arguments.add(modelOptions_.options(), "Model");
    arguments.add({{"partner", "Partner", "A second model for the whole-image map, as in EDeconvNet", &partnerName_}},
                  "Model");
    const auto presetNames =
        getPresets() | std::views::transform(&Preset::name) | std::ranges::to<std::vector<std::string>>();
    arguments.addChoice(
        "--preset", "The method as in the paper, or in the authors' release; other flags change it", presetNames,
        [this](const std::string& name) { options_ = std::ranges::find(getPresets(), name, &Preset::name)->options; },
        "Method");
    std::vector<Option> methodOptions = options_.options();
    std::erase_if(methodOptions,
                  [&excludedOptions](const Option& option) { return excludedOptions.contains(option.name); });
    arguments.add(methodOptions, "Method");
}

std::shared_ptr<const Model> Segmenter::loadAdditionalModel(const std::string& name,
                                                            const CommandContext& context) const {
    return context.loadModel({name, modelOptions_.device, modelOptions_.precision}, context.task);
}

void Segmenter::loadModels(const CommandContext& context) {
    validateEdgeModel(options_.edgeModel);
    model_ = context.loadModel(modelOptions_, context.task);
    if (!partnerName_.empty()) {
        partner_ = loadAdditionalModel(partnerName_, context);
        validateEnsemblePartner(info(), partner_->info());
    }
    if ((options_.branch == Branch::boxes && !info().canScoreBoxes) ||
        (options_.branch == Branch::image && !info().canScoreImage && !partner_)) {
        throw UsageError(
            std::format("--path {} is not supported by the model {}", getEnumName(options_.branch), info().name));
    }
}

std::vector<std::filesystem::path> Segmenter::getModelFiles() const {
    return {resolveModelPath(modelOptions_.model), partnerName_.empty() ? "" : resolveModelPath(partnerName_),
            options_.edgeModel};
}

std::string Segmenter::loadModelsAndComputeDigest(const CommandContext& context) {
    // Concurrent with loading, since the paper's weights take a second to hash.
    auto fileDigests = std::async(std::launch::async, [files = getModelFiles()] {
        std::string digests;
        for (const std::filesystem::path& file : files) digests += (file.empty() ? "" : computeFileDigest(file)) + ' ';
        return digests;
    });
    loadModels(context);

    SegmentOptions options = options_;
    options.edgeModel.clear();  // Its contents matter, not its path.
    std::string settings = info().precision;
    for (const Option& option : options.options())
        settings += std::format(" {}={}", option.name, formatOptionValue(option));
    return computeDigest({fileDigests.get(), settings});
}

std::set<Stage> Segmenter::listStages() const {
    // The stages depend only on the models' metadata, so nothing is encoded.
    constexpr Box window{0, 0, 1, 1};
    Pipeline pipeline({.info = info(), .window = window}, options_);
    if (partner_) pipeline.setEnsemblePartner({.info = partner_->info(), .window = window});
    std::set<Stage> stages(std::from_range, pipeline.stages());
    stages.insert(pipeline.finalStage());
    return stages;
}

Segmentation Segmenter::segment(Image image, const RequestedOutputs& requestedOutputs, const Task& task) const {
    return segmentTiles(inferenceConfig(), std::make_shared<const Image>(std::move(image)), requestedOutputs, task);
}

}  // namespace dn::cli
