#include "core/datasets/formats/yolo/yolo_config.h"

#include <yaml-cpp/yaml.h>

#include <format>

#include "core/datasets/formats/common/class_list.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/source_fields.h"
#include "core/domain/tr.h"
#include "core/platform/files.h"
#include "core/platform/text.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxYamlBytes = 1'000'000;

/// `download` is a script that would fetch the original dataset over an export.
std::map<std::string, std::string> collectOtherYamlKeys(const YAML::Node& yaml) {
    constexpr std::array<std::string_view, 6> regeneratedKeys{"names", "path", "train", "val", "test", "download"};
    std::map<std::string, std::string> keys;
    for (const auto& entry : yaml) {
        const std::string key = entry.first.Scalar();
        const bool isSplitPath = entry.second.IsScalar() && entry.second.Scalar() == "images/" + key;
        if (std::ranges::contains(regeneratedKeys, key) || isSplitPath) continue;
        keys[key] = YAML::Dump(entry.second.IsScalar() ? YAML::Node(removeAbsolutePath(entry.second.Scalar()))
                                                       : YAML::Node(entry.second));
    }
    return keys;
}

YoloConfig parseYoloConfig(const YAML::Node& yaml, const fs::path& file, DatasetSource& source) {
    YoloConfig config{.root = file.parent_path(), .otherKeys = collectOtherYamlKeys(yaml)};
    const YAML::Node names = yaml["names"];
    for (const auto& entry : names) {
        const int id = names.IsMap() ? toInteger(entry.first.as<double>()) : static_cast<int>(config.names.size());
        if (id < 0) throw Error(file, i18n::tr("'names' has the negative class index {}", id));
        checkClassCount(file, id + std::size_t{2});
        const std::string name = normalizeName(names.IsMap() ? entry.second.Scalar() : entry.Scalar());
        config.names[id] = name.empty() ? std::format("class_{}", id + 1) : name;
    }
    // `path` often refers to another machine, so use it only if there is no images directory next to the YAML file.
    if (const YAML::Node path = yaml["path"]; path && !fs::exists(config.root / "images")) {
        const fs::path declaredPath = config.root / toForwardSlashes(path.Scalar());
        if (source.canRead(declaredPath) && fs::is_directory(declaredPath))
            config.root = declaredPath.lexically_normal();
    }
    for (const char* split : {"train", "val", "test"}) {
        const YAML::Node splitNode = yaml[split];
        if (!splitNode) continue;
        if (splitNode.IsScalar()) config.splitPaths.emplace_back(split, toForwardSlashes(splitNode.Scalar()));
        if (!splitNode.IsSequence()) continue;
        for (const auto& pathNode : splitNode)
            config.splitPaths.emplace_back(split, toForwardSlashes(pathNode.Scalar()));
    }
    return config;
}

}  // namespace

std::optional<YoloConfig> findYoloConfig(DatasetSource& source) {
    for (const char* extension : {".yaml", ".yml"}) {
        for (const std::string& name : source.findFilesWithSuffix(extension)) {
            const fs::path file = source.root() / name;
            if (fs::file_size(file) > maxYamlBytes)
                throw Error(file, i18n::tr("the YAML file exceeds the size limit of 1 MB"));
            const std::string text = readText(file);
            if (!text.contains("names")) continue;
            try {
                const YAML::Node yaml = YAML::Load(text);
                if (yaml.IsMap() && yaml["names"] && yaml["names"].size() > 0)
                    return parseYoloConfig(yaml, file, source);
            } catch (const YAML::Exception& error) {
                throw Error(file, i18n::tr("invalid YAML at line {}: {}", error.mark.line + 1, error.msg));
            }
        }
    }
    // Annotation tools write classes.txt instead of a YAML file.
    const auto isLabelFile = [](const std::string& name) {
        return ('/' + name).contains("/labels/") && !name.ends_with("classes.txt");
    };
    if (std::ranges::none_of(source.findFilesWithSuffix(".txt"), isLabelFile)) return std::nullopt;
    const std::optional<ClassList> list = findClassList(source);
    if (!list)
        throw Error(source.inputPath(),
                    i18n::tr("contains YOLO labels, but no data.yaml or classes.txt that declares the classes"));
    YoloConfig config{source.root()};
    for (const ClassInfo& info : list->classes) config.names[info.id] = info.name;
    return config;
}

}  // namespace dn
