#include "core/nn/models/sam2/window_decoder.h"

#include <ranges>

#include "core/image/bilinear.h"
#include "core/image/resample.h"
#include "core/nn/models/sam2/token_order.h"
#include "core/nn/tensors.h"

namespace dn::sam2 {
namespace {

/// Moves the next included or excluded point of `prompt` to `replayed`. A prompt does not record how its two lists were
/// interleaved, but a click corrects an error, so the point that `mask` contradicts more is taken to come first.
void appendNextClick(Prompt& replayed, const Prompt& prompt, const LogitMask& mask) {
    const auto includes = std::span(prompt.include).subspan(replayed.include.size());
    const auto excludes = std::span(prompt.exclude).subspan(replayed.exclude.size());
    if (excludes.empty() ||
        (!includes.empty() && mask.getLogit(includes.front()) <= -mask.getLogit(excludes.front()))) {
        replayed.include.push_back(includes.front());
    } else {
        replayed.exclude.push_back(excludes.front());
    }
}

std::int64_t countClicks(const Prompt& prompt) { return std::ssize(prompt.include) + std::ssize(prompt.exclude); }

std::vector<ScoredLogits> splitMasks(const DecodedMasks& decoded, int inputSide, const Box& window) {
    const int side = inputSide / maskStride;
    const Tensor logits = toRowMajorOrder(decoded.logits, inputSide, maskStride).cpu();
    const Tensor predictedIou = decoded.predictedIou.cpu();
    std::vector<ScoredLogits> masks;
    masks.reserve(maskCount);
    for (int index = 0; index < maskCount; ++index)
        masks.push_back(
            {{toScoreMap(logits.select(1, index).view({1, side, side})), window}, predictedIou[index].item<float>()});
    return masks;
}

}  // namespace

WindowDecoder::WindowDecoder(std::shared_ptr<const MaskDecoder> decoder, ImageEmbedding embedding, const Box& window)
    : decoder_(std::move(decoder)),
      embedding_(std::move(embedding)),
      imagePositions_(decoder_->embedImagePositions(embedding_.inputSide)),
      window_(window) {}

std::vector<PromptPoint> WindowDecoder::makePoints(const Prompt& prompt) const {
    std::vector<PromptPoint> points;
    // SAM's points are pixel centers, and its box corners are those of the first and the last pixel.
    const auto addPoint = [&](Point pixel, PointRole role) {
        points.push_back(
            {{(pixel.x + 0.5 - window_.x0) / window_.width(), (pixel.y + 0.5 - window_.y0) / window_.height()}, role});
    };
    if (prompt.box) {
        addPoint({prompt.box->x0, prompt.box->y0}, PointRole::boxTopLeft);
        addPoint({prompt.box->x1 - 1, prompt.box->y1 - 1}, PointRole::boxBottomRight);
    }
    for (const Point point : prompt.include) addPoint(point, PointRole::include);
    for (const Point point : prompt.exclude) {
        if (window_.contains(point)) addPoint(point, PointRole::exclude);
    }
    return points;
}

Tensor WindowDecoder::makeMaskInput(const ScoreMap& logits) const {
    return toZOrder(toTensor(logits).flatten().to(imagePositions_.device()), embedding_.inputSide, maskStride);
}

ScoreMap WindowDecoder::makeInitialLogits(const CroppedMask& mask) const {
    constexpr float confidentLogit = 8;
    ScoreMap logits({getLogitSide(), getLogitSide()}, 1);
    const Mask cells = resampleIds(mask.mask, window_.translated(-mask.box.x0, -mask.box.y0), logits.size());
    std::ranges::transform(cells.pixels(), logits.data(),
                           [](auto inside) { return inside != 0 ? confidentLogit : -confidentLogit; });
    return logits;
}

std::vector<ScoredLogits> WindowDecoder::decodeOnce(const Prompt& prompt, const Tensor& maskInput) const {
    const DecodedMasks decoded = decoder_->decode(embedding_, imagePositions_, makePoints(prompt), maskInput);
    return rankMasks(splitMasks(decoded, embedding_.inputSide, window_), prompt);
}

std::vector<ScoredLogits> WindowDecoder::decodePrompt(const Prompt& prompt) const {
    return runInInferenceMode({imagePositions_.device()}, [&] {
        if (prompt.initialMask) return decodeOnce(prompt, makeMaskInput(makeInitialLogits(*prompt.initialMask)));

        // As in training, a click is decoded with the mask from before it. Only the last few clicks get their own pass.
        constexpr int maxReplayedClicks = 3;
        // Amplified logits make the decoder keep more of what a click does not concern.
        constexpr float previousMaskGain = 2;
        Prompt replayed{prompt.box};
        if (!prompt.box) replayed.include = {prompt.include.front()};
        std::vector<ScoredLogits> masks = decodeOnce(replayed, {});
        while (countClicks(replayed) < countClicks(prompt)) {
            appendNextClick(replayed, prompt, masks.front().mask);
            if (countClicks(prompt) - countClicks(replayed) < maxReplayedClicks)
                masks = decodeOnce(replayed, makeMaskInput(masks.front().mask.logits) * previousMaskGain);
        }
        return masks;
    });
}

std::vector<ScoredLogits> WindowDecoder::decodeClickLocally(Point click, int contextSide) const {
    const int gridSide = embedding_.inputSide / cellSide;
    const int shorterSide = std::min(window_.width(), window_.height());
    const int side = std::clamp((contextSide * gridSide + shorterSide - 1) / shorterSide, 2, gridSide);
    const auto findFirstCell = [&](int offset, int length) {
        return std::clamp(static_cast<int>(std::lround((offset + 0.5) * gridSide / length - side / 2.0)), 0,
                          gridSide - side);
    };
    const Box cells = Box::fromSize({side, side})
                          .translated(findFirstCell(click.x - window_.x0, window_.width()),
                                      findFirstCell(click.y - window_.y0, window_.height()));
    return runInInferenceMode({imagePositions_.device()}, [&] {
        const auto cropMap = [&](const Tensor& map) {
            return map.unflatten(0, {gridSide, gridSide, -1})
                .slice(0, cells.y0, cells.y1)
                .slice(1, cells.x0, cells.x1)
                .flatten(0, 2)
                .contiguous();
        };
        const ImageEmbedding crop{side * cellSide, cropMap(embedding_.stride4), cropMap(embedding_.stride8),
                                  cropMap(embedding_.stride16)};
        // The tokens and the click keep their positions in the whole window.
        const Prompt prompt{.include = {click}};
        const DecodedMasks decoded = decoder_->decode(crop, cropMap(imagePositions_), makePoints(prompt), {});
        return rankMasks(splitMasks(decoded, crop.inputSide, Grid(window_, {gridSide, gridSide}).mapToPixels(cells)),
                         prompt);
    });
}

}  // namespace dn::sam2
