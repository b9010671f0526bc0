#pragma once

#include <nlohmann/json.hpp>

#include "core/domain/class_table.h"
#include "core/platform/json_fields.h"

namespace dn {

// JSON serialization of a class in run files and weight files.
void visitJsonFields(Rgb& record, auto& fields) {
    fields.require("r", record.r);
    fields.require("g", record.g);
    fields.require("b", record.b);
}

void visitJsonFields(ClassInfo& record, auto& fields) {
    fields.require("id", record.id);
    fields.require("name", record.name);
    fields.require("color", record.color);
}

}  // namespace dn
