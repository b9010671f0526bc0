#include "ui/inference/prompt_request.h"

#include <utility>

#include "ui/inference/encoding_cache.h"

namespace dn::ui {

void PromptRequest::start(Sources sources) {
    sources_ = std::move(sources);
    trace_.image = sources_.image;
    if (const EncodingRequest* encodingRequest = sources_.encodingRequest.get()) {
        if (encodingRequest->isFinished()) return onEncodingFinished();
        connect(encodingRequest, &EncodingRequest::finished, this, &PromptRequest::onEncodingFinished,
                Qt::SingleShotConnection);
    }
    startDecoder();
}

void PromptRequest::fail(const QString& reason) {
    error_ = reason;
    notifyReceivers(true);
}

/// Does nothing if there is no decoder, or if it was started before.
void PromptRequest::startDecoder() {
    const auto encodings = std::exchange(sources_.decoderEncodings, nullptr);
    if (!encodings) return;
    isDecoderRunning_ = true;
    jobs_.enqueueJob(
        jobRunners_.decoder,
        [this, encode = encodings->reserveEncoding(sources_.image, sources_.decoderWindow), prompt = prompt_,
         size = sources_.image->size()](const Task& task) {
            return [this, region = maskToRegion(segmentPromptedObject(encode(task), prompt), size)] {
                isDecoderRunning_ = false;
                setMask(region, !sources_.encodingRequest || error_);
            };
        },
        [this](const QString& reason) {
            isDecoderRunning_ = false;
            if (!sources_.encodingRequest || error_) fail(error_.value_or(reason));
        });
}

void PromptRequest::onEncodingFinished() {
    if (const auto& error = sources_.encodingRequest->error()) return onPromptModelFailed(*error);
    jobs_.enqueueJob(
        jobRunners_.candidates,
        [this, encoding = sources_.encodingRequest->encoding(), guide = sources_.guide, prompt = prompt_,
         requestedIndex = candidateIndex_](const Task&) {
            const auto masks =
                std::make_shared<const MaskCandidates>(listPromptCandidates(*encoding, prompt, guide.get()));
            const int index =
                requestedIndex && *requestedIndex < std::ssize(masks->candidates) ? *requestedIndex : masks->bestIndex;
            return
                [this, masks, index, region = maskToRegion(masks->candidates.at(index).mask, encoding->image->size())] {
                    trace_.candidates = masks;
                    setCandidate(index, region);
                };
        },
        [this](const QString& reason) { onPromptModelFailed(reason); });
}

void PromptRequest::selectCandidate(int index) {
    setCandidate(index, maskToRegion(trace_.candidates->candidates.at(index).mask, sources_.image->size()));
}

void PromptRequest::setCandidate(int index, Region region) {
    jobs_.cancelJobs();  // The preview, or the refinement of another candidate.
    isDecoderRunning_ = false;
    error_.reset();
    trace_.selectedIndex = index;
    trace_.refinedMask.reset();
    const bool shouldRefine = sources_.encodingRequest->model()->info().benefitsFromRefinement && !region.empty();
    if (shouldRefine) {
        jobs_.enqueueJob(
            jobRunners_.refinement,
            [this, encoding = sources_.encodingRequest->encoding(), masks = trace_.candidates, index,
             prompt = prompt_](const Task& task) {
                const auto refinedMask = std::make_shared<const CroppedMask>(
                    refinePromptedObject(*encoding, prompt, masks->candidates[index], task));
                return [this, refinedMask, refinedRegion = maskToRegion(*refinedMask, encoding->image->size())] {
                    trace_.refinedMask = refinedMask;
                    setMask(refinedRegion, true);
                };
            },
            [this](const QString& reason) { fail(reason); });
    }
    setMask(std::move(region), !shouldRefine);
}

void PromptRequest::onPromptModelFailed(const QString& reason) {
    error_ = reason;
    startDecoder();
    if (!isDecoderRunning_) notifyReceivers(true);
}

void PromptRequest::setMask(Region region, bool isFinal) {
    region_ = std::move(region);
    notifyReceivers(isFinal);
}

void PromptRequest::notifyReceivers(bool isFinal) {
    const auto self = shared_from_this();  // A receiver may release the last other reference.
    finished_ = isFinal;
    emit maskChanged();
    if (isFinal) emit finished();
}

}  // namespace dn::ui
