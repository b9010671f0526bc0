#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <unordered_map>

#include "core/datasets/dataset_source.h"
#include "core/datasets/formats/common/json_file.h"

namespace dn {

struct CocoAnnotation {
    std::int64_t position = 0;  ///< In the file's list.
    std::string text;           ///< Compact JSON, which takes a fraction of the memory of the parsed value.
};

struct CocoImage {
    std::string id;
    std::string name;
    Size size;  ///< Empty if the file declares no size.
    std::string text;
};

/// One annotation file. Ids are kept as strings, because tools store them as either numbers or strings.
struct CocoFile {
    std::filesystem::path path;
    std::vector<CocoImage> images;
    std::unordered_map<std::string, std::vector<CocoAnnotation>> annotationsByImageId;
    std::map<std::string, std::string> categoryNames;
    std::map<std::string, std::vector<AttributeDefinition>> attributesByCategory;
    /// Its fields are "root", the file without images and annotations, and "nextImageId" and "nextAnnotationId".
    SourceFile source;
};

/// Returns the name of the category's class.
std::string getCocoCategoryName(const Json& category);

/// Finds COCO files by searching their text for keys, so a truncated file is still detected and reported as malformed.
std::vector<std::filesystem::path> findCocoFiles(DatasetSource& source);

/// Throws Error, naming the file. It does not validate the annotations.
std::shared_ptr<CocoFile> parseCocoFile(const std::filesystem::path& path, DatasetSource& source);

}  // namespace dn
