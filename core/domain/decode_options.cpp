#include "core/domain/decode_options.h"

#include <charconv>

#include "core/domain/error.h"
#include "core/domain/translation.h"

namespace dn {
namespace {

IntensityRanges parseIntensity(const std::string& text) {
    const char* cursor = text.data();
    const char* end = cursor + text.size();
    const auto parseNumber = [&](int& number, char separator) {
        const auto [next, errorCode] = std::from_chars(cursor, end, number);
        cursor = next == end ? end : next + 1;
        return errorCode == std::errc() && (next == end || *next == separator);
    };
    IntensityRanges intensity;
    while (cursor != end) {
        auto& [black, white] = intensity.emplace_back();
        if (!parseNumber(black, '-') || !parseNumber(white, ',') || black < 0 || white <= black ||
            white > IntensityRange().white) {
            throw Error(joinMessages(
                {i18n::tr("the intensity is not BLACK-WHITE within 0 to 65535, such as 0-4095"), '"' + text + '"'},
                ": "));
        }
    }
    return intensity;
}

}  // namespace

TiffPageMode parsePageMode(const std::string& name) {
    if (const auto pageMode = parseEnum<TiffPageMode>(name)) return *pageMode;
    throw Error(joinMessages({i18n::tr("pages are auto, images or channels"), '"' + name + '"'}, ": "));
}

DecodeOptions DecodeOptions::withFallback(const DecodeOptions& fallback) const {
    return {pageMode == TiffPageMode::automatic ? fallback.pageMode : pageMode,
            intensity.empty() ? fallback.intensity : intensity};
}

RawDecodeOptions RawDecodeOptions::fromDecodeOptions(const DecodeOptions& decodeOptions) {
    RawDecodeOptions result{decodeOptions.pageMode};
    for (const auto& [black, white] : decodeOptions.intensity) {
        if (!result.intensity.empty()) result.intensity += ',';
        result.intensity.append(std::to_string(black)).append(1, '-').append(std::to_string(white));
    }
    return result;
}

DecodeOptions RawDecodeOptions::parse() const { return {pageMode, parseIntensity(intensity)}; }

std::vector<Option> RawDecodeOptions::options() {
    return {
        {.name = "pages",
         .label = i18n::tr("TIFF pages"),
         .help = i18n::tr("What the pages of a TIFF are; auto follows the project or the model, and then the file"),
         .value = EnumField(&pageMode)},
        {"intensity", i18n::tr("16-bit range"),
         i18n::tr("BLACK-WHITE for 16-bit images, such as 0-4095; by default the stored range, or else a measured one"),
         &intensity}};
}

}  // namespace dn
