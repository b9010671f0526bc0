#pragma once

#include <QTimer>
#include <list>
#include <vector>

#include "ui/inference/encoding_request.h"

namespace dn::ui {

/// Schedules the prompt model's encodings, and caches a few for the current and next images. Prefetching has its own
/// thread at the lowest priority, so a prompt never waits behind the encoding of another window.
class PromptEncoder : public QObject {
    Q_OBJECT

public:
    PromptEncoder();

    /// Each argument may be null. Encodings that no longer apply are cancelled, unless a prompt holds them.
    void setModel(std::shared_ptr<const PromptModel> model);
    void setImage(std::shared_ptr<const Image> image);
    void setNextImage(std::shared_ptr<const Image> image);

    void setVisibleBox(const Box& visibleBox);
    /// No prefetch starts while a segmentation is running.
    void setSegmentationBusy(bool busy);

    /// Returns the encoding of a window, which is complete or in progress. Requires a model.
    std::shared_ptr<EncodingRequest> requestEncoding(const std::shared_ptr<const Image>& image, const Box& window);

    /// Returns null unless the encoding is complete.
    std::shared_ptr<const PromptEncoding> findEncoding(const std::shared_ptr<const Image>& image,
                                                       const Box& window) const;

signals:
    void encodingFinished();
    void noticeReported(const QString& message);

private:
    using RequestPointer = std::shared_ptr<EncodingRequest>;

    RequestPointer findRequest(const std::shared_ptr<const Image>& image, const Box& window) const;
    RequestPointer findOrCreateRequest(const std::shared_ptr<const Image>& image, const Box& window);
    bool hasRequestRunningOn(const JobRunner& jobRunner) const;
    void cancelUnawaitedRequests();
    void evictOtherImages();
    void updatePrefetch();

    std::shared_ptr<const PromptModel> model_;
    std::shared_ptr<const Image> image_;
    std::shared_ptr<const Image> nextImage_;
    Box visibleBox_;
    bool isSegmentationBusy_ = false;
    std::list<RequestPointer> cache_;                       ///< Most recently used first.
    std::vector<std::weak_ptr<EncodingRequest>> requests_;  ///< Also those that only a prompt holds.
    QTimer prefetchTimer_;
    JobRunner onDemandJobs_;
    JobRunner prefetchJobs_{1, JobRunner::Priority::lowest};
};

}  // namespace dn::ui
