#pragma once

#include <QObject>

#include "ui/document/image_navigator.h"

namespace dn::ui {

/// The edits of the open project. It decides whether the current image may be edited, saves each revision, tracks the
/// queued edits of all images, and records settings changes as undo steps.
class EditController : public QObject {
    Q_OBJECT

public:
    using SettingsChange = ProjectSession::SettingsChange;

    EditController(ProjectSession& session, const ImageNavigator& navigator);

    /// Returns the displayed document if it may be edited. Otherwise emits a status message with the reason and returns
    /// null.
    Document* editableDocument();

    /// Like ProjectSession::changeSettings, and records the change in the current image's undo history.
    bool commitSettingsChange(const QString& text, const SettingsChange& change, const SettingsChange& undo);

    /// Changes the project's decode options, as an undoable step.
    void changeDecodeOptions(const DecodeOptions& decodeOptions);

    /// Whether any image edited since the project was opened has been painted with class `id`.
    bool wasClassPainted(ClassId id) const;

    /// The queued edits of all images; see Document.
    std::vector<const Edit*> queuedEdits() const;
    int queuedEditCount() const { return static_cast<int>(queuedEdits().size()); }
    void discardQueuedEdits();

    /// For makeBackgroundEdit.
    JobRunner& jobRunner() { return jobRunner_; }

signals:
    void editQueueChanged();
    /// A queued edit failed. `message` includes the image name.
    void editFailed(const QString& message);
    void statusMessage(const QString& text);

private:
    void connectDocument(Document* document);

    ProjectSession& session_;
    const ImageNavigator& navigator_;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
