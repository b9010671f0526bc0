#include "core/nn/models/sam2/embedding_cache.h"

#include <charconv>

#include "core/domain/tr.h"
#include "core/platform/locations.h"

namespace dn::sam2 {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view embeddingSuffix = ".embedding.safetensors";

}  // namespace

EmbeddingCache EmbeddingCache::openUserCache() {
    constexpr const char* variable = "DECONVNET_EMBEDDING_CACHE_MB";
    const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): the program never sets it.
    const std::string text = value != nullptr && *value != '\0' ? value : "1000";
    std::uint32_t megabytes = 0;
    const auto [end, error] = std::from_chars(text.data(), std::to_address(text.end()), megabytes);
    if (error != std::errc() || *end != '\0')
        throw Error(i18n::tr("{} is '{}'; expected a whole number of megabytes", variable, text));
    return {getUserCacheDirectory() / "embeddings", std::int64_t{megabytes} * 1'000'000};
}

fs::path EmbeddingCache::getFilePath(const std::string& key) const { return (directory_ / key) += embeddingSuffix; }

std::optional<ImageEmbedding> EmbeddingCache::load(const std::string& key, int inputSide) const {
    if (maxBytes_ == 0) return std::nullopt;
    try {
        const Weights stored = readWeights(getFilePath(key));
        const auto readMap = [&](const char* name, std::int64_t stride, int width) {
            return stored.at(name, {inputSide / stride * (inputSide / stride), width});
        };
        std::error_code ignored;
        fs::last_write_time(stored.file, fs::file_time_type::clock::now(), ignored);
        return ImageEmbedding{inputSide, readMap("stride4", 4, stride4Width), readMap("stride8", 8, stride8Width),
                              readMap("stride16", 16, tokenWidth)};
    } catch (const Error&) {
        return std::nullopt;
    }
}

void EmbeddingCache::store(const std::string& key, const ImageEmbedding& embedding) const {
    if (maxBytes_ == 0) return;
    try {
        // An embedding reveals much of its image, so other users must not read it.
        if (fs::create_directories(directory_)) fs::permissions(directory_, fs::perms::owner_all);
        writeWeights(getFilePath(key),
                     {{"stride4", embedding.stride4}, {"stride8", embedding.stride8}, {"stride16", embedding.stride16}},
                     {});
        evictOldEntries();
    } catch (const Error&) {
        return;
    } catch (const fs::filesystem_error&) {
        return;
    }
}

void EmbeddingCache::evictOldEntries() const {
    std::vector<std::tuple<fs::file_time_type, std::int64_t, fs::path>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory_)) {
        if (entry.path().string().ends_with(embeddingSuffix))
            entries.emplace_back(entry.last_write_time(), entry.file_size(), entry.path());
    }
    std::ranges::sort(entries, std::greater());
    std::int64_t totalBytes = 0;
    for (const auto& [time, bytes, file] : entries) {
        totalBytes += bytes;
        if (totalBytes > maxBytes_) fs::remove(file);
    }
}

}  // namespace dn::sam2
