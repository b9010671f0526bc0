#pragma once

#include <filesystem>

#include "core/domain/task.h"

namespace dn {

struct ImportOptions {
    std::filesystem::path source;          ///< A .caffemodel of DeconvNet or FCN-8s, or a .safetensors model file.
    std::filesystem::path destination;     ///< An existing file needs `overwrite`.
    std::filesystem::path imageDirectory;  ///< Images for estimating batch norm statistics, if `source` has none.
    bool overwrite = false;
};

/// Converts `options.source` to a model file that loadModel can load.
void importModel(const ImportOptions& options, const Task& task);

}  // namespace dn
