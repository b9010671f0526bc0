#include "ui/document/multi_image_edit.h"

#include "core/domain/tr.h"
#include "core/io/image_file.h"

namespace dn::ui {
namespace {

/// Whether `document` still has the labels of `state`. It may have read the same files again.
bool hasState(const Document& document, const LabelState& state) {
    const LabelState& current = document.labelState();
    const bool hasSameBase =
        current.revision.base == state.revision.base || current.storedBase.digest == state.storedBase.digest;
    return hasSameBase && current.revision.changes == state.revision.changes && document.labelLoadError().isEmpty() &&
           !document.hasQueuedEdits() && !document.hasDraft();
}

}  // namespace

MultiImageEdit::MultiImageEdit(Workspace& workspace) : workspace_(workspace) {
    connect(&workspace, &Workspace::projectChanged, &jobRunner_, &JobRunner::cancelJobs);
}

void MultiImageEdit::start(const QString& text, const std::vector<std::string>& names, ChangeFunction computeChange) {
    if (!workspace_.session().changeSettings([](ProjectSettings&) {})) return;
    const auto changes = std::make_shared<std::vector<ImageChange>>();
    for (const std::string& name : names) {
        const Document* document = workspace_.navigator().findDocument(name);
        const bool isUsable = document != nullptr && document->labelLoadError().isEmpty();
        changes->emplace_back(name, isUsable ? std::optional(document->labelState()) : std::nullopt);
    }
    jobRunner_.replaceJobs([this, text, changes, computeChange = std::move(computeChange),
                            project = *workspace_.session().project()](const JobContext& job) {
        QStringList problems;
        std::int64_t doneCount = 0;
        for (auto& [name, state, change] : *changes) {
            job.task.reportProgress(text.toStdString(), doneCount++, std::ssize(*changes));
            try {
                if (!state) state = LabelState::read(project, name, readImageSize(project.imageFile(name)));
                change = computeChange(name, state->revision.buildLayers(), job.task);
            } catch (const Error& error) {
                problems << QString::fromUtf8(error.what());
            }
            if (change.empty()) state.reset();
        }
        job.postResult([this, text, changes, problems] { apply(text, *changes, problems); });
    });
}

void MultiImageEdit::apply(const QString& text, std::vector<ImageChange>& changes, QStringList problems) {
    const auto group = std::make_shared<UndoGroup>();
    for (auto& [name, state, change] : changes) {
        if (!state) continue;
        Document& document = workspace_.navigator().findOrCreateDocument(name, *state);
        if (hasState(document, *state)) {
            document.commitInGroup(text, std::move(change), group);
        } else {
            problems << tr("%1 was left out, because it was edited meanwhile.").arg(QString::fromStdString(name));
        }
    }
    emit finished(static_cast<int>(group->size()), problems);
}

}  // namespace dn::ui
