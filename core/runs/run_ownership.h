#pragma once

#include <string>

#include "core/runs/run_directory.h"

namespace dn {

// Identifies run directories and the files in them that the trainer created.

/// Whether the directory has a run.json, request.json or checkpoint that this program wrote, in any format version. The
/// file content is checked, since other programs use the same file names.
bool isRunDirectory(const RunDirectory& run);

/// Throws Error unless isRunDirectory, and for a format version that is newer than this program.
void requireRunDirectory(const RunDirectory& run);

/// Throws Error unless the trainer may write to the directory: it is absent, a run, or empty. A launcher's log, and
/// the files of a trainer that was killed before it wrote run.json, do not count as content.
void requireTrainableDirectory(const RunDirectory& run);

/// Writes an example sheet or a pseudo-label, whose names the user's data decides, with the provenance mark by which
/// removeTrainerFiles recognizes it.
void writeTrainerPng(const std::filesystem::path& file, std::string png, const std::string& inputDigest = {});

/// Removes the encoded images, and features/ itself if it is then empty. Errors are ignored, since it is a cache.
void removeFeatureCache(const RunDirectory& run);

/// Removes the stored predictions for preview image `index`. Throws Error.
void removePreviewPredictions(const RunDirectory& run, std::size_t index);

/// Removes every file that the trainer created, and the subdirectories that are then empty. Throws Error.
void removeTrainerFiles(const RunDirectory& run);

}  // namespace dn
