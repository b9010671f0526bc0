#pragma once

#include <cstdint>
#include <string>

namespace dn {

/// A file on the Hugging Face hub, pinned by its commit and checksum.
struct HubFile {
    std::string name;  ///< Stored as <name>.safetensors in getUserModelsDirectory().
    std::string repository;
    std::string commit;
    std::string path;
    std::string sha256;
    std::int64_t bytes = 0;
};

}  // namespace dn
