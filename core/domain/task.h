#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include "core/domain/error.h"

namespace dn {

/// Stop token and callbacks for a long-running operation. The callbacks run on the worker thread and may be empty.
struct Task {
    std::stop_token stop;
    std::function<void(const Message& activity, std::int64_t done, std::int64_t total)> onProgress;
    std::function<void(const Message& message)> onNotice;

    void throwIfStopped() const {
        if (stop.stop_requested()) throw Cancelled();
    }

    /// Reports progress, and throws Cancelled once a stop was requested.
    void reportProgress(const Message& activity, std::int64_t done, std::int64_t total) const {
        throwIfStopped();
        if (onProgress) onProgress(activity, done, total);
    }

    /// Reports a non-fatal message to the user.
    void reportNotice(const Message& message) const {
        if (onNotice) onNotice(message);
    }

    /// Returns a copy without `onProgress`, for a nested step whose progress would overwrite the outer step's.
    Task withoutProgress() const { return {stop, {}, onNotice}; }
};

}  // namespace dn
