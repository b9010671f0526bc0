#pragma once

#include "core/domain/similarity.h"
#include "core/domain/tiling.h"
#include "core/nn/similarity/click_cache.h"
#include "core/nn/similarity/token_encoder.h"

namespace dn {

/// Objects with this square root of their area are processed at zoom 1. At any zoom, the filters are sized for objects
/// of `unitZoomObjectSide / zoom` working pixels, so larger objects keep more detail.
inline constexpr double unitZoomObjectSide = 22;

/// The features of one window of an image. A cell is one pixel at the working resolution.
struct FeatureTile {
    Box window;
    Tensor filterResponses;              ///< [height, width, filterCount] in fp16, for each cell.
    Tensor tokens;                       ///< [rows, columns, channels] in fp16.
    std::shared_ptr<ClickCache> clicks;  ///< Null without a prompt model, and in an image of many tiles.

    Size size() const;

    /// Converts a mask in image pixels to cells. A mask that is thinner than a cell does not vanish. The box is empty
    /// if the mask lies outside the window.
    CroppedMask convertToCells(const CroppedMask& mask) const;

    /// Returns the image pixels where `probabilities`, which covers `cells`, interpolates to more than one half.
    CroppedMask convertToPixels(const FloatMap& probabilities, const Box& cells) const;
};

/// Stores tokens up to a fixed memory budget, and computes the rest again on each use. Filter responses are larger and
/// much faster to compute, so they are stored only for an image of one tile.
class TiledFeatures : public ImageFeatures {
public:
    /// `promptModel` may be null.
    TiledFeatures(std::shared_ptr<const TokenEncoder> encoder, const std::shared_ptr<const PromptModel>& promptModel,
                  std::shared_ptr<const Image> image, FeatureScale scale, const Task& task);

    FeatureScale scale() const override { return scale_; }
    std::int64_t byteCount() const override;

    const Tiling& tiling() const { return tiling_; }
    FeatureTile getTile(int tileIndex, const Task& task) const;

private:
    Tensor computeFilterResponses(const Box& window) const;
    Tensor computeTokens(const Box& window, const Task& task) const;

    std::shared_ptr<const TokenEncoder> encoder_;
    std::shared_ptr<const Image> image_;
    FeatureScale scale_;
    Tiling tiling_;
    std::vector<Tensor> tokens_;  ///< Of the first tiles.
    Tensor filterResponses_;
    std::vector<std::shared_ptr<ClickCache>> clickCaches_;  ///< One for each tile, or none.
};

/// Throws Error unless `features` have `expectedScale`.
const TiledFeatures& asTiledFeatures(const ImageFeatures& features, FeatureScale expectedScale);

}  // namespace dn
