#include "app/cli/shared/prompt_models.h"

#include <format>

#include "core/domain/tr.h"
#include "core/nn/load_model.h"

namespace dn::cli {

PromptModels loadPromptModels(const CommandContext& context, const std::string& promptModelName,
                              const ModelOptions& options) {
    const auto useDecoderOf = [&](const std::string& modelName) {
        ModelOptions decoderOptions = options;
        decoderOptions.model = modelName;
        const auto decoder = createPromptModel(context.loadModel(decoderOptions, context.task));
        return PromptModels{decoder, nullptr, decoder->info().decodeOptions};
    };
    const std::string name = promptModelName.empty() ? defaultPromptModelName : promptModelName;
    if (!isStandalonePromptModel(name)) return useDecoderOf(name);

    PromptModels models;
    try {
        models.promptModel = context.loadPromptModel(name, options, context.task);
    } catch (const ModelUnavailable& error) {
        if (!promptModelName.empty()) throw;
        context.task.reportNotice(
            i18n::tr("Using the less accurate decoder of {}. {}", options.model, error.message()));
        return useDecoderOf(options.model);
    }
    try {
        models.guide = context.loadModel(options, context.task);
        models.decodeOptions = models.guide->info().decodeOptions;
    } catch (const ModelUnavailable& error) {
        if (options.model != defaultModelName) throw;
        context.task.reportNotice(error.message());
    }
    return models;
}

void declarePromptModelFlag(Arguments& arguments, std::string* promptModelName) {
    arguments.add("--prompt-model",
                  std::format("{} (the default) or its file, or a model with a prompt decoder", defaultPromptModelName),
                  promptModelName);
}

void ImagePrompter::encodeWindows(const Prompt& prompt, const Task& task) {
    const Box window = selectPromptWindow(models_.promptModel->info().scale, image_->size(), prompt);
    if (window != source_.window) source_ = encodeWindow(*models_.promptModel, image_, window, task);
    if (!models_.guide) return;
    const Box guideWindow = selectPromptWindow(models_.guide->info(), image_->size(), prompt);
    if (!guide_ || guideWindow != guide_->window) guide_ = encodeWindow(*models_.guide, image_, guideWindow, task);
}

CroppedMask ImagePrompter::segmentObject(const Prompt& prompt, const Task& task) {
    encodeWindows(prompt, task);
    const MaskCandidates masks = listPromptCandidates(source_, prompt, guide_ ? &*guide_ : nullptr);
    return refinePromptedObject(source_, prompt, masks.candidates.at(masks.bestIndex), task);
}

}  // namespace dn::cli
