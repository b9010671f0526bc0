#include "core/training/initial_network.h"

#include <ATen/Context.h>
#include <torch/utils.h>

#include "core/domain/tr.h"
#include "core/nn/architectures.h"
#include "core/nn/backbones/vgg.h"
#include "core/nn/load_model.h"
#include "core/platform/hub/download.h"
#include "core/runs/run_directory.h"
#include "core/training/checkpoint.h"
#include "core/training/data/label_statistics.h"

namespace dn {
namespace {

constexpr const char* imageNetWeightsName = "vgg16";

constexpr const char* sceneArchitecture = "deconvnet-fast";
constexpr const char* smallObjectArchitecture = "deconvnet-fine";

/// Whether two architectures differ at most in their heads.
bool isSameArchitectureFamily(const std::string& a, const std::string& b) {
    const auto getFamily = [](const std::string& name) {
        return name == smallObjectArchitecture ? sceneArchitecture : name;
    };
    return getFamily(a) == getFamily(b);
}

/// Copies the settings that the final validation of a run tunes.
void copyTunedSettings(ModelMetadata& metadata, const ModelMetadata& source) {
    metadata.boxWeight = source.boxWeight;
    metadata.crfHelps = source.crfHelps;
    metadata.promptTrust = source.promptTrust;
}

/// Returns the recipe's encoder if it applies to this run. A preview only renders examples, so it skips the download.
std::optional<TunedEncoderSpec> selectRecipeEncoder(const TrainOptions& options, const EncoderRecipe& encoder,
                                                    const Runtime& runtime) {
    if (encoder.name.empty() || options.preview || (runtime.device.is_cpu() && !encoder.isUsedOnCpu))
        return std::nullopt;
    return TunedEncoderSpec{encoder.name, encoder.tunedBlockCount};
}

/// Takes the head and working scale from the run's checkpoint if it exists; otherwise derives them from the labels.
ModelMetadata adaptMetadataToLabels(ModelMetadata metadata, const TrainOptions& options, const Recipe& recipe,
                                    const DatasetSplits& splits, const Task& task) {
    metadata.decodeOptions = splits.decodeOptions;
    const bool canChangeHead =
        options.architecture.empty() && isSameArchitectureFamily(metadata.architecture, sceneArchitecture);
    const RunDirectory run{options.runDirectory};
    const auto checkpointMetadata = readSavedMetadata(run.checkpointFile());
    if (checkpointMetadata) {
        if (canChangeHead && isSameArchitectureFamily(checkpointMetadata->architecture, sceneArchitecture))
            metadata.architecture = checkpointMetadata->architecture;
        metadata.scale = checkpointMetadata->scale;
        metadata.tunedEncoder = checkpointMetadata->tunedEncoder;
        metadata.separatesObjects = checkpointMetadata->separatesObjects;
    } else if (recipe.selectScaleFromLabels) {
        std::vector<IndexedSample> indexedSamples = splits.samples;
        orderByClassCoverage(indexedSamples);
        const auto samples =
            std::ranges::to<std::vector>(indexedSamples | std::views::transform(&IndexedSample::sample));
        const LabelStatistics statistics = computeLabelStatistics(samples, splits.classes, task);
        if (canChangeHead)
            metadata.architecture = statistics.hasSmallObjects ? smallObjectArchitecture : sceneArchitecture;
        metadata.scale = statistics.scale;
        metadata.separatesObjects = statistics.hasInstances;
    }
    // This architecture may propose hundreds of boxes, and the CRF erases thin structures, so both stay disabled unless
    // the final validation shows a gain. The same makes a streamed recipe's intermediate models fast.
    if (metadata.architecture == smallObjectArchitecture ||
        (recipe.isStreamed() && metadata.architecture == sceneArchitecture)) {
        metadata.boxWeight = 0;
        metadata.crfHelps = false;
    }
    // A resumed finished run overwrites best.safetensors long before its final validation, so keep the tuned settings.
    if (const auto bestModelMetadata = checkpointMetadata ? readSavedMetadata(run.bestModelFile()) : std::nullopt)
        copyTunedSettings(metadata, *bestModelMetadata);
    return metadata;
}

/// Returns `weights` with one classifier row per class of `network`. Rows are copied by class name from
/// `sourceClasses`; the others keep their initial values.
Weights remapClassWeights(const Network& network, Weights weights, const ClassTable& sourceClasses) {
    const ClassTable& classes = network.metadata().classes;
    if (std::ranges::equal(classes, sourceClasses, {}, &ClassInfo::name, &ClassInfo::name)) return weights;
    // Without a common foreground class, copy no row: the source's background row would classify all new classes as
    // background.
    const bool hasCommonClasses = std::ranges::any_of(classes, [&](const ClassInfo& info) {
        return !isSameClassName(info.name, "background") && findClassIndexByName(sourceClasses, info.name);
    });
    for (const auto& [name, initialTensor] : getStateDict(network)) {
        // Maps classes to classes, so it cannot be copied by row.
        if (name.starts_with("upscore")) weights.tensors[name] = initialTensor;
        if (!name.contains("classes") || !weights.tensors.contains(name)) continue;
        auto shape = initialTensor.sizes().vec();
        shape[0] = std::ssize(sourceClasses);
        const Tensor sourceTensor = weights.at(name, shape);
        const Tensor rows = initialTensor.detach().cpu().clone();
        for (int row = 0; row < std::ssize(classes) && hasCommonClasses; ++row) {
            if (const auto sourceRow = findClassIndexByName(sourceClasses, classes[row].name))
                rows[row].copy_(sourceTensor[*sourceRow]);
        }
        weights.tensors[name] = rows;
    }
    return weights;
}

/// Returns the `start` option, or else Recipe::start, or "none" if those weights do not fit the architecture.
std::string selectInitialWeights(const TrainOptions& options, const Recipe& recipe) {
    if (!options.start.empty()) return options.start;
    const std::string& architecture = options.architecture.empty() ? recipe.architecture : options.architecture;
    const bool isCompatible = recipe.start == imageNetWeightsName
                                  ? getArchitecture(architecture).hasVggEncoder
                                  : isSameArchitectureFamily(architecture, recipe.architecture);
    return isCompatible ? recipe.start : "none";
}

}  // namespace

std::optional<std::filesystem::path> findInitialModelFile(const TrainOptions& options, const Recipe& recipe) {
    const std::string weightsName = selectInitialWeights(options, recipe);
    if (weightsName == "none" || weightsName == imageNetWeightsName) return std::nullopt;
    return resolveModelPath(weightsName);
}

InitialNetwork createInitialNetwork(const TrainOptions& options, const Recipe& recipe, const DatasetSplits& splits,
                                    const Task& task) {
    const Runtime runtime = selectRuntime(options.device, options.precision, task);
    at::manual_seed(options.seed);
    const std::string architecture = options.architecture.empty() ? recipe.architecture : options.architecture;
    const std::string weightsName = selectInitialWeights(options, recipe);
    if (weightsName == imageNetWeightsName && !getArchitecture(architecture).hasVggEncoder) {
        throw Error(i18n::tr("{} cannot be initialised from vgg16, which has different layers", architecture));
    }
    const auto modelFile = findInitialModelFile(options, recipe);
    const auto recipeEncoder = selectRecipeEncoder(options, recipe.encoder, runtime);
    if (!modelFile) {
        const auto network =
            makeNetwork(adaptMetadataToLabels(
                            {.architecture = architecture, .classes = splits.classes, .tunedEncoder = recipeEncoder},
                            options, recipe, splits, task),
                        runtime, task);
        // A preview only renders examples, so skip the 0.5 GB download.
        if (weightsName == imageNetWeightsName && !options.preview)
            loadVggWeights(*network, readWeights(fetchHubFile(getPretrainedFile(weightsName), task)));
        return {network};
    }

    const Weights weights = readWeights(*modelFile);
    const ModelMetadata sourceMetadata = parseModelMetadata(weights.metadata, weights.file);
    if (!options.architecture.empty() && !isSameArchitectureFamily(sourceMetadata.architecture, architecture)) {
        throw Error(weights.file,
                    i18n::tr("these weights are for {}, not {}", sourceMetadata.architecture, architecture));
    }
    ModelMetadata targetMetadata = sourceMetadata;
    targetMetadata.architecture = options.architecture.empty() ? sourceMetadata.architecture : architecture;
    targetMetadata.classes = splits.classes;
    // The heads of a model that has an encoder depend on it, so the recipe cannot replace or remove it.
    if (!targetMetadata.tunedEncoder) targetMetadata.tunedEncoder = recipeEncoder;
    copyTunedSettings(targetMetadata, ModelMetadata());
    const auto network =
        makeNetwork(adaptMetadataToLabels(targetMetadata, options, recipe, splits, task), runtime, task);
    Weights remappedWeights = remapClassWeights(*network, weights, sourceMetadata.classes);
    // A head or an encoder that the starting model lacks keeps its initial weights.
    if (network->metadata().architecture != sourceMetadata.architecture ||
        network->metadata().tunedEncoder != sourceMetadata.tunedEncoder)
        remappedWeights.tensors.merge(getStateDict(*network));
    loadStateDict(*network, remappedWeights);
    freezeWeights(*network, recipe.frozen);
    return {network, false, weights.file};
}

void freezeWeights(const Network& network, const std::vector<std::string>& prefixes) {
    for (const auto& item : network.named_parameters()) {
        const auto isPrefix = [&item](const std::string& prefix) { return item.key().starts_with(prefix); };
        if (std::ranges::any_of(prefixes, isPrefix)) item.value().requires_grad_(false);
    }
}

}  // namespace dn
