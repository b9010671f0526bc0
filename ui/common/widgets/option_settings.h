#pragma once

#include <QString>
#include <vector>

#include "core/domain/option.h"

namespace dn::ui {

/// Loads `options` from `group` in QSettings. Stored values that are invalid for an option are ignored.
void loadOptions(const QString& group, const std::vector<Option>& options);

/// Stores the options that differ from `defaults`, the same option list bound to a default-constructed struct. The
/// others are removed from QSettings, so that they pick up new defaults in later versions.
void saveOptions(const QString& group, const std::vector<Option>& options, const std::vector<Option>& defaults);

}  // namespace dn::ui
