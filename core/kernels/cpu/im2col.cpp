#include "core/kernels/cpu/im2col.h"

#include <cstring>
#include <functional>

#include "core/kernels/cpu/gemm.h"
#include "core/kernels/cpu/parallel.h"

namespace dn::cpu {
namespace {

constexpr Index patchesPerBlock = 4 * rowBlockSize;

/// Iterates over the patches of `count` output pixels from `first`, in runs of floats that are contiguous in the input.
/// Calls `visitInput(patchOffset, inputOffset, length)`, or `visitPadding(patchOffset, length)` for zero padding.
template <class InputVisitor, class PaddingVisitor>
void forEachPatchRun(const Im2colConvolution& convolution, Index first, Index count, const InputVisitor& visitInput,
                     const PaddingVisitor& visitPadding) {
    const auto [shape, kernelSize, padding, stride, dilation] = convolution;
    const MapShape outputShape = convolution.getOutputShape(0);
    const Index channels = shape.channels;
    const Index patchSize = convolution.patchSize();
    const Index kernelRowSize = kernelSize * channels;
    // The range of output columns in which each patch row is one contiguous run.
    const Index interiorBegin = dilation == 1 ? ceilDiv(padding, stride) : outputShape.width;
    const Index interiorEnd =
        dilation == 1 ? ceilDiv(shape.width + padding - kernelSize + 1, stride) : outputShape.width;
    for (Index done = 0; done < count;) {
        const Index image = (first + done) / outputShape.width / outputShape.height;
        const Index row = (first + done) / outputShape.width % outputShape.height;
        const Index beginColumn = (first + done) % outputShape.width;
        const Index endColumn = std::min(outputShape.width, beginColumn + count - done);
        for (Index i = 0, y = row * stride - padding; i < kernelSize; ++i, y += dilation) {
            const Index rowOffset = (image * shape.height + y) * shape.width;
            const bool isRowInside = y >= 0 && y < shape.height;
            for (Index column = beginColumn, patchOffset = done * patchSize + i * kernelRowSize; column < endColumn;
                 ++column, patchOffset += patchSize) {
                const Index left = column * stride - padding;
                if (isRowInside && column >= interiorBegin && column < interiorEnd) {
                    visitInput(patchOffset, (rowOffset + left) * channels, kernelRowSize);
                    continue;
                }
                for (Index j = 0, x = left; j < kernelSize; ++j, x += dilation) {
                    if (isRowInside && x >= 0 && x < shape.width) {
                        visitInput(patchOffset + j * channels, (rowOffset + x) * channels, channels);
                    } else {
                        visitPadding(patchOffset + j * channels, channels);
                    }
                }
            }
        }
        done += endColumn - beginColumn;
    }
}

/// Whether the input already is the patch matrix, as with a 1×1 kernel or a kernel of the input's size.
bool isIdentityIm2col(const Im2colConvolution& convolution) {
    const auto [shape, kernelSize, padding, stride, dilation] = convolution;
    return padding == 0 && stride == 1 &&
           (kernelSize == 1 || (kernelSize == shape.height && kernelSize == shape.width));
}

Matrix viewAsPatchMatrix(const Im2colConvolution& convolution, const float* maps) {
    return {maps, convolution.getOutputShape(0).pixelCount(), convolution.patchSize(), convolution.patchSize()};
}

Matrix gatherPatches(const Im2colConvolution& convolution, const float* maps, Index first, Index count,
                     float* destination) {
    forEachPatchRun(
        convolution, first, count,
        [=](Index patchOffset, Index inputOffset, Index length) {
            // An RGB patch row is too short for a library call to pay off, so use two overlapping fixed-size copies.
            constexpr Index copySize = 8;
            if (length >= copySize && length <= 2 * copySize) {
                std::memcpy(destination + patchOffset, maps + inputOffset, copySize * sizeof(float));
                std::memcpy(destination + patchOffset + length - copySize, maps + inputOffset + length - copySize,
                            copySize * sizeof(float));
            } else {
                std::copy_n(maps + inputOffset, length, destination + patchOffset);
            }
        },
        [=](Index patchOffset, Index length) { std::fill_n(destination + patchOffset, length, 0.F); });
    return {destination, count, convolution.patchSize(), convolution.patchSize()};
}

}  // namespace

MapShape Im2colConvolution::getOutputShape(Index channels) const {
    const auto computeOutputLength = [this](Index length) {
        return (length + 2 * padding - dilation * (kernelSize - 1) - 1) / stride + 1;
    };
    return {shape.batchSize, computeOutputLength(shape.height), computeOutputLength(shape.width), channels};
}

void Im2colConvolution::convolve(const float* maps, const GemmRhs& weights, const float* bias, bool relu,
                                 float* out) const {
    const Index pixelCount = getOutputShape(0).pixelCount();
    const Epilogue epilogue{.bias = bias, .activation = relu ? Activation::relu : Activation::none};
    if (isIdentityIm2col(*this)) return multiplyMatrices(viewAsPatchMatrix(*this, maps), weights, epilogue, out);
    const Index blockSize = std::min(patchesPerBlock, roundUp(ceilDiv(pixelCount, getThreadCount()), 6));
    const Index pixelsPerJob = blockSize * ceilDiv(1 << 12, patchSize() * weights.columns);
    forEachJob(ceilDiv(pixelCount, pixelsPerJob), blockSize * patchSize(), [&](Index job, float* scratch) {
        for (Index first = job * pixelsPerJob; first < std::min(pixelCount, (job + 1) * pixelsPerJob);
             first += blockSize) {
            getKernels().multiply(gatherPatches(*this, maps, first, std::min(blockSize, pixelCount - first), scratch),
                                  weights, epilogue, out + first * weights.columns, weights.columns);
        }
    });
}

void Im2colConvolution::computeWeightGradients(const float* maps, const float* outputGradient, Index outChannels,
                                               float* weightGradient) const {
    const Matrix gradientMatrix{outputGradient, getOutputShape(0).pixelCount(), outChannels, outChannels};
    if (isIdentityIm2col(*this))
        return multiplyMatrices(viewAsPatchMatrix(*this, maps).transposed(), gradientMatrix, {}, weightGradient);
    const Index packedFloats = computePackedSize(patchesPerBlock, outChannels);
    parallelSum(ceilDiv(gradientMatrix.rows, patchesPerBlock), packedFloats + patchesPerBlock * patchSize(),
                patchSize() * outChannels, weightGradient, [&](Index job, float* scratch, float* sum) {
                    const Index first = job * patchesPerBlock;
                    const Index count = std::min(patchesPerBlock, gradientMatrix.rows - first);
                    getKernels().multiply(gatherPatches(*this, maps, first, count, scratch + packedFloats).transposed(),
                                          makeGemmRhs(gradientMatrix.sliceRows(first, count), patchSize(), scratch),
                                          {.addend = sum}, sum, outChannels);
                });
}

void Im2colConvolution::computeInputGradients(const float* outputGradient, Index outChannels,
                                              const GemmRhs& transposedWeights, float* inputGradient) const {
    const Matrix gradientMatrix{outputGradient, getOutputShape(0).pixelCount(), outChannels, outChannels};
    if (isIdentityIm2col(*this)) return multiplyMatrices(gradientMatrix, transposedWeights, {}, inputGradient);
    const Index pixelCount = gradientMatrix.rows / shape.batchSize;
    const Index mapSize = shape.height * shape.width * shape.channels;
    // Patches overlap, so each job is a whole image to avoid write races.
    forEachJob(shape.batchSize, patchesPerBlock * patchSize(), [&](Index image, float* scratch) {
        std::fill_n(inputGradient + image * mapSize, mapSize, 0.F);
        for (Index first = image * pixelCount; first < (image + 1) * pixelCount; first += patchesPerBlock) {
            const Index count = std::min(patchesPerBlock, (image + 1) * pixelCount - first);
            getKernels().multiply(gradientMatrix.sliceRows(first, count), transposedWeights, {}, scratch, patchSize());
            forEachPatchRun(
                *this, first, count,
                [=](Index patchOffset, Index inputOffset, Index length) {
                    std::transform(inputGradient + inputOffset, inputGradient + inputOffset + length,
                                   scratch + patchOffset, inputGradient + inputOffset, std::plus());
                },
                [](Index /*patchOffset*/, Index /*length*/) {});
        }
    });
}

}  // namespace dn::cpu
