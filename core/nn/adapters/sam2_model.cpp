#include "core/nn/adapters/sam2_model.h"

#include <format>

#include "core/domain/prompt_bounds.h"
#include "core/image/cropped_mask.h"
#include "core/image/prompt_fitting.h"
#include "core/image/resample.h"
#include "core/nn/adapters/local_click_segmenter.h"
#include "core/nn/models/sam2/window_decoder.h"
#include "core/nn/tensors.h"
#include "core/platform/digest.h"

namespace dn {
namespace {

constexpr int trainedInputSide = 1024;

/// A zoomed crop shows one object with little context, so it needs fewer tokens. This takes a fifth of the time.
constexpr int zoomInputSide = 512;

sam2::ImageEmbedding convertEmbedding(const sam2::ImageEmbedding& embedding, const torch::TensorOptions& options) {
    return {embedding.inputSide, embedding.stride4.to(options), embedding.stride8.to(options),
            embedding.stride16.to(options)};
}

/// Each axis is resized separately, since one may shrink, which needs averaging, while the other grows.
Image resizeToSquare(const Image& image, const Box& window, int side) {
    const Image shrunk =
        resampleImage(image, window, {std::min(side, window.width()), std::min(side, window.height())});
    return resampleImage(shrunk, shrunk.bounds(), {side, side});
}

/// Returns a square of at least twice the size of `object`, moved inside `bounds`. Its side and position are quantized,
/// so that another click on the same object usually finds the embedding in the cache.
Box selectZoomWindow(const Box& object, const Box& bounds) {
    int side = 64;
    while (side < 2 * object.longerSide()) side += static_cast<int>(std::bit_floor(static_cast<unsigned>(side)) / 2);
    const auto alignStart = [side](int center, int begin, int end) {
        const int step = side / 4;
        return std::max(begin, std::min((center + step / 2) / step * step - side / 2, end - side));
    };
    const Point center = object.center();
    return intersect(
        Box::fromSize({side, side})
            .translated(alignStart(center.x, bounds.x0, bounds.x1), alignStart(center.y, bounds.y0, bounds.y1)),
        bounds);
}

class Sam2Model : public PromptModel, public std::enable_shared_from_this<Sam2Model> {
public:
    Sam2Model(const Weights& weights, std::string weightsDigest, const Runtime& runtime, sam2::EmbeddingCache cache)
        : info_{.name = weights.file.stem().string(),
                .benefitsFromRefinement = true,
                .device = runtime.device.str(),
                .precision = runtime.precision()},
          weightsDigest_(std::move(weightsDigest)),
          device_(runtime.device),
          cache_(std::move(cache)),
          encoder_(sam2::WeightReader(weights, runtime)),
          decoder_(std::make_shared<sam2::MaskDecoder>(sam2::WeightReader(weights, {runtime.device}))) {}

    const PromptModelInfo& info() const override { return info_; }

    std::shared_ptr<const PromptSegmenter> encode(std::shared_ptr<const Image> image, const Box& window,
                                                  const Task& task) const override;

    sam2::WindowDecoder encodeAtSize(const Image& image, const Box& window, int inputSide, const Task& task) const {
        const Image input = resizeToSquare(image, window, inputSide);
        const std::string key =
            computeDigest({std::format("1 {} {} ", weightsDigest_, info_.precision),
                           {reinterpret_cast<const char*>(input.data()), input.pixels().size_bytes()}});
        // The layers cast to their own precision, so autocast stays disabled.
        return runInInferenceMode({device_}, [&] {
            auto embedding = cache_.load(key, inputSide);
            if (!embedding) {
                // Always rounded as in the cache, so that a mask does not depend on what is cached.
                embedding = convertEmbedding(encoder_.encode(toTensor(input), task), torch::kHalf);
                cache_.store(key, *embedding);
            }
            return sam2::WindowDecoder(
                decoder_, convertEmbedding(*embedding, torch::dtype(torch::kFloat).device(device_)), window);
        });
    }

private:
    PromptModelInfo info_;
    std::string weightsDigest_;
    torch::Device device_;
    sam2::EmbeddingCache cache_;
    sam2::ImageEncoder encoder_;
    std::shared_ptr<const sam2::MaskDecoder> decoder_;
};

class Sam2Segmenter : public PromptSegmenter, public LocalClickSegmenter {
public:
    Sam2Segmenter(std::shared_ptr<const Sam2Model> model, std::shared_ptr<const Image> image,
                  sam2::WindowDecoder decoder)
        : model_(std::move(model)), image_(std::move(image)), decoder_(std::move(decoder)) {}

