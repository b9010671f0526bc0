#include "ui/document/background_edit.h"

#include <QPointer>
#include <expected>

#include "ui/document/document.h"

namespace dn::ui {

Edit makeBackgroundEdit(JobRunner& jobRunner, const QString& text,
                        const std::function<LabelChange(const LabelEditor&, const std::vector<Box>&,
                                                        const ProjectSettings&)>& computeChange,
                        const std::function<QString(Document&, LabelChange)>& commit) {
    struct State {
        bool isStarted = false;
        std::optional<std::expected<LabelChange, QString>> result;
    };
    const auto state = std::make_shared<State>();
    const auto isReady = [&jobRunner, computeChange, state](Document& document, const ProjectSettings& settings) {
        if (std::exchange(state->isStarted, true)) return state->result.has_value();
        const auto finish = [state, target = QPointer(&document)](std::expected<LabelChange, QString> result) {
            state->result = std::move(result);
            if (target) target->applyQueuedEdits();
        };
        jobRunner.enqueueJob(
            [computeChange, finish, settings, revision = document.revision()](const Task&) {
                LabelEditor editor(revision.buildLayers());
                editor.updateHiddenClasses(settings);
                return [finish, change = std::make_shared<LabelChange>(computeChange(
                                    editor, revision.approvedBoxes, settings))] { finish(std::move(*change)); };
            },
            [finish](const QString& reason) { finish(std::unexpected(reason)); });
        return false;
    };
    const auto apply = [commit, state](Document& document, const ProjectSettings& /*settings*/) {
        auto result = std::move(state->result).value_or(LabelChange());
        return result ? commit(document, std::move(*result)) : result.error();
    };
    return {.text = text, .apply = apply, .isReady = isReady};
}

}  // namespace dn::ui
