#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/domain/raster.h"

namespace dn {

/// Class ids range from 0 to 253. 254 is reserved for unpainted pixels, and 255 is `ignoreId`.
inline constexpr int maxClasses = 254;

struct ClassInfo {
    ClassId id = 0;
    std::string name;
    Rgb color;
    bool operator==(const ClassInfo&) const = default;
};

/// Classes in the order of a model's channels. Ids may have gaps.
using ClassTable = std::vector<ClassInfo>;

/// Returns the color of `id` in the PASCAL VOC palette.
Rgb getPaletteColor(ClassId id);

/// Assigns ids 0, 1, ... and VOC palette colors to `names`.
ClassTable makeClassTable(const std::vector<std::string>& names);

const ClassTable& getVocClasses();

/// Compares class names, ignoring ASCII case and leading or trailing underscores: "_background_" equals "Background".
bool isSameClassName(std::string_view a, std::string_view b);

/// Return the index of a class in `classes`, or nullopt if it is absent.
std::optional<int> findClassIndexById(const ClassTable& classes, ClassId id);
std::optional<int> findClassIndexByName(const ClassTable& classes, std::string_view name);

/// The background class is identified by its name only, not by its id.
inline std::optional<int> findBackgroundIndex(const ClassTable& classes) {
    return findClassIndexByName(classes, "background");
}
std::optional<ClassId> findBackgroundId(const ClassTable& classes);

}  // namespace dn
