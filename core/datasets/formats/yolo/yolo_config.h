#pragma once

#include <map>

#include "core/datasets/dataset_source.h"

namespace dn {

struct YoloConfig {
    std::filesystem::path root;
    std::map<int, std::string> names;
    /// Pairs of split name and image directory or list file.
    std::vector<std::pair<std::string, std::string>> splitPaths;
    /// The YAML text of each key that declares neither the classes nor a path.
    std::map<std::string, std::string> otherKeys;
};

/// Reads the source's YAML file or, without one, its class list. Returns nullopt if the source is not a YOLO dataset.
std::optional<YoloConfig> findYoloConfig(DatasetSource& source);

}  // namespace dn
