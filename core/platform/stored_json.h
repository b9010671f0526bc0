#pragma once

#include <filesystem>
#include <string_view>

#include "core/domain/error.h"
#include "core/platform/files.h"
#include "core/platform/json.h"

namespace dn {

/// A stored JSON format whose root object has the key "version".
struct VersionedJsonFormat {
    int maxVersion = 1;
    bool isVersionOptional = false;
    nlohmann::json::parser_callback_t callback;  ///< Passed to parseJson.
};

/// Throws Error, without a file name, if `version` is greater than `maxVersion`.
void requireSupportedVersion(double version, int maxVersion);

/// Throws Error, without a file name, if `value` of the key `field` is outside [minValue, maxValue].
void requireFieldInRange(std::string_view field, double value, double minValue, double maxValue);

/// Rethrows the current exception. An Error or a nlohmann::json::exception becomes an Error that names `file`.
[[noreturn]] void rethrowWithFileName(const std::filesystem::path& file);

/// Returns `convert(root)` for the JSON `text`, which is stored in `file`. Errors from the parser and from `convert`
/// are rethrown as an Error that names `file`, so `convert` must omit the file name.
template <class Converter>
auto parseStoredJson(const std::filesystem::path& file, std::string_view text, Converter convert,
                     const nlohmann::json::parser_callback_t& callback = {}) {
    try {
        return convert(parseJson(text, callback));
    } catch (...) {
        rethrowWithFileName(file);
    }
}

/// Like parseStoredJson, but first rejects a version greater than `format.maxVersion`.
template <class Converter>
auto parseVersionedJson(const std::filesystem::path& file, std::string_view text, const VersionedJsonFormat& format,
                        Converter convert) {
    const auto checkAndConvert = [&](const nlohmann::json& root) {
        if (!format.isVersionOptional || root.contains("version"))
            requireSupportedVersion(root.at("version").get<double>(), format.maxVersion);
        return convert(root);
    };
    return parseStoredJson(file, text, checkAndConvert, format.callback);
}

/// Applies parseVersionedJson to the contents of `file`.
template <class Converter>
auto readVersionedJson(const std::filesystem::path& file, const VersionedJsonFormat& format, Converter convert) {
    return parseVersionedJson(file, readText(file), format, convert);
}

}  // namespace dn
