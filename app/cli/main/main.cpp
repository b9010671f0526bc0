
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <iostream>
#include <thread>

#include "app/cli/command.h"
#include "app/cli/main/terminal.h"
#include "core/nn/load_model.h"
#include "core/nn/similarity/load_similarity_model.h"

namespace {

std::atomic<bool> interrupted = false;

extern "C" void handleStopSignal(int signal) {
    interrupted = true;
    // A second Ctrl+C terminates immediately.
    if (signal == SIGINT) static_cast<void>(std::signal(SIGINT, SIG_DFL));
}

/// Converts SIGINT and SIGTERM into a stop request on a thread, since request_stop() is not async-signal-safe.
std::jthread startSignalWatcher(std::stop_source stopSource) {
    for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, handleStopSignal));
    return std::jthread([stopSource = std::move(stopSource)](const std::stop_token& watcherStop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any condition;
        while (!watcherStop.stop_requested() && !interrupted) {
            condition.wait_for(lock, watcherStop, std::chrono::milliseconds(50), [] { return false; });
        }
        if (interrupted) stopSource.request_stop();
    });
}

}  // namespace

int main(int argc, char** argv) {
    const std::stop_source stopSource;
    const std::jthread watcher = startSignalWatcher(stopSource);
    dn::cli::Console console(std::cout, std::cerr, dn::cli::getTerminalColumns());
    const dn::cli::CommandContext context{console,
                                          console.createTask(stopSource.get_token()),
                                          dn::loadModel,
                                          dn::setThreadCount,
                                          dn::loadPromptModel,
                                          dn::loadSimilarityModel};
    return dn::cli::runCommandLine({argv + 1, argv + argc}, context);
}
