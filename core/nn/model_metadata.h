#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "core/domain/model.h"

namespace dn {

/// Input normalization: (pixel - mean) / deviation, in BGR order if `bgr` is set and otherwise in RGB order.
struct Preprocessing {
    bool bgr = false;
    std::array<float, 3> mean{123.675F, 116.28F, 103.53F};
    std::array<float, 3> deviation{58.395F, 57.12F, 57.375F};
};

/// A second pretrained encoder for the whole-image branch; see TunedEncoder.
struct TunedEncoderSpec {
    std::string name;         ///< "dinov2-small" or "dinov2-base".
    int tunedBlockCount = 0;  ///< How many of its last blocks are trained, and stored in the weight file.
    bool operator==(const TunedEncoderSpec&) const = default;
};

/// The model's configuration, stored in the weight file's header.
struct ModelMetadata {
    std::string architecture;
    ClassTable classes;
    Preprocessing preprocessing;
    /// The area in pixels that a window is resized to when `scale.zoom` is 0.
    int workingPixels = defaultWorkingPixels;
    float boxWeight = 0.5F;
    bool crfHelps = true;
    WorkingScale scale;
    bool separatesObjects = true;
    float promptTrust = 0;
    DecodeOptions decodeOptions;
    std::optional<TunedEncoderSpec> tunedEncoder;
};

using FileMetadata = std::map<std::string, std::string>;

FileMetadata serializeModelMetadata(const ModelMetadata& modelMetadata);

/// Throws Error, naming `file`, if the model metadata is missing, invalid or of a newer format version.
ModelMetadata parseModelMetadata(const FileMetadata& fileMetadata, const std::filesystem::path& file);

}  // namespace dn
