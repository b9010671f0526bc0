#include "core/io/run_detection.h"

#include <algorithm>
#include <optional>

#include "core/domain/error.h"
#include "core/io/tensor_file.h"
#include "core/platform/files.h"
#include "core/platform/json.h"

namespace dn {
namespace {

/// Returns nullopt if the file is missing, unreadable or not JSON.
std::optional<nlohmann::json> tryReadJson(const std::filesystem::path& file) {
    try {
        return parseJson(readText(file));
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool isTrainerCheckpoint(const std::filesystem::path& file) {
    try {
        const auto metadata = readTensorFile(file).metadata;
        return metadata.contains("deconvnet") && metadata.contains("position");
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

std::int64_t readFormatVersion(const std::filesystem::path& file, std::initializer_list<const char*> keys) {
    const auto fields = tryReadJson(file);
    if (!fields || !fields->contains("version") || !fields->at("version").is_number_integer()) return 0;
    const bool hasKeys = std::ranges::all_of(keys, [&](const char* key) { return fields->contains(key); });
    return hasKeys ? fields->at("version").get<std::int64_t>() : 0;
}

std::int64_t readRunStatusVersion(const std::filesystem::path& directory) {
    return readFormatVersion(directory / "run.json", {"state", "arguments", "validation_images"});
}

bool hasTrainerFiles(const std::filesystem::path& directory) {
    return readRunStatusVersion(directory) > 0 ||
           (!tryReadJson(directory / "run.json") && isTrainerCheckpoint(directory / "checkpoint.safetensors"));
}

}  // namespace dn
