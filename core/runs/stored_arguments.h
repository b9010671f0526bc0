#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/domain/message.h"

namespace dn {

// `arguments` are `train DATASET -o RUN FLAG...`, as makeTrainArguments returns them; any others are returned
// unchanged. Their paths are DATASET, RUN and the files of --recipe, --start and --edge-model.

/// Makes the paths relative to the directory `base`. Names of bundled recipes and models stay names.
std::vector<std::string> makeArgumentsRelative(std::vector<std::string> arguments, const std::filesystem::path& base);

/// Makes the paths of arguments that were stored in `runDirectory` absolute, for its current location.
std::vector<std::string> resolveStoredArguments(std::vector<std::string> arguments,
                                                const std::filesystem::path& runDirectory);

/// Replaces each absolute path of `arguments` that occurs in `message` by its form relative to `base`.
Message makeMessageRelative(const Message& message, const std::vector<std::string>& arguments,
                            const std::filesystem::path& base);

}  // namespace dn
