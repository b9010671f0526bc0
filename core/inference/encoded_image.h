#pragma once

#include <memory>
#include <vector>

#include "core/domain/model.h"
#include "core/inference/segment.h"

namespace dn {

/// An image window encoded by a model, with the metadata needed to interpret the model's outputs.
struct EncodedImage {
    std::shared_ptr<const Encoding> encoding;
    ModelInfo info;
    std::shared_ptr<const Image> image;
    Box window;
};

EncodedImage encodeWindow(const Model& model, std::shared_ptr<const Image> image, const Box& window, const Task& task);

/// Encodes the whole image as one window; an image that would need several tiles is downscaled.
EncodedImage encodeImage(const Model& model, std::shared_ptr<const Image> image, const Task& task);

/// Returns the proposals that `options` request, best first. Uses Edge Boxes if `options.proposals` selects them or the
/// model cannot propose boxes.
std::vector<Proposal> proposeBoxes(const EncodedImage& source, const SegmentOptions& options);

/// An image window encoded by a prompt model.
struct PromptEncoding {
    std::shared_ptr<const PromptSegmenter> segmenter;
    std::shared_ptr<const Image> image;
    Box window;
};

/// Returns the prompt model that a segmentation model provides. Throws Error unless ModelInfo::supportsPrompts is set.
std::shared_ptr<const PromptModel> createPromptModel(std::shared_ptr<const Model> model);

PromptEncoding encodeWindow(const PromptModel& model, std::shared_ptr<const Image> image, const Box& window,
                            const Task& task);

/// Returns the window to encode for `prompt`: the whole image, unless a tile or the zoomed-in `visibleRegion` shows the
/// object at a higher resolution. Nearby prompts get the same window.
Box selectPromptWindow(const WorkingScale& scale, Size imageSize, const Prompt& prompt, const Box& visibleRegion = {});

inline Box selectPromptWindow(const ModelInfo& info, Size imageSize, const Prompt& prompt,
                              const Box& visibleRegion = {}) {
    return selectPromptWindow(info.scale, imageSize, prompt, visibleRegion);
}

/// Returns the distinct first masks for `prompt`, in ascending order of area. Clips the prompt's box to the image;
/// throws Error for an invalid prompt. `guide`, a segmentation model's encoding of the same image, may add a candidate
/// and change the best one.
MaskCandidates listPromptCandidates(const PromptEncoding& source, Prompt prompt, const EncodedImage* guide = nullptr);

/// Returns the final mask for `candidate`, one of listPromptCandidates. It may encode a zoomed crop, which takes up to
/// a second on a CPU.
CroppedMask refinePromptedObject(const PromptEncoding& source, Prompt prompt, const MaskCandidate& candidate,
                                 const Task& task);

/// Returns the best of listPromptCandidates.
CroppedMask segmentPromptedObject(const PromptEncoding& source, Prompt prompt);

/// Gives the same mask as createPromptModel's model, but reuses the segmentation model's encoding. Throws Error unless
/// ModelInfo::supportsPrompts is set.
CroppedMask segmentPromptedObject(const EncodedImage& source, Prompt prompt);

}  // namespace dn
