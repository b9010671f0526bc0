#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/runs/run_directory.h"

namespace dn {

/// The arguments to start or resume a run, independent of the location of its directory.
struct RunRequest {
    std::filesystem::path dataset;
    std::vector<std::string> flags;

    /// Parses `train DATASET -o RUN FLAG...`; returns nullopt for any other command.
    static std::optional<RunRequest> fromArguments(const std::vector<std::string>& arguments);

    /// Returns the `deconvnet` arguments that start or resume `run`.
    std::vector<std::string> makeResumeArguments(const RunDirectory& run) const;

    /// Returns the value of a flag such as "--split", or an empty string if it is absent.
    std::string getFlagValue(const std::string& flag) const;
};

/// Paths are stored relative to the run's directory.
void writeRunRequest(const RunDirectory& run, const RunRequest& request);

/// Reads request.json or, for a run started from the command line, run.json. Throws Error if neither has the arguments.
RunRequest readRunRequest(const RunDirectory& run);

bool hasRunRequest(const RunDirectory& run);

}  // namespace dn
