#include "core/project/storage/project_settings.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <numeric>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/project/labels/ignore_label.h"

namespace dn {
namespace {

void validateClassName(const ClassTable& classes, const std::string& name, std::optional<ClassId> renamedId) {
    if (name.find_first_not_of(" \t") == std::string::npos) throw Error(i18n::tr("the class name is empty"));
    if (name.find_first_of("\r\n") != std::string::npos) throw Error(i18n::tr("the class name contains a line break"));
    rejectReservedClassName(name);
    for (const ClassInfo& info : classes) {
        if (info.name == name && info.id != renamedId)
            throw Error(i18n::tr("a class named \"{}\" already exists", name));
    }
}

int requireClassIndex(const ClassTable& classes, ClassId id) {
    const auto index = findClassIndexById(classes, id);
    if (!index) throw Error(i18n::tr("the project has no class {}", id));
    return *index;
}

}  // namespace

Rgb getDistinctColor(int index) {
    constexpr std::array<Rgb, 7> okabeItoColors{
        {{230, 159, 0}, {86, 180, 233}, {0, 158, 115}, {204, 121, 167}, {240, 228, 66}, {0, 114, 178}, {213, 94, 0}}};
    if (index >= 0 && index < std::ssize(okabeItoColors)) return okabeItoColors[index];
    // Steps the hue by the golden angle, so that consecutive colors are distinct.
    const double hue = 6 * std::fmod(1 + index / std::numbers::phi, 1.0);
    const auto computeChannel = [hue](double shift) {
        const double sector = std::fmod(shift + hue, 6.0);
        return static_cast<std::uint8_t>(245 - 195 * std::clamp(std::min(sector, 4 - sector), 0.0, 1.0));
    };
    return {computeChannel(5), computeChannel(3), computeChannel(1)};
}

ClassId ProjectSettings::addClass(const std::string& name, std::optional<Rgb> color,
                                  std::optional<ClassId> preferredId) {
    validateClassName(classes, name, std::nullopt);
    ClassLookupTable<bool> used{};
    for (const ClassInfo& info : classes) used[info.id] = true;
    for (const RetiredClass& retiredClass : retired) used[retiredClass.info.id] = true;

    const bool isBackground = isSameClassName(name, "background");
    int id = isBackground ? 0 : 1;
    if (preferredId && *preferredId < maxClasses && !used[*preferredId]) id = *preferredId;
    while (id < maxClasses && used[id]) ++id;
    if (id == maxClasses && !used[0]) id = 0;
    if (id == maxClasses) {
        throw Error(i18n::tr("a project has at most {} classes, including deleted classes", maxClasses));
    }
    const auto newId = static_cast<ClassId>(id);
    classes.push_back({newId, name, color.value_or(isBackground ? Rgb{} : getDistinctColor(newId - 1))});
    return newId;
}

void ProjectSettings::renameClass(ClassId id, const std::string& name) {
    validateClassName(classes, name, id);
    classes[requireClassIndex(classes, id)].name = name;
}

void ProjectSettings::retireClass(ClassId id, ClassId replacement) {
    const int index = requireClassIndex(classes, id);
    if (replacement == id || (replacement < maxClasses && findClass(replacement) == nullptr)) {
        throw Error(
            i18n::tr("the replacement for class {} must be another class of the project, not {}", id, replacement));
    }
    retired.push_back({classes[index], replacement});
    classes.erase(classes.begin() + index);
}

void ProjectSettings::restoreClass(ClassId id, int index) {
    const auto retiredClass = std::ranges::find(retired, id, [](const RetiredClass& entry) { return entry.info.id; });
    if (retiredClass == retired.end()) throw Error(std::format("class {} was not deleted", id));
    classes.insert(classes.begin() + std::clamp(index, 0, static_cast<int>(classes.size())), retiredClass->info);
    const std::string name = retiredClass->info.name;
    retired.erase(retiredClass);
    restoreName(id, name);
}

void ProjectSettings::restoreName(ClassId id, const std::string& name) {
    classes[requireClassIndex(classes, id)].name = name;
    for (ClassInfo& other : classes) {
        if (other.id == id || other.name != name) continue;
        int number = 2;
        while (findClassIndexByName(classes, std::format("{} ({})", name, number))) ++number;
        other.name = std::format("{} ({})", name, number);
    }
}

const ClassInfo* ProjectSettings::findClass(ClassId id) const {
    const auto index = findClassIndexById(classes, id);
    return index ? &classes[*index] : nullptr;
}

std::optional<ClassId> ProjectSettings::findBackground() const {
    const auto index = findBackgroundIndex(classes);
    return index ? std::optional(classes[*index].id) : std::nullopt;
}

bool ProjectSettings::isObjectClass(ClassId id) const { return id < maxClasses && id != findBackground(); }

ClassLookupTable<ClassId> ProjectSettings::computeIdRemap() const {
    ClassLookupTable<ClassId> ids{};
    std::ranges::iota(ids, 0);
    // Applied in order of retirement, so that chains of replacements resolve to the last one.
    for (const RetiredClass& retiredClass : retired)
        std::ranges::replace(ids, retiredClass.info.id, retiredClass.replacement);
    return ids;
}

std::optional<ClassId> ProjectSettings::mapModelClass(const std::string& modelClass) const {
    if (const auto mapped = classMapping.find(modelClass); mapped != classMapping.end())
        return computeIdRemap()[mapped->second];
    if (const auto index = findClassIndexByName(classes, modelClass)) return classes[*index].id;
    for (const RetiredClass& retiredClass : retired) {
        if (isSameClassName(retiredClass.info.name, modelClass) && retiredClass.replacement != unpaintedId)
            return computeIdRemap()[retiredClass.info.id];
    }
    if (isSameClassName(modelClass, "background")) return unpaintedId;
    return std::nullopt;
}

}  // namespace dn
