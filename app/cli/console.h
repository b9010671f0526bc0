#pragma once

#include <chrono>
#include <iosfwd>
#include <mutex>
#include <string>

#include "core/domain/task.h"

namespace dn::cli {

/// Writes results to one stream, and messages and a progress bar to another. Thread-safe.
class Console {
public:
    /// `barColumns` is the terminal's width, or 0 for no bar.
    Console(std::ostream& results, std::ostream& messages, int barColumns)
        : results_(&results), messages_(&messages), barColumns_(barColumns) {}

    /// Prints one line of results. Throws Error if the write fails.
    void print(const std::string& line);

    /// Prints `message` in English.
    void printMessage(const Message& message);

    /// Makes printMessage also append each message to `file` as JSON.
    void setMessageFile(std::filesystem::path file);

    void showProgress(const Message& activity, std::int64_t done, std::int64_t total);

    /// Erases the progress bar.
    void clearProgress();

    /// Returns a task that reports its progress and notices to this console.
    Task createTask(std::stop_token stop);

private:
    using Clock = std::chrono::steady_clock;

    void eraseBar();

    std::mutex mutex_;
    std::ostream* results_;
    std::ostream* messages_;
    std::filesystem::path messageFile_;
    int barColumns_;
    bool isBarVisible_ = false;
    Message activity_;
    std::int64_t doneAtStart_ = 0;
    Clock::time_point startTime_;
    Clock::time_point lastDrawTime_;
};

}  // namespace dn::cli
