#pragma once

#include <algorithm>
#include <chrono>

namespace dn {

/// Exponential backoff. The count and the delays default to those of huggingface_hub.
struct RetryPolicy {
    int maxRetryCount = 5;  ///< Consecutive retries without progress.
    std::chrono::milliseconds initialDelay = std::chrono::seconds(1);
    std::chrono::milliseconds maxDelay = std::chrono::seconds(8);
    std::chrono::seconds maxRetryAfter = std::chrono::minutes(10);  ///< A longer Retry-After fails the download.

    /// The delay before the retry with the zero-based `retryIndex`.
    std::chrono::milliseconds computeDelay(int retryIndex) const {
        return std::min(maxDelay, initialDelay * (1 << retryIndex));
    }
};

}  // namespace dn
