#pragma once

#include <map>
#include <set>

#include "core/datasets/dataset_index.h"
#include "core/project/storage/project.h"

namespace dn {

/// Maps source images to image names in a project.
class ImageMatcher {
public:
    ImageMatcher(const Project& project, TiffPageMode pages);

    /// Returns nullopt if the project does not contain the image. A file inside the project is matched by its path,
    /// and is not opened; any other throws Error if it is unreadable.
    std::optional<std::string> findMatch(const DatasetItem& item) const;

    /// Returns a name that is used neither by an image nor by the leftover labels of a deleted image.
    std::string allocateUniqueName(const DatasetItem& item);

private:
    const Project& project_;
    TiffPageMode pages_;
    std::filesystem::path directory_;
    std::set<std::string> names_;
    std::set<std::string> allocatedNames_;
    std::map<std::string, std::vector<std::string>> namesByStem_;
};

}  // namespace dn
