#include "ui/document/document.h"

#include <QCoreApplication>
#include <QScopedValueRollback>
#include <ranges>

#include "ui/common/async_release.h"

namespace dn::ui {

/// An undo command: a change with the resulting status and approved rectangles. The command of a queued edit holds that
/// edit until it is applied: undo removes it from the queue, and redo requeues it. If the edit changes nothing, the
/// command stays empty.
class Document::EditCommand : public QUndoCommand {
public:
    EditCommand(Document& document, const QString& text, std::optional<Edit> edit = {})
        : QUndoCommand(text), document_(document), edit_(std::move(edit)) {}

    ~EditCommand() override {
        if (group_) group_->erase(this);
    }

    std::optional<Edit>& edit() { return edit_; }
    const UndoGroup* group() const { return group_.get(); }

    void joinGroup(const std::shared_ptr<UndoGroup>& group) {
        group_ = group;
        group->emplace(this, &document_);
    }

    /// `change` is already applied to the labels, so the first redo() does not apply it again.
    void setChange(LabelChange change, ImageStatus status, std::vector<Box> approvedBoxes) {
        change_ = std::make_shared<const LabelChange>(std::move(change));
        otherStatus_ = status;
        otherApprovedBoxes_ = std::move(approvedBoxes);
    }

    void redo() override {
        if (change_) {
            if (std::exchange(pushed_, true)) document_.applyToEditor(*change_);
            Revision& revision = document_.contents_.state.revision;
            revision.changes.push_back(change_);
            if (!change_->objects().empty())
                revision.nextObjectId = std::max(revision.nextObjectId, change_->objects().rbegin()->first + 1);
            swapStateAndNotify();
        } else if (edit_) {
            if (document_.queue_.empty()) document_.queueHasFailed_ = false;
            document_.queue_.push_back(this);
            emit document_.editQueueChanged();
            document_.applyQueuedEdits();
        }
    }

    void undo() override {
        if (change_) {
            document_.applyToEditor(change_->inverted());
            document_.contents_.state.revision.changes.pop_back();
            swapStateAndNotify();
        } else if (std::erase(document_.queue_, this) > 0) {
            emit document_.editQueueChanged();
        }
    }

private:
    void swapStateAndNotify() {
        std::swap(document_.contents_.state.revision.status, otherStatus_);
        std::swap(document_.contents_.state.revision.approvedBoxes, otherApprovedBoxes_);
        emit document_.revisionChanged();
    }

