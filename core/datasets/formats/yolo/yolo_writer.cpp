#include <yaml-cpp/yaml.h>

#include <cmath>
#include <format>
#include <map>
#include <set>

#include "core/datasets/formats/common/shape_rasterizer.h"
#include "core/datasets/formats/common/shape_writer.h"
#include "core/datasets/formats/yolo/yolo.h"
#include "core/domain/tr.h"
#include "core/image/polygon_fill.h"
#include "core/platform/text.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// Returns one polygon that visits each part in turn and retraces the connecting lines.
std::vector<PointF> joinPolygonParts(const std::vector<std::vector<PointF>>& parts) {
    std::vector<PointF> polygon;
    for (const std::vector<PointF>& part : parts) {
        polygon.append_range(part);
        if (parts.size() > 1) polygon.push_back(part.front());
    }
    for (std::size_t part = parts.size() - 1; part > 1; --part) polygon.push_back(parts[part - 1].front());
    return polygon;
}

/// Rounds to 7 decimals, in the direction that keeps the coordinate in its cell of the rasterizer's subpixel grid.
double normalizeCoordinate(double pixels, int side) {
    constexpr double scale = 1e7;
    const double nearest = std::round(pixels / side * scale);
    return (nearest + std::clamp(toSubpixel(pixels) - toSubpixel(nearest / scale * side), -1, 1)) / scale;
}

std::string formatYoloPoints(const std::vector<PointF>& points, Size size) {
    std::string text;
    for (const PointF& point : points)
        text += std::format(" {:.7f} {:.7f}", normalizeCoordinate(point.x, size.width),
                            normalizeCoordinate(point.y, size.height));
    return text;
}

/// Returns the pixels that the reader gives `coordinates`, which are rounded; none if it rejects them.
Region fillYoloPolygon(const std::string& coordinates, Size size) {
    const std::vector<std::string> words = splitText(coordinates, " ");
    std::vector<PointF> polygon;
    for (std::size_t index = 0; index < words.size(); index += 2) {
        const PointF point{parseNumber(words[index]), parseNumber(words[index + 1])};
        if (std::max(std::abs(point.x), std::abs(point.y)) > maxYoloCoordinate) return {};
        polygon.push_back({point.x * size.width, point.y * size.height});
    }
    return fillCornerPolygon({&polygon, 1}, size);
}

class YoloWriter : public ShapeWriter {
public:
    explicit YoloWriter(const ExportContext& context) : ShapeWriter(context, {}) {
        if (!files_.empty()) addSourceNames(files_.front());
        bool areIdsChanged = false;
        ClassTable sortedClasses = classes();
        std::ranges::sort(sortedClasses, {}, &ClassInfo::id);
        for (const ClassInfo& info : sortedClasses) {
            if (info.id == backgroundClassId() || indexByClass_.contains(info.id)) continue;
            const int index = names_.empty() ? 0 : names_.rbegin()->first + 1;
            indexByClass_[info.id] = index;
            names_[index] = info.name;
            areIdsChanged = areIdsChanged || index + 1 != info.id;
        }
        if (areIdsChanged) {
            diagnostics().addNote(i18n::tr(
                "Lost: YOLO numbers its classes from 0 without gaps, so the class ids changed; the names did not"));
        }
    }

    void addImage(const ExportEntry& entry, ExportImage image) override {
        std::ranges::stable_sort(image.shapes, {}, &ExportShape::position);
        const bool usesSourceIndices = image.source && !files_.empty() && image.source->fileKey == files_.front().key;
        std::string text;
        for (const ExportShape& shape : image.shapes) text += formatRow(entry, shape, usesSourceIndices);
        copyUprightImage(entry, fs::path("images") / getSplitDirectory(entry) / entry.stemWithExtension());
        writeFile(fs::path("labels") / getSplitDirectory(entry) / (entry.stem + ".txt"), text);
    }

