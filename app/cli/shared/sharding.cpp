#include "app/cli/shared/sharding.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <thread>
#include <vector>

#include "core/platform/digest.h"

namespace dn::cli {
namespace {

namespace fs = std::filesystem;

/// A claim is the directory <shard>/<rank>, in a hidden directory that the last rank to finish removes. It names its
/// rank so that a command that was killed can be repeated in the same launch.
class ShardClaims {
public:
    explicit ShardClaims(const ShardingOptions& options)
        : directory_(options.outputDirectory /
                     (".deconvnet-shards-" + computeDigest({getLaunchId(), options.workDigest}).substr(0, 16))),
          rankName_(std::to_string(options.rank.index)) {}
    ShardClaims(const ShardClaims&) = delete;
    ShardClaims& operator=(const ShardClaims&) = delete;

    ~ShardClaims() {
        std::error_code ignored;
        for (const fs::path& claim : ownClaims_) fs::create_directory(claim / "released", ignored);
        const auto isReleased = [&](const fs::path& claim) { return fs::exists(claim / "released", ignored); };
        fs::directory_iterator claim(directory_, ignored);
        while (claim != fs::directory_iterator() && isReleased(*claim)) claim.increment(ignored);
        if (claim == fs::directory_iterator()) fs::remove_all(directory_, ignored);
    }

    bool isClaimed(int shard) const {
        std::error_code ignored;
        return fs::exists(directory_ / std::to_string(shard), ignored);
    }

    /// False only if another rank has the shard: after any other failure, repeating work is safer than skipping it.
    bool tryClaim(int shard) {
        const fs::path claim = directory_ / std::to_string(shard);
        const fs::path draft = directory_ / ("draft-" + rankName_);
        std::error_code ignored;
        fs::create_directories(draft / rankName_, ignored);
        fs::rename(draft, claim, ignored);  // Fails atomically on a non-empty directory, also over NFS.
        fs::remove_all(draft, ignored);
        if (!fs::exists(claim / rankName_, ignored) && isClaimed(shard)) return false;
        ownClaims_.push_back(claim);
        return true;
    }

private:
    fs::path directory_;
    std::string rankName_;
    std::vector<fs::path> ownClaims_;
};

}  // namespace

void processShards(const ShardingOptions& options, const Task& task, const std::function<void(int)>& processShard) {
    const RankInfo& rank = options.rank;
    if (rank.count == 1) {
        processShard(0);
        return;
    }
    ShardClaims claims(options);
    const auto deadline = std::chrono::steady_clock::now() + options.startupTimeout;
    if (claims.tryClaim(rank.index)) processShard(rank.index);
    for (const int offset : std::views::iota(1, rank.count)) {
        const int shard = (rank.index + offset) % rank.count;
        while (!claims.isClaimed(shard) && std::chrono::steady_clock::now() < deadline) {
            task.throwIfStopped();
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        if (!claims.tryClaim(shard)) continue;
        task.reportNotice(
            std::format("rank {} has not started this command; rank {} takes its shard", shard, rank.index));
        processShard(shard);
    }
}

}  // namespace dn::cli
