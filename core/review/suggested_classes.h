#pragma once

#include "core/project/storage/project_settings.h"

namespace dn {

/// Returns the classes of the model `modelName` that are suggested in a project. Those are all of them, except for the
/// default model in a project with a class that it lacks: then only the project's classes remain. The result is empty
/// if that leaves only the background.
ClassTable selectSuggestedClasses(const ProjectSettings& settings, const std::string& modelName,
                                  ClassTable modelClasses);

}  // namespace dn
