#include "core/domain/class_table.h"

#include <algorithm>
#include <cctype>

namespace dn {
namespace {

std::string_view trimUnderscores(std::string_view name) {
    while (name.starts_with('_')) name.remove_prefix(1);
    while (name.ends_with('_')) name.remove_suffix(1);
    return name;
}

template <class Predicate>
std::optional<int> findClassIndexIf(const ClassTable& classes, Predicate predicate) {
    const auto found = std::ranges::find_if(classes, predicate);
    if (found == classes.end()) return std::nullopt;
    return static_cast<int>(found - classes.begin());
}

}  // namespace

Rgb getPaletteColor(ClassId id) {
    Rgb color;
    for (unsigned bits = id, shift = 7; bits != 0; bits >>= 3U, --shift) {
        color.r |= (bits & 1U) << shift;
        color.g |= (bits >> 1U & 1U) << shift;
        color.b |= (bits >> 2U & 1U) << shift;
    }
    return color;
}

ClassTable makeClassTable(const std::vector<std::string>& names) {
    ClassTable classes;
    for (const std::string& name : names) {
        const auto id = static_cast<ClassId>(classes.size());
        classes.push_back({id, name, getPaletteColor(id)});
    }
    return classes;
}

const ClassTable& getVocClasses() {
    static const ClassTable classes =
        makeClassTable({"background", "aeroplane", "bicycle",     "bird",  "boat",        "bottle", "bus",
                        "car",        "cat",       "chair",       "cow",   "diningtable", "dog",    "horse",
                        "motorbike",  "person",    "pottedplant", "sheep", "sofa",        "train",  "tvmonitor"});
    return classes;
}

bool isSameClassName(std::string_view a, std::string_view b) {
    const auto toLower = [](unsigned char character) { return character < 128 ? std::tolower(character) : character; };
    return std::ranges::equal(trimUnderscores(a), trimUnderscores(b), {}, toLower, toLower);
}

std::optional<int> findClassIndexById(const ClassTable& classes, ClassId id) {
    return findClassIndexIf(classes, [id](const ClassInfo& info) { return info.id == id; });
}

std::optional<int> findClassIndexByName(const ClassTable& classes, std::string_view name) {
    const auto exactMatch = findClassIndexIf(classes, [name](const ClassInfo& info) { return info.name == name; });
    return exactMatch
               ? exactMatch
               : findClassIndexIf(classes, [name](const ClassInfo& info) { return isSameClassName(info.name, name); });
}

std::optional<ClassId> findBackgroundId(const ClassTable& classes) {
    const auto index = findBackgroundIndex(classes);
    return index ? std::optional(classes[*index].id) : std::nullopt;
}

}  // namespace dn
