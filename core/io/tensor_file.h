#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace dn {

struct StoredTensor {
    std::string type;  ///< The safetensors dtype: "F32", "F16", "BF16", "U8", ...
    std::vector<std::int64_t> shape;
    std::string_view bytes;
};

/// The contents of a safetensors file.
struct TensorFile {
    std::map<std::string, StoredTensor> tensors;
    std::map<std::string, std::string> metadata;
    std::shared_ptr<const void> storage;  ///< Keeps the tensors' bytes alive.
};

/// Validates every size and offset against `bytes`, which the result points into. Throws Error with the cause.
TensorFile parseTensorFile(std::string_view bytes);

/// Memory-maps `file`. Throws Error, naming the file and the cause.
TensorFile readTensorFile(const std::filesystem::path& file);

void writeTensorFile(const std::filesystem::path& file, const TensorFile& contents);

}  // namespace dn
