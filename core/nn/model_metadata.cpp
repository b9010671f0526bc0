#include "core/nn/model_metadata.h"

#include <limits>
#include <nlohmann/json.hpp>

#include "core/domain/tr.h"
#include "core/nn/backbones/dinov2.h"
#include "core/platform/class_json.h"
#include "core/platform/json.h"
#include "core/platform/json_fields.h"
#include "core/platform/stored_json.h"

namespace dn {
namespace {

/// A file has the lowest version that can represent it, so that older programs read as many files as they can.
constexpr int baseWeightsVersion = 2;
constexpr int tunedEncoderWeightsVersion = 3;
constexpr const char* modelMetadataKey = "deconvnet";

void validateModelMetadata(const ModelMetadata& metadata) {
    if (metadata.classes.empty() || std::ssize(metadata.classes) > maxClasses)
        throw Error(i18n::tr("the model has {} classes; expected 1 to {}", metadata.classes.size(), maxClasses));
    requireFieldInRange("workingPixels", metadata.workingPixels, 784, 4'000'000);
    requireFieldInRange("boxWeight", metadata.boxWeight, 0, 1);
    if (metadata.scale.zoom != 0) requireFieldInRange("zoom", metadata.scale.zoom, 0.001, 4);
    requireFieldInRange("overlap", metadata.scale.overlap, 28, 224);
    requireFieldInRange("speck", metadata.scale.minObjectArea, 0, std::numeric_limits<int>::max());
    requireFieldInRange("promptTrust", metadata.promptTrust, 0, 1);
    if (!metadata.tunedEncoder) return;
    Dinov2::getWidth(metadata.tunedEncoder->name);
    requireFieldInRange("tunedBlocks", metadata.tunedEncoder->tunedBlockCount, 0, Dinov2::blockCount);
}

}  // namespace

void visitJsonFields(Preprocessing& record, auto& fields) {
    fields.require("bgr", record.bgr);
    fields.require("mean", record.mean);
    fields.require("deviation", record.deviation);
}

void visitJsonFields(WorkingScale& record, auto& fields) {
    fields.require("zoom", record.zoom);
    fields.require("overlap", record.overlap);
    fields.require("speck", record.minObjectArea);
}

void visitJsonFields(TunedEncoderSpec& record, auto& fields) {
    fields.require("name", record.name);
    fields.require("tunedBlocks", record.tunedBlockCount);
}

void visitJsonFields(ModelMetadata& record, auto& fields) {
    fields.allow("architecture", record.architecture);
    fields.allow("classes", record.classes);
    fields.allow("preprocessing", record.preprocessing);
    fields.allow("workingPixels", record.workingPixels);
    fields.allow("boxWeight", record.boxWeight);
    fields.allow("crfHelps", record.crfHelps);
    fields.allow("scale", record.scale);
    fields.allow("separatesObjects", record.separatesObjects);
    fields.allow("promptTrust", record.promptTrust);
}

FileMetadata serializeModelMetadata(const ModelMetadata& modelMetadata) {
    nlohmann::json fields = modelMetadata;
    fields["version"] = modelMetadata.tunedEncoder ? tunedEncoderWeightsVersion : baseWeightsVersion;
    if (modelMetadata.tunedEncoder) fields["encoder"] = *modelMetadata.tunedEncoder;
    writeDecodeOptions(fields, modelMetadata.decodeOptions);
    return {{"format", "pt"}, {modelMetadataKey, toJsonString(fields)}};
}

ModelMetadata parseModelMetadata(const FileMetadata& fileMetadata, const std::filesystem::path& file) {
    const auto found = fileMetadata.find(modelMetadataKey);
    if (found == fileMetadata.end())
        throw Error(file,
                    i18n::tr("not a DeconvNet Workbench model: the metadata key '{}' is missing", modelMetadataKey));
    return parseVersionedJson(file, found->second, {.maxVersion = tunedEncoderWeightsVersion},
                              [](const nlohmann::json& fields) {
                                  auto modelMetadata = fields.get<ModelMetadata>();
                                  modelMetadata.decodeOptions = parseDecodeOptions(fields);
                                  if (fields.contains("encoder"))
                                      modelMetadata.tunedEncoder = fields.at("encoder").get<TunedEncoderSpec>();
                                  validateModelMetadata(modelMetadata);
                                  return modelMetadata;
                              });
}

}  // namespace dn
