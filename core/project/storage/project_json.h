#pragma once

#include <filesystem>

#include "core/project/storage/project.h"

namespace dn {

// The project's JSON files. The readers reject newer format versions. All functions throw Error, naming the file.

inline constexpr int projectVersion = 3;

ProjectSettings readSettingsFile(const std::filesystem::path& file);
void writeSettingsFile(const std::filesystem::path& file, const ProjectSettings& settings);

struct StoredStatus {
    ImageStatus status = ImageStatus::untouched;
    std::vector<Box> approvedBoxes;
    ImageIdentity identity;
    std::vector<std::pair<ObjectId, Geometry>> lines;  ///< The polylines of format version 2, by object index.
};

StoredStatus readStatusFile(const std::filesystem::path& file);
void writeStatusFile(const std::filesystem::path& file, const StoredStatus& status);

/// Replaces the identity and the version, and preserves every other key.
void copyStatusFile(const std::filesystem::path& source, const std::filesystem::path& destination,
                    const ImageIdentity& identity);

int readFormatVersion(const std::filesystem::path& file);

/// Leaves `labels` empty.
StoredPrediction readPredictionFile(const std::filesystem::path& file);
void writePredictionFile(const std::filesystem::path& file, const StoredPrediction& prediction);

}  // namespace dn
