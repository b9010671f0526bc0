#include "core/platform/hub/hub_cache.h"

#include <QString>
#include <set>
#include <utility>

#include "core/domain/tr.h"
#include "core/platform/hub/file_chunks.h"

namespace dn {

std::optional<std::filesystem::path> findInHubCache(const std::filesystem::path& cacheDirectory, const HubFile& file,
                                                    const Task& task) {
    const std::filesystem::path repositoryDirectory =
        cacheDirectory / QString::fromStdString("models/" + file.repository).replace("/", "--").toStdString();

    // A snapshot normally links to the blob. In a cache without symbolic links it is the only copy, and the
    // snapshot of another commit may have the same content.
    std::set<std::filesystem::path> candidates;
    std::error_code missing;
    const auto addCandidate = [&](const std::filesystem::path& path) {
        if (std::cmp_equal(file_size(path, missing), file.bytes)) candidates.insert(canonical(path, missing));
    };
    addCandidate(repositoryDirectory / "blobs" / file.sha256);
    for (const auto& snapshot : std::filesystem::directory_iterator(repositoryDirectory / "snapshots", missing))
        addCandidate(snapshot.path() / file.path);

    for (const std::filesystem::path& candidate : candidates) {
        try {
            if (matchesChecksum(candidate, file, task)) return candidate;
            task.reportNotice(i18n::tr("Ignoring {}: its SHA-256 is not {}", candidate.string(), file.sha256));
        } catch (const Error& error) {
            task.reportNotice(error.message());
        }
    }
    return std::nullopt;
}

}  // namespace dn
