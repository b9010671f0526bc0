#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/domain/model.h"

namespace dn {
class SimilarityModel;
}

namespace dn::ui {

using SimilarityModelLoader = std::function<std::shared_ptr<const SimilarityModel>(const ModelOptions&, const Task&)>;
using PromptModelLoader =
    std::function<std::shared_ptr<const PromptModel>(const std::string& nameOrFile, const ModelOptions&, const Task&)>;

/// The model functions that the application injects into the GUI, so that the GUI library does not link LibTorch and
/// tests can supply fakes. They correspond to the functions in core/nn/load_model.h.
struct Backend {
    std::function<std::shared_ptr<const Model>(const ModelOptions&, const Task&)> loadModel;
    std::function<ModelInfo(const std::string&)> describeModel;
    std::function<std::vector<std::string>()> listModels;
    std::function<std::vector<std::string>()> listDevices;
    std::filesystem::path cliExecutable;  ///< Path of the `deconvnet` executable, for training.
    std::function<std::vector<std::string>()> listArchitectures;
    PromptModelLoader loadPromptModel;          ///< If null, only the segmentation model's decoder answers prompts.
    SimilarityModelLoader loadSimilarityModel;  ///< If null, the commands that learn from examples are omitted.
};

}  // namespace dn::ui
