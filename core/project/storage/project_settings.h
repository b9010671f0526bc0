#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/domain/class_table.h"
#include "core/domain/decode_options.h"
#include "core/project/labels/attributes.h"
#include "core/project/labels/pixel_label.h"

namespace dn {

/// Returns the colorblind-safe Okabe-Ito colors for `index` 0 to 6, and bright hues for any other.
Rgb getDistinctColor(int index);

/// A merged or deleted class. Its id is never reused, and is read as `replacement` in masks that still contain it.
struct RetiredClass {
    ClassInfo info;
    ClassId replacement = unpaintedId;  ///< A class, `ignoreId` or `unpaintedId`.
    bool isRewritten = false;           ///< No stored mask contains the id any more.
    bool operator==(const RetiredClass&) const = default;
};

/// The classes and options of a project. Mutators throw Error on failure and leave the settings unchanged.
struct ProjectSettings {
    ClassTable classes = {{0, "background", {}}};
    std::vector<RetiredClass> retired;
    std::set<ClassId> hidden;
    std::set<ClassId> locked;
    /// A model's name or file; empty for the default model. The file is relative to the project's directory, or
    /// absolute if it is outside. project.json stores both as relative paths.
    std::string model;
    /// Maps model class names to project class ids, overriding the match by name. `unpaintedId` discards the class.
    std::map<std::string, ClassId> classMapping;
    DecodeOptions decodeOptions;
    /// The attributes that each class declares for its objects. No entry is empty.
    std::map<ClassId, std::vector<AttributeDefinition>> attributes;
    /// Whether painting an object leaves the objects beneath it whole.
    bool allowsOverlap = false;
    /// Set if the dataset in the project's directory supplies the labels of the images that have no stored ones. Maps
    /// the dataset's class names to class ids, which may be retired.
    std::optional<std::map<std::string, ClassId>> datasetClasses;

    /// Assigns `preferredId` if it has never been used, and the lowest free id otherwise.
    ClassId addClass(const std::string& name, std::optional<Rgb> color = {}, std::optional<ClassId> preferredId = {});
    void renameClass(ClassId id, const std::string& name);
    void retireClass(ClassId id, ClassId replacement);

    /// For undo, which must not fail: another class that has since taken the name is renamed to "name (2)".
    void restoreClass(ClassId id, int index);
    void restoreName(ClassId id, const std::string& name);

    /// Returns null for a retired or unknown id.
    const ClassInfo* findClass(ClassId id) const;
    std::optional<ClassId> findBackground() const;

    /// Whether pixels of class `id` can belong to objects: true for every class except the background.
    bool isObjectClass(ClassId id) const;

    /// Maps each stored id to its current id: itself, or the replacement of a retired class.
    ClassLookupTable<ClassId> computeIdRemap() const;

    /// Returns the project class that `modelClass` maps to, or nullopt if the project has none.
    std::optional<ClassId> mapModelClass(const std::string& modelClass) const;

    bool operator==(const ProjectSettings&) const = default;
};

}  // namespace dn
