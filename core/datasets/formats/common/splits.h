#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/datasets/dataset_index.h"

namespace dn {

/// The split name that other tools use for images that belong to no split.
inline constexpr const char* defaultSplitName = "default";

/// Returns "train" for "training" or "train2017", and likewise "val", "test" and "trainval"; nullopt for other words.
std::optional<std::string> canonicalizeSplitName(const std::string& word);

/// Returns the split for a list or annotation file called `word`; empty for `defaultSplitName`.
std::vector<std::string> parseSplitName(const std::string& word);

/// Returns the split of the first directory in `name` that is a split name.
std::optional<std::string> findSplitInPath(const std::string& name);

/// Gives each item without a split the split in its path. Does nothing if some paths have no split, unless "train" and
/// either "val" or "test" occur.
void assignSplitsFromPaths(std::vector<DatasetItem>& items);

/// Returns the item's sanitized name without its split directory.
std::string stripSplitDirectory(const DatasetItem& item);

}  // namespace dn