    Document& document_;
    std::optional<Edit> edit_;
    std::shared_ptr<const LabelChange> change_;
    ImageStatus otherStatus_ = ImageStatus::inProgress;
    std::vector<Box> otherApprovedBoxes_;
    std::shared_ptr<UndoGroup> group_;
    bool pushed_ = false;
};

void Document::unload() {
    const auto oldContents = makeSharedWithAsyncRelease<ImageContents>(std::move(contents_));
    contents_ = {std::move(oldContents->state)};
}

const Document* Document::undo() { return moveUndoIndex(-1); }

const Document* Document::redo() { return moveUndoIndex(1); }

const Document* Document::moveUndoIndex(int offset) {
    const auto getNextCommand = [offset](const QUndoStack& stack) -> const QUndoCommand* {
        const int index = stack.index() + std::min(offset, 0);
        return index >= 0 && index < stack.count() ? stack.command(index) : nullptr;
    };
    const QUndoCommand* command = getNextCommand(undoStack_);
    if (command == nullptr) return nullptr;
    const auto* editCommand = dynamic_cast<const EditCommand*>(command);
    const UndoGroup group =
        editCommand != nullptr && editCommand->group() != nullptr ? *editCommand->group() : UndoGroup{{command, this}};
    for (const auto& [member, document] : group) {
        if (getNextCommand(document->undoStack_) != member) return document;
    }
    for (Document* document : group | std::views::values)
        document->undoStack_.setIndex(document->undoStack_.index() + offset);
    return nullptr;
}

void Document::updateHiddenClasses(const ProjectSettings& settings) {
    if (const Box area = contents_.labelEditor.updateHiddenClasses(settings); !area.empty()) emit labelsChanged(area);
}

void Document::setPrediction(std::shared_ptr<const StoredPrediction> prediction) {
    if (prediction && prediction->labels.classes.size() != size()) return;
    contents_.prediction = std::move(prediction);
    emit predictionChanged();
}

QString Document::applyEdit(const Edit& edit) {
    try {
        return edit.apply(*this, edit.settings);
    } catch (const std::exception& error) {
        discardDraft();
        return QCoreApplication::translate("dn::ui::ProjectSession", "Not changed: %1.")
            .arg(QString::fromUtf8(error.what()));
    }
}

void Document::enqueueEdit(Edit edit) {
    const QString text = edit.text;
    undoStack_.push(new EditCommand(*this, text, std::move(edit)));
}

void Document::applyQueuedEdits() {
    if (isApplyingQueue_) return;
    const QScopedValueRollback guard(isApplyingQueue_, true);
    while (!queue_.empty()) {
        EditCommand& command = *queue_.front();
        const Edit& edit = *command.edit();
        if (edit.isReady && !edit.isReady(*this, edit.settings)) return;
        const QString errorMessage =
            edit.approves && queueHasFailed_ ? tr("Skipped, because an earlier edit had a problem.") : applyEdit(edit);
        queue_.pop_front();
        command.edit().reset();
        if (!errorMessage.isEmpty()) {
            queueHasFailed_ = true;
            emit editFailed(command.text(), errorMessage);
        }
        emit editQueueChanged();
    }
}

void Document::discardQueuedEdits() {
    for (EditCommand* command : std::exchange(queue_, {})) command->edit().reset();
    emit editQueueChanged();
}

std::vector<const Edit*> Document::queuedEdits() const {
    return queue_ | std::views::transform([](EditCommand* command) -> const Edit* { return &*command->edit(); }) |
           std::ranges::to<std::vector>();
}

void Document::applyToEditor(const LabelChange& change) {
    if (!isLoaded()) return;
    const Box area = contents_.labelEditor.apply(change);
    emit changeApplied(change);
    emit labelsChanged(area);
}

void Document::applyDraft(LabelChange change) {
    if (change.empty()) return;
    applyToEditor(change);
    if (draft_.empty()) {
        draft_ = std::move(change);
    } else {
        draft_.append(change);
    }
}

void Document::discardDraft() {
    if (!draft_.empty()) applyToEditor(std::exchange(draft_, {}).inverted());
}

bool Document::commit(const QString& text, std::optional<std::vector<Box>> approvedBoxes) {
    const bool changesBoxes = approvedBoxes && *approvedBoxes != this->approvedBoxes();
    if (draft_.empty() && !changesBoxes) return false;
    recordCommand(text, changesBoxes || draft_.changesContent() ? ImageStatus::inProgress : status(),
                  std::move(approvedBoxes).value_or(this->approvedBoxes()));
    return true;
}

bool Document::commitChange(const QString& text, LabelChange change) {
    applyDraft(std::move(change));
    return commit(text);
}

void Document::commitInGroup(const QString& text, LabelChange change, const std::shared_ptr<UndoGroup>& group) {
    applyToEditor(change);
    auto* command = new EditCommand(*this, text);
    command->setChange(std::move(change), ImageStatus::inProgress, approvedBoxes());
    command->joinGroup(group);
    undoStack_.push(command);
}

void Document::setApproved(bool approved) {
    if (approved == (status() == ImageStatus::approved)) return;
    recordCommand(approved ? tr("Approve") : tr("Withdraw approval"),
                  approved ? ImageStatus::approved : ImageStatus::inProgress, {});
}

void Document::recordCommand(const QString& text, ImageStatus status, std::vector<Box> approvedBoxes) {
    Q_ASSERT(isApplyingQueue_ || queue_.empty());
    EditCommand* command = isApplyingQueue_ ? queue_.front() : new EditCommand(*this, text);
    command->setChange(std::exchange(draft_, {}), status, std::move(approvedBoxes));
    if (isApplyingQueue_) {
        command->redo();
    } else {
        undoStack_.push(command);
    }
}

}  // namespace dn::ui
