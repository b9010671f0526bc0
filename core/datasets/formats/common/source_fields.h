#pragma once

#include <optional>

#include "core/datasets/formats/common/json_file.h"
#include "core/datasets/source_catalog.h"
#include "core/project/labels/object_record.h"

namespace dn {

// The contents of SourceFields::text, which have the same structure in all formats.

/// The annotations that one record was read from; several if they form a group.
struct ObjectSource {
    std::string imageKey;  ///< With `id`, distinguishes the imported record from its copies.
    RecordId id = 0;
    Json annotations = Json::array();     ///< The JSON objects, or the text of the XML elements or rows.
    std::vector<std::int64_t> positions;  ///< Of each annotation in its file.
    bool isForeground = true;             ///< False for a shape of the background or of ignored pixels.
    bool hasKeypoints = false;
    bool hasOtherFields = false;  ///< Whether the annotations have values that the record lacks.
};

struct ImageSource {
    std::string imageKey;
    std::string fileKey;           ///< SourceFile::key; may be empty.
    std::int64_t position = 0;     ///< In its file.
    Json fields = Json::object();  ///< Interpreted by the format.
    std::size_t tagCount = 0;      ///< The number of annotations in `fields` that are not objects.
};

std::string serializeSource(ObjectSource source);
std::string serializeSource(const ImageSource& source);

/// Both return nullopt if there is no source, and throw Error if its text is corrupt.
std::optional<ObjectSource> parseObjectSource(const SourceFields& source);
std::optional<ImageSource> parseImageSource(const SourceFields& source);

/// Returns a short digest of `text`.
std::string makeSourceKey(std::string_view text);

/// The key derives from the file's name and from `fields`, so it survives a repeated import and a move.
SourceFile makeSourceFile(std::string_view format, const std::filesystem::path& path, Json fields);

/// Returns the file name if `text` is an absolute path on any platform, and `text` otherwise.
std::string removeAbsolutePath(const std::string& text);

/// Applies removeAbsolutePath to every string.
void removeAbsolutePaths(Json& fields);

/// Removes the members that identify a person or a position, at any depth. Returns whether there were any.
bool removePersonalFields(Json& fields);

}  // namespace dn
