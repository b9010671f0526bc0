#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <string>
#include <utility>

#include "app/cli/command.h"

namespace dn::cli {

/// Processes many files, reporting and skipping those that fail. While one file is processed, the next is read and the
/// previous result is written on separate threads.
class BatchProcessor {
public:
    explicit BatchProcessor(const CommandContext& context) : context_(&context) {}

    /// Calls `process(index, read(index), task)` for each index in order. `getFile(index)` is the path used in
    /// messages.
    template <class FileGetter, class Reader, class Processor>
    void forEach(const Message& activity, std::size_t count, FileGetter getFile, Reader read, Processor process) {
        const Task& task = context_->task;
        std::future<std::invoke_result_t<Reader, std::size_t>> next;
        if (count > 0) next = std::async(std::launch::async, read, std::size_t{0});
        for (std::size_t index = 0; index < count; ++index) {
            task.reportProgress(activity, static_cast<std::int64_t>(index), static_cast<std::int64_t>(count));
            auto current = std::exchange(next, {});
            current.wait();
            if (index + 1 < count) next = std::async(std::launch::async, read, index + 1);
            runGuarded(getFile(index),
                       [&] { process(index, current.get(), count == 1 ? task : task.withoutProgress()); });
        }
    }

    /// Waits for the previous write, then runs `write` on another thread.
    void writeAsync(const std::filesystem::path& file, std::function<void()> write);

    /// Runs `work`, and counts its failure against `file`. Cancellation and StorageError propagate.
    void runGuarded(const std::filesystem::path& file, const std::function<void()>& work);

    void reportFailure(const Message& message);

    /// Waits for the last write, and returns the exit status.
    int finish();

private:
    void waitForPendingWrite();

    const CommandContext* context_;
    int failureCount_ = 0;
    std::filesystem::path pendingFile_;
    std::future<void> pendingWrite_;
};

}  // namespace dn::cli
