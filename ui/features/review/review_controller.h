#pragma once

#include <QObject>
#include <atomic>
#include <set>

#include "ui/canvas/layer.h"
#include "ui/common/job_runner.h"
#include "ui/features/review/review_queue_model.h"

namespace dn::ui {

struct FeatureContext;

/// Predicts all project images in the background and navigates the resulting review queue. As a layer, it outlines the
/// region that caused the current image to be queued.
class ReviewController : public Layer {
    Q_OBJECT

public:
    explicit ReviewController(const FeatureContext& context);

    ReviewQueueModel& queue() { return queue_; }
    JobRunner& predictionJobs() { return predictionJobs_; }

    /// Uses the active model. Throws Error if no project is open, the project is read-only, or no model is loaded
    /// whose predictions would be shown.
    void predictAllImages();

    void openItem(int row);

    /// If the current image was opened from the queue, opens the first item that the user has not passed yet, which may
    /// have arrived above it. Otherwise opens the first item.
    void openNextItem();

    /// Whether the current image is queued as a likely label error.
    bool isCurrentImageLabelError() const;
    void dismissLabelError();

    void paint(QPainter& painter, const Viewport& view) const override;

signals:
    void predictionStarted();

private:
    void onPredictionStored(const std::string& name, const PredictionScores& scores);
    bool isListInQueueOrder() const;
    void showItem(int row);
    void onRevised();
    void highlightRegion();

    const FeatureContext& context_;
    ReviewQueueModel queue_;
    std::string openedImageName_;
    std::set<std::string> passedImageNames_;  ///< The items that were opened, or were above an opened one.
    bool hasNewItemAbove_ = false;            ///< A prediction has moved an image above the current one in the list.
    Box region_;
    std::atomic<bool> foregroundInferenceBusy_ = false;
    JobRunner jobRunner_;
    JobRunner predictionJobs_;
};

}  // namespace dn::ui
