#include "app/cli/shared/prompt_request.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>
#include <set>

#include "core/domain/join.h"
#include "core/platform/json.h"

namespace dn::cli {
namespace {

using Json = nlohmann::json;

std::vector<double> parseCoordinates(const Json& list, std::size_t count, std::string_view errorMessage) {
    const auto isCoordinate = [](const Json& value) {
        return value.is_number() && std::abs(value.get<double>()) < 1e9;
    };
    if (!list.is_array() || list.size() != count || !std::all_of(list.begin(), list.end(), isCoordinate)) {
        throw Error(std::string(errorMessage));
    }
    return list.get<std::vector<double>>();
}

/// Other tools write fractional coordinates: box edges are rounded to the nearest integer, and points are rounded down.
Box parsePromptBox(const Json& list) {
    const auto edges = parseCoordinates(list, 4, "a box must be four numbers: x0,y0,x1,y1");
    const auto roundEdge = [&edges](int index) { return static_cast<int>(std::lround(edges[index])); };
    const Box box{roundEdge(0), roundEdge(1), roundEdge(2), roundEdge(3)};
    if (box.empty()) throw Error("the box x0,y0,x1,y1 is empty; expected x1 > x0 and y1 > y0");
    return box;
}

std::vector<Point> parsePromptPoints(const Json& lists) {
    std::vector<Point> points;
    for (const Json& list : lists) {
        const auto coordinates = parseCoordinates(list, 2, "a point must be two numbers: x,y");
        points.push_back({static_cast<int>(std::floor(coordinates[0])), static_cast<int>(std::floor(coordinates[1]))});
    }
    return points;
}

/// Parses comma-separated values. Invalid `text` gives a discarded value, which parseCoordinates rejects.
Json parseNumberList(const std::string& text) {
    try {
        return parseJson("[" + text + "]");
    } catch (const Error&) {
        return Json::value_t::discarded;
    }
}

Prompt parsePromptJson(const Json& box, const Json& include, const Json& exclude) {
    Prompt prompt{std::nullopt, parsePromptPoints(include), parsePromptPoints(exclude)};
    if (!box.empty()) prompt.box = parsePromptBox(box);
    if (!prompt.box && prompt.include.empty()) throw Error("a prompt requires a box or an included point");
    return prompt;
}

}  // namespace

Prompt parsePrompt(const std::string& box, const std::vector<std::string>& include,
                   const std::vector<std::string>& exclude) {
    const auto parsePointLists = [](const std::vector<std::string>& texts) {
        Json lists = Json::array();
        for (const std::string& text : texts) lists.push_back(parseNumberList(text));
        return lists;
    };
    return parsePromptJson(parseNumberList(box), parsePointLists(include), parsePointLists(exclude));
}

PromptRequest parsePromptRequest(const std::string& line) {
    std::set<std::string> keys;
    const auto checkKey = [&keys](int depth, Json::parse_event_t event, const Json& value) {
        if (depth != 1 || event != Json::parse_event_t::key) return true;
        constexpr std::array<std::string_view, 5> validKeys{"image", "box", "include", "exclude", "output"};
        const auto key = value.get<std::string>();
        if (!std::ranges::contains(validKeys, key))
            throw Error(std::format("unknown key {}; the keys are {}", value.dump(), join(validKeys, ", ")));
        if (!keys.insert(key).second) throw Error(std::format("duplicate key {}", value.dump()));
        return true;
    };
    Json request = parseJson(line, checkKey);
    if (!request.is_object()) throw Error("the line is not a JSON object");
    const auto getPathField = [&request](const char* key) {
        const Json& value = request[key];
        if (!value.is_string() || value.get<std::string>().empty())
            throw Error(std::format(R"("{}" must be a file's path)", key));
        return value.get<std::string>();
    };
    return {getPathField("image"), parsePromptJson(request["box"], request["include"], request["exclude"]),
            getPathField("output")};
}

std::filesystem::path parseImagePath(const std::string& line) {
    const Json request = parseJson(line);
    const auto image = request.find("image");
    return image != request.end() && image->is_string() ? image->get<std::string>() : "";
}

}  // namespace dn::cli
