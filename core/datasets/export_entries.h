#pragma once

#include "core/datasets/writer.h"

namespace dn {

/// Assigns each item its split and a unique name. An image that came from `format` gets the ones that it had there.
std::vector<ExportEntry> makeExportEntries(const DatasetIndex& datasetIndex, const DatasetFormat& format);

}  // namespace dn
