#pragma once

#include <atomic>

#include "core/domain/similarity.h"

namespace dn::test {

/// A SimilarityModel without a network. An object is a connected component that is not `fakeBackground`. Its score
/// falls by 0.01 for each level of distance from the nearest example's color, and is 0 if a rejected color is nearer.
/// A pixel's class is that of the scribble with the nearest color.
class FakeSimilarityModel : public SimilarityModel {
public:
    FeatureScale selectObjectScale(std::span<const ClassMask> examples,
                                   std::optional<FeatureScale> current) const override;
    FeatureScale selectScribbleScale(Size /*imageSize*/) const override { return {}; }
    std::shared_ptr<const ImageFeatures> computeFeatures(std::shared_ptr<const Image> image, FeatureScale scale,
                                                         const Task& task) const override;
    std::shared_ptr<const ObjectFinder> fitObjectFinder(std::span<const ExampleImage> images,
                                                        const ObjectFinder* previous, const Task& task) const override;
    std::shared_ptr<const PixelClassifier> fitPixelClassifier(std::span<const ExampleImage> images,
                                                              const Task& task) const override;

    /// While it is set, computeFeatures or fitObjectFinder blocks until its task is stopped.
    std::atomic<bool> blocksEncoding = false;
    std::atomic<bool> blocksFitting = false;
    std::atomic<bool> failsEncoding = false;
    std::atomic<double> objectZoom = 1;
    std::atomic<std::int64_t> featureByteCount = 1;

    mutable std::atomic<int> encodeCount = 0;  ///< Including calls that have not returned.
    mutable std::atomic<int> fitCount = 0;
    std::shared_ptr<std::atomic<int>> liveFeatureCount = std::make_shared<std::atomic<int>>();
};

}  // namespace dn::test
