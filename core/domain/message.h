#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dn {

/// Text for the user that is kept as data, so that another process can display it in its own language. It is either a
/// literal, which is never translated or expanded, or a code with fields and an optional file. The code is the English
/// format string. i18n::tr creates one.
class Message {
public:
    Message() = default;
    Message(std::string literal) : literal_(std::move(literal)) {}
    Message(const char* literal) : literal_(literal) {}

    /// Each field replaces one placeholder of `code`, and is already formatted. Without fields, `code` is plain text.
    static Message fromCode(std::string code, std::vector<Message> fields = {});

    bool isLiteral() const { return code_.empty(); }
    bool empty() const { return isLiteral() && literal_.empty(); }
    const std::string& code() const { return code_; }
    const std::vector<Message>& fields() const { return fields_; }
    const std::optional<std::string>& file() const { return file_; }

    /// Returns the text in the language of the installed translator.
    std::string text() const;
    std::string englishText() const;

    /// Returns a message that is displayed as "file: text".
    Message withFile(const std::filesystem::path& file) const;

    /// Whether `path` is part of the file, or is a field, of this message or a nested one.
    bool refersToFile(std::string_view path) const;

    /// Returns a copy with `transform` applied to each literal and file, at any depth.
    Message transformValues(const std::function<std::string(const std::string&)>& transform) const;

    bool operator==(const Message&) const = default;

private:
    std::string render(bool shouldTranslate) const;

    std::string literal_;
    std::string code_;
    std::vector<Message> fields_;
    std::optional<std::string> file_;
};

/// Returns a message that displays `parts` with `separator`, which must not contain braces, between them.
Message joinMessages(std::vector<Message> parts, std::string_view separator);

}  // namespace dn
