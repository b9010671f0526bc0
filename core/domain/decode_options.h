#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/domain/option.h"

namespace dn {

/// The sample values of a 16-bit image that map to black and white; values in between are mapped linearly.
struct IntensityRange {
    int black = 0;
    int white = 65'535;
    bool operator==(const IntensityRange&) const = default;
};

/// One range per channel; the last also applies to any further channels. Empty if unspecified.
using IntensityRanges = std::vector<IntensityRange>;

/// How the pages of a TIFF are interpreted. `automatic` treats them as channels if the file's metadata says so, and
/// otherwise as separate images.
enum class TiffPageMode : std::uint8_t { automatic, images, channels };

constexpr auto listEnumNames(TiffPageMode) {
    return std::to_array<EnumName<TiffPageMode>>(
        {{TiffPageMode::automatic, "auto"}, {TiffPageMode::images, "images"}, {TiffPageMode::channels, "channels"}});
}

/// Throws Error if no TiffPageMode has this name.
TiffPageMode parsePageMode(const std::string& name);

/// How image files are decoded for display and inference. Stored in each project and in each model.
struct DecodeOptions {
    TiffPageMode pageMode = TiffPageMode::automatic;
    IntensityRanges intensity;

    /// Returns a copy whose unspecified fields are taken from `fallback`.
    DecodeOptions withFallback(const DecodeOptions& fallback) const;

    /// Returns a copy with the intensity ranges that a model was trained with, if `modelOptions` specifies any.
    DecodeOptions withModelIntensity(const DecodeOptions& modelOptions) const {
        return DecodeOptions{pageMode, modelOptions.intensity}.withFallback(*this);
    }
    bool operator==(const DecodeOptions&) const = default;
};

/// DecodeOptions with the intensity ranges in the text form of command-line flags and files.
struct RawDecodeOptions {
    TiffPageMode pageMode = TiffPageMode::automatic;
    std::string intensity;  ///< Such as "0-4095", or "100-900,0-4095" for two channels.

    static RawDecodeOptions fromDecodeOptions(const DecodeOptions& decodeOptions);

    /// Throws Error if `intensity` is invalid.
    DecodeOptions parse() const;
    std::vector<Option> options();
};

}  // namespace dn
