#include "ui/shell/recent_projects.h"

#include <QFileInfo>
#include <QSettings>

namespace dn::ui {

QStringList listRecentProjects() {
    QStringList directories = QSettings().value("recent/folders").toStringList();
    directories.removeIf([](const QString& directory) { return !QFileInfo(directory).isDir(); });
    return directories;
}

void addRecentProject(const QString& directory, const QString& lastImageName) {
    constexpr int maxRecentProjectCount = 8;
    QSettings settings;
    QStringList directories = settings.value("recent/folders").toStringList();
    QVariantMap lastImageNames = settings.value("recent/images").toMap();
    directories.removeAll(directory);
    directories.prepend(directory);
    while (directories.size() > maxRecentProjectCount) lastImageNames.remove(directories.takeLast());
    if (!lastImageName.isEmpty()) lastImageNames[directory] = lastImageName;
    settings.setValue("recent/folders", directories);
    settings.setValue("recent/images", lastImageNames);
}

QString getLastImageName(const QString& directory) {
    return QSettings().value("recent/images").toMap().value(directory).toString();
}

}  // namespace dn::ui
