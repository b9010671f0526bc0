#pragma once

#include <filesystem>
#include <optional>

#include "core/nn/models/sam2/image_encoder.h"

namespace dn::sam2 {

/// Image embeddings as files in one directory, which several threads and processes may share. The least recently used
/// are deleted above a size limit. I/O errors are ignored, since every entry can be recomputed.
class EmbeddingCache {
public:
    /// A `maxBytes` of 0 disables the cache.
    EmbeddingCache(std::filesystem::path directory, std::int64_t maxBytes)
        : directory_(std::move(directory)), maxBytes_(maxBytes) {}

    /// The user's cache, limited by $DECONVNET_EMBEDDING_CACHE_MB. Throws Error if that is not a number of megabytes.
    static EmbeddingCache openUserCache();

    /// `key` is a result of computeDigest. The maps are fp16, on the CPU.
    std::optional<ImageEmbedding> load(const std::string& key, int inputSide) const;
    void store(const std::string& key, const ImageEmbedding& embedding) const;

private:
    std::filesystem::path getFilePath(const std::string& key) const;
    void evictOldEntries() const;

    std::filesystem::path directory_;
    std::int64_t maxBytes_;
};

}  // namespace dn::sam2
