#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <stop_token>

#include "core/platform/mpi/channel.h"
#include "core/platform/mpi/launcher.h"

namespace dn {

/// Collective operations across the processes of one MPI launch. All ranks must make the same calls in the same order.
/// With a single rank every call is a no-op and MPI is not loaded. When one rank dies the launcher signals the others,
/// so a wait that continues after a stop request throws Cancelled.
class Communicator {
public:
    /// Throws Error if several ranks were launched but MPI is unavailable or does not connect them all. Exits the
    /// process with status 1 if the other ranks have not joined within `joinTimeout`, since MPI initialization cannot
    /// be interrupted.
    explicit Communicator(std::stop_token stop, std::chrono::seconds joinTimeout = std::chrono::minutes(5));
    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;
    ~Communicator();

    const RankInfo& rank() const { return rank_; }

    /// Copies `bytes` from rank 0 to every rank.
    void broadcast(std::span<std::byte> bytes);

    /// Replaces `values` on every rank with their element-wise sum over all ranks.
    void allReduceSum(std::span<float> values);

    /// Stops communicating, for a rank that is out of sync. The launcher terminates the other ranks when this one
    /// exits.
    void disconnect() { channel_ = nullptr; }

private:
    void waitForCompletion(std::chrono::microseconds pollInterval);

    RankInfo rank_ = detectRank();
    std::stop_token stop_;
    Channel* channel_ = nullptr;
};

}  // namespace dn
