#include "core/platform/message_json.h"

namespace dn {
namespace {

nlohmann::json serializeMessageData(const Message& message) {
    if (message.isLiteral()) return message.englishText();
    nlohmann::json data{{"code", message.code()}};
    for (const Message& field : message.fields()) data["fields"].push_back(serializeMessageData(field));
    if (message.file()) data["file"] = *message.file();
    return data;
}

Message parseMessageData(const nlohmann::json& data) {
    if (data.is_string()) return data.get<std::string>();
    std::vector<Message> fields;
    for (const nlohmann::json& field : data.value("fields", nlohmann::json::array()))
        fields.push_back(parseMessageData(field));
    const Message message = Message::fromCode(data.at("code").get<std::string>(), std::move(fields));
    return data.contains("file") ? message.withFile(data.at("file").get<std::string>()) : message;
}

}  // namespace

void writeMessageKeys(nlohmann::json& object, const Message& message) {
    object["message"] = message.englishText();
    if (!message.isLiteral()) object["message_data"] = serializeMessageData(message);
}

Message parseMessageKeys(const nlohmann::json& object) {
    auto englishText = object.at("message").get<std::string>();
    try {
        return parseMessageData(object.value("message_data", nlohmann::json(englishText)));
    } catch (const nlohmann::json::exception&) {
        return englishText;
    }
}

}  // namespace dn
