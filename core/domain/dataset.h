#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/domain/class_table.h"
#include "core/domain/decode_options.h"
#include "core/domain/raster.h"

namespace dn {

struct Labels {
    LabelMap classes;
    ObjectMap objects;  ///< Empty if the source has no instance labels.
    bool operator==(const Labels&) const = default;
};

/// One labeled image. `readImage` and `readLabels` throw Error on failure, and may be called from several threads.
struct Sample {
    std::string name;                 ///< Unique within the dataset; '/' separates directories.
    std::filesystem::path imageFile;  ///< Used in error messages and to copy the file.
    std::function<Image()> readImage;
    /// Same size as the image; each id is in the class table or is `ignoreId`.
    std::function<Labels()> readLabels;
};

struct Dataset {
    ClassTable classes;
    std::vector<Sample> samples;
    DecodeOptions decodeOptions;  ///< The options that `readImage` decodes the files with.
};

}  // namespace dn
