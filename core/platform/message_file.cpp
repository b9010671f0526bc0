#include "core/platform/message_file.h"

#include <algorithm>
#include <fstream>

#include "core/domain/error.h"
#include "core/platform/message_json.h"

namespace dn {

void appendMessage(const std::filesystem::path& file, const Message& message) {
    nlohmann::json record;
    writeMessageKeys(record, message);
    std::ofstream(file, std::ios::app | std::ios::binary) << toJsonString(record) + '\n';
}

std::vector<Message> readMessages(const std::filesystem::path& file) {
    std::vector<Message> messages;
    std::ifstream stream(file, std::ios::binary);
    for (std::string line; std::getline(stream, line);) {
        try {
            messages.push_back(parseMessageKeys(parseJson(line)));
        } catch (const nlohmann::json::exception&) {
            continue;
        } catch (const Error&) {
            continue;
        }
    }
    return messages;
}

Message attachMessages(std::string_view output, std::span<const Message> messages) {
    std::vector<std::string> printedTexts;
    for (const Message& message : messages)
        printedTexts.push_back(std::string(printedMessagePrefix) + message.englishText());

    std::vector<Message> parts;
    for (std::size_t offset = 0; offset <= output.size();) {
        const std::string_view remainder = output.substr(offset);
        const auto printedText = std::ranges::find_if(printedTexts, [remainder](const std::string& text) {
            return remainder.starts_with(text) && (remainder.size() == text.size() || remainder[text.size()] == '\n');
        });
        if (printedText != printedTexts.end()) {
            parts.push_back(
                joinMessages({std::string(printedMessagePrefix), messages[printedText - printedTexts.begin()]}, ""));
            offset += printedText->size() + 1;
        } else {
            const std::string_view line = remainder.substr(0, remainder.find('\n'));
            parts.emplace_back(std::string(line));
            offset += line.size() + 1;
        }
    }
    return joinMessages(std::move(parts), "\n");
}

}  // namespace dn
