#pragma once

#include <QObject>
#include <QUndoStack>
#include <deque>
#include <memory>

#include "ui/document/edit.h"
#include "ui/document/image_contents.h"

namespace dn::ui {

class Document;

/// The commands of one undo step that spans several images. A command leaves the group when its stack discards it.
using UndoGroup = std::map<const QUndoCommand*, Document*>;

/// One image with its labels and their undo history. The history is kept when the pixels are unloaded, which happens
/// while another image is displayed; all other operations require isLoaded(). An edit that waits for an asynchronous
/// result is queued, and so is every later edit. Each is pushed on the undo stack immediately, so the final labels and
/// history are the same as with synchronous edits.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(std::string name, LabelState state = {}) : name_(std::move(name)), contents_{std::move(state)} {}

    const std::string& name() const { return name_; }
    const LabelState& labelState() const { return contents_.state; }
    const Revision& revision() const { return contents_.state.revision; }
    QUndoStack& undoStack() { return undoStack_; }

    /// Undo or redo a step, in every image that it changed. If one of those has later steps, they do nothing and return
    /// that image.
    const Document* undo();
    const Document* redo();

    bool isLoaded() const { return contents_.pyramid != nullptr; }
    void load(ImageContents contents) { contents_ = std::move(contents); }
    void unload();

    const std::shared_ptr<const ImagePyramid>& pyramid() const { return contents_.pyramid; }
    const std::shared_ptr<const Image>& image() const { return contents_.pyramid->image(); }
    Size size() const { return revision().size(); }

    /// The labels, including the draft. They may still contain unpainted pixels and the ids of removed classes.
    const LabelEditor& labelEditor() const { return contents_.labelEditor; }
    const LabelLayers& layers() const { return labelEditor().layers(); }
    const ObjectList& objects() const { return labelEditor().objects(); }
    const Labels& labels() const { return labelEditor().labels(); }
    void updateHiddenClasses(const ProjectSettings& settings);

    ImageStatus status() const { return revision().status; }
    const std::vector<Box>& approvedBoxes() const { return revision().approvedBoxes; }
    const IntensityRanges& measuredIntensity() const { return contents_.measuredIntensity; }

    /// Non-empty if the stored labels could not be read, in which case they must not be overwritten.
    const QString& labelLoadError() const { return contents_.labelLoadError; }

    /// The prediction that can be accepted: the stored one, or a newer one from setPrediction(). May be null.
    const std::shared_ptr<const StoredPrediction>& prediction() const { return contents_.prediction; }
    void setPrediction(std::shared_ptr<const StoredPrediction> prediction);

    /// Applies `edit` now, bypassing the queue, and returns its error message, if any. Tools call submitEdit instead.
    QString applyEdit(const Edit& edit);
    void enqueueEdit(Edit edit);

    /// Applies queued edits in order, up to the first that is not ready. Call it when an edit's input has arrived.
    void applyQueuedEdits();
    void discardQueuedEdits();
    std::vector<const Edit*> queuedEdits() const;
    bool hasQueuedEdits() const { return !queue_.empty(); }

    /// True during a `revisionChanged` signal that was caused by a queued edit rather than by the user's latest input.
    bool isApplyingQueuedEdit() const { return isApplyingQueue_; }

    /// Applies `change` as part of an uncommitted edit. commit() turns the draft into one undoable, saved step.
    void applyDraft(LabelChange change);
    void discardDraft();
    bool hasDraft() const { return !draft_.empty(); }

    /// Both return whether anything changed. A change, other than hiding or locking, sets the status to inProgress.
    /// While edits are queued, only Edit::apply may call these functions and setApproved().
    bool commit(const QString& text, std::optional<std::vector<Box>> approvedBoxes = {});
    bool commitChange(const QString& text, LabelChange change);

    /// For MultiImageEdit. The document need not be loaded, and must have no draft or queued edits.
    void commitInGroup(const QString& text, LabelChange change, const std::shared_ptr<UndoGroup>& group);

    /// Approving the whole image removes its approved rectangles.
    void setApproved(bool approved);

signals:
    /// Both are also emitted for drafts, and only while the document is loaded.
    void labelsChanged(const dn::Box& box);
    void changeApplied(const dn::LabelChange& change);
    /// Emitted after each edit, undo and redo.
    void revisionChanged();
    void predictionChanged();
    void editQueueChanged();
    void editFailed(const QString& editText, const QString& errorMessage);

private:
    class EditCommand;

    void applyToEditor(const LabelChange& change);
    void recordCommand(const QString& text, ImageStatus status, std::vector<Box> approvedBoxes);
    const Document* moveUndoIndex(int offset);

    std::string name_;
    ImageContents contents_;
    LabelChange draft_;
    std::deque<EditCommand*> queue_;  ///< Owned by the undo stack, where they are above all applied commands.
    bool isApplyingQueue_ = false;
    bool queueHasFailed_ = false;  ///< Whether an edit failed since the queue was last empty.
    QUndoStack undoStack_;
};

}  // namespace dn::ui
