#include "ui/inference/prompt_encoder.h"

#include <algorithm>
#include <utility>

namespace dn::ui {
namespace {

/// The next image, and three windows of the current one.
constexpr std::size_t maxCachedEncodings = 4;

/// Debounces panning, zooming and browsing.
constexpr std::chrono::milliseconds prefetchDelay{100};

/// How long a prompt waits for a running prefetch of its window, which other work such as training can starve.
constexpr std::chrono::seconds prefetchTimeout{4};

}  // namespace

PromptEncoder::PromptEncoder() {
    prefetchTimer_.setSingleShot(true);
    prefetchTimer_.setInterval(prefetchDelay);
    connect(&prefetchTimer_, &QTimer::timeout, this, &PromptEncoder::updatePrefetch);
    connect(this, &PromptEncoder::encodingFinished, &prefetchTimer_, qOverload<>(&QTimer::start));
}

void PromptEncoder::setModel(std::shared_ptr<const PromptModel> model) {
    if (model == model_) return;
    model_ = std::move(model);
    cache_.clear();
    prefetchTimer_.start();
}

void PromptEncoder::setImage(std::shared_ptr<const Image> image) {
    if (image == image_) return;
    image_ = std::move(image);
    nextImage_.reset();
    evictOtherImages();
}

void PromptEncoder::setNextImage(std::shared_ptr<const Image> image) {
    nextImage_ = std::move(image);
    evictOtherImages();
}

void PromptEncoder::setVisibleBox(const Box& visibleBox) {
    // Even at the lowest priority, an encoding slows panning and zooming, since it competes for the CPU's cache.
    if (std::exchange(visibleBox_, visibleBox) != visibleBox) cancelUnawaitedRequests();
    prefetchTimer_.start();
}

void PromptEncoder::setSegmentationBusy(bool busy) {
    isSegmentationBusy_ = busy;
    prefetchTimer_.start();
}

std::shared_ptr<EncodingRequest> PromptEncoder::requestEncoding(const std::shared_ptr<const Image>& image,
                                                                const Box& window) {
    RequestPointer request = findOrCreateRequest(image, window);
    if (request->encoding() || request->isRunningOn(onDemandJobs_)) return request;
    if (request->isRunningOn(prefetchJobs_) && !isSegmentationBusy_) {
        QTimer::singleShot(prefetchTimeout, this, [this, weakRequest = std::weak_ptr(request)] {
            const RequestPointer lateRequest = weakRequest.lock();
            if (lateRequest && lateRequest->isRunningOn(prefetchJobs_)) lateRequest->start(onDemandJobs_);
        });
        return request;
    }
    cancelUnawaitedRequests();
    request->start(onDemandJobs_);
    prefetchTimer_.start();
    return request;
}

std::shared_ptr<const PromptEncoding> PromptEncoder::findEncoding(const std::shared_ptr<const Image>& image,
                                                                  const Box& window) const {
    const RequestPointer request = findRequest(image, window);
    return request ? request->encoding() : nullptr;
}

PromptEncoder::RequestPointer PromptEncoder::findRequest(const std::shared_ptr<const Image>& image,
                                                         const Box& window) const {
    for (const auto& weakRequest : requests_) {
        RequestPointer request = weakRequest.lock();
        if (request && request->model() == model_ && request->image() == image && request->window() == window)
            return request;
    }
    return nullptr;
}

PromptEncoder::RequestPointer PromptEncoder::findOrCreateRequest(const std::shared_ptr<const Image>& image,
                                                                 const Box& window) {
    RequestPointer request = findRequest(image, window);
    if (!request) {
        request = std::make_shared<EncodingRequest>(model_, image, window);
        connect(request.get(), &EncodingRequest::finished, this, &PromptEncoder::encodingFinished);
        connect(request.get(), &EncodingRequest::noticeReported, this, &PromptEncoder::noticeReported);
        std::erase_if(requests_, [](const auto& weakRequest) { return weakRequest.expired(); });
        requests_.push_back(request);
    }
    cache_.remove(request);
    cache_.push_front(request);
    if (cache_.size() > maxCachedEncodings) cache_.pop_back();
    return request;
}

bool PromptEncoder::hasRequestRunningOn(const JobRunner& jobRunner) const {
    return std::ranges::any_of(requests_, [&jobRunner](const auto& weakRequest) {
        const RequestPointer request = weakRequest.lock();
        return request && request->isRunningOn(jobRunner);
    });
}

void PromptEncoder::cancelUnawaitedRequests() {
    for (const RequestPointer& request : cache_) {
        if (request.use_count() == 1) request->cancel();
    }
}

void PromptEncoder::evictOtherImages() {
    cache_.remove_if(
        [this](const RequestPointer& request) { return request->image() != image_ && request->image() != nextImage_; });
    prefetchTimer_.start();
}

void PromptEncoder::updatePrefetch() {
    if (!model_ || !image_) return;
    std::vector<RequestPointer> targets;
    const auto addTarget = [&](const std::shared_ptr<const Image>& image, const Box& visibleBox) {
        const Prompt centerClick{.include = {visibleBox.center()}};
        targets.push_back(findOrCreateRequest(
            image, selectPromptWindow(model_->info().scale, image->size(), centerClick, visibleBox)));
    };
    addTarget(image_, visibleBox_);
    if (nextImage_) addTarget(nextImage_, nextImage_->bounds());
    // Cancel the encodings that are neither targets nor awaited by a prompt.
    cache_.remove_if([](const RequestPointer& request) { return !request->isFinished() && request.use_count() == 1; });

    if (isSegmentationBusy_ || hasRequestRunningOn(onDemandJobs_) || hasRequestRunningOn(prefetchJobs_)) return;
    // A failed prefetch is not repeated or reported: a prompt for that window does both.
    const auto target = std::ranges::find(targets, false, &EncodingRequest::isFinished);
    if (target != targets.end()) (*target)->start(prefetchJobs_);
}

}  // namespace dn::ui
