#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/domain/class_table.h"
#include "core/domain/decode_options.h"
#include "core/domain/option.h"
#include "core/domain/precision.h"
#include "core/domain/score_map.h"
#include "core/domain/task.h"
#include "core/domain/tiling.h"

namespace dn {

struct Proposal {
    Box box;  ///< Before makeSquareCrop.
    float objectness = 0;
    Mask mask;  ///< Covers `box`; empty unless the model predicts instance masks.
};

/// The network's output for one box. Both maps cover `crop`, at the network's output resolution.
struct BoxScores {
    Box crop;               ///< makeSquareCrop(box); it may extend beyond the image.
    ScoreMap scores;        ///< Before softmax.
    FloatMap objectLogits;  ///< Logits of the box's central object; empty if the model has no such output.
};

/// One layer's output for the inspector: the strongest channel's activations.
struct LayerActivation {
    std::string layer;
    FloatMap values;
};

/// The input and intermediate activations of the forward pass for one box.
struct BoxTrace {
    Image crop;                                ///< The exact input of the network.
    std::vector<LayerActivation> activations;  ///< After each unpooling and deconvolution, coarse to fine.
};

/// Selects one object to segment. Requires `box` or at least one point in `include`.
struct Prompt {
    std::optional<Box> box;
    std::vector<Point> include;
    std::vector<Point> exclude;
    /// An existing object that the points correct. It takes the place of `box`, and only the regions that the points
    /// select are changed.
    std::shared_ptr<const CroppedMask> initialMask;
};

inline bool isSingleClick(const Prompt& prompt) {
    return !prompt.box && prompt.include.size() + prompt.exclude.size() == 1;
}

struct LogitMask;

struct MaskCandidate {
    CroppedMask mask;
    float score = 1;       ///< The model's estimate of the mask's IoU with the object.
    bool isFinal = false;  ///< It does not come from the prompt model alone, so refinePromptedObject keeps it.
    std::shared_ptr<const LogitMask> logits;  ///< Those that give `mask`; null if the model provides none.
};

/// The interpretations of one prompt, such as a part, the whole object and its group.
struct MaskCandidates {
    std::vector<MaskCandidate> candidates;  ///< Never empty.
    int bestIndex = 0;

    const CroppedMask& bestMask() const { return candidates.at(bestIndex).mask; }
};

struct RefinedMask {
    CroppedMask mask;
    double cellSide = 0;  ///< The resolution at which it was predicted, in pixels; 0 if its edges are final.
};

struct ModelInfo {
    std::string name;
    std::string architecture;
    std::filesystem::path file;
    ClassTable classes;
    std::int64_t parameterCount = 0;
    std::string device;     ///< "cpu", "cuda:0", ...
    std::string precision;  ///< "fp32" or "bf16"
    bool canProposeBoxes = false;
    bool canScoreBoxes = false;
    bool canScoreImage = false;
    bool supportsPrompts = false;
    float boxWeight = 0.5F;       ///< Weight of the per-box branch in the ensemble.
    bool benefitsFromCrf = true;  ///< Measured on the validation images.
    WorkingScale scale;
    bool predictsInstanceMasks = false;  ///< Proposes one box with a mask per object, for any number of objects.
    bool isTrainedOnInstances = true;    ///< False if the training labels had only connected components as instances.
    float promptGuidanceWeight = 0;      ///< Weight of the class map when refining a prompted mask, in [0, 1].
    DecodeOptions decodeOptions;         ///< The options that the training images were decoded with.
    bool isScaleInvariant = false;       ///< Its classes occur at any size, so it is also valid on zoomed windows.
};

// The roles of a model. Each object is bound to one encoded image window, and keeps its model and image alive. Boxes
// and points are in full-image pixel coordinates. Methods may be called from any thread.

class BoxProposer {
public:
    virtual ~BoxProposer() = default;

