#include "core/nn/load_model.h"

#include <format>
#include <mutex>
#include <set>

#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/nn/adapters/network_model.h"
#include "core/nn/adapters/sam2_model.h"
#include "core/nn/architectures.h"
#include "core/nn/layers/weight_init.h"
#include "core/nn/ops/fused.h"
#include "core/platform/digest.h"
#include "core/platform/hub/download.h"
#include "core/platform/locations.h"

namespace dn {
namespace {

constexpr const char* weightsExtension = ".safetensors";

std::array<std::filesystem::path, 2> getModelDirectories() {
    return {getBundledModelsDirectory(), getUserModelsDirectory()};
}

ModelMetadata readValidatedMetadata(const Weights& weights) {
    ModelMetadata metadata = parseModelMetadata(weights.metadata, weights.file);
    try {
        getModelArchitecture(metadata);
    } catch (const Error& error) {
        throw Error(weights.file, error.message());
    }
    return metadata;
}

/// The weight file is unmapped on return, before the network packs its weights.
std::shared_ptr<Network> loadNetwork(const std::filesystem::path& file, const Runtime& runtime, const Task& task) {
    const Weights weights = readWeights(file);
    const SkipWeightInitScope skipInit;
    auto network = makeNetwork(readValidatedMetadata(weights), runtime, task);
    loadStateDict(*network, weights);
    return network;
}

}  // namespace

std::filesystem::path resolveModelPath(const std::string& nameOrFile) {
    if (std::filesystem::is_regular_file(nameOrFile)) return nameOrFile;
    for (const auto& directory : getModelDirectories()) {
        if (auto file = directory / (nameOrFile + weightsExtension); std::filesystem::exists(file)) return file;
    }
    const std::vector<std::string> names = listModels();
    if (names.empty()) {
        throw Error(nameOrFile, i18n::tr("no such file, and there are no models in {} or {}",
                                         getModelDirectories()[0].string(), getModelDirectories()[1].string()));
    }
    throw Error(nameOrFile, i18n::tr("no such file or model; available models: {}", join(names, ", ")));
}

std::vector<std::string> listModels() {
    std::set<std::string> names;
    for (const auto& directory : getModelDirectories()) {
        std::error_code ignoredError;
        for (const auto& entry : std::filesystem::directory_iterator(directory, ignoredError)) {
            if (entry.path().extension() == weightsExtension) names.insert(entry.path().stem().string());
        }
    }
    for (const HubFile& encoder : getPretrainedFiles()) names.erase(encoder.name);
    std::vector<std::string> orderedNames(names.begin(), names.end());
    std::ranges::stable_partition(orderedNames, [](const std::string& name) { return name == defaultModelName; });
    return orderedNames;
}

ModelInfo readModelInfo(const std::string& nameOrFile) {
    const Weights weights = readWeights(resolveModelPath(nameOrFile));
    ModelInfo info = makeModelInfo(readValidatedMetadata(weights), weights.file);
    for (const auto& [name, tensor] : weights.tensors) {
        if (!name.ends_with(".mean") && !name.ends_with(".variance") && !name.starts_with("token"))
            info.parameterCount += tensor.numel();
    }
    return info;
}

std::shared_ptr<const Model> loadModel(const ModelOptions& options, const Task& task) {
    return translateTorchErrors([&] {
        const Runtime runtime = selectRuntime(options.device, options.precision, task);
        const auto file = resolveModelPath(options.model);
        return std::make_shared<NetworkModel>(loadNetwork(file, runtime, task), file);
    });
}

bool isStandalonePromptModel(const std::string& nameOrFile) {
    return nameOrFile == defaultPromptModelName ||
           (std::filesystem::is_regular_file(nameOrFile) &&
            readWeights(nameOrFile).tensors.contains("mask_decoder.iou_token.weight"));
}

std::shared_ptr<const PromptModel> loadPromptModel(const std::string& nameOrFile, const ModelOptions& options,
                                                   const Task& task) {
    return translateTorchErrors([&] {
        Runtime runtime = selectRuntime(options.device, options.precision, task);
        if (options.precision == Precision::automatic) runtime = enableInt16Gemm(runtime);
        auto cache = options.useEmbeddingCache ? sam2::EmbeddingCache::openUserCache() : sam2::EmbeddingCache({}, 0);
        if (nameOrFile != defaultPromptModelName)
            return createSam2Model(readWeights(nameOrFile), computeFileDigest(nameOrFile), runtime, std::move(cache));
        const HubFile& hubFile = getPretrainedFile(nameOrFile);
        const auto file = fetchHubFile(hubFile, task);
        // The GUI loads it both for prompts and for similar objects, which share one instance.
        static std::mutex mutex;
        static std::map<std::string, std::weak_ptr<const PromptModel>> instances;
        const std::scoped_lock lock(mutex);
        auto& entry = instances[std::format("{} {} {} {}", file.string(), runtime.device.str(), runtime.precision(),
                                            options.useEmbeddingCache)];
        auto model = entry.lock();
        if (!model) entry = model = createSam2Model(readWeights(file), hubFile.sha256, runtime, std::move(cache));
        return model;
    });
}

std::shared_ptr<const Model> createRandomModel(const std::string& architecture, const ModelOptions& options) {
    const Runtime runtime = selectRuntime(options.device, options.precision);
    return std::make_shared<NetworkModel>(makeNetwork({architecture, getVocClasses()}, runtime, {}), architecture);
}

}  // namespace dn
