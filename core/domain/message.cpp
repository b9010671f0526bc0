#include "core/domain/message.h"

#include <algorithm>

#include "core/domain/format_string.h"
#include "core/domain/translation.h"

namespace dn {

Message Message::fromCode(std::string code, std::vector<Message> fields) {
    Message message;
    message.code_ = std::move(code);
    message.fields_ = std::move(fields);
    return message;
}

std::string Message::text() const { return render(true); }

std::string Message::englishText() const { return render(false); }

std::string Message::render(bool shouldTranslate) const {
    if (isLiteral()) return literal_;
    const std::string prefix = file_ ? *file_ + ": " : "";
    const std::string translation = shouldTranslate ? i18n::translateSourceText(code_) : code_;
    if (fields_.empty()) return prefix + translation;

    const FormatString sourceFormat(code_);
    const FormatString translatedFormat(translation);
    std::vector<std::string> values;
    values.reserve(fields_.size());
    for (const Message& field : fields_) values.push_back(field.render(shouldTranslate));
    return prefix +
           (translatedFormat.hasSamePlaceholders(sourceFormat) ? translatedFormat : sourceFormat).substitute(values);
}

Message Message::withFile(const std::filesystem::path& file) const {
    Message message = isLiteral() || file_ ? fromCode("{}", {*this}) : *this;
    message.file_ = file.string();
    return message;
}

bool Message::refersToFile(std::string_view path) const {
    if (isLiteral()) return ('/' + literal_).ends_with(std::string("/").append(path));
    return (file_ && file_->contains(path)) ||
           std::ranges::any_of(fields_, [path](const Message& field) { return field.refersToFile(path); });
}

Message Message::transformValues(const std::function<std::string(const std::string&)>& transform) const {
    if (isLiteral()) return transform(literal_);
    Message message = fromCode(code_);
    for (const Message& field : fields_) message.fields_.push_back(field.transformValues(transform));
    message.file_ = file_.transform(transform);
    return message;
}

Message joinMessages(std::vector<Message> parts, std::string_view separator) {
    std::string code;
    for (std::size_t index = 0; index < parts.size(); ++index) code.append(index > 0 ? separator : "").append("{}");
    return Message::fromCode(std::move(code), std::move(parts));
}

}  // namespace dn
