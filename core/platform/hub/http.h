#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/domain/message.h"

namespace dn {

struct HttpRequest {
    std::string url;
    std::int64_t offset = 0;  ///< The first byte to fetch.
    std::string bearerToken;  ///< Sent only to the scheme, host and port of `url`, also after a redirect.
    std::chrono::seconds stallTimeout{};
};

struct HttpResult {
    Message error;                      ///< libcurl's description; empty on success.
    long status = 0;                    ///< Of the last response; 0 without one.
    bool wasSent = false;               ///< A connection was established and the request was written to it.
    bool isTransient = false;           ///< 408, 429, 5xx or a network error: a retry may succeed.
    bool isRangeRejected = false;       ///< The server only sends the whole file, or its file ends before `offset`.
    std::chrono::seconds retryAfter{};  ///< The delay that the server requested, or zero.
};

/// Performs one GET, following redirects. `onData` gets the body in chunks, and an empty chunk about once a second
/// while nothing arrives. An exception from it aborts the transfer and is rethrown.
HttpResult httpGet(const HttpRequest& request, const std::function<void(std::string_view)>& onData);

}  // namespace dn
