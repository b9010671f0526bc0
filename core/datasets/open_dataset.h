#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/domain/dataset.h"
#include "core/domain/task.h"

namespace dn {

/// Returns the splits that a dataset declares, such as "train" and "val"; empty if it has none.
std::vector<std::string> listSplits(const std::filesystem::path& source, TiffPageMode pages = TiffPageMode::automatic);

/// Detects the format of `source` and lists the images of `split`, or all images if `split` is empty. Images and labels
/// are loaded on demand. A malformed object is skipped and reported to a copy of `task.onNotice` when its image is
/// first read, so that callback must stay valid while the dataset is in use. Unset `decodeOptions` come from the
/// project, if the source is one; an intensity range that is still unset is measured from the images.
Dataset openDataset(const std::filesystem::path& source, const std::string& split, const Task& task,
                    const DecodeOptions& decodeOptions = {});

struct CheckedDataset {
    Dataset dataset;
    std::function<bool()> hasProblems;  ///< Whether corrupt or missing data has been skipped so far.
};

/// Like openDataset, for callers that need to know afterwards whether any data was skipped.
CheckedDataset openCheckedDataset(const std::filesystem::path& source, const std::string& split, const Task& task,
                                  const DecodeOptions& decodeOptions = {});

}  // namespace dn
