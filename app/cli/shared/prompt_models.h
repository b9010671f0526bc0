#pragma once

#include "app/cli/command.h"
#include "core/inference/encoded_image.h"

namespace dn::cli {

struct PromptModels {
    std::shared_ptr<const PromptModel> promptModel;
    std::shared_ptr<const Model> guide;  ///< The segmentation model, which improves the masks; may be null.
    DecodeOptions decodeOptions;
};

/// `promptModelName` is SAM 2.1 or a segmentation model with a prompt decoder. If it is empty, SAM 2.1 is used if it is
/// available, and otherwise, with a notice, the decoder of `options.model`.
PromptModels loadPromptModels(const CommandContext& context, const std::string& promptModelName,
                              const ModelOptions& options);

void declarePromptModelFlag(Arguments& arguments, std::string* promptModelName);

/// Answers prompts on one image with their final masks. Consecutive prompts in one window share its encodings.
class ImagePrompter {
public:
    ImagePrompter(PromptModels models, std::shared_ptr<const Image> image)
        : models_(std::move(models)), image_(std::move(image)) {}

    /// Encodes the windows that `prompt` needs, unless they are the current ones.
    void encodeWindows(const Prompt& prompt, const Task& task);

    /// Throws Error for an invalid prompt.
    CroppedMask segmentObject(const Prompt& prompt, const Task& task);

private:
    PromptModels models_;
    std::shared_ptr<const Image> image_;
    PromptEncoding source_;
    std::optional<EncodedImage> guide_;
};

}  // namespace dn::cli
