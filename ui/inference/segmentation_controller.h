#pragma once

#include <QObject>
#include <memory>
#include <optional>
#include <vector>

#include "ui/common/job_runner.h"
#include "ui/inference/model_manager.h"
#include "ui/inference/prediction.h"

namespace dn::ui {

/// Keeps the segmentation of the current image up to date with the active model, the options and the box edits. Calls
/// return immediately, and results arrive on the GUI thread. Results for a previous image or model are discarded. For a
/// tiled image, result() covers the whole image, while the stages cover only the tile in view.
class SegmentationController : public QObject {
    Q_OBJECT

public:
    explicit SegmentationController(ModelManager& modelManager, QObject* parent = nullptr);

    /// Makes `image`, which may be null, the current image and starts segmenting it. A non-empty `rejectionReason` says
    /// why the model must not process it: the current image is then null.
    void setImage(std::shared_ptr<const Image> image, const QString& rejectionReason = {});
    const QString& rejectionReason() const { return rejectionReason_; }
    const std::shared_ptr<const Image>& image() const { return image_; }

    /// Sets the predicate that says whether a model's result is needed; by default it always is. A model that fails it
    /// runs only while stages are visible.
    void setResultFilter(std::function<bool(const ModelInfo&)> isResultNeeded);
    /// Whether the model is not run for that reason. prediction() and result() may then be left from earlier.
    bool isSuspended() const;

    /// Encodes the likely next image once the current one is finished. Pass the same pointer to setImage().
    void prefetch(std::shared_ptr<const Image> image);

    /// Sets the part of the image that is on screen. It determines the tile used for stages.
    void setVisibleBox(const Box& visibleBox);

    /// Whether the model processes the current image in several tiles.
    bool isTiled() const;

    void setOptions(const SegmentOptions& options);
    const SegmentOptions& options() const { return options_; }

    /// A new image, model or proposal source clears the edits.
    void setEdits(const BoxEdits& edits);
    const BoxEdits& edits() const { return edits_; }

    /// Sets the stages that are displayed. They are computed before the final stage.
    void setVisibleStages(std::vector<Stage> stages);

    /// Null until the first stage of the current image is done.
    const std::shared_ptr<const Prediction>& prediction() const { return prediction_; }

    /// The model's classes and objects over the whole image. Null until they are done.
    const std::shared_ptr<const Labels>& result() const { return result_; }

    /// Whether the prediction is complete for the current options and edits, or is not needed.
    bool isUpToDate() const;

    /// Whether the segmentation is running or waiting for a model to load. cancel() also stops that load, and resume()
    /// restarts both.
    bool isBusy() const {
        return modelManager_.isLoading() || predictionJobs_.isBusy() || tiledPredictionJobs_.isBusy();
    }
    void cancel();
    void resume();

signals:
    void imageChanged();
    void predictionChanged();
    void resultChanged();
    void optionsChanged();
    void editsChanged();
    void busyChanged(bool busy);

    // These do not include the loading of a model, which ModelManager reports.
    void progressChanged(const QString& activity, qint64 done, qint64 total);
    void noticeReported(const QString& message);
    void failed(const QString& message);

private:
    void applySuspension(bool wasSuspended);
    void restartInference();
    void restartStages();
    Box computeStageWindow() const;
    void startPrediction();
    void startTiledPrediction();
    void setResult(std::shared_ptr<const Labels> result);
    void startPrefetch();
    void startEncoding(const std::shared_ptr<const Image>& image);

    ModelManager& modelManager_;
    std::shared_ptr<const Image> image_;
    QString rejectionReason_;
    std::shared_ptr<const Image> nextImage_;
    std::function<bool(const ModelInfo&)> isResultNeeded_;
    SegmentOptions options_;
    BoxEdits edits_;
    std::vector<Stage> visibleStages_;
    std::shared_ptr<std::optional<Prediction>> workingPrediction_;  ///< Accessed only by the prediction thread.
    std::shared_ptr<const Prediction> prediction_;
    std::shared_ptr<const Labels> result_;
    std::optional<SegmentOptions> tiledOptions_;  ///< The options of the tiled `result_`.
    Box visibleBox_;
    Box stageWindow_;  ///< The image window of `workingPrediction_`.
    JobRunner predictionJobs_;
    JobRunner tiledPredictionJobs_;
    JobRunner prefetchJobs_;
};

}  // namespace dn::ui
