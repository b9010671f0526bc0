#include <map>
#include <set>

#include "core/datasets/dataset_source.h"
#include "core/datasets/formats/common/class_list.h"
#include "core/datasets/formats/common/layer_builder.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/shape_rasterizer.h"
#include "core/datasets/formats/common/shapes.h"
#include "core/datasets/formats/common/splits.h"
#include "core/datasets/formats/yolo/yolo.h"
#include "core/datasets/formats/yolo/yolo_config.h"
#include "core/datasets/item_layers.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/io/own_output.h"
#include "core/platform/files.h"
#include "core/platform/text.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// Returns the key that pairs an image with its label file: the path without the extension and the last images/ or
/// labels/ component.
std::string makeYoloKey(const std::string& name) {
    std::string key = '/' + stripExtension(name);
    const std::string imagesComponent = "/images/";
    const std::size_t position = key.rfind(hasImageExtension(name) ? imagesComponent : "/labels/");
    if (position != std::string::npos) key.erase(position, imagesComponent.size() - 1);
    return key.substr(1);
}

/// Maps each key to the split that `config` declares, for images whose paths contain no split name.
std::map<std::string, std::string> readDeclaredSplits(const YoloConfig& config, const std::vector<std::string>& files) {
    const auto trimRelativePath = [](std::string path) {
        while (path.starts_with("./") || path.starts_with("../")) path.erase(0, path.find('/') + 1);
        return path.ends_with('/') ? path.substr(0, path.size() - 1) : path;
    };
    std::map<std::string, std::string> splits;
    for (const auto& [split, declaredPath] : config.splitPaths) {
        const std::string splitPath = trimRelativePath(declaredPath);
        if (std::ranges::binary_search(files, splitPath)) {
            for (const std::string& line : readLines(config.root / splitPath))
                splits.emplace(makeYoloKey(trimRelativePath(toForwardSlashes(line))), split);
        }
        for (const std::string& file : files) {
            if (file.starts_with(splitPath + '/')) splits.emplace(makeYoloKey(file), split);
        }
    }
    return splits;
}

ObjectRecord parseYoloRow(const std::string& row, const SourceFile& file, Size size) {
    std::vector<double> numbers;
    for (const std::string& word : splitText(row, " \t")) numbers.push_back(parseNumber(word));
    const auto found = file.classIds.find(std::to_string(toInteger(numbers.at(0))));
    if (found == file.classIds.end()) throw Error(i18n::tr("class index {:.15g} is not declared", numbers[0]));
    if (numbers.size() % 2 == 0) throw Error(i18n::tr("the coordinates are not x, y pairs"));
    std::vector<PointF> points;
    for (std::size_t index = 1; index < numbers.size(); index += 2) {
        if (std::max(std::abs(numbers[index]), std::abs(numbers[index + 1])) > maxYoloCoordinate)
            throw Error(i18n::tr("the coordinates are not normalised to 0..1"));
        points.push_back({numbers[index] * size.width, numbers[index + 1] * size.height});
    }
    ObjectRecord object{.classId = found->second};
    if (points.size() == 2) {
        const PointF center = points[0];
        const PointF halfSize{points[1].x / 2, points[1].y / 2};
        object.geometry = makeBoundingBoxGeometry(
            {{center.x - halfSize.x, center.y - halfSize.y}, {center.x + halfSize.x, center.y + halfSize.y}});
    } else {
        object.geometry = {GeometryKind::polygon, {std::move(points)}};
        object.region = fillCornerPolygon(object.geometry.parts, size);
    }
    return object;
}

LabelLayers loadYoloImage(const fs::path& labelFile, const std::string& name, const SourceFile& file, Size size,
                          Diagnostics& diagnostics) {
    LayerBuilder builder(yoloFormatName, diagnostics, labelFile, name);
    if (labelFile.empty())
        diagnostics.addImageNote(i18n::tr("Images without a label file were read as having no objects, as YOLO does"),
                                 name);
    int rowNumber = 0;
    for (const std::string& row : labelFile.empty() ? std::vector<std::string>() : readLines(labelFile)) {
        ++rowNumber;
        builder.addShape(i18n::tr("row {}", rowNumber),
                         [&] { return SourceShape{parseYoloRow(row, file, size), row, rowNumber}; });
    }
    return builder.finish(size, 0, {.fileKey = file.key});
}

