#include "core/nn/backbones/dinov2.h"

#include <mutex>

#include "core/domain/tr.h"
#include "core/nn/tensors.h"
#include "core/platform/hub/download.h"

namespace dn {

Dinov2::Dinov2(const Weights& weights, int width, const Runtime& runtime)
    : width_(width),
      patchEmbedding_(
          toChannelsLast(weights.at("embeddings.patch_embeddings.projection.weight", {width, 3, patchSize, patchSize}))
              .flatten(1),
          weights.at("embeddings.patch_embeddings.projection.bias", {width}).clone(), FusedLinear::Activation::none,
          runtime) {
    constexpr int pretrainedGridSize = 37;
    const auto getTensor = [&](const std::string& name, torch::IntArrayRef shape) {
        return weights.at(name, shape).to(runtime.device, torch::kFloat);
    };
    // Members are copies, so that the file can be unmapped.
    const Tensor positions =
        getTensor("embeddings.position_embeddings", {1, 1 + pretrainedGridSize * pretrainedGridSize, width}).clone();
    classToken_ = getTensor("embeddings.cls_token", {1, 1, width}) + positions.select(1, 0);
    positionEmbeddings_ =
        toChannelsFirst(positions.slice(1, 1).view({1, pretrainedGridSize, pretrainedGridSize, width}));
    finalScale_ = getTensor("layernorm.weight", {width}).clone();
    finalShift_ = getTensor("layernorm.bias", {width}).clone();
    for (int index = 0; index < blockCount; ++index) blocks_.emplace_back(index, width, getTensor, runtime);
}

int Dinov2::getWidth(const std::string& name) {
    if (name == "dinov2-small") return 384;
    if (name == "dinov2-base") return 768;
    throw Error(i18n::tr("unknown encoder '{}'; expected dinov2-small or dinov2-base", name));
}

std::shared_ptr<const Dinov2> Dinov2::getNamedInstance(const std::string& name, const Runtime& runtime,
                                                       const Task& task) {
    static std::mutex mutex;
    static std::map<std::tuple<std::string, std::string, torch::ScalarType>, std::weak_ptr<const Dinov2>> cache;
    const int width = getWidth(name);
    const auto file = fetchHubFile(getPretrainedFile(name), task);
    const std::scoped_lock lock(mutex);
    auto& cacheEntry = cache[{name, runtime.device.str(), runtime.dtype}];
    auto encoder = cacheEntry.lock();
    if (!encoder) cacheEntry = encoder = std::make_shared<const Dinov2>(readWeights(file), width, runtime);
    return encoder;
}

std::shared_ptr<const Dinov2> Dinov2::getSharedInstance(const Runtime& runtime, const Task& task) {
    return getNamedInstance("dinov2-small", runtime, task);
}

Tensor Dinov2::embed(const Tensor& input) const {
    const auto imageCount = input.size(0);
    const auto rows = input.size(2) / patchSize;
    const auto columns = input.size(3) / patchSize;
    const Tensor patches = toChannelsLast(input)
                               .reshape({imageCount * rows, patchSize, columns, -1})
                               .transpose(1, 2)
                               .reshape({imageCount * rows * columns, -1});
    const Tensor positions = toChannelsLast(torch::upsample_bicubic2d(positionEmbeddings_, {rows, columns}, false));
    const Tensor patchTokens = positions.flatten(1, 2) + patchEmbedding_(patches).view({imageCount, -1, width_});
    return torch::cat({classToken_.expand({imageCount, 1, width_}), patchTokens}, 1).flatten(0, 1);
}

Tensor Dinov2::encodeBatch(const Tensor& input, std::span<const Dinov2Block> lastBlocks, const Task& task) const {
    const auto imageCount = input.size(0);
    const auto firstReplacedIndex = blockCount - std::ssize(lastBlocks);
    // The residual stream stays in fp32 at any precision.
    Tensor tokens = embed(input);
    std::vector<Tensor> layerOutputs;
    for (int index = 0; index < blockCount; ++index) {
        task.reportProgress(i18n::tr("Encoding the image"), index, blockCount);
        (index < firstReplacedIndex ? blocks_[index] : lastBlocks[index - firstReplacedIndex])
            .apply(tokens, imageCount);
        if (index + 1 != outputLayers.at(layerOutputs.size())) continue;
        const Tensor patchTokens = tokens.view({imageCount, -1, width_}).slice(1, 1);
        layerOutputs.push_back(finalShift_.addcmul(normalizeRows(patchTokens, dinov2NormEpsilon), finalScale_));
    }
    return torch::cat(layerOutputs, 2).view({imageCount, input.size(2) / patchSize, input.size(3) / patchSize, -1});
}

}  // namespace dn
