#pragma once

#include <filesystem>

#include "core/domain/raster.h"

namespace dn {

/// Reads the matrix `variable.field` of a MATLAB file, such as GTcls.Segmentation. Throws Error, naming `file`, unless
/// the matrix has the dimensions `size` and only integers in [0, 255]. Thread-safe.
LabelMap readMatLabelMap(const std::filesystem::path& file, const char* variable, const char* field, Size size);

}  // namespace dn