/// YOLO has no background class, so class id = YOLO id + 1. The result's fields are "names" and "keys".
SourceFile addYoloClasses(const YoloConfig& config, const fs::path& source, ClassTable& classes) {
    classes = makeClassTable({"background"});
    std::map<std::string, std::string> names;
    for (const auto& [yoloId, name] : config.names) names[std::to_string(yoloId)] = name;
    SourceFile file = makeSourceFile(yoloFormatName, {}, {{"names", names}, {"keys", config.otherKeys}});
    for (const auto& [yoloId, name] : config.names) {
        checkClassCount(source, yoloId + std::size_t{2});
        const auto newId = static_cast<ClassId>(yoloId + 1);
        const auto existingClass =
            isSameClassName(name, "background") ? classes.begin() : std::ranges::find(classes, name, &ClassInfo::name);
        ClassId id = existingClass != classes.end() ? existingClass->id : newId;
        if (name == ignoreLabel) id = ignoreId;
        if (id == newId) classes.push_back({id, name, getPaletteColor(id)});
        file.classIds[std::to_string(yoloId)] = id;
    }
    return file;
}

}  // namespace

std::optional<DatasetIndex> readYolo(DatasetSource& source) {
    const std::optional<YoloConfig> config = findYoloConfig(source);
    if (!config) return std::nullopt;
    const fs::path& root = config->root;
    const std::vector<std::string> files = listDataFiles(root);
    const std::map<std::string, std::string> splits = readDeclaredSplits(*config, files);
    DatasetIndex datasetIndex{.allowsOverlap = true};
    const auto sourceFile =
        std::make_shared<const SourceFile>(addYoloClasses(*config, source.inputPath(), datasetIndex.classes));
    datasetIndex.sourceFiles = {*sourceFile};

    const auto addItem = [&](const std::string& key, const fs::path& image, const fs::path& labelFile) {
        DatasetItem item{key + image.extension().string(), image};
        if (const auto split = splits.find(key); split != splits.end() && !findSplitInPath(key))
            item.splits = {split->second};
        item.origin = ImageOrigin{yoloFormatName};
        setLayerLoader(item, 0,
                       [labelFile, name = item.name, sourceFile, diagnostics = source.diagnostics()](Size size) {
                           return loadYoloImage(labelFile, name, *sourceFile, size, *diagnostics);
                       });
        datasetIndex.items.push_back(std::move(item));
    };
    std::map<std::string, std::string> labelFiles;
    for (const std::string& file : files) {
        if (getLowercaseExtension(file) == ".txt") labelFiles[makeYoloKey(file)] = file;
    }
    std::set<std::string> labeledKeys;
    for (const std::string& file : files) {
        if (!hasImageExtension(file)) continue;
        const std::string key = makeYoloKey(file);
        const auto labelEntry = labelFiles.find(key);
        if (labelEntry != labelFiles.end()) labeledKeys.insert(key);
        if (labelEntry != labelFiles.end() || key != stripExtension(file))
            addItem(key, root / file, labelEntry != labelFiles.end() ? root / labelEntry->second : fs::path());
    }
    for (const auto& [key, file] : labelFiles) {
        if (labeledKeys.contains(key) || key == stripExtension(file) || getFileName(key) == "classes") continue;
        labeledKeys.insert(key);
        if (const auto image = source.findExternalImage(getFileName(key))) {
            addItem(key, *image, root / file);
        } else {
            source.diagnostics()->addProblem(i18n::tr("its image is missing").withFile(root / file));
        }
    }
    return labeledKeys.empty() ? std::nullopt : std::optional(std::move(datasetIndex));
}

}  // namespace dn
