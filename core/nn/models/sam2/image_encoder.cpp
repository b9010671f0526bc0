#include "core/nn/models/sam2/image_encoder.h"

#include <format>
#include <ranges>

#include "core/domain/translation.h"
#include "core/nn/models/sam2/token_order.h"
#include "core/nn/ops/execution.h"
#include "core/nn/tensors.h"

namespace dn::sam2 {
namespace {

constexpr int patchWidth = 96;
constexpr int patchStride = 4;
constexpr int patchesPerCellSide = cellSide / patchStride;
constexpr int globalPositionSide = 7;

constexpr auto hieraTinyBlocks = std::to_array<HieraBlockSpec>({
    {96, 96, 4, 8},
    {96, 192, 4, 8},
    {192, 192, 8, 4},
    {192, 384, 8, 4},
    {384, 384, 16, 14},
    {384, 384, 16, 0},
    {384, 384, 16, 14},
    {384, 384, 16, 0},
    {384, 384, 16, 14},
    {384, 384, 16, 0},
    {384, 768, 16, 14},
    {768, 768, 32, 7},
});

/// The blocks before this one attend within single cells, so they can process any subset of the cells.
constexpr int firstNonLocalBlock = 4;
constexpr int firstStride32Block = 10;

LinearWeights readNeckLayer(const WeightReader& reader, int index) {
    return reader.readConvolution(std::format("vision_encoder.neck.convs.{}", index), 768 >> index, tokenWidth);
}

}  // namespace

ImageEncoder::ImageEncoder(const WeightReader& reader)
    : runtime_(reader.runtime()),
      patchEmbedding_(reader.readTensor("vision_encoder.backbone.patch_embed.projection.weight", {patchWidth, 3, 7, 7}),
                      reader.readTensor("vision_encoder.backbone.patch_embed.projection.bias", {patchWidth}),
                      {.padding = 3, .stride = patchStride}, false, runtime_),
      globalPositions_(toChannelsLast(reader.readTensor("vision_encoder.backbone.pos_embed",
                                                        {1, patchWidth, globalPositionSide, globalPositionSide}))[0]),
      cellPositions_(toChannelsLast(reader.readTensor("vision_encoder.backbone.pos_embed_window",
                                                      {1, patchWidth, patchesPerCellSide, patchesPerCellSide}))
                         .reshape({-1, patchWidth})),
      stride4Projection_(reader.pack(
          reader.readConvolution("mask_decoder.conv_s0", tokenWidth, stride4Width).compose(readNeckLayer(reader, 3)))),
      stride8Projection_(reader.pack(
          reader.readConvolution("mask_decoder.conv_s1", tokenWidth, stride8Width).compose(readNeckLayer(reader, 2)))),
      stride16Projection_(reader.pack(readNeckLayer(reader, 1))),
      stride32Projection_(reader.pack(readNeckLayer(reader, 0))),
      noMemoryEmbedding_(reader.readTensor("no_memory_embedding", {1, 1, tokenWidth})) {
    cellPositions_ = toZOrder(cellPositions_, cellSide, patchStride);
    for (const auto& [index, spec] : std::views::enumerate(hieraTinyBlocks))
        blocks_.emplace_back(reader.selectModule(std::format("vision_encoder.backbone.blocks.{}", index)), spec);
}

Tensor ImageEncoder::embedPatches(const Tensor& pixels) const {
    const int inputSide = static_cast<int>(pixels.size(0));
    const int side = inputSide / patchStride;
    const Tensor input = preprocessPixels(pixels.unsqueeze(0), Preprocessing(), runtime_);
    Tensor patches = toChannelsLast(patchEmbedding_(input))[0].to(torch::kFloat);

    // Bicubic resizing is separable, and far cheaper as two products with its [side, 7] matrix.
    const Tensor identity = torch::eye(globalPositionSide, globalPositions_.options()).unsqueeze(0).unsqueeze(0);
    const Tensor resizeMatrix = torch::upsample_bicubic2d(identity, {side, globalPositionSide}, false)[0][0];
    patches.view({side, -1}).addmm_(resizeMatrix, resizeMatrix.matmul(globalPositions_).flatten(1));
    return toZOrder(patches.view({-1, patchWidth}), inputSide, patchStride);
}

ImageEmbedding ImageEncoder::encode(const Tensor& pixels, const Task& task) const {
    const int inputSide = static_cast<int>(pixels.size(0));
    const auto reportProgress = [&](int blockIndex) {
        task.reportProgress(i18n::tr("Encoding the image"), blockIndex, std::ssize(blocks_));
    };
    const Tensor cells = embedPatches(pixels).view({-1, cellPositions_.size(0), patchWidth});
    constexpr int cellsPerThreadPair = 96;
    std::vector<Tensor> stride4;
    std::vector<Tensor> stride8;
    std::vector<Tensor> stride16;
    for (const Tensor& chunk : cells.split(getCacheChunkSize(cells) * cellsPerThreadPair)) {
        reportProgress(0);
        Tensor tokens = blocks_[0].forward((chunk + cellPositions_).flatten(0, 1), inputSide);
        stride4.push_back(stride4Projection_(tokens));
        tokens = blocks_[2].forward(blocks_[1].forward(tokens, inputSide), inputSide);
        stride8.push_back(stride8Projection_(tokens));
        stride16.push_back(blocks_[3].forward(tokens, inputSide));
    }

    Tensor tokens = torch::cat(stride16);
    Tensor lateral;
    for (int index = firstNonLocalBlock; index < std::ssize(blocks_); ++index) {
        reportProgress(index);
        if (index == firstStride32Block) lateral = stride16Projection_(tokens);
        tokens = blocks_[index].forward(tokens, inputSide);
    }
    const Tensor topDown = stride32Projection_(tokens).unsqueeze(1) + noMemoryEmbedding_;
    return {inputSide, torch::cat(stride4), torch::cat(stride8),
            (lateral.unflatten(0, {-1, 4}) + topDown).flatten(0, 1)};
}

}  // namespace dn::sam2
