#pragma once

#include <QObject>
#include <memory>
#include <vector>

#include "ui/inference/prompt_encoder.h"
#include "ui/inference/prompt_model_manager.h"
#include "ui/inference/prompt_request.h"

namespace dn::ui {

/// Turns clicks and boxes on the current image into object masks, with the prompt model if it has loaded, and otherwise
/// with the segmentation model's decoder. Prompts have their own threads, so a running segmentation does not delay
/// them.
class PromptController : public QObject {
    Q_OBJECT

public:
    explicit PromptController(ModelManager& modelManager, PromptModelLoader loader = {}, QObject* parent = nullptr);

    PromptModelManager& promptModelManager() { return promptModelManager_; }
    PromptEncoder& encoder() { return encoder_; }
    JobRunner& candidateJobs() { return jobRunners_.candidates; }

    /// Makes `image`, which may be null, the current image. A non-empty `rejectionReason` says why the segmentation
    /// model must not process it: without a prompt model, prompts then fail with that text.
    void setImage(std::shared_ptr<const Image> image, const QString& rejectionReason = {});

    /// Sets the part of the image that is on screen. It determines the window that is encoded.
    void setVisibleBox(const Box& visibleBox);

    /// Requests the mask of one object in the current image. Changing the image or a model does not affect a request;
    /// destroying the request cancels it. `candidateIndex` overrides the prompt model's best candidate.
    [[nodiscard]] std::shared_ptr<PromptRequest> requestMask(const Prompt& prompt,
                                                             std::optional<int> candidateIndex = {});
    bool hasPendingRequests() const;

    /// Returns a function that computes the unrefined mask for a click on `pixel`, on any thread. Returns an empty
    /// function unless the prompt model's encoding for that click is complete.
    std::function<Region()> prepareClickPreview(Point pixel) const;

    /// The trace of the latest request on the current image. It outlives the request.
    const PromptTrace& latestTrace() const { return latestTrace_; }

signals:
    void latestTraceChanged();
    void noticeReported(const QString& message);
    /// A mask was requested for an image that has a rejection reason. Other errors are in PromptRequest::error().
    void imageRejected(const QString& reason);

private:
    struct PromptJob {
        std::weak_ptr<PromptRequest> request;
        std::shared_ptr<const Image> image;
        QString rejectionReason;
        Box visibleBox;
    };

    /// Starts or fails the request, or keeps it until a model that can answer it has loaded.
    void dispatchPrompt(const PromptJob& job);
    void dispatchWaitingPrompts();
    std::shared_ptr<const EncodedImage> findGuide(const std::shared_ptr<const Image>& image,
                                                  const Prompt& prompt) const;
    void setLatestTrace(PromptTrace trace);

    ModelManager& modelManager_;
    std::shared_ptr<const Image> image_;
    QString rejectionReason_;
    Box visibleBox_;
    std::vector<PromptJob> promptsAwaitingModel_;
    std::vector<std::weak_ptr<PromptRequest>> requests_;
    PromptTrace latestTrace_;
    QMetaObject::Connection traceConnection_;
    PromptModelManager promptModelManager_;
    PromptEncoder encoder_;
    PromptJobRunners jobRunners_;
};

}  // namespace dn::ui
