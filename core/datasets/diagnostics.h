#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "core/domain/message.h"

namespace dn {

/// Returns `message`, followed by the number of images and the first few names.
Message appendImageNames(const Message& message, const std::set<std::string>& imageNames);

/// Messages for the user from reading or writing a dataset. Thread-safe; duplicates are dropped.
class Diagnostics {
public:
    using Listener = std::function<void(const Message&)>;

    /// Records that corrupt or missing data was skipped.
    void addProblem(const Message& message);

    /// Records an assumption, or data that a format cannot represent.
    void addNote(const Message& message);

    /// Records a per-image note. Equal messages are reported once, with the image count and the first few image names.
    void addImageNote(const Message& message, const std::string& imageName);

    std::vector<Message> problems() const;
    std::vector<Message> notes() const;

    /// Sends all existing messages to `listener`, then each new problem on the thread that adds it.
    void attachListener(Listener listener);

private:
    struct ImageNote {
        Message message;
        std::set<std::string> imageNames;
    };

    mutable std::mutex mutex_;
    // Keyed by the displayed text, which sorts them.
    std::map<std::string, Message> problems_;
    std::map<std::string, Message> notes_;
    std::map<std::string, ImageNote> imageNotes_;
    Listener listener_;
};

}  // namespace dn
