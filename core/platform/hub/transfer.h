#pragma once

#include <expected>
#include <string>

#include "core/domain/task.h"
#include "core/platform/hub/hub_config.h"
#include "core/platform/hub/hub_file.h"
#include "core/platform/hub/partial_file.h"
#include "core/platform/hub/retry_policy.h"

namespace dn {

/// The URL of `file` without a mirror's password, for messages.
std::string formatDisplayUrl(const HubFile& file, const HubConfig& config);

/// Appends the bytes that `partial` lacks from the hub, retrying transient failures, or returns the cause of failure.
std::expected<void, Message> transferRemainingBytes(const HubFile& file, PartialFile& partial, const HubConfig& config,
                                                    const RetryPolicy& policy, const Task& task);

}  // namespace dn
