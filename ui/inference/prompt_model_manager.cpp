#include "ui/inference/prompt_model_manager.h"

#include <utility>

#include "ui/common/async_release.h"

namespace dn::ui {

PromptModelManager::PromptModelManager(const ModelManager& modelManager, PromptModelLoader loader)
    : loader_(std::move(loader)) {
    connect(&loadJobs_, &JobRunner::progressChanged, this, &PromptModelManager::progressChanged);
    connect(&loadJobs_, &JobRunner::noticeReported, this, &PromptModelManager::noticeReported);
    connect(&loadJobs_, &JobRunner::failed, this,
            [this](const QString& reason) { setState(State::failed, nullptr, reason); });
    connect(&modelManager, &ModelManager::modelOptionsChanged, this, [this](const ModelOptions& options) {
        if (options_ && options_->device == options.device && options_->precision == options.precision) return;
        options_ = options;
        reloadModel();
    });
}

void PromptModelManager::setEnabled(bool enabled) {
    if (std::exchange(enabled_, enabled) != enabled) reloadModel();
}

void PromptModelManager::reloadModel() {
    if (!loader_ || !enabled_ || !options_) {
        loadJobs_.cancelJobs();
        setState(State::disabled);
        return;
    }
    loadJobs_.replaceJobs([this, load = loader_, options = *options_](const JobContext& job) {
        try {
            const auto owner = makeSharedWithAsyncRelease<std::shared_ptr<const PromptModel>>(
                load(defaultPromptModelName, options, job.task));
            job.postResult([this, owner] { setState(State::ready, {owner, owner->get()}); });
        } catch (const ModelUnavailable& error) {
            job.postResult(
                [this, reason = QString::fromUtf8(error.what())] { setState(State::unavailable, nullptr, reason); });
        }
    });
    setState(State::loading);
}

void PromptModelManager::setState(State state, std::shared_ptr<const PromptModel> model, const QString& errorMessage) {
    state_ = state;
    model_ = std::move(model);
    errorMessage_ = errorMessage;
    emit stateChanged();
}

}  // namespace dn::ui
