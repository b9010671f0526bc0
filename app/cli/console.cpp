#include "app/cli/console.h"

#include <algorithm>
#include <format>
#include <ostream>

#include "core/platform/message_file.h"

namespace dn::cli {

void Console::print(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    eraseBar();
    if (!(*results_ << line << '\n' << std::flush)) throw Error("standard output cannot be written");
}

void Console::printMessage(const Message& message) {
    const std::scoped_lock lock(mutex_);
    eraseBar();
    // The record comes first, so that a reader of the printed text always finds it.
    if (!messageFile_.empty()) appendMessage(messageFile_, message);
    *messages_ << printedMessagePrefix << message.englishText() << '\n' << std::flush;
}

void Console::setMessageFile(std::filesystem::path file) {
    const std::scoped_lock lock(mutex_);
    messageFile_ = std::move(file);
}

void Console::showProgress(const Message& activity, std::int64_t done, std::int64_t total) {
    if (barColumns_ == 0) return;
    const std::scoped_lock lock(mutex_);
    const auto now = Clock::now();
    if (activity != activity_ || done < doneAtStart_) {
        activity_ = activity;
        doneAtStart_ = done;
        startTime_ = now;
    } else if (isBarVisible_ && now - lastDrawTime_ < std::chrono::milliseconds(100)) {
        return;
    }
    lastDrawTime_ = now;

    std::string line = activity.englishText();
    if (total > 0) {
        constexpr std::int64_t barWidth = 24;
        constexpr std::int64_t maxTotalAsCount = 1'000'000;  // Larger totals are bytes, shown as a percentage.
        done = std::clamp<std::int64_t>(done, 0, total);
        line += std::format(" [{:<{}}] ", std::string(done * barWidth / total, '#'), barWidth);
        line += total > maxTotalAsCount ? std::format("{}%", done * 100 / total) : std::format("{}/{}", done, total);
        const auto elapsedMs = std::chrono::duration_cast<std::chrono::milliseconds>(now - startTime_).count();
        if (done > doneAtStart_ && elapsedMs > 1000) {
            const std::int64_t remainingSeconds = elapsedMs * (total - done) / (done - doneAtStart_) / 1000;
            line += std::format(", {}:{:02} left", remainingSeconds / 60, remainingSeconds % 60);
        }
    }
    *messages_ << '\r' << line.substr(0, barColumns_ - 1) << "\x1b[K" << std::flush;
    isBarVisible_ = true;
}

void Console::clearProgress() {
    const std::scoped_lock lock(mutex_);
    eraseBar();
}

void Console::eraseBar() {
    if (isBarVisible_) *messages_ << "\r\x1b[K" << std::flush;
    isBarVisible_ = false;
}

Task Console::createTask(std::stop_token stop) {
    return {
        std::move(stop),
        [this](const Message& activity, std::int64_t done, std::int64_t total) { showProgress(activity, done, total); },
        [this](const Message& message) { printMessage(message); }};
}

}  // namespace dn::cli