    /// Returns up to `maxCount` class-agnostic boxes, best first.
    virtual std::vector<Proposal> proposeBoxes(int maxCount) const = 0;
};

class BoxScorer {
public:
    virtual ~BoxScorer() = default;
    virtual std::vector<BoxScores> scoreBoxes(std::span<const Box> boxes, const Task& task) const = 0;
    virtual BoxTrace traceBox(const Box& box) const = 0;
};

class ImageScorer {
public:
    virtual ~ImageScorer() = default;

    /// Returns pre-softmax scores that cover the window, at a model-specific resolution.
    virtual ScoreMap scoreImage() const = 0;
};

class PromptSegmenter {
public:
    virtual ~PromptSegmenter() = default;

    /// Returns the mask of the prompted object, at image resolution and clipped to the image.
    virtual CroppedMask segmentPrompt(const Prompt& prompt) const = 0;

    /// The best candidate is the result of segmentPrompt, and by default the only one. The order is arbitrary, and
    /// there may be duplicates.
    virtual MaskCandidates listCandidates(const Prompt& prompt) const { return {{{segmentPrompt(prompt)}}}; }

    /// Improves a candidate for `prompt` with more computation. By default returns its mask unchanged.
    virtual RefinedMask refineMask(const Prompt& /*prompt*/, const MaskCandidate& candidate,
                                   const Task& /*task*/) const {
        return {candidate.mask};
    }
};

class DeviceStages;

/// The roles of a segmentation model for one image window, which share one encoder pass. A role is null if and only if
/// its flag in ModelInfo is false.
struct Encoding {
    std::shared_ptr<const BoxProposer> boxProposer;
    std::shared_ptr<const BoxScorer> boxScorer;
    std::shared_ptr<const ImageScorer> imageScorer;
    std::shared_ptr<const PromptSegmenter> promptSegmenter;
    std::shared_ptr<const DeviceStages> deviceStages;  ///< An optional fast path, with no flag in ModelInfo.
};

/// A segmentation model: it assigns one of its classes to each pixel.
class Model {
public:
    virtual ~Model() = default;
    virtual const ModelInfo& info() const = 0;

    /// Encodes `window` of the image at the model's working scale.
    virtual std::shared_ptr<const Encoding> encode(std::shared_ptr<const Image> image, const Box& window,
                                                   const Task& task) const = 0;

    /// Like encode, but resizes `window` to `viewSize`, whose sides are multiples of 28. By default ignores `viewSize`.
    virtual std::shared_ptr<const Encoding> encodeAtSize(std::shared_ptr<const Image> image, const Box& window,
                                                         Size /*viewSize*/, const Task& task) const {
        return encode(std::move(image), window, task);
    }
};

struct PromptModelInfo {
    std::string name;
    WorkingScale scale;
    DecodeOptions decodeOptions;          ///< The options that the training images were decoded with.
    bool benefitsFromRefinement = false;  ///< Whether refinePromptedObject improves its masks.
    std::string device;
    std::string precision;
};

/// A class-agnostic model that segments one object from a box or clicks. It need not be a segmentation model.
class PromptModel {
public:
    virtual ~PromptModel() = default;
    virtual const PromptModelInfo& info() const = 0;

    /// Encodes `window` of the image once, for any number of prompts. The result is never null.
    virtual std::shared_ptr<const PromptSegmenter> encode(std::shared_ptr<const Image> image, const Box& window,
                                                          const Task& task) const = 0;
};

inline constexpr const char* defaultModelName = "deconvnet-fast";
inline constexpr const char* defaultPromptModelName = "sam2.1-hiera-tiny";

struct ModelOptions {
    std::string model = defaultModelName;
    std::string device = "auto";
    Precision precision = Precision::automatic;
    bool useEmbeddingCache = true;  ///< For a prompt model; benchmarks disable it.

    std::vector<Option> options();
    bool operator==(const ModelOptions&) const = default;
};

}  // namespace dn
