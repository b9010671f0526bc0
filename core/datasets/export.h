#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/datasets/format.h"

namespace dn {

struct ExportReport {
    std::size_t imageCount = 0;     ///< Number of images written.
    std::vector<Message> problems;  ///< Corrupt or missing data that was skipped.
    std::vector<Message> notes;     ///< Assumptions made.
    std::vector<Message> losses;    ///< What the format cannot hold, with the number of objects that it affects.
};

/// Removes leftovers of a killed export, then throws Error unless `destination` is absent or an empty directory.
void prepareExportDestination(const std::filesystem::path& destination);

/// Runs the format's writer without any output, and returns the losses that exportDataset would report. It reads the
/// labels, but not the images' pixels.
ExportReport previewExport(const DatasetIndex& datasetIndex, const DatasetFormat& format, const Task& task,
                           MetadataPolicy metadataPolicy = MetadataPolicy::strip);

/// Writes a dataset, including its images, as a directory, or as a single file if `destination` ends in .zip or in the
/// format's `defaultExtension`. Never overwrites, and leaves no output after Cancelled or Error. With `getThreadCount`
/// 1, DatasetItem::loadLabels runs only on the calling thread; 0 uses one thread per available core, up to 8.
ExportReport exportDataset(const DatasetIndex& datasetIndex, const DatasetFormat& format,
                           const std::filesystem::path& destination, const Task& task, unsigned threadCount = 0,
                           MetadataPolicy metadataPolicy = MetadataPolicy::strip);

}  // namespace dn