    CroppedMask segmentPrompt(const Prompt& prompt) const override {
        return fitMaskToPrompt(decoder_.decodePrompt(prompt).front().mask, prompt).toMask();
    }

    MaskCandidates listCandidates(const Prompt& prompt) const override {
        MaskCandidates result;
        for (auto& [mask, predictedIou] : decoder_.decodePrompt(prompt))
            result.candidates.push_back(makeFittedCandidate(std::move(mask), prompt, predictedIou));
        return result;
    }

    std::vector<MaskCandidate> segmentClick(Point click, int contextSide) const override {
        std::vector<MaskCandidate> candidates;
        for (const auto& [mask, predictedIou] : decoder_.decodeClickLocally(click, contextSide))
            candidates.push_back({mask.toMask(), predictedIou});
        return candidates;
    }

    RefinedMask refineMask(const Prompt& prompt, const MaskCandidate& candidate, const Task& task) const override {
        const CroppedMask& mask = candidate.mask;
        const double cellSide = computeCellSide(decoder_);
        const Box object = intersect(unite(computeTightBounds(mask), computePromptBounds(prompt)), decoder_.window());
        const Box window = selectZoomWindow(object, decoder_.window());
        constexpr double minMagnification = 1.5;
        if (window.longerSide() * minMagnification * sam2::maskStride > cellSide * zoomInputSide)
            return {mask, cellSide};

        const sam2::WindowDecoder zoomDecoder = model_->encodeAtSize(*image_, window, zoomInputSide, task);
        const std::vector<sam2::ScoredLogits> zoomedMasks = zoomDecoder.decodePrompt(prompt);
        // An object of only a few cells is hardly visible without the zoom.
        constexpr int minResolvedCells = 6;
        if (object.longerSide() < minResolvedCells * cellSide)
            return {fitMaskToPrompt(zoomedMasks.front().mask, prompt).toMask(), computeCellSide(zoomDecoder)};

        // The zoom adds detail but loses context, so the mean of both views is better than either.
        LogitMask mean = findClosestMask(zoomedMasks, mask, prompt);
        constexpr double minAgreementIou = 0.5;
        if (computeIou(mean.toMask(), mask) < minAgreementIou) return {mask, cellSide};
        if (candidate.logits) mean.blendWith(*candidate.logits, 0.5F);
        return {fitMaskToPrompt(std::move(mean), prompt).toMask(), computeCellSide(zoomDecoder)};
    }

private:
    static double computeCellSide(const sam2::WindowDecoder& decoder) {
        return static_cast<double>(decoder.window().longerSide()) / decoder.getLogitSide();
    }

    /// The first of `masks` is preferred, unless another is clearly closer to `target`.
    static LogitMask findClosestMask(const std::vector<sam2::ScoredLogits>& masks, const CroppedMask& target,
                                     const Prompt& prompt) {
        constexpr double bestMaskBonus = 0.1;
        std::vector<double> agreements;
        agreements.reserve(masks.size());
        for (const auto& candidate : masks)
            agreements.push_back(computeIou(fitMaskToPrompt(candidate.mask, prompt).toMask(), target));
        agreements.front() += bestMaskBonus;
        return masks[std::ranges::max_element(agreements) - agreements.begin()].mask;
    }

    std::shared_ptr<const Sam2Model> model_;
    std::shared_ptr<const Image> image_;
    sam2::WindowDecoder decoder_;
};

std::shared_ptr<const PromptSegmenter> Sam2Model::encode(std::shared_ptr<const Image> image, const Box& window,
                                                         const Task& task) const {
    sam2::WindowDecoder decoder = encodeAtSize(*image, window, trainedInputSide, task);
    return std::make_shared<Sam2Segmenter>(shared_from_this(), std::move(image), std::move(decoder));
}

}  // namespace

std::shared_ptr<const PromptModel> createSam2Model(const Weights& weights, const std::string& weightsDigest,
                                                   const Runtime& runtime, sam2::EmbeddingCache cache) {
    const InferenceScope scope({runtime.device});
    return std::make_shared<Sam2Model>(weights, weightsDigest, runtime, std::move(cache));
}

}  // namespace dn
