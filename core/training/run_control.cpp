#include "core/training/run_control.h"

#include <cmath>
#include <thread>
#include <utility>

#include "core/domain/tr.h"
#include "core/runs/run_files.h"

namespace dn {

RunControl::RunControl(RunDirectory directory, Task callerTask)
    : directory_(std::move(directory)), callerTask_(std::move(callerTask)), task_(callerTask_) {
    task_.onProgress = [this](const Message& activity, std::int64_t done, std::int64_t total) {
        handleRequests();
        callerTask_.reportProgress(activity, done, total);
        if (clock_.elapsed() < lastPublishTime_ + 0.5) return;
        status_.message = i18n::tr("{}: {} of {}", activity, done, total);
        publishStatus();
    };
}

void RunControl::handleRequests() {
    // Further writes would recreate the directory without its lock and metrics.
    if (!std::filesystem::exists(directory_.lockFile()))
        throw Error(directory_.root, i18n::tr("the directory has been moved or removed"));
    const auto isStopRequested = [this] {
        return callerTask_.stop.stop_requested() || std::filesystem::exists(directory_.stopRequestFile());
    };
    if (std::filesystem::exists(directory_.pauseRequestFile())) {
        const double pauseStartTime = clock_.elapsed();
        const RunState previousState = std::exchange(status_.state, RunState::paused);
        publishStatus();
        while (std::filesystem::exists(directory_.pauseRequestFile()) && !isStopRequested())
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        clock_.excludeSeconds(clock_.elapsed() - pauseStartTime);
        status_.state = previousState;
        publishStatus();
    }
    if (isStopRequested()) throw Cancelled();
}

void RunControl::publishStatus() {
    constexpr int progressScale = 1000;
    if (!isReadOnly_) writeRunStatus(directory_, status_);
    lastPublishTime_ = clock_.elapsed();
    if (status_.state == RunState::training && callerTask_.onProgress)
        callerTask_.onProgress(i18n::tr("Training"), std::lround(status_.progress * progressScale), progressScale);
}

}  // namespace dn
