#include "ui/document/workspace.h"

namespace dn::ui {

Workspace::Workspace(QObject* parent) : QObject(parent) {
    connect(&session_, &ProjectSession::statusMessage, this, &Workspace::statusMessage);
    connect(&navigator_, &ImageNavigator::statusMessage, this, &Workspace::statusMessage);
    connect(&countedObjects_, &CountedObjectTracker::failed, this, &Workspace::statusMessage);
    connect(&editor_, &EditController::statusMessage, this, &Workspace::statusMessage);
}

void Workspace::open(const OpenRequest& request, const std::string& initialImageName) {
    if (!close()) {
        const QString reason =
            editor_.queuedEditCount() > 0 ? formatQueuedEditsMessage() : session_.autoSaver().lastError();
        throw Error(reason.toStdString());
    }
    session_.open(request);
    emit projectChanged();
    navigator_.listImages(initialImageName);
}

bool Workspace::close(const Task& task) {
    if (session_.project() == nullptr) return true;
    if (!saveAll()) return false;
    navigator_.clearImages();
    session_.close(task);
    emit projectChanged();
    return true;
}

bool Workspace::reload() {
    if (session_.project() == nullptr) return false;
    Project project(session_.project()->directory());  // A new handle has no stale matches.
    session_.restoreMissingSettingsFile();
    if (!saveAll()) return false;
    try {
        session_.acquireLock(project);
        const ProjectSettings settings = project.readSettings();
        project.setDatasetLabels(session_.project()->datasetLabels());  // Until the scan replaces them.
        navigator_.clearDocuments();
        session_.resetSettings(project, settings);
    } catch (const Error& error) {
        // The in-memory state may now be stale, so release the lock to keep it from overwriting the unreadable files.
        session_.releaseLock();
        emit projectChanged();
        emit statusMessage(QString::fromUtf8(error.what()));
        return false;
    }
    emit projectChanged();
    navigator_.relistImages();
    return true;
}

bool Workspace::changeStoredLabels(const std::function<void(const Project&)>& change) {
    if (!session_.isWritable() || !saveAll()) return false;
    session_.autoSaver().discard();  // Nothing is pending, so this only stops the maintenance.
    change(*session_.project());
    reload();
    return true;
}

bool Workspace::saveAll() {
    if (editor_.queuedEditCount() > 0) {
        emit statusMessage(formatQueuedEditsMessage());
        return false;
    }
    emit navigator_.aboutToLeaveDocument();
    return session_.autoSaver().flush();
}

QString Workspace::formatQueuedEditsMessage() const {
    return tr("Try again when the queued edits are applied (%1 left).").arg(editor_.queuedEditCount());
}

}  // namespace dn::ui
