#include "core/training/checkpoint.h"

#include <nlohmann/json.hpp>

#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/platform/json_fields.h"
#include "core/platform/stored_json.h"
#include "core/runs/run_score_json.h"

namespace dn {

void visitJsonFields(TrainingHistory& record, auto& fields) {
    fields.require("images", record.imageHashes);
    fields.require("heldOutBand", record.heldOutBand);
}

void visitJsonFields(TrainingState& record, auto& fields) {
    fields.require("step", record.step);
    fields.require("progress", record.progress);
    fields.require("seconds", record.elapsedSeconds);
    fields.require("validations", record.validationCount);
    fields.require("stage", record.stageIndex);
    fields.require("stageBestIou", record.stageBestIou);
    fields.require("stalledValidations", record.plateauValidationCount);
    fields.require("stallFactor", record.plateauRateFactor);
    fields.require("highestIou", record.maxIou);
    fields.require("keptIou", record.bestModelIou);
    fields.require("keptStep", record.bestModelStep);
    fields.require("startIou", record.initialIou);
    fields.allow("datasetHash", record.holdOutInputs.datasetHash);
    fields.allow("startHistory", record.holdOutInputs.history);
    fields.allow("validationNames", record.holdOutInputs.validationNames);
    fields.allow("refitStep", record.refitStep);
    fields.allow("lastGainScore", record.lastGainScore);
    fields.allow("lastGainStep", record.lastGainStep);
    fields.allow("convergenceFactor", record.convergenceFactor);
}

namespace {

constexpr const char* trainingStateKey = "position";
constexpr const char* validationHashKey = "validation_hash";
constexpr const char* scoreKey = "score";
constexpr const char* historyKey = "trained_on";
constexpr const char* optimizerPrefix = "optimiser.";

NamedTensors getFiniteStateDict(const Network& network) {
    NamedTensors stateDict = getStateDict(network);
    for (const auto& [name, tensor] : stateDict) {
        if (!tensor.detach().sum().isfinite().item<bool>()) {
            throw Error(i18n::tr("the weights '{}' are no longer finite; try a lower learning rate", name));
        }
    }
    return stateDict;
}

std::string formatClasses(const ClassTable& classes) {
    std::vector<std::string> entries;
    for (const ClassInfo& info : classes) entries.push_back(std::format("{}={}", info.id, info.name));
    return join(entries, ", ");
}

}  // namespace

void writeCheckpoint(const std::filesystem::path& file, const Network& network, const Optimizer& optimizer,
                     const TrainingState& state, const TrainingHistory& history) {
    NamedTensors tensors = getFiniteStateDict(network);
    for (const auto& [name, tensor] : getStateDict(optimizer)) tensors[optimizerPrefix + name] = tensor;
    FileMetadata metadata = serializeModelMetadata(network.metadata());
    metadata[trainingStateKey] = nlohmann::json(state).dump();
    metadata[validationHashKey] = state.validationHash;
    metadata[historyKey] = nlohmann::json(history).dump();
    writeWeights(file, tensors, metadata);
}

std::optional<ModelMetadata> readSavedMetadata(const std::filesystem::path& file) {
    if (!std::filesystem::exists(file)) return std::nullopt;
    return parseModelMetadata(readWeights(file).metadata, file);
}

void requireSameModel(const std::filesystem::path& file, const ModelMetadata& expected) {
    const auto saved = readSavedMetadata(file);
    if (!saved) return;
    const auto isSameClass = [](const ClassInfo& a, const ClassInfo& b) {
        return a.id == b.id && isSameClassName(a.name, b.name);
    };
    if (!std::ranges::equal(saved->classes, expected.classes, isSameClass)) {
        throw Error(file, i18n::tr("the run's classes ({}) differ from the data set's ({}); train into a new "
                                   "directory, with --start set to this run's best.safetensors",
                                   formatClasses(saved->classes), formatClasses(expected.classes)));
    }
    if (saved->architecture != expected.architecture)
        throw Error(file, i18n::tr("the run's architecture is {}, not {}", saved->architecture, expected.architecture));
}

TrainingState readTrainingState(const std::filesystem::path& checkpointFile) {
    const FileMetadata metadata = readWeights(checkpointFile).metadata;
    if (!metadata.contains(trainingStateKey))
        throw Error(checkpointFile, i18n::tr("not a checkpoint: the metadata key '{}' is missing", trainingStateKey));
    TrainingState state = parseStoredJson(checkpointFile, metadata.at(trainingStateKey),
                                          [](const nlohmann::json& fields) { return fields.get<TrainingState>(); });
    if (metadata.contains(validationHashKey)) state.validationHash = metadata.at(validationHashKey);
    return state;
}

TrainingState readCheckpoint(const std::filesystem::path& file, Network& network, Optimizer& optimizer) {
    Weights weights = readWeights(file);
    loadStateDict(network, weights);
    // A checkpoint of a recipe without weight averaging has no averages, so they start at its weights.
    optimizer.resetAverages();
    for (const auto& [name, tensor] : getStateDict(optimizer)) {
        if (name.ends_with(Optimizer::averageSuffix)) weights.tensors.try_emplace(optimizerPrefix + name, tensor);
    }
    loadStateDict(optimizer, weights, optimizerPrefix);
    return readTrainingState(file);
}

std::optional<TrainingHistory> readTrainingHistory(const std::filesystem::path& file) {
    const FileMetadata metadata = readWeights(file).metadata;
    if (!metadata.contains(historyKey)) return std::nullopt;
    return parseStoredJson(file, metadata.at(historyKey),
                           [](const nlohmann::json& fields) { return fields.get<TrainingHistory>(); });
}

void writeModel(const std::filesystem::path& file, const Network& network, const ModelMetadata& modelMetadata,
                bool useFp16, const std::optional<ModelScore>& score, const std::optional<TrainingHistory>& history) {
    NamedTensors tensors = getFiniteStateDict(network);
    for (auto& [name, tensor] : tensors) {
        if (useFp16 && tensor.dim() > 1) tensor = tensor.detach().to(torch::kHalf);
    }
    FileMetadata metadata = serializeModelMetadata(modelMetadata);
    if (score) {
        nlohmann::json fields{
            {"mean_iou", score->meanIou}, {"step", score->step}, {validationHashKey, score->validationHash}};
        fields["tiles"] = score->tileCount;
        if (score->details) fields["details"] = serializeRunScore(*score->details);
        metadata[scoreKey] = fields.dump();
    }
    if (history) metadata[historyKey] = nlohmann::json(*history).dump();
    writeWeights(file, tensors, metadata);
}

std::optional<ModelScore> readModelScore(const std::filesystem::path& file) {
    const FileMetadata metadata = readWeights(file).metadata;
    if (!metadata.contains(scoreKey)) return std::nullopt;
    return parseStoredJson(file, metadata.at(scoreKey), [](const nlohmann::json& fields) {
        return ModelScore{
            fields.at("mean_iou"), fields.at("step"), fields.at(validationHashKey),
            fields.contains("details") ? std::optional(parseRunScore(fields.at("details"))) : std::nullopt,
            fields.value("tiles", SIZE_MAX)};
    });
}

}  // namespace dn
