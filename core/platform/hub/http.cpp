#include "core/platform/hub/http.h"

#include <curl/curl.h>

#include <QRegularExpression>
#include <algorithm>
#include <array>
#include <exception>
#include <memory>

#include "core/domain/translation.h"

namespace dn {
namespace {

constexpr long connectTimeoutSeconds = 15;

/// Keeps exceptions from crossing libcurl's C frames.
struct CallbackContext {
    const std::function<void(std::string_view)>* onData;
    std::exception_ptr exception;

    bool deliverChunk(std::string_view bytes) noexcept {
        try {
            (*onData)(bytes);
            return true;
        } catch (...) {
            exception = std::current_exception();
            return false;
        }
    }
};

std::size_t onCurlWrite(const char* bytes, std::size_t /*one*/, std::size_t count, void* context) {
    return static_cast<CallbackContext*>(context)->deliverChunk({bytes, count}) ? count : 0;
}

int onCurlProgress(void* context, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<CallbackContext*>(context)->deliverChunk({}) ? 0 : 1;
}

bool isTransientFailure(CURLcode code, long status) {
    if (status >= 400) return status == 408 || status == 429 || status >= 500;
    constexpr std::array networkErrors{CURLE_COULDNT_RESOLVE_PROXY,
                                       CURLE_COULDNT_RESOLVE_HOST,
                                       CURLE_COULDNT_CONNECT,
                                       CURLE_SSL_CONNECT_ERROR,
                                       CURLE_OPERATION_TIMEDOUT,
                                       CURLE_SEND_ERROR,
                                       CURLE_RECV_ERROR,
                                       CURLE_GOT_NOTHING,
                                       CURLE_PARTIAL_FILE,
                                       CURLE_HTTP2,
                                       CURLE_HTTP2_STREAM};
    return std::ranges::contains(networkErrors, code);
}

/// From Retry-After, or from the hub's `RateLimit: "resolvers";r=<remaining requests>;t=<seconds until reset>`.
std::chrono::seconds getRetryAfter(CURL* curl) {
    curl_off_t seconds = 0;
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
    curl_header* rateLimit = nullptr;
    if (curl_easy_header(curl, "RateLimit", 0, CURLH_HEADER, -1, &rateLimit) == CURLHE_OK) {
        const auto match = QRegularExpression(R"(;\s*r=0\s*;\s*t=(\d{1,9}))").match(QString(rateLimit->value));
        // The reset time is rounded down to whole seconds.
        if (match.hasMatch()) seconds = std::max<curl_off_t>(seconds, match.captured(1).toInt() + 1);
    }
    return std::chrono::seconds(std::max<curl_off_t>(seconds, 0));
}

}  // namespace

HttpResult httpGet(const HttpRequest& request, const std::function<void(std::string_view)>& onData) {
    CallbackContext context{&onData};
    std::array<char, CURL_ERROR_SIZE> errorBuffer{};
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
    if (!curl) return {i18n::tr("libcurl could not start")};
    curl_easy_setopt(curl.get(), CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(curl.get(), CURLOPT_USERAGENT, "deconvnet");
    curl_easy_setopt(curl.get(), CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl.get(), CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl.get(), CURLOPT_CONNECTTIMEOUT, connectTimeoutSeconds);
    curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_TIME, static_cast<long>(request.stallTimeout.count()));
    curl_easy_setopt(curl.get(), CURLOPT_RESUME_FROM_LARGE, static_cast<curl_off_t>(request.offset));
    curl_easy_setopt(curl.get(), CURLOPT_ERRORBUFFER, errorBuffer.data());
    curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, onCurlWrite);
    curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &context);
    curl_easy_setopt(curl.get(), CURLOPT_XFERINFOFUNCTION, onCurlProgress);
    curl_easy_setopt(curl.get(), CURLOPT_XFERINFODATA, &context);
    curl_easy_setopt(curl.get(), CURLOPT_NOPROGRESS, 0L);
    if (!request.bearerToken.empty()) {
        curl_easy_setopt(curl.get(), CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl.get(), CURLOPT_XOAUTH2_BEARER, request.bearerToken.c_str());
    }

    const CURLcode code = curl_easy_perform(curl.get());
    if (context.exception) std::rethrow_exception(context.exception);
    HttpResult result;
    if (code != CURLE_OK) result.error = errorBuffer[0] != 0 ? errorBuffer.data() : curl_easy_strerror(code);
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &result.status);
    long requestSize = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_REQUEST_SIZE, &requestSize);
    result.wasSent = requestSize > 0;
    result.isTransient = isTransientFailure(code, result.status);
    // libcurl reports "416 Range Not Satisfiable" as success.
    result.isRangeRejected = result.status == 416 || (code == CURLE_RANGE_ERROR && result.status < 400);
    result.retryAfter = getRetryAfter(curl.get());
    return result;
}

}  // namespace dn
