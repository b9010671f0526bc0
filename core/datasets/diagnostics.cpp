#include "core/datasets/diagnostics.h"

#include <format>
#include <ranges>

#include "core/domain/join.h"
#include "core/domain/tr.h"

namespace dn {

Message appendImageNames(const Message& message, const std::set<std::string>& imageNames) {
    constexpr std::size_t maxListedNames = 3;
    const std::string names = std::format("{}{}", join(imageNames | std::views::take(maxListedNames), ", "),
                                          imageNames.size() > maxListedNames ? ", ..." : "");
    return imageNames.size() == 1 ? i18n::tr("{} (1 image: {})", message, names)
                                  : i18n::tr("{} ({} images: {})", message, imageNames.size(), names);
}

void Diagnostics::addProblem(const Message& message) {
    const std::scoped_lock lock(mutex_);
    if (problems_.try_emplace(message.text(), message).second && listener_) listener_(message);
}

void Diagnostics::addNote(const Message& message) {
    const std::scoped_lock lock(mutex_);
    notes_.try_emplace(message.text(), message);
}

void Diagnostics::addImageNote(const Message& message, const std::string& imageName) {
    const std::scoped_lock lock(mutex_);
    imageNotes_.try_emplace(message.text(), message).first->second.imageNames.insert(imageName);
}

std::vector<Message> Diagnostics::problems() const {
    const std::scoped_lock lock(mutex_);
    return {std::from_range, problems_ | std::views::values};
}

std::vector<Message> Diagnostics::notes() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Message> notes(std::from_range, notes_ | std::views::values);
    for (const auto& [message, imageNames] : imageNotes_ | std::views::values)
        notes.push_back(appendImageNames(message, imageNames));
    return notes;
}

void Diagnostics::attachListener(Listener listener) {
    if (!listener) return;
    for (const Message& message : notes()) listener(message);
    for (const Message& message : problems()) listener(message);
    const std::scoped_lock lock(mutex_);
    listener_ = std::move(listener);
}

}  // namespace dn
