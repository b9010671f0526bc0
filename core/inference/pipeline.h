#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/inference/box_set.h"
#include "core/inference/encoded_image.h"
#include "core/inference/object_seeds.h"
#include "core/inference/segment.h"
#include "core/inference/stage.h"

namespace dn {

class Aggregator;

/// Returns the size of the probability maps for a window: `windowSize`, scaled down if needed to bound memory.
Size computeWorkingSize(Size windowSize, int channels);

/// Throws Error unless `partner` can score whole images and has the classes of `model` in the same order.
void validateEnsemblePartner(const ModelInfo& model, const ModelInfo& partner);

/// The paper's method on one encoded window: proposals → per-box scores → aggregate → ensemble → CRF → labels. Each
/// stage is computed lazily and cached until a change of options or boxes invalidates it. Results are immutable and
/// shared, so a copy is a cheap snapshot for another thread. The pipeline remains usable after Cancelled or Error.
class Pipeline {
public:
    Pipeline(EncodedImage source, SegmentOptions options);

    /// Retains each box's scores in boxes(), for inspection and fast edits. Costs 1 MB or more per box.
    void enableBoxScoreCache() { cacheBoxScores_ = true; }

    /// Uses another model with the same classes for the whole-image branch, as EDeconvNet does.
    void setEnsemblePartner(EncodedImage partner);

    void setOptions(const SegmentOptions& options);
    void setEdits(const BoxEdits& edits);

    const EncodedImage& source() const { return source_; }
    const ClassTable& classes() const { return source_.info.classes; }
    const SegmentOptions& options() const { return options_; }
    const BoxEdits& edits() const { return edits_; }
    Size mapSize() const { return mapSize_; }

    /// Whether the models support `branch`. With a single branch, the ensemble equals that branch.
    bool hasBranch(Branch branch) const;

    /// The stage that the options select.
    Stage finalStage() const;

    /// All stages that the models support, without duplicates. Reads only ModelInfo, so the encoding may be null.
    std::vector<Stage> stages() const;

    /// Returns the map of `stage`, which has mapSize() and covers the window. Throws Error for an unsupported branch.
    std::shared_ptr<const ScoreMap> computeProbabilities(Stage stage, const Task& task);

    /// Returns class ids at the window's full resolution.
    LabelMap computeLabels(Stage stage, const Task& task);

    /// Returns the instances that the boxes identify in the map of `stage`, best first. See assignObjectIds.
    std::vector<ObjectSeed> computeObjectSeeds(Stage stage, const Task& task);

    /// Returns the cached map of `stage`, or null if it is missing or was invalidated.
    std::shared_ptr<const ScoreMap> findCachedProbabilities(Stage stage) const;

    /// The boxes from the last computation of the per-box branch.
    const std::vector<BoxResult>& boxes() const { return boxes_; }

private:
    struct CacheEntry {
        std::shared_ptr<const ScoreMap> probabilities;
        std::shared_ptr<const LabelMap> classes;  ///< The most probable class of each cell; computed lazily.
    };

    const LabelMap& getCoarseLabels(Stage stage, const Task& task);
    /// Returns the partner's scorer if there is a partner. Requires hasBranch(Branch::image).
    const ImageScorer& getImageScorer() const;
    float boxWeight() const;
    Stage resolveStage(Stage stage) const;
    void invalidateBranch(Branch branch);
    ScoreMap computeStage(Stage stage, const Task& task);
    /// Returns nullopt unless the encoding can compute `stage` on the GPU (device_stages.h).
    std::optional<ScoreMap> computeOnDevice(Stage stage, const Task& task);
    void updateBoxes();
    ScoreMap aggregateBoxes(const Task& task);
    void scoreAndAggregate(Aggregator& aggregator, std::span<BoxResult> batch, const Task& task);

    EncodedImage source_;
    std::optional<EncodedImage> partner_;
    SegmentOptions options_;
    BoxEdits edits_;
    bool cacheBoxScores_ = false;
    Size mapSize_;
    std::optional<std::vector<Proposal>> proposals_;
    std::vector<BoxResult> boxes_;
    std::map<Stage, CacheEntry> stageCache_;
};

}  // namespace dn
