#pragma once

#include <filesystem>
#include <memory>
#include <stdexcept>

#include "core/domain/message.h"

namespace dn {

/// An error whose message is suitable for display to the user.
class Error : public std::runtime_error {
public:
    explicit Error(Message message)
        : std::runtime_error(message.text()), message_(std::make_shared<const Message>(std::move(message))) {}
    Error(const std::filesystem::path& file, const Message& cause) : Error(cause.withFile(file)) {}

    /// Pass this on rather than what(), which can no longer be translated.
    const Message& message() const { return *message_; }

private:
    std::shared_ptr<const Message> message_;  ///< Shared, so that copying the exception cannot throw.
};

/// Returns the message of an Error, and what() of any other exception.
inline Message getErrorMessage(const std::exception& exception) {
    const auto* error = dynamic_cast<const Error*>(&exception);
    return error != nullptr ? error->message() : exception.what();
}

/// Thrown by a long-running operation after a stop request.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// A model's weights are not on this computer, and cannot be downloaded.
class ModelUnavailable : public Error {
public:
    using Error::Error;
};

}  // namespace dn
