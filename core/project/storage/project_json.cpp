#include "core/project/storage/project_json.h"

#include <charconv>
#include <cmath>
#include <format>

#include "core/domain/tr.h"
#include "core/platform/files.h"
#include "core/platform/stored_json.h"
#include "core/project/storage/record_json.h"
#include "core/project/storage/save_time.h"

namespace dn {
namespace {

using Json = nlohmann::json;

bool requireNumberInRange(int /*depth*/, Json::parse_event_t /*event*/, const Json& value) {
    constexpr double maxMagnitude = 1e9;
    if (value.is_number() && std::abs(value.get<double>()) > maxMagnitude) {
        throw Error(
            i18n::tr("the number {:.15g} exceeds the maximum magnitude of {:.15g}", value.get<double>(), maxMagnitude));
    }
    return true;
}

VersionedJsonFormat getProjectJsonFormat() { return {.maxVersion = projectVersion, .callback = requireNumberInRange}; }

void writeVersioned(const std::filesystem::path& file, Json root) {
    root["version"] = projectVersion;
    writeAtomically(file, toJsonString(root, 2) + '\n');
}

Json boxToJson(const Box& box) { return {box.x0, box.y0, box.x1, box.y1}; }

Box parseBox(const Json& entry) {
    const auto [x0, y0, x1, y1] = entry.get<std::array<int, 4>>();
    return {x0, y0, x1, y1};
}

/// The file size is a string, since it may exceed the range of the other numbers.
void writeIdentity(Json& root, const ImageIdentity& identity) {
    Json image = Json::object();
    if (const auto& fingerprint = identity.fingerprint) {
        image = {{"bytes", std::to_string(fingerprint->fileSize)}, {"blake2b", fingerprint->digest}};
        if (!fingerprint->page.empty()) image["page"] = fingerprint->page;
    }
    if (identity.z) image["z"] = *identity.z;
    if (identity.t) image["t"] = *identity.t;
    if (!image.empty()) root["image"] = image;
}

ImageIdentity parseIdentity(const Json& root) {
    const Json image = root.value("image", Json::object());
    ImageIdentity identity;
    if (image.contains("blake2b")) {
        ImageFingerprint fingerprint{0, image.at("blake2b"), image.value("page", "")};
        const std::string size = image.at("bytes");
        if (std::from_chars(size.data(), size.data() + size.size(), fingerprint.fileSize).ec != std::errc())
            throw Error(i18n::tr("the file size \"{}\" is not a number", size));
        identity.fingerprint = std::move(fingerprint);
    }
    if (image.contains("z")) identity.z = image.at("z").get<int>();
    if (image.contains("t")) identity.t = image.at("t").get<int>();
    return identity;
}

StoredStatus parseStatus(const Json& root) {
    const std::string status = root.at("status");
    if (status != "approved" && status != "in progress") throw Error(i18n::tr("unknown status \"{}\"", status));
    StoredStatus stored{status == "approved" ? ImageStatus::approved : ImageStatus::inProgress};
    stored.identity = parseIdentity(root);
    for (const Json& entry : root.value("rectangles", Json::array())) stored.approvedBoxes.push_back(parseBox(entry));
    for (const Json& entry : root.value("lines", Json::array())) {
        std::vector<PointF> points;
        for (const Json& point : entry.at("points")) points.push_back({point.at(0), point.at(1)});
        stored.lines.emplace_back(entry.at("object").get<ObjectId>(),
                                  Geometry{GeometryKind::polyline, {points}, entry.at("width")});
    }
    return stored;
}

ClassId parseClassId(const Json& value, int maxId) {
    const std::int64_t id = value;
    if (id < 0 || id > maxId) throw Error(i18n::tr("the class id {} is not between 0 and {}", id, maxId));
    return static_cast<ClassId>(id);
}

Json classToJson(const ClassInfo& info) {
    return {{"id", info.id},
            {"name", info.name},
            {"color", std::format("#{:02x}{:02x}{:02x}", info.color.r, info.color.g, info.color.b)}};
}

ClassInfo parseClass(const Json& entry) {
    const std::string color = entry.at("color");
    unsigned bits = 0;
    const char* end = color.data() + color.size();
    if (color.size() != 7 || color[0] != '#' || std::from_chars(color.data() + 1, end, bits, 16).ptr != end) {
        throw Error(i18n::tr("the colour \"{}\" is not of the form #rrggbb", color));
    }
    const auto extractByte = [bits](unsigned shift) { return static_cast<std::uint8_t>(bits >> shift); };
    return {parseClassId(entry.at("id"), maxClasses - 1),
            entry.at("name"),
            {extractByte(16), extractByte(8), extractByte(0)}};
}

ProjectSettings parseSettings(const Json& root) {
    ProjectSettings settings{.classes = {}};
    std::set<ClassId> seenIds;
    const auto parseUniqueClass = [&](const Json& entry) {
        ClassInfo info = parseClass(entry);
        if (!seenIds.insert(info.id).second) throw Error(i18n::tr("duplicate class id {}", info.id));
        for (const Json& attribute : entry.value("attributes", Json::array()))
            settings.attributes[info.id].push_back(parseAttributeDefinition(attribute));
        return info;
    };
    for (const Json& entry : root.at("classes")) {
        const ClassId id = settings.classes.emplace_back(parseUniqueClass(entry)).id;
        if (entry.value("hidden", false)) settings.hidden.insert(id);
        if (entry.value("locked", false)) settings.locked.insert(id);
    }
    for (const Json& entry : root.value("retired", Json::array())) {
        settings.retired.push_back(
            {parseUniqueClass(entry), parseClassId(entry.at("heir"), ignoreId), entry.value("rewritten", false)});
    }
    settings.allowsOverlap = root.value("overlap", false);
    settings.model = root.value("model", "");
    const Json mapping = root.value("mapping", Json::object());
    for (const auto& entry : mapping.items())
        settings.classMapping[entry.key()] = parseClassId(entry.value(), ignoreId);
    if (root.contains("dataset")) {
        auto& datasetClasses = settings.datasetClasses.emplace();
        for (const auto& entry : root.at("dataset").at("classes").items())
            datasetClasses[entry.key()] = parseClassId(entry.value(), maxClasses - 1);
    }
    settings.decodeOptions = parseDecodeOptions(root);
    return settings;
}

}  // namespace

ProjectSettings readSettingsFile(const std::filesystem::path& file) {
    return readVersionedJson(file, getProjectJsonFormat(), parseSettings);
}

void writeSettingsFile(const std::filesystem::path& file, const ProjectSettings& settings) {
    const auto classWithAttributesToJson = [&settings](const ClassInfo& info) {
        Json entry = classToJson(info);
        if (!settings.attributes.contains(info.id)) return entry;
        for (const AttributeDefinition& definition : settings.attributes.at(info.id))
            entry["attributes"].push_back(attributeDefinitionToJson(definition));
        return entry;
    };
    Json classes = Json::array();
    for (const ClassInfo& info : settings.classes) {
        Json& entry = classes.emplace_back(classWithAttributesToJson(info));
        if (settings.hidden.contains(info.id)) entry["hidden"] = true;
        if (settings.locked.contains(info.id)) entry["locked"] = true;
    }
    Json retired = Json::array();
    for (const RetiredClass& retiredClass : settings.retired) {
        retired.emplace_back(classWithAttributesToJson(retiredClass.info))
            .update({{"heir", retiredClass.replacement}, {"rewritten", retiredClass.isRewritten}});
    }
    Json root{
        {"classes", classes}, {"retired", retired}, {"model", settings.model}, {"mapping", settings.classMapping}};
    if (settings.allowsOverlap) root["overlap"] = true;
    if (settings.datasetClasses) root["dataset"]["classes"] = *settings.datasetClasses;
    writeDecodeOptions(root, settings.decodeOptions);
    writeVersioned(file, root);
}

StoredStatus readStatusFile(const std::filesystem::path& file) {
    return readVersionedJson(file, getProjectJsonFormat(), parseStatus);
}

void writeStatusFile(const std::filesystem::path& file, const StoredStatus& status) {
    Json root{{"status", status.status == ImageStatus::approved ? "approved" : "in progress"}};
    for (const Box& box : status.approvedBoxes) root["rectangles"].push_back(boxToJson(box));
    writeIdentity(root, status.identity);
    writeVersioned(file, root);
    markSaveTime(file);
}

void copyStatusFile(const std::filesystem::path& source, const std::filesystem::path& destination,
                    const ImageIdentity& identity) {
    Json root = readVersionedJson(source, getProjectJsonFormat(), [](const Json& stored) {
        parseStatus(stored);  // A damaged file is left as it is.
        return stored;
    });
    writeIdentity(root, identity);
    writeVersioned(destination, std::move(root));
    markSaveTime(destination);
}

int readFormatVersion(const std::filesystem::path& file) {
    return readVersionedJson(file, getProjectJsonFormat(),
                             [](const Json& root) { return root.at("version").get<int>(); });
}

StoredPrediction readPredictionFile(const std::filesystem::path& file) {
    return readVersionedJson(file, getProjectJsonFormat(), [](const Json& root) {
        StoredPrediction prediction{{root.at("model"), root.at("doubt"), root.at("disagreement")}};
        prediction.fingerprint = parseIdentity(root).fingerprint;
        prediction.scores.region = parseBox(root.at("region"));
        for (const Json& entry : root.at("classes")) prediction.classes.push_back(parseClass(entry));
        return prediction;
    });
}

void writePredictionFile(const std::filesystem::path& file, const StoredPrediction& prediction) {
    Json classes = Json::array();
    for (const ClassInfo& info : prediction.classes) classes.push_back(classToJson(info));
    const PredictionScores& scores = prediction.scores;
    Json root{{"model", scores.model},
              {"doubt", scores.uncertainty},
              {"disagreement", scores.disagreement},
              {"region", boxToJson(scores.region)},
              {"classes", classes}};
    writeIdentity(root, {prediction.fingerprint});
    writeVersioned(file, std::move(root));
}

}  // namespace dn
