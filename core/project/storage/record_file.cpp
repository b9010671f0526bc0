#include "core/project/storage/record_file.h"

#include <limits>
#include <ranges>

#include "core/domain/tr.h"
#include "core/platform/stored_json.h"
#include "core/project/labels/fill.h"
#include "core/project/storage/project_json.h"
#include "core/project/storage/record_json.h"

namespace dn {
namespace {

using Json = nlohmann::json;

constexpr std::int64_t maxRecordId = std::numeric_limits<RecordId>::max();

void appendLine(std::string& text, const Json& entry) { text.append(toJsonString(entry)).push_back('\n'); }

/// The header gets the number of records, which reveals a file that was truncated between two lines.
void writeLines(const std::filesystem::path& file, Json header, const std::string& recordLines) {
    header["records"] = std::ranges::count(recordLines, '\n');
    writeAtomically(file, std::array<std::string_view, 3>{toJsonString(header), "\n", recordLines});
}

Json makeHeader(Size imageSize, RecordId nextId) {
    return {{"version", projectVersion}, {"width", imageSize.width}, {"height", imageSize.height}, {"nextId", nextId}};
}

void appendRegionLines(std::string& text, const RegionsByLabel& regions) {
    for (const auto& [label, region] : regions)
        appendLine(text, {{"class", label.second}, {"region", regionToJson(region)}});
}

struct Header {
    double version = 0;
    Size size;
    LabelMapInfo labelMaps;
    std::optional<std::int64_t> recordCount;
};

Header applyHeader(const Json& entry, LabelLayers& layers) {
    const double version = entry.at("version");
    if (version > projectVersion) return {version};
    const auto parseSide = [&entry](const char* field) {
        return static_cast<int>(parseIntegerField(entry, field, 1, std::numeric_limits<int>::max()));
    };
    layers.objects.reserveIds(parseIntegerField(entry, "nextId", 1, maxRecordId));
    if (entry.contains("source")) layers.source = parseSource(entry["source"]);
    LabelMapInfo labelMaps{entry.value("classesDigest", ""), entry.value("objectsDigest", "")};
    if (entry.contains("background")) labelMaps.background = parseIntegerField(entry, "background", 0, maxClasses - 1);
    return {version,
            {parseSide("width"), parseSide("height")},
            labelMaps,
            parseIntegerField(entry, "records", 0, maxRecordId)};
}

void applyEntry(const Json& entry, LabelLayers& layers) {
    if (entry.contains("region")) {
        layers.regions.fill(parseRegion(entry["region"], layers.size()),
                            parseIntegerField(entry, "class", 0, ignoreId));
    } else if (entry.contains("remove")) {
        layers.objects.erase(parseIntegerField(entry, "remove", 1, maxRecordId));
    } else {
        layers.objects.insert(std::make_shared<const ObjectRecord>(parseObject(entry, layers.size())));
    }
}

Message describeDamage(std::size_t lineNumber, const Json& entry, const Message& cause) {
    const bool hasId = entry.is_object() && entry.contains("id") && entry["id"].is_number_unsigned();
    if (!hasId) return i18n::tr("the record on line {} is damaged: {}", lineNumber, cause);
    return i18n::tr("the record of object {} on line {} is damaged: {}", entry["id"].get<std::uint64_t>(), lineNumber,
                    cause);
}

}  // namespace

void writeRecordFile(const std::filesystem::path& file, const LabelLayers& layers, const LabelMapInfo& labelMaps) {
    Json header = makeHeader(layers.size(), layers.objects.nextId());
    header.update({{"classesDigest", labelMaps.classesDigest}, {"objectsDigest", labelMaps.objectsDigest}});
    if (labelMaps.background) header["background"] = *labelMaps.background;
    if (!layers.source.format.empty()) header["source"] = sourceToJson(layers.source);
    std::string text;
    LabelRunCollector collector;
    layers.regions.forEachRun([&collector](Span span, ClassId id) {
        if (id != unpaintedId) collector.add(span, {id});
    });
    appendRegionLines(text, collector.takeRegions());
    for (const ObjectPtr& object : layers.objects.list()) appendLine(text, objectToJson(*object));
    writeLines(file, std::move(header), text);
}

void writeChangeFile(const std::filesystem::path& file, const LabelChange& change, Size imageSize, RecordId nextId) {
    std::string text;
    // The runs overlap, so they are replayed to find each pixel's last class.
    RunLengthMap finalClasses(imageSize, unpaintedId);
    Region changedRegion;
    for (const LabelChange::RunChange& run : change.runs()) {
        finalClasses.fill(run.span, run.after);
        changedRegion.push_back(run.span);
    }
    LabelRunCollector collector;
    for (const Span& span : normalizeRegion(std::move(changedRegion)))
        finalClasses.forEachRun(span, [&collector](Span run, ClassId id) { collector.add(run, {id}); });
    appendRegionLines(text, collector.takeRegions());
    for (const auto& [id, objectChange] : change.objects()) {
        if (objectChange.before) appendLine(text, {{"remove", id}});
    }
    for (const auto& objectChange : change.objects() | std::views::values) {
        if (objectChange.after) appendLine(text, objectToJson(*objectChange.after));
    }
    writeLines(file, makeHeader(imageSize, nextId), text);
}

LabelMapInfo applyRecordFile(const std::filesystem::path& file, LabelLayers& layers, std::vector<Message>& problems) {
    const std::string text = readText(file);
    Header header{.size = layers.size()};
    const std::size_t oldProblemCount = problems.size();
    std::size_t lineNumber = 0;
    std::int64_t recordCount = 0;
    for (const auto characters : std::views::split(text, '\n')) {
        const std::string_view line(characters);
        ++lineNumber;
        if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
        Json entry;
        try {
            entry = parseJson(line);
            if (entry.contains("version")) {
                header = applyHeader(entry, layers);
            } else {
                applyEntry(entry, layers);
                ++recordCount;
            }
        } catch (const Error& error) {
            problems.push_back(describeDamage(lineNumber, entry, error.message()).withFile(file));
        } catch (const Json::exception& error) {
            problems.push_back(describeDamage(lineNumber, entry, getJsonErrorCause(error)).withFile(file));
        }
    }
    try {
        requireSupportedVersion(header.version, projectVersion);
    } catch (...) {
        rethrowWithFileName(file);
    }
    if (header.size != layers.size()) {
        throw Error(file, i18n::tr("the records are for {} x {} pixels, but the label maps have {} x {}",
                                   header.size.width, header.size.height, layers.size().width, layers.size().height));
    }
    if (problems.size() == oldProblemCount && header.recordCount != recordCount)
        problems.push_back(
            i18n::tr("the header is missing, or declares another number of records than the {} in the file",
                     recordCount)
                .withFile(file));
    return header.labelMaps;
}

}  // namespace dn
