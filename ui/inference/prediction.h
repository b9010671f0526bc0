#pragma once

#include <map>
#include <memory>

#include "core/inference/zoom/zoom_search.h"

namespace dn::ui {

/// The stages computed so far for one image or tile. The GUI thread only receives immutable copies.
class Prediction {
public:
    explicit Prediction(Pipeline initialPipeline) : pipeline(std::move(initialPipeline)) {}

    /// The model's class ids at the size of the image window, or null if `stage` is not computed yet.
    std::shared_ptr<const LabelMap> labels(Stage stage) const;
    std::shared_ptr<const LabelMap> finalLabels() const { return labels(pipeline.finalStage()); }

    /// Computes `stage` and its labels if they are out of date.
    void compute(Stage stage, const Task& task);

    /// Returns the final stage's labels with object ids. Returns the same pointer until the labels or box edits change.
    std::shared_ptr<const Labels> computeResult(const Task& task);

    /// Searches a large image for small objects, which computeResult then includes. Returns false if the search does
    /// not apply, or is up to date.
    bool updateZoomSearch(const Model& model, const Task& task);

    Pipeline pipeline;

private:
    std::map<std::shared_ptr<const ScoreMap>, std::shared_ptr<const LabelMap>> labels_;
    std::shared_ptr<const Labels> result_;
    std::pair<std::shared_ptr<const LabelMap>, BoxEdits> resultCacheKey_;
    std::vector<ZoomedWindow> zoomedWindows_;
    std::optional<SegmentOptions> zoomOptions_;  ///< The options of `zoomedWindows_`.
};

}  // namespace dn::ui
