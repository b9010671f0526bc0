#include "app/cli/shared/batch_processor.h"

#include <format>

#include "core/platform/write_error.h"

namespace dn::cli {

void BatchProcessor::writeAsync(const std::filesystem::path& file, std::function<void()> write) {
    waitForPendingWrite();
    pendingFile_ = file;
    pendingWrite_ = std::async(std::launch::async, std::move(write));
}

void BatchProcessor::waitForPendingWrite() {
    if (pendingWrite_.valid()) runGuarded(pendingFile_, [this] { pendingWrite_.get(); });
}

void BatchProcessor::runGuarded(const std::filesystem::path& file, const std::function<void()>& work) {
    try {
        work();
    } catch (const Cancelled&) {
        throw;
    } catch (const UsageError&) {
        throw;
    } catch (const StorageError&) {
        throw;
    } catch (const std::bad_alloc&) {
        reportFailure(Message("out of memory").withFile(file));
    } catch (const std::filesystem::filesystem_error& error) {
        const Message cause = error.what();
        reportFailure(error.path1() == file || error.path2() == file ? cause : cause.withFile(file));
    } catch (const std::exception& error) {
        const Message cause = getErrorMessage(error);
        reportFailure(cause.refersToFile(file.string()) ? cause : cause.withFile(file));
    }
}

void BatchProcessor::reportFailure(const Message& message) {
    ++failureCount_;
    context_->console.printMessage(message);
}

int BatchProcessor::finish() {
    waitForPendingWrite();
    if (failureCount_ > 1) context_->console.printMessage(std::format("{} failures, named above", failureCount_));
    return failureCount_ == 0 ? exitSuccess : exitFailure;
}

}  // namespace dn::cli
