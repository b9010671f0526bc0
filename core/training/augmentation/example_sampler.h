#pragma once

#include <mutex>

#include "core/training/augmentation/random_stream.h"
#include "core/training/data/training_set.h"

namespace dn {

// In all targets, `ignoreId` marks pixels that the loss excludes.

/// A crop around an object (the paper's stage 1) or around a proposal (its stage 2).
struct BoxExample {
    View view;
    Box crop;
    Orientation orientation;
    Tensor pixels;
    Tensor classes;     ///< [scoreSide, scoreSide]
    Tensor objectMask;  ///< [cropSide, cropSide]: 1 on the central object.
    Tensor hints;
};

/// A square crop of a view, for the whole-image branch.
struct RegionExample {
    Tensor pixels;
    Tensor tokens;
    Tensor classes;
    Tensor cores;  ///< See computeCoreTargets; undefined unless the network predicts cores.
};

/// A whole view, for the proposal head. Its targets have one row per output cell of Network::predictBoxes.
struct LayoutExample {
    Tensor tokens;
    Tensor boxes;
    Tensor weights;         ///< Positive on object cells.
    Tensor backgroundMask;  ///< 1 on background cells.
};

/// Samples augmented examples, oversampling rare classes according to Recipe::balance. Sampling is thread-safe. The
/// constructor's arguments must outlive it.
class ExampleSampler {
public:
    ExampleSampler(const TrainingSet& trainingSet, const Network& network, const Recipe& recipe);

    /// Must be called after images are added to the training set.
    void rebuildIndex();

    /// Returns `stage` with a count of 0 for each example kind that the network or the data do not support.
    TrainingStage filterSupportedKinds(TrainingStage stage) const;

    BoxExample sampleObject(RandomStream& rng) const;
    BoxExample sampleProposal(RandomStream& rng) const;
    RegionExample sampleRegion(RandomStream& rng) const;
    LayoutExample sampleLayout(RandomStream& rng) const;

private:
    struct ObjectRef {
        const TrainingImage* image;
        const ObjectInfo* object;
    };

    View sampleView(const TrainingImage& image, RandomStream& rng) const;
    Tensor applyColorJitter(const Tensor& pixels, RandomStream& rng) const;
    Box sampleProposalBox(const ObjectRef& objectRef, RandomStream& rng) const;

    /// Returns the example without orientation or color augmentation, and with empty hints.
    BoxExample cropExample(const ObjectRef& objectRef, Box square, RandomStream& rng) const;
    BoxExample augmentExample(BoxExample example, RandomStream& rng) const;

    const TrainingSet& trainingSet_;
    const Network& network_;
    const Recipe& recipe_;
    std::vector<ObjectRef> objects_;
    std::vector<double> cumulativeObjectWeights_;
    std::vector<std::vector<const TrainingImage*>> imagesByClass_;
    std::vector<double> cumulativeClassWeights_;
    mutable std::map<const TrainingImage*, std::pair<std::once_flag, std::vector<Proposal>>> edgeBoxCache_;
};

}  // namespace dn
