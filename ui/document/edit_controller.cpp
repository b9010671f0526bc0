#include "ui/document/edit_controller.h"

#include <algorithm>
#include <utility>

namespace dn::ui {
namespace {

/// An undo command for a settings change that is already applied when the command is pushed.
class SettingsCommand : public QUndoCommand {
public:
    SettingsCommand(ProjectSession& session, const QString& text, ProjectSession::SettingsChange redo,
                    ProjectSession::SettingsChange undo)
        : QUndoCommand(text), session_(session), redo_(std::move(redo)), undo_(std::move(undo)) {}

    void redo() override {
        if (std::exchange(pushed_, true)) session_.changeSettings(redo_);
    }
    void undo() override { session_.changeSettings(undo_); }

private:
    ProjectSession& session_;
    ProjectSession::SettingsChange redo_;
    ProjectSession::SettingsChange undo_;
    bool pushed_ = false;
};

}  // namespace

EditController::EditController(ProjectSession& session, const ImageNavigator& navigator)
    : session_(session), navigator_(navigator) {
    connect(&navigator, &ImageNavigator::documentCreated, this, &EditController::connectDocument);
}

void EditController::connectDocument(Document* document) {
    connect(document, &Document::revisionChanged, this,
            [this, document] { session_.autoSaver().save(document->name(), document->labelState()); });
    connect(document, &Document::editQueueChanged, this, &EditController::editQueueChanged);
    connect(document, &Document::editFailed, this,
            [this, document](const QString& editText, const QString& errorMessage) {
                //: The image's name, the edit's name, and its problem.
                emit editFailed(tr("%1: %2: %3").arg(QString::fromStdString(document->name()), editText, errorMessage));
            });
}

Document* EditController::editableDocument() {
    Document* document = navigator_.document();
    if (document == nullptr || !session_.changeSettings([](ProjectSettings&) {})) return nullptr;
    if (document->labelLoadError().isEmpty()) return document;
    emit statusMessage(tr("This image cannot be edited until its stored labels can be read."));
    return nullptr;
}

bool EditController::commitSettingsChange(const QString& text, const SettingsChange& change,
                                          const SettingsChange& undo) {
    if (!session_.changeSettings(change)) return false;
    Document* document = navigator_.document();
    if (document != nullptr) document->undoStack().push(new SettingsCommand(session_, text, change, undo));
    return true;
}

void EditController::changeDecodeOptions(const DecodeOptions& decodeOptions) {
    const auto makeChange = [](const DecodeOptions& newOptions) {
        return [newOptions](ProjectSettings& settings) { settings.decodeOptions = newOptions; };
    };
    if (decodeOptions != session_.settings().decodeOptions)
        commitSettingsChange(tr("Pages and 16-bit range"), makeChange(decodeOptions),
                             makeChange(session_.settings().decodeOptions));
}

bool EditController::wasClassPainted(ClassId id) const {
    const ClassLookupTable<ClassId> ids = session_.settings().computeIdRemap();
    for (const Document* document : navigator_.editedDocuments()) {
        for (const auto& change : document->revision().changes) {
            const auto isRunOfClass = [&](const LabelChange::RunChange& run) { return ids[run.after] == id; };
            const auto isObjectOfClass = [&](const auto& entry) {
                return entry.second.after && ids[entry.second.after->classId] == id;
            };
            if (std::ranges::any_of(change->runs(), isRunOfClass) ||
                std::ranges::any_of(change->objects(), isObjectOfClass))
                return true;
        }
    }
    return false;
}

std::vector<const Edit*> EditController::queuedEdits() const {
    std::vector<const Edit*> edits;
    for (const Document* document : navigator_.editedDocuments()) edits.append_range(document->queuedEdits());
    return edits;
}

void EditController::discardQueuedEdits() {
    for (Document* document : navigator_.editedDocuments()) {
        if (document->hasQueuedEdits()) document->discardQueuedEdits();
    }
}

}  // namespace dn::ui
