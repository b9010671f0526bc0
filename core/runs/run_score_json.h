#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/runs/run_directory.h"

namespace dn {

nlohmann::json serializeRunScore(const RunScore& score);

/// Throws nlohmann::json::exception for a missing or invalid field.
RunScore parseRunScore(const nlohmann::json& fields);

}  // namespace dn
