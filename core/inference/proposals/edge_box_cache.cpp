#include <format>
#include <nlohmann/json.hpp>

#include "core/domain/tr.h"
#include "core/inference/proposals/edge_boxes.h"
#include "core/platform/files.h"
#include "core/platform/json_fields.h"
#include "core/platform/stored_json.h"

namespace dn {

void visitJsonFields(Box& record, auto& fields) {
    fields.require("x0", record.x0);
    fields.require("y0", record.y0);
    fields.require("x1", record.x1);
    fields.require("y1", record.y1);
}

void visitJsonFields(Proposal& record, auto& fields) {
    fields.require("box", record.box);
    fields.require("objectness", record.objectness);
}

namespace {

constexpr int edgeBoxCacheVersion = 1;

/// The name encodes all inputs and the format version, so a stale cache file never matches.
std::string makeCacheFileName(const Image& image, int maxCount, const std::filesystem::path& edgeModel) {
    const std::string pixelDigest =
        computeSha256({reinterpret_cast<const char*>(image.data()), image.pixels().size_bytes()});
    const std::string edgeModelKey =
        edgeModel.empty() ? "" : std::format("{} {}", edgeModel.filename().string(), file_size(edgeModel));
    const std::string digest =
        computeSha256(std::format("{} {} {} {}", pixelDigest, image.width(), maxCount, edgeModelKey));
    return std::format("{}.v{}.json", digest.substr(0, 24), edgeBoxCacheVersion);
}

}  // namespace

std::vector<Proposal> loadOrComputeEdgeBoxes(const Image& image, int maxCount, const std::filesystem::path& edgeModel,
                                             const std::filesystem::path& cacheDirectory) {
    if (cacheDirectory.empty()) return computeEdgeBoxes(image, image.bounds(), maxCount, edgeModel);
    validateEdgeModel(edgeModel);
    const auto file = cacheDirectory / makeCacheFileName(image, maxCount, edgeModel);
    if (!std::filesystem::exists(file))
        writeAtomically(file, nlohmann::json(computeEdgeBoxes(image, image.bounds(), maxCount, edgeModel)).dump());
    const std::string text = readBytes(file);
    try {
        return parseStoredJson(file, text,
                               [](const nlohmann::json& root) { return root.get<std::vector<Proposal>>(); });
    } catch (const Error& error) {
        throw Error(i18n::tr("{}; delete this corrupt cache file to recompute the proposals", error.message()));
    }
}

}  // namespace dn
