#pragma once

#include <filesystem>
#include <string>

#include "app/cli/command.h"
#include "core/datasets/export.h"

namespace dn::cli {

/// Returns the comma-separated format names, for --help.
std::string joinFormatNames();

/// The flag --keep-metadata.
class MetadataOption {
public:
    void declare(Arguments& arguments);
    MetadataPolicy policy() const { return keepMetadata_ ? MetadataPolicy::keep : MetadataPolicy::strip; }

private:
    bool keepMetadata_ = false;
};

/// Returns the format called `name`. Throws UsageError if it is unknown, and Error if `destination` is already in use.
const DatasetFormat& validateExportTarget(const std::string& name, const std::filesystem::path& destination);

void printLossesAndNotes(const ExportReport& report, const DatasetFormat& format, Console& console);

/// Prints the losses, notes, problems and summary of `report`, and returns the exit status.
int reportExport(const ExportReport& report, const DatasetFormat& format, const std::filesystem::path& destination,
                 Console& console);

/// Like reportExport, for the result of previewExport.
int reportDryRun(const ExportReport& report, const DatasetFormat& format, const std::filesystem::path& destination,
                 Console& console);

}  // namespace dn::cli
