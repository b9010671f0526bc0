#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

#include "core/domain/task.h"
#include "core/platform/mpi/launcher.h"

namespace dn::cli {

struct ShardingOptions {
    std::filesystem::path outputDirectory;  ///< Where the ranks record their claims. It must exist.
    std::string workDigest;                 ///< Equal in the ranks that were given the same work.
    RankInfo rank = detectRank();
    std::chrono::milliseconds startupTimeout{5000};  ///< For the other ranks to claim their shards.
};

/// Calls `processShard(index)` for this rank's shard, and then for each of the `rank.count` shards that no other rank
/// has claimed. The environment cannot prove that the other ranks run the same command: a script may run it on one
/// rank only, or with other inputs on each.
void processShards(const ShardingOptions& options, const Task& task, const std::function<void(int)>& processShard);

}  // namespace dn::cli
