#pragma once

#include "core/training/augmentation/view_augmentation.h"

namespace dn {

/// Encodes new augmented views while training runs, cycling through the classes and through each class's images, and
/// keeps only the most recent ones. Memory therefore does not depend on the dataset's size. The views at a step depend
/// only on the seed, the samples and the refit step, so a resumed run gets the same ones.
class ViewStream {
public:
    /// `network` and `recipe` must outlive it.
    ViewStream(std::vector<IndexedSample> samples, const Network& network, const Recipe& recipe, int seed);

    /// Views that are due from `step` on come from `samples`. Those that were held out are used twice as often.
    void beginRefit(std::int64_t step, std::vector<IndexedSample> samples);
    bool isRefit() const { return phases_.size() > 1; }

    /// Encodes the views that are due at `step`. Returns whether getViews() has changed. With a time limit, it may omit
    /// older views after a resume.
    bool advanceTo(std::int64_t step, const TrainingClock& clock, const Task& task);

    std::vector<TrainingImage> getViews() const;

    /// Returns the first views without encoding them.
    std::vector<TrainingImage> renderFirstViews();

private:
    struct Phase {
        std::vector<IndexedSample> samples;
        std::vector<std::pair<int, std::vector<int>>> sampleIndicesByClass;
        std::int64_t firstStep = 0;
    };

    struct PlannedView {
        std::int64_t dueStep = 0;
        int phaseIndex = 0;
        int indexInPhase = 0;
        int sampleIndex = 0;
        int anchorClass = 0;
        ViewGeometry geometry;
        std::int64_t cumulativePixels = 0;  ///< Of the views after the initial ones, this one included.
    };

    void addPhase(std::vector<IndexedSample> samples, std::span<const int> sampleOrder, std::int64_t firstStep);
    const PlannedView& getPlan(int viewIndex);
    TrainingImage renderView(int viewIndex) const;
    void encodeViews(std::span<const int> viewIndices, const Task& task);

    const Network& network_;
    const Recipe& recipe_;
    int seed_;
    double pixelsPerStep_ = 0;
    std::vector<Phase> phases_;
    std::vector<PlannedView> plans_;
    std::map<int, TrainingImage> encodedViews_;  ///< By view index; includes views that are not yet due.
    int dueCount_ = 0;
};

}  // namespace dn
