#include "core/review/suggested_classes.h"

#include <algorithm>

#include "core/domain/model.h"

namespace dn {

ClassTable selectSuggestedClasses(const ProjectSettings& settings, const std::string& modelName,
                                  ClassTable modelClasses) {
    if (modelName != defaultModelName) return modelClasses;
    ClassLookupTable<bool> isPredicted{};
    for (const ClassInfo& info : modelClasses)
        isPredicted[settings.mapModelClass(info.name).value_or(unpaintedId)] = true;
    const auto hasObjectClass = [&](bool predicted) {
        return std::ranges::any_of(settings.classes, [&](const ClassInfo& info) {
            return settings.isObjectClass(info.id) && isPredicted[info.id] == predicted;
        });
    };
    if (!hasObjectClass(false)) return modelClasses;
    if (!hasObjectClass(true)) return {};
    std::erase_if(modelClasses, [&](const ClassInfo& info) { return !settings.mapModelClass(info.name); });
    return modelClasses;
}

}  // namespace dn
