#pragma once

#include "core/datasets/formats/common/json_file.h"
#include "core/datasets/source_catalog.h"
#include "core/domain/class_table.h"

namespace dn {

/// The categories of an export: those of the sources, with their ids and fields, and one for every other class.
class CocoCategories {
public:
    CocoCategories(const ClassTable& classes, const std::vector<SourceFile>& files);

    const Json& list() const { return categories_; }

    /// Whether a category's id is its class's id plus one, because class 0 is not the background.
    bool hasShiftedIds() const { return hasShiftedIds_; }

    /// Returns the id for an object of class `classId`, which had `sourceId` in the file `fileKey`. Throws Error if the
    /// class has no category.
    Json getId(ClassId classId, const std::string& fileKey, const Json& sourceId) const;

private:
    struct SourceCategory {
        ClassId classId = 0;
        Json id;
    };

    void addSourceCategories(const ClassTable& classes, const SourceFile& file);

    /// Replaces the category's id if it is in use, and returns it.
    Json addCategory(Json category, ClassId classId);

    Json categories_ = Json::array();
    std::map<std::string, ClassId> classIdByCategoryId_;
    std::map<ClassId, Json> idByClass_;
    std::map<std::pair<std::string, std::string>, SourceCategory> categoriesByFileAndId_;
    bool hasShiftedIds_ = false;
};

/// The top-level members of one exported file, merged from the sources of its images. The first source has precedence.
class CocoHeader {
public:
    /// Adds the members and the licenses of `file`, and updates the image's license id if another license has it.
    void addImage(const SourceFile& file, Json& image);

    /// Returns all members except "images" and "annotations".
    Json build(const CocoCategories& categories) const;

private:
    std::map<std::string, Json> mergeLicenses(const Json& licenses);

    Json root_;
    std::map<std::string, std::map<std::string, Json>> changedLicenseIdsByFile_;
};

}  // namespace dn
