#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "core/inference/tiled_inference.h"

namespace dn::cli {

/// The flags and models shared by all commands that segment, so that they behave identically.
class Segmenter {
public:
    /// `excludedOptions` names the segmentation options that do not apply to the command.
    void declareArguments(Arguments& arguments, const std::set<std::string>& excludedOptions = {});

    /// Throws UsageError if the models do not support the branch that --path selects.
    void loadModels(const CommandContext& context);

    /// Calls loadModels, and returns a digest of everything besides the image that affects the results: the contents of
    /// the model files, the precision and the options.
    std::string loadModelsAndComputeDigest(const CommandContext& context);

    /// Returns the files of the model, the partner and the edge model. Unused ones are empty paths.
    std::vector<std::filesystem::path> getModelFiles() const;

    /// Returns the stages that RequestedOutputs::allStages produces, including the final one.
    std::set<Stage> listStages() const;

    /// Loads another model with the same device and precision.
    std::shared_ptr<const Model> loadAdditionalModel(const std::string& name, const CommandContext& context) const;

    const ModelInfo& info() const { return model_->info(); }
    const SegmentOptions& options() const { return options_; }
    std::string partnerName() const { return partner_ ? partner_->info().name : ""; }
    InferenceConfig inferenceConfig() const { return {*model_, partner_.get(), options_}; }
    Segmentation segment(Image image, const RequestedOutputs& requestedOutputs, const Task& task) const;

private:
    ModelOptions modelOptions_;
    std::string partnerName_;
    SegmentOptions options_;
    std::shared_ptr<const Model> model_;
    std::shared_ptr<const Model> partner_;
};

}  // namespace dn::cli
