#pragma once

#include <filesystem>

namespace dn {

/// Returns the path of the `deconvnet` executable of this installation.
std::filesystem::path getCliExecutablePath();

std::filesystem::path getPluginDirectory();

/// The directory of the models and recipes shipped with the program.
std::filesystem::path getBundledModelsDirectory();

std::filesystem::path getUserCacheDirectory();

/// The directory of downloaded and imported weights: $DECONVNET_MODELS, or models/ in the user's cache directory.
std::filesystem::path getUserModelsDirectory();

/// The directory of the sample images installed during setup.
std::filesystem::path getSamplesDirectory();

}  // namespace dn
