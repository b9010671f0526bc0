#pragma once

#include <QStringList>

namespace dn::ui {

/// Returns the recently opened project directories that still exist, most recent first. They are stored in QSettings.
QStringList listRecentProjects();

/// An empty `lastImageName` keeps the previously stored name.
void addRecentProject(const QString& directory, const QString& lastImageName = {});
QString getLastImageName(const QString& directory);

}  // namespace dn::ui
