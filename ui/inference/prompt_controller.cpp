#include "ui/inference/prompt_controller.h"

#include <algorithm>
#include <utility>

#include "core/domain/prompt_bounds.h"
#include "ui/inference/encoding_cache.h"

namespace dn::ui {

PromptController::PromptController(ModelManager& modelManager, PromptModelLoader loader, QObject* parent)
    : QObject(parent), modelManager_(modelManager), promptModelManager_(modelManager, std::move(loader)) {
    connect(&modelManager, &ModelManager::loadingFinished, this, &PromptController::dispatchWaitingPrompts);
    connect(&promptModelManager_, &PromptModelManager::stateChanged, this, [this] {
        encoder_.setModel(promptModelManager_.model());
        dispatchWaitingPrompts();
    });
    connect(&promptModelManager_, &PromptModelManager::noticeReported, this, &PromptController::noticeReported);
    connect(&encoder_, &PromptEncoder::noticeReported, this, &PromptController::noticeReported);
}

void PromptController::setImage(std::shared_ptr<const Image> image, const QString& rejectionReason) {
    rejectionReason_ = rejectionReason;
    if (image == image_) return;
    image_ = std::move(image);
    encoder_.setImage(image_);
    disconnect(traceConnection_);
    setLatestTrace({});
}

void PromptController::setVisibleBox(const Box& visibleBox) {
    visibleBox_ = visibleBox;
    encoder_.setVisibleBox(visibleBox);
}

std::shared_ptr<PromptRequest> PromptController::requestMask(const Prompt& prompt, std::optional<int> candidateIndex) {
    auto request = std::make_shared<PromptRequest>(jobRunners_, prompt, candidateIndex);
    connect(request.get(), &PromptRequest::noticeReported, this, &PromptController::noticeReported);
    disconnect(traceConnection_);
    traceConnection_ = connect(request.get(), &PromptRequest::maskChanged, this,
                               [this, sender = request.get()] { setLatestTrace(sender->trace()); });
    std::erase_if(requests_, [](const auto& weakRequest) { return weakRequest.expired(); });
    requests_.push_back(request);
    if (!image_) {
        request->fail(tr("no image is open"));
    } else if (prompt.initialMask && prompt.include.empty() && prompt.exclude.empty()) {
        request->finish(maskToRegion(*prompt.initialMask, image_->size()));
    } else {
        if (!promptModelManager_.model()) modelManager_.loadModelIfMissing();
        dispatchPrompt({request, image_, rejectionReason_, visibleBox_});
    }
    return request;
}

bool PromptController::hasPendingRequests() const {
    return std::ranges::any_of(requests_, [](const auto& weakRequest) {
        const auto request = weakRequest.lock();
        return request && !request->isFinished();
    });
}

std::function<Region()> PromptController::prepareClickPreview(Point pixel) const {
    const auto& promptModel = promptModelManager_.model();
    if (!promptModel || !image_ || !image_->bounds().contains(pixel)) return {};
    const Prompt prompt{.include = {pixel}};
    auto encoding = encoder_.findEncoding(
        image_, selectPromptWindow(promptModel->info().scale, image_->size(), prompt, visibleBox_));
    if (!encoding) return {};
    return [encoding = std::move(encoding), guide = findGuide(image_, prompt), prompt] {
        return maskToRegion(listPromptCandidates(*encoding, prompt, guide.get()).bestMask(), encoding->image->size());
    };
}

void PromptController::dispatchPrompt(const PromptJob& job) {
    const auto request = job.request.lock();
    if (!request) return;
    const Prompt& prompt = request->prompt();
    const auto model = modelManager_.model();
    const auto& promptModel = promptModelManager_.model();
    const bool isDecoderCurrent = model && !modelManager_.isLoading() && job.rejectionReason.isEmpty();
    if (!promptModel) {
        const bool canDecode = isDecoderCurrent && model->info().supportsPrompts;
        const bool isAnyModelLoading = promptModelManager_.state() == PromptModelManager::State::loading ||
                                       (modelManager_.isLoading() && job.rejectionReason.isEmpty());
        if (!canDecode && isAnyModelLoading) return promptsAwaitingModel_.push_back(job);
        if (!job.rejectionReason.isEmpty()) {
            emit imageRejected(job.rejectionReason);
            return request->fail(job.rejectionReason);
        }
        if (!model) return request->fail(tr("no model is loaded"));
    }

    PromptRequest::Sources sources{.image = job.image};
    // As the only source, a model without a decoder reports that error itself.
    if (isDecoderCurrent && (model->info().supportsPrompts || !promptModel)) {
        sources.decoderEncodings = modelManager_.encodings();
        sources.decoderWindow = selectPromptWindow(model->info().scale, job.image->size(), prompt, job.visibleBox);
    }
    if (promptModel) {
        sources.encodingRequest = encoder_.requestEncoding(
            job.image, selectPromptWindow(promptModel->info().scale, job.image->size(), prompt, job.visibleBox));
        sources.guide = findGuide(job.image, prompt);
    }
    request->start(std::move(sources));
}

void PromptController::dispatchWaitingPrompts() {
    for (const PromptJob& job : std::exchange(promptsAwaitingModel_, {})) dispatchPrompt(job);
}

std::shared_ptr<const EncodedImage> PromptController::findGuide(const std::shared_ptr<const Image>& image,
                                                                const Prompt& prompt) const {
    if (!modelManager_.model()) return nullptr;
    return modelManager_.encodings()->findEncoding(image, intersect(computePromptBounds(prompt), image->bounds()));
}

void PromptController::setLatestTrace(PromptTrace trace) {
    latestTrace_ = std::move(trace);
    emit latestTraceChanged();
}

}  // namespace dn::ui
