#include "core/platform/json.h"

#include "core/domain/error.h"
#include "core/domain/tr.h"

namespace dn {

nlohmann::json parseJson(std::string_view text, const nlohmann::json::parser_callback_t& callback) {
    const auto onEvent = [&callback](int depth, nlohmann::json::parse_event_t event, nlohmann::json& value) {
        if (depth > maxNestingDepth)
            throw Error(i18n::tr("JSON nesting exceeds the limit of {} levels", maxNestingDepth));
        return !callback || callback(depth, event, value);
    };
    try {
        return nlohmann::json::parse(text, onEvent, true, true);
    } catch (const nlohmann::json::exception& error) {
        throw Error(i18n::tr("invalid JSON: {:.200}", getJsonErrorCause(error)));
    }
}

std::string getJsonErrorCause(const nlohmann::json::exception& error) {
    const std::string message = error.what();
    return message.substr(message.find(' ') + 1);
}

std::string toJsonString(const nlohmann::json& value, int indent) {
    return value.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

void writeDecodeOptions(nlohmann::json& object, const DecodeOptions& decodeOptions) {
    if (decodeOptions.pageMode != TiffPageMode::automatic) object["pages"] = getEnumName(decodeOptions.pageMode);
    if (!decodeOptions.intensity.empty())
        object["intensity"] = RawDecodeOptions::fromDecodeOptions(decodeOptions).intensity;
}

DecodeOptions parseDecodeOptions(const nlohmann::json& object) {
    return RawDecodeOptions{parsePageMode(object.value("pages", "auto")), object.value("intensity", "")}.parse();
}

}  // namespace dn
