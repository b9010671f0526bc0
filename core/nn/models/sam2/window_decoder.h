#pragma once

#include "core/domain/model.h"
#include "core/nn/models/sam2/mask_decoder.h"
#include "core/nn/models/sam2/mask_selection.h"

namespace dn::sam2 {

/// Decodes prompts, given in image coordinates, in one encoded window of an image.
class WindowDecoder {
public:
    /// `embedding` is fp32, on the decoder's device.
    WindowDecoder(std::shared_ptr<const MaskDecoder> decoder, ImageEmbedding embedding, const Box& window);

    const Box& window() const { return window_; }
    int getLogitSide() const { return embedding_.inputSide / maskStride; }

    /// Returns the result of rankMasks.
    std::vector<ScoredLogits> decodePrompt(const Prompt& prompt) const;

    /// Like decodePrompt for one click, but uses only a square of the embedding around `click`, of at least
    /// `contextSide` pixels. The time is proportional to that area.
    std::vector<ScoredLogits> decodeClickLocally(Point click, int contextSide) const;

private:
    std::vector<PromptPoint> makePoints(const Prompt& prompt) const;
    Tensor makeMaskInput(const ScoreMap& logits) const;
    ScoreMap makeInitialLogits(const CroppedMask& mask) const;
    std::vector<ScoredLogits> decodeOnce(const Prompt& prompt, const Tensor& maskInput) const;

    std::shared_ptr<const MaskDecoder> decoder_;
    ImageEmbedding embedding_;
    Tensor imagePositions_;
    Box window_;
};

}  // namespace dn::sam2
