#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/domain/task.h"
#include "core/platform/hub/hub_file.h"
#include "core/platform/hub/retry_policy.h"

namespace dn {

/// The pretrained weights that models use.
const std::vector<HubFile>& getPretrainedFiles();
const HubFile& getPretrainedFile(const std::string& name);

/// The copy that came with the program, as in the server bundle, or else where the file is downloaded to.
std::filesystem::path getHubFilePath(const HubFile& file);

/// Returns the local copy. A missing one is copied from huggingface_hub's cache, or else downloaded as the HF_*
/// variables specify (docs/reference/models.md). If that fails, ModelUnavailable says which file to save where.
std::filesystem::path fetchHubFile(const HubFile& file, const Task& task, const RetryPolicy& policy = {});

}  // namespace dn
