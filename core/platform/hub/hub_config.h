#pragma once

#include <chrono>
#include <filesystem>
#include <string>

namespace dn {

/// The settings that this program shares with the Python client huggingface_hub.
struct HubConfig {
    std::string endpoint;     ///< Without a trailing slash. May contain a mirror's user name and password.
    std::string token;        ///< Empty for anonymous requests.
    std::string tokenSource;  ///< The variable or file that supplied `token`, for messages.
    std::filesystem::path cacheDirectory;
    std::string offlineVariable;  ///< The variable that enables offline mode; empty when online.
    std::chrono::seconds stallTimeout{60};
};

/// Reads the HF_* environment variables and the token file. An empty variable counts as unset.
HubConfig readHubConfig();

}  // namespace dn
