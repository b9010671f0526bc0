#pragma once

#include <QObject>

#include "ui/document/counted_object_tracker.h"
#include "ui/document/edit_controller.h"
#include "ui/document/image_navigator.h"
#include "ui/document/project_session.h"

namespace dn::ui {

/// Opens, reloads and closes a project, and owns the objects that hold its state. It has no widgets. Every change
/// made through them is saved immediately, and nothing else writes to the project.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(QObject* parent = nullptr);

    /// Closes the open project and opens `request`. Once the images are listed, shows `initialImageName`, or else the
    /// first image. Throws Error.
    void open(const OpenRequest& request, const std::string& initialImageName = {});

    /// Returns false and leaves the project open if edits are queued or cannot be saved. `task` receives the progress
    /// of rewriting the masks that contain removed classes, and of AutoSaver::finishMaintenance.
    bool close(const Task& task = {});

    /// Reloads the project after an external write, such as an import; call AutoSaver::flush before that write. Clears
    /// the undo history. Returns false if edits are queued or cannot be saved.
    bool reload();

    /// Saves, calls `change` while nothing else writes to the project, and reloads. Returns false without calling it if
    /// the project is read-only, or edits are queued or cannot be saved.
    bool changeStoredLabels(const std::function<void(const Project&)>& change);

    ProjectSession& session() { return session_; }
    const ProjectSession& session() const { return session_; }
    ImageNavigator& navigator() { return navigator_; }
    const ImageNavigator& navigator() const { return navigator_; }
    EditController& editor() { return editor_; }
    const EditController& editor() const { return editor_; }
    const CountedObjectTracker& countedObjects() const { return countedObjects_; }
    ObjectSelection& selection() { return selection_; }

signals:
    void projectChanged();
    /// Plain text for the status bar. Includes the status messages of session(), navigator() and editor().
    void statusMessage(const QString& text);

private:
    bool saveAll();
    QString formatQueuedEditsMessage() const;

    ProjectSession session_;
    ImageNavigator navigator_{session_};
    EditController editor_{session_, navigator_};
    CountedObjectTracker countedObjects_{session_, navigator_};
    ObjectSelection selection_{session_, navigator_};
};

}  // namespace dn::ui
