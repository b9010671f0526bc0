#pragma once

#include <nlohmann/json.hpp>

#include "core/project/storage/project.h"
#include "tests/core/datasets/fixtures.h"

namespace dn::test {

/// Replaces ' with " in `text`, which keeps JSON and XML literals readable.
void writeQuotedText(const std::filesystem::path& file, std::string text);

nlohmann::json readJsonFile(const std::filesystem::path& file);

/// Returns the element that `xpath` selects in `file`, without indentation.
std::string readXmlElement(const std::filesystem::path& file, const char* xpath);

/// Imports `source` into a project in `directory`, which is created if necessary.
Project importIntoProject(const std::filesystem::path& source, const std::filesystem::path& directory);

/// Applies `edit` to the record `id` of the image `name`, and stores it.
void editRecord(const Project& project, const std::string& name, RecordId id,
                const std::function<void(ObjectRecord&)>& edit);

/// Stores `object` with a new id, on top of the others.
void addRecord(const Project& project, const std::string& name, ObjectRecord object);

/// Removes the first run of pixels, as an eraser stroke does.
void eraseFirstSpan(ObjectRecord& object);

}  // namespace dn::test
