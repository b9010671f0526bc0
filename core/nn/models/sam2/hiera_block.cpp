#include "core/nn/models/sam2/hiera_block.h"

#include "core/nn/models/sam2/token_order.h"

namespace dn::sam2 {
namespace {

constexpr double hieraEpsilon = 1e-6;
constexpr int hieraHeadWidth = 96;

Tensor maxPoolTokens(const Tensor& tokens) {
    const auto children = tokens.unflatten(0, {-1, 4}).unbind(1);
    return children[0].maximum(children[1]).clamp_min_(children[2]).clamp_min_(children[3]);
}

/// Returns the token indices of all windows, one window after another. The index of padding is the token count.
Tensor makeWindowIndices(int inputSide, int stride, int windowSide) {
    const Tensor grid = makeTokenIndexGrid(inputSide, stride);
    const std::int64_t windowsPerSide = (grid.size(0) + windowSide - 1) / windowSide;
    const std::int64_t padding = windowsPerSide * windowSide - grid.size(0);
    return torch::constant_pad_nd(grid, {0, padding, 0, padding}, grid.numel())
        .view({windowsPerSide, windowSide, windowsPerSide, windowSide})
        .transpose(1, 2)
        .flatten();
}

Tensor gatherWindows(const Tensor& tokens, const Tensor& indices, const Tensor& paddingToken) {
    const Tensor paddingPositions = indices.eq(tokens.size(0)).nonzero().flatten().to(tokens.device());
    return tokens.index_select(0, indices.clamp_max(tokens.size(0) - 1).to(tokens.device()))
        .index_put_({paddingPositions}, paddingToken);
}

}  // namespace

HieraBlock::HieraBlock(const WeightReader& reader, const HieraBlockSpec& spec)
    : HieraBlock(reader, spec, reader.readLayerNorm("layer_norm1", spec.inWidth),
                 reader.readLinear("attn.qkv", spec.inWidth, 3 * spec.outWidth)) {}

HieraBlock::HieraBlock(const WeightReader& reader, const HieraBlockSpec& spec, const LayerNorm& attentionNorm,
                       const LinearWeights& queryKeyValue)
    : spec_(spec),
      runtime_(reader.runtime()),
      queryKeyValue_(reader.pack(attentionNorm.foldInto(queryKeyValue))),
      paddingKeyAndValue_(queryKeyValue.bias.slice(0, spec.outWidth).to(reader.runtime().dtype)),
      attentionOutput_(reader.pack(reader.readLinear("attn.proj", spec.outWidth, spec.outWidth))),
      mlpUp_(reader.pack(reader.readLayerNorm("layer_norm2", spec.outWidth)
                             .foldInto(reader.readLinear("mlp.proj_in", spec.outWidth, 4 * spec.outWidth)),
                         FusedLinear::Activation::gelu)),
      mlpDown_(reader.pack(reader.readLinear("mlp.proj_out", 4 * spec.outWidth, spec.outWidth))) {
    if (spec.inWidth != spec.outWidth)
        shortcut_ = reader.pack(attentionNorm.foldInto(reader.readLinear("proj", spec.inWidth, spec.outWidth)));
}

Tensor HieraBlock::attend(const Tensor& queries, const Tensor& keysAndValues, int inputSide) const {
    const auto attendInWindows = [this](const Tensor& windowQueries, const Tensor& windowKeysAndValues) {
        const auto keyAndValueParts = windowKeysAndValues.chunk(2, 1);
        const std::int64_t windowCount =
            spec_.windowSide == 0 ? 1 : windowKeysAndValues.size(0) / spec_.windowSide / spec_.windowSide;
        return computeAttention(windowQueries, keyAndValueParts[0], keyAndValueParts[1],
                                spec_.outWidth / hieraHeadWidth, windowCount, runtime_);
    };
    if (spec_.windowSide == 0 || spec_.windowSide * spec_.inStride == cellSide)
        return attendInWindows(queries, keysAndValues);

    const int poolFactor = shortcut_ ? 2 : 1;
    const Tensor keyIndices = makeWindowIndices(inputSide, spec_.inStride, spec_.windowSide);
    const Tensor queryIndices =
        makeWindowIndices(inputSide, spec_.inStride * poolFactor, spec_.windowSide / poolFactor);
    const std::int64_t queryCount = queries.size(0);
    const Tensor output =
        attendInWindows(queries.index_select(0, queryIndices.clamp_max(queryCount - 1).to(queries.device())),
                        gatherWindows(keysAndValues, keyIndices, paddingKeyAndValue_));
    return output.index_select(0, queryIndices.argsort().slice(0, 0, queryCount).to(output.device()));
}

Tensor HieraBlock::forward(Tensor tokens, int inputSide) const {
    const Tensor normalized = normalizeRows(tokens, hieraEpsilon);
    const Tensor queryKeyValue = queryKeyValue_(normalized);
    Tensor queries = queryKeyValue.slice(1, 0, spec_.outWidth);
    if (shortcut_) {
        queries = maxPoolTokens(queries);
        tokens = maxPoolTokens((*shortcut_)(normalized)).to(torch::kFloat);
    }
    attentionOutput_.accumulate(tokens, attend(queries, queryKeyValue.slice(1, spec_.outWidth), inputSide));
    mlpDown_.accumulate(tokens, mlpUp_(normalizeRows(tokens, hieraEpsilon)));
    return tokens;
}

}  // namespace dn::sam2
