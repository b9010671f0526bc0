#include "core/datasets/formats/common/source_fields.h"

#include <array>

#include "core/datasets/formats/common/relative_paths.h"
#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/files.h"
#include "core/platform/text.h"

namespace dn {
namespace {

template <class Converter>
auto parseSourceText(const SourceFields& source, Converter convert) -> std::optional<decltype(convert(Json()))> {
    if (source.format.empty()) return std::nullopt;
    try {
        return convert(parseJson(source.text));
    } catch (const Json::exception& error) {
        throw Error(i18n::tr("the stored source fields are corrupt: {:.200}", getJsonErrorCause(error)));
    }
}

bool isPersonalKey(const std::string& key) {
    static constexpr std::array<std::string_view, 8> keys{"assignee", "email",     "exif",  "gps",
                                                          "latitude", "longitude", "owner", "username"};
    const std::string lowercaseKey = toLowerAscii(key);
    return std::ranges::contains(keys, lowercaseKey) || lowercaseKey.starts_with("gps");
}

}  // namespace

std::string serializeSource(ObjectSource source) {
    Json root{{"image", source.imageKey}, {"id", source.id}, {"positions", source.positions}};
    root["annotations"] = std::move(source.annotations);
    if (!source.isForeground) root["foreground"] = false;
    if (source.hasKeypoints) root["keypoints"] = true;
    if (source.hasOtherFields) root["otherFields"] = true;
    return toJsonString(root);
}

std::string serializeSource(const ImageSource& source) {
    Json root{{"image", source.imageKey}, {"file", source.fileKey}, {"position", source.position}};
    removeAbsolutePaths(root["fields"] = source.fields);
    if (source.tagCount > 0) root["tags"] = source.tagCount;
    return toJsonString(root);
}

std::optional<ObjectSource> parseObjectSource(const SourceFields& source) {
    return parseSourceText(source, [](Json root) {
        ObjectSource parsed{root.at("image"),
                            root.at("id"),
                            std::move(root.at("annotations")),
                            root.at("positions").get<std::vector<std::int64_t>>(),
                            root.value("foreground", true),
                            root.value("keypoints", false),
                            root.value("otherFields", false)};
        const std::size_t count = parsed.annotations.get_ref<const Json::array_t&>().size();
        if (count == 0 || count != parsed.positions.size())
            throw Error(i18n::tr("the stored source fields have {} annotations and {} positions", count,
                                 parsed.positions.size()));
        return parsed;
    });
}

std::optional<ImageSource> parseImageSource(const SourceFields& source) {
    return parseSourceText(source, [](const Json& root) {
        return ImageSource{root.at("image"), root.at("file"), root.at("position"),
                           root.at("fields").get<Json::object_t>(), root.value("tags", 0UZ)};
    });
}

std::string makeSourceKey(std::string_view text) {
    constexpr std::size_t keyLength = 12;
    return computeSha256(text).substr(0, keyLength);
}

SourceFile makeSourceFile(std::string_view format, const std::filesystem::path& path, Json fields) {
    removeAbsolutePaths(fields);
    const std::string text = toJsonString(fields);
    return {makeSourceKey(path.filename().string() + text), std::string(format), text};
}

std::string removeAbsolutePath(const std::string& text) {
    const std::string path = toForwardSlashes(text);
    // Open Images names its classes like /m/01g317.
    const bool isAbsolute = (path.starts_with('/') && path.rfind('/') > 1 && !path.starts_with("/m/")) ||
                            path.starts_with("file:/") || (path.size() > 2 && path.compare(1, 2, ":/") == 0);
    return isAbsolute && !path.contains('\n') ? getFileName(path) : text;
}

void removeAbsolutePaths(Json& fields) {
    if (fields.is_string()) fields = removeAbsolutePath(fields.get_ref<const std::string&>());
    if (!fields.is_structured()) return;
    for (Json& child : fields) removeAbsolutePaths(child);
}

bool removePersonalFields(Json& fields) {
    if (!fields.is_structured()) return false;
    bool isChanged = fields.is_object() && std::erase_if(fields.get_ref<Json::object_t&>(), [](const auto& member) {
                                               return isPersonalKey(member.first);
                                           }) > 0;
    for (const auto& child : fields.items()) {
        const bool holdsLabels = child.key() == "flags" || child.key() == "attributes";
        if (!holdsLabels && removePersonalFields(child.value())) isChanged = true;
    }
    return isChanged;
}

}  // namespace dn
