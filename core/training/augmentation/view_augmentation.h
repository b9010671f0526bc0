#pragma once

#include "core/training/augmentation/random_stream.h"
#include "core/training/data/training_set.h"

namespace dn {

/// The geometry of one randomly scaled crop, which is known before its image is decoded.
struct ViewGeometry {
    Size windowSize;  ///< In image pixels.
    Size viewSize;    ///< In model pixels.
};

/// A model that sees whole images gets whole images, and a tiled one gets a crop.
ViewGeometry sampleViewGeometry(Size imageSize, const Network& network, const Augmentation& augmentation,
                                RandomStream& rng);

/// Returns a crop around a random pixel of `anchorClass`, with a random orientation and tone curve. It may instead
/// paste that class into a crop of `otherSample`. Its one view has pixels, but no tokens.
TrainingImage renderAugmentedView(const IndexedSample& sample, int anchorClass, const IndexedSample& otherSample,
                                  const ViewGeometry& geometry, const Network& network,
                                  const Augmentation& augmentation, RandomStream& rng);

/// Samples a pixel whose label is `targetLabel`, or any label but `ignoreId` if that is nullopt. Returns the center if
/// no pixel matches.
Point sampleLabeledPixel(const LabelMap& labels, std::optional<int> targetLabel, RandomStream& rng);

Orientation sampleOrientation(const Network& network, const Augmentation& augmentation, RandomStream& rng);

}  // namespace dn
