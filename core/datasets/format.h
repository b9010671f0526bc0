#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "core/datasets/dataset_index.h"
#include "core/domain/translation.h"

namespace dn {

class DatasetSource;
class DatasetWriter;
struct ExportContext;

/// Whether an export strips or keeps image metadata; see stripMetadata.
enum class MetadataPolicy : std::uint8_t { strip, keep };

/// Descriptor of a dataset import/export format.
struct DatasetFormat {
    std::string_view name;   ///< The value for `--to`.
    const char* title = "";  ///< English display name; translate it with i18n::tr.

    /// Indexes `source`, or returns nullopt if it is not in this format. Null if the format has no reader of its own.
    std::optional<DatasetIndex> (*read)(DatasetSource& source) = nullptr;
    std::unique_ptr<DatasetWriter> (*createWriter)(const ExportContext& context) = nullptr;

    /// True if the images of all splits are written to one directory.
    bool splitsShareDirectory = false;

    /// ".zip" if the target tool accepts only archives, or the extension of a single-file format. Otherwise empty.
    std::string_view defaultExtension;
};

/// Returns all formats in detection order; see format_list.cpp.
std::span<const DatasetFormat> getDatasetFormats();

/// Returns null if no format is called `name`.
const DatasetFormat* findDatasetFormat(std::string_view name);

}  // namespace dn
