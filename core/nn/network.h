#pragma once

#include <functional>
#include <span>

#include "core/nn/backbones/backbone.h"
#include "core/nn/box_output.h"
#include "core/nn/layers/layers.h"
#include "core/nn/model_metadata.h"
#include "core/nn/tensors.h"

namespace dn {

/// An image window resampled to the working scale, and the backbone's tokens for it.
struct View {
    Box window;
    Tensor pixels;  ///< [height, width, 3] bytes.
    Tensor tokens;  ///< [rows, columns, channels] in fp16; undefined if the network has no backbone.
};

/// A rectangle in image pixel coordinates, with subpixel precision.
struct BoxF {
    double x0 = 0;
    double y0 = 0;
    double x1 = 0;
    double y1 = 0;
};

/// Feature maps computed once per view and shared by all its boxes: [rows, columns, channels], covering `bounds`.
struct Features {
    BoxF bounds;
    Tensor shapeFeatures;
    Tensor appearanceFeatures;
    Tensor semanticFeatures;  ///< Undefined if class scores were not requested.
};

struct Crop {
    Box box;
    Features features;
    /// The transform applied to the crop's pixels, which must also be applied to its features.
    Orientation orientation;
};

/// Named layer outputs, for the inspector.
using ActivationTrace = std::vector<std::pair<std::string, Tensor>>;

inline void recordActivation(ActivationTrace* trace, const std::string& layer, const Tensor& maps) {
    if (trace != nullptr) trace->emplace_back(layer, maps);
}

/// Decodes a batch of crops for the given hints (see hints.h). The hint-independent part is precomputed.
using BoxDecoder = std::function<BoxOutput(const Tensor& hints, ActivationTrace* trace)>;

/// The operations that an architecture supports. Calling an unsupported one is a programming error.
struct Capabilities {
    int cropSide = 0;     ///< Side length of an input crop; 0 if boxes cannot be scored.
    int scoreSide = 0;    ///< Side length of the per-box class scores.
    int imageStride = 0;  ///< Stride of the whole-image scores; 0 if there are none.
    bool supportsPrompts = false;
    bool proposesBoxes = false;
    /// The last whole-image channel is a logit of object cores (interiors), which yield proposals.
    bool predictsCores = false;
};

/// The common interface of all architectures, for both inference and training. A tensor with "classes" in its name has
/// one row per class. Pixels are [N, height, width, 3] in [0, 255].
class Network : public Block {
public:
    Network(ModelMetadata metadata, Capabilities capabilities, const Runtime& runtime,
            std::shared_ptr<const Backbone> backbone = nullptr);

    const ModelMetadata& metadata() const { return metadata_; }
    const Capabilities& capabilities() const { return capabilities_; }
    const Runtime& runtime() const { return runtime_; }

    /// Null if the network has no backbone, in which case its views have no tokens.
    const Backbone* backbone() const { return backbone_.get(); }

    /// The grid, in view pixels, that training regions are aligned to: the backbone's stride, if there is a backbone. A
    /// view's width and height are multiples of twice this.
    int patchSize() const;

    /// Returns the view size for `window` at `scale` times the working scale. A view larger than a tile is scaled down.
    Size computeViewSize(const Box& window, double scale = 1) const;

    /// With `mirrored`, encodes the mirror image and flips the tokens back: they stay aligned but have different
    /// values.
    View createView(const Image& image, const Box& window, Size size, bool mirrored, const Task& task) const;

    /// Optimizes the network for inference. It cannot be trained or saved afterward.
    void freeze();

    /// Estimates the input statistics of an untrained network from sample views.
    virtual void calibrate(std::span<const View> /*views*/) {}

    /// Computes the features of the part of `view` that overlaps `region`.
    virtual Features computeFeatures(const View& /*view*/, const Box& /*region*/, bool /*withSemanticFeatures*/) const {
        return {};
    }

    virtual BoxDecoder createBoxDecoder(std::span<const Crop> crops, const Tensor& pixels) const;

    /// Returns [N, classes, height / imageStride, width / imageStride], plus one channel if predictsCores is set.
    virtual Tensor scoreImage(const Tensor& pixels, const Tensor& tokens) const;

    /// Returns [1, 5, rows, columns] at twice the token resolution. Each cell holds an objectness logit, then the log
    /// distances in cells to its object's left, top, right and bottom edges.
    virtual Tensor predictBoxes(const Tensor& tokens) const;

protected:
    /// Converts pixels to the network's normalized input. Every architecture must use this.
    Tensor preprocess(const Tensor& pixels) const;

private:
    [[noreturn]] void throwUnsupported(const std::string& operation) const;

    ModelMetadata metadata_;
    Capabilities capabilities_;
    Runtime runtime_;
    std::shared_ptr<const Backbone> backbone_;
};

}  // namespace dn
