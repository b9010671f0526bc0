#include "core/datasets/formats/common/json_file.h"

#include <algorithm>
#include <format>

#include "core/domain/error.h"
#include "core/platform/files.h"
#include "core/platform/text.h"

namespace dn {

Json parseJsonStreaming(const std::filesystem::path& file, std::initializer_list<std::string_view> arrayKeys,
                        const std::function<void(const std::string&, Json&)>& onElement) {
    using Event = Json::parse_event_t;
    std::string key;
    bool isInArray = false;
    const auto onEvent = [&](int depth, Event event, Json& value) {
        if (depth == 1 && event == Event::key) key = value.get<std::string>();
        if (depth == 1) isInArray = event == Event::array_start && std::ranges::contains(arrayKeys, key);
        if (depth == 1 && event == Event::object_end && key.empty()) return false;  // The file is a list of records.
        if (depth != 2 || event != Event::object_end || !isInArray) return true;
        onElement(key, value);
        return false;
    };
    const std::string text = readText(file);
    try {
        return parseJson(text, onEvent);
    } catch (const Error& error) {
        throw Error(file, error.message());
    }
}

const Json& getJsonMember(const Json& object, const char* key) {
    static const Json nullValue;
    const auto found = object.find(key);
    return found == object.end() ? nullValue : *found;
}

std::string jsonToString(const Json& value) {
    if (value.is_string()) return value.get<std::string>();
    // "{}" would write 100000.0 as 1e+05, which no longer matches the integer id 100000.
    if (value.is_number_float()) return std::format("{:.16g}", value.get<double>());
    return value.is_null() ? std::string() : value.dump();
}

double jsonToNumber(const Json& value) {
    return value.is_number() ? value.get<double>() : parseNumber(jsonToString(value));
}

Size parseDeclaredSize(const Json& width, const Json& height, Size fallback) {
    if (width.is_null() || height.is_null()) return fallback;
    const Size size{toInteger(jsonToNumber(width)), toInteger(jsonToNumber(height))};
    return size.width > 0 && size.height > 0 ? size : fallback;
}

}  // namespace dn