    void finish(std::span<const ExportEntry> entries) override {
        std::set<std::string> splits;
        for (const ExportEntry& entry : entries) splits.insert(getSplitDirectory(entry));
        YAML::Emitter yaml;
        yaml << YAML::BeginMap;
        for (const std::string& split : splits) yaml << split << "images/" + split;
        for (const char* requiredSplit : {"train", "val"}) {
            if (splits.contains(requiredSplit)) continue;
            const std::string fallbackSplit = splits.contains("train") ? "train" : *splits.begin();
            yaml << requiredSplit << "images/" + fallbackSplit;
            diagnostics().addNote(i18n::tr("YOLO needs a {} split, so data.yaml gives it the images of {}",
                                           requiredSplit, fallbackSplit));
        }
        yaml << "names" << YAML::BeginMap;
        for (const auto& [index, name] : names_) yaml << index << YAML::DoubleQuoted << name;
        yaml << YAML::EndMap;
        for (const auto& [key, text] : otherKeys_) {
            if (!splits.contains(key)) yaml << key << (key == "nc" ? YAML::Node(names_.size()) : YAML::Load(text));
        }
        yaml << YAML::EndMap << YAML::Newline;
        writeFile("data.yaml", yaml.c_str());
    }

private:
    static std::string getSplitDirectory(const ExportEntry& entry) {
        return entry.splitDirectory.empty() && entry.splits.empty() ? "train" : entry.split;
    }

    /// A deleted class keeps its line, so that the other indices do not change.
    void addSourceNames(const SourceFile& file) {
        const Json fields = parseJson(file.fields);
        for (const auto& [indexText, classId] : file.classIds) {
            const int index = toInteger(parseNumber(indexText));
            const std::string name = jsonToString(getJsonMember(getJsonMember(fields, "names"), indexText.c_str()));
            names_[index] = findClassIndexById(classes(), classId) ? chooseLabel(classId, name) : name;
            indexByClass_.try_emplace(classId, index);
        }
        for (const auto& entry : getJsonMember(fields, "keys").items())
            otherKeys_[entry.key()] = jsonToString(entry.value());
    }

    std::string formatRow(const ExportEntry& entry, const ExportShape& shape, bool usesSourceIndices) const {
        const std::string sourceRow = shape.source ? shape.source->annotations[0].get<std::string>() : "";
        const std::string sourceIndex = sourceRow.substr(0, sourceRow.find_first_of(" \t"));
        const ClassId classId = shape.object->classId;
        const bool keepsIndex =
            usesSourceIndices &&
            std::ranges::contains(files_.front().classIds, std::pair<const std::string, ClassId>(sourceIndex, classId));
        if (!keepsIndex && !indexByClass_.contains(classId))
            throw Error(i18n::tr("the project has no class {}", classId));
        const std::string coordinates =
            shape.hasSourceGeometry() ? sourceRow.substr(sourceIndex.size()) : formatCoordinates(entry, shape);
        if (coordinates.empty()) return {};
        return (keepsIndex ? sourceIndex : std::to_string(indexByClass_.at(classId))) + coordinates + '\n';
    }

    std::string formatCoordinates(const ExportEntry& entry, const ExportShape& shape) const {
        const ObjectRecord& object = *shape.object;
        if (isBoxWithoutMask(object)) {
            const auto [low, high] = computeVertexBounds(object.geometry.parts);
            return formatYoloPoints({{(low.x + high.x) / 2, (low.y + high.y) / 2}, {high.x - low.x, high.y - low.y}},
                                    entry.size);
        }
        const auto formatParts = [&](const std::vector<std::vector<PointF>>& parts) {
            if (parts.size() > 1)
                diagnostics().addImageNote(i18n::tr("The parts of an object were joined by lines of no width"),
                                           entry.item->name);
            return formatYoloPoints(joinPolygonParts(parts), entry.size);
        };
        if (keepsPolygon(entry, shape, [&] { return fillYoloPolygon(formatParts(object.geometry.parts), entry.size); }))
            return formatParts(object.geometry.parts);
        if (object.region.empty()) return {};
        const ShapeContours contours = traceCornerContours(object.region);
        if (contours.hasHoles) addLoss(entry, Loss::holes);
        return formatParts(contours.parts);
    }

    std::vector<SourceFile> files_ = listOwnSourceFiles();
    std::map<int, std::string> names_;
    std::map<ClassId, int> indexByClass_;
    std::map<std::string, std::string> otherKeys_;
};

}  // namespace

DatasetFormat makeYoloFormat() {
    return {yoloFormatName, i18n::trLater("YOLO segmentation"), readYolo, makeWriter<YoloWriter>};
}

}  // namespace dn
