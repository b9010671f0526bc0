#pragma once

#include <nlohmann/json.hpp>

// A stored struct lists its keys once, so that renaming a member cannot change a file format:
//     void visitJsonFields(Point& point, auto& fields) { fields.require("x", point.x); ... }
namespace dn {

struct JsonFieldWriter {
    void require(const char* key, const auto& value) const { object[key] = value; }
    void allow(const char* key, const auto& value) const { object[key] = value; }

    nlohmann::json& object;
};

struct JsonFieldReader {
    /// Throws nlohmann::json::exception if `key` is missing.
    void require(const char* key, auto& value) const { object.at(key).get_to(value); }

    /// Leaves `value` at its default if `key` is missing.
    void allow(const char* key, auto& value) const { value = object.value(key, value); }

    const nlohmann::json& object;
};

template <class Record>
concept JsonRecord = requires(Record& record, const JsonFieldWriter& fields) { visitJsonFields(record, fields); };

// NOLINTBEGIN(readability-identifier-naming): nlohmann finds these by name
template <JsonRecord Record>
void to_json(nlohmann::json& object, Record record) {
    const JsonFieldWriter fields{object};
    visitJsonFields(record, fields);
}

template <JsonRecord Record>
void from_json(const nlohmann::json& object, Record& record) {
    const JsonFieldReader fields{object};
    visitJsonFields(record, fields);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace dn
