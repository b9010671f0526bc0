#include "core/platform/hub/transfer.h"

#include <QUrl>
#include <format>
#include <thread>

#include "core/domain/tr.h"
#include "core/platform/hub/http.h"

namespace dn {
namespace {

std::string formatUrl(const HubFile& file, const HubConfig& config) {
    return std::format("{}/{}/resolve/{}/{}", config.endpoint, file.repository, file.commit, file.path);
}

/// Quotes nothing from the response, which could echo the token.
Message describeFailure(const HttpResult& result, const HubFile& file, const HubConfig& config) {
    if (result.status == 401 && config.token.empty())
        return i18n::tr(
            "the server requires authentication (HTTP 401); set HF_TOKEN, or check the credentials in HF_ENDPOINT");
    if (result.status == 401) return i18n::tr("the server rejected the token from {} (HTTP 401)", config.tokenSource);
    if (result.status == 403)
        return i18n::tr("access to {} is denied (HTTP 403); check that HF_TOKEN and any proxy permit it",
                        file.repository);
    if (result.status == 404)
        return i18n::tr("the server has no {} in {} at commit {} (HTTP 404)", file.path, file.repository, file.commit);
    if (result.status == 429) return i18n::tr("the server's rate limit is exceeded (HTTP 429)");
    if (result.status >= 400 && !result.isRangeRejected) return i18n::tr("the server returned HTTP {}", result.status);
    return result.error.empty() ? i18n::tr("the server sent too little") : result.error;
}

void waitForRetry(std::chrono::milliseconds delay, const HubFile& file, const Task& task) {
    const Message activity = i18n::tr("Waiting to retry the download of {}", file.name);
    const auto deadline = std::chrono::steady_clock::now() + delay;
    for (auto now = deadline - delay; now < deadline; now = std::chrono::steady_clock::now()) {
        task.reportProgress(activity, 0, 0);
        std::this_thread::sleep_until(std::min(deadline, now + std::chrono::milliseconds(100)));
    }
}

HttpResult appendResponse(const HttpRequest& request, const HubFile& file, PartialFile& partial,
                          const HubConfig& config, const Task& task) {
    const Message activity = i18n::tr("Downloading {}", file.name);
    std::int64_t size = request.offset;
    return httpGet(request, [&](std::string_view bytes) {
        size += std::ssize(bytes);
        if (size > file.bytes) {
            partial.clear();
            throw Error(
                i18n::tr("{} exceeds the expected size of {} bytes.", formatDisplayUrl(file, config), file.bytes));
        }
        partial.append(bytes);
        task.reportProgress(activity, size, file.bytes);
    });
}

}  // namespace

std::string formatDisplayUrl(const HubFile& file, const HubConfig& config) {
    return QUrl(QString::fromStdString(formatUrl(file, config))).toDisplayString().toStdString();
}

std::expected<void, Message> transferRemainingBytes(const HubFile& file, PartialFile& partial, const HubConfig& config,
                                                    const RetryPolicy& policy, const Task& task) {
    HttpRequest request{formatUrl(file, config), 0, config.token, config.stallTimeout};
    bool hasConnected = false;
    bool hasReceivedData = false;
    int retryCount = 0;
    while ((request.offset = partial.size()) < file.bytes) {
        if (!config.offlineVariable.empty()) {
            return std::unexpected(i18n::tr("offline mode is on, and the cache {} has no copy; unset {} to download it",
                                            config.cacheDirectory.string(), config.offlineVariable));
        }
        const HttpResult result = appendResponse(request, file, partial, config, task);
        hasConnected = hasConnected || result.wasSent;
        if (partial.size() > request.offset) {
            hasReceivedData = true;
            retryCount = 0;
            continue;
        }

        const Message cause = describeFailure(result, file, config);
        // Restart only once: a server that ignores ranges and drops each connection would never finish.
        if (result.isRangeRejected && !hasReceivedData && request.offset > 0) {
            partial.clear();
        } else if (result.status == 401 && !request.bearerToken.empty()) {
            // An expired token must not block a public file.
            task.reportNotice(i18n::tr("Downloading {} without a token: {}", file.name, cause));
            request.bearerToken.clear();
        } else if (!result.isTransient || !hasConnected || retryCount == policy.maxRetryCount) {
            // Without any connection the computer is probably offline, and retries would only delay the error.
            return std::unexpected(cause);
        } else if (result.retryAfter > policy.maxRetryAfter) {
            return std::unexpected(i18n::tr("{}; try again in {} s", cause, result.retryAfter.count()));
        } else {
            const auto delay =
                std::max<std::chrono::milliseconds>(policy.computeDelay(retryCount++), result.retryAfter);
            task.reportNotice(i18n::tr("Could not download {}: {}. Retry {} of {} in {:g} s", file.name, cause,
                                       retryCount, policy.maxRetryCount, std::chrono::duration<double>(delay).count()));
            waitForRetry(delay, file, task);
        }
    }
    return {};
}

}  // namespace dn
