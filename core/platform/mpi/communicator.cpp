#include "core/platform/mpi/communicator.h"

#include <condition_variable>
#include <cstdlib>
#include <print>
#include <thread>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/plugin.h"

namespace dn {
namespace {

using namespace std::chrono_literals;

/// MPI element counts are of type int.
constexpr std::size_t maxElementsPerCall = std::size_t{1} << 28U;

std::jthread startJoinWatchdog(const RankInfo& rank, std::chrono::seconds timeout) {
    return std::jthread([rank, timeout](const std::stop_token& stopToken) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, stopToken, timeout, [] { return false; });
        if (stopToken.stop_requested()) return;
        std::println(stderr,
                     "deconvnet: rank {} of {} timed out after {} s waiting for the other ranks; run the command on "
                     "every rank, or unset OMPI_COMM_WORLD_SIZE and SLURM_STEP_NUM_TASKS to train in one process",
                     rank.index, rank.count, timeout.count());
        std::_Exit(EXIT_FAILURE);
    });
}

Channel* openChannel(const RankInfo& rank, std::chrono::seconds timeout) {
    const std::jthread watchdog = startJoinWatchdog(rank, timeout);
    try {
        return reinterpret_cast<decltype(&deconvnetOpenChannel)>(loadPlugin("mpi", "deconvnetOpenChannel"))();
    } catch (const Error& error) {
        throw Error(i18n::tr("training on {} ranks requires Open MPI at build time and at run time: {}", rank.count,
                             error.message()));
    }
}

}  // namespace

Communicator::Communicator(std::stop_token stop, std::chrono::seconds joinTimeout) : stop_(std::move(stop)) {
    if (rank_.count == 1) return;
    channel_ = openChannel(rank_, joinTimeout);
    if (channel_->rankCount() != rank_.count) {
        throw Error(i18n::tr("{} ranks were started, but MPI joined {}; under Slurm, use srun --mpi=pmix", rank_.count,
                             channel_->rankCount()));
    }
}

Communicator::~Communicator() {
    if (channel_ != nullptr && !stop_.stop_requested()) channel_->close();
}

void Communicator::broadcast(std::span<std::byte> bytes) {
    for (std::size_t offset = 0; channel_ != nullptr && offset < bytes.size(); offset += maxElementsPerCall) {
        channel_->startBroadcast(&bytes[offset], static_cast<int>(std::min(maxElementsPerCall, bytes.size() - offset)));
        waitForCompletion(200us);  // Rank 0 may be validating, or paused for hours.
    }
}

void Communicator::allReduceSum(std::span<float> values) {
    for (std::size_t offset = 0; channel_ != nullptr && offset < values.size(); offset += maxElementsPerCall) {
        channel_->startSum(&values[offset], static_cast<int>(std::min(maxElementsPerCall, values.size() - offset)));
        waitForCompletion(0us);
    }
}

void Communicator::waitForCompletion(std::chrono::microseconds pollInterval) {
    // mpirun sends SIGKILL one second after it signals, and rank 0 must write a checkpoint first. The other ranks wait
    // longer to give it time.
    const std::chrono::milliseconds stopTimeout = rank_.index == 0 ? 100ms : 20s;
    const auto start = std::chrono::steady_clock::now();
    auto lastTimeWithoutStop = start;
    while (!channel_->isDone()) {
        const auto now = std::chrono::steady_clock::now();
        if (!stop_.stop_requested()) lastTimeWithoutStop = now;
        if (now - lastTimeWithoutStop > stopTimeout) {
            disconnect();
            throw Cancelled();
        }
        std::this_thread::yield();
        if (now - start > 5ms) std::this_thread::sleep_for(pollInterval);
    }
}

}  // namespace dn
