#include "core/crf/kernels.h"

#include <array>
#include <cmath>
#include <vector>

#include "core/kernels/cpu/operands.h"

// Highway compiles the code below once per instruction set.
#define HWY_DISABLED_TARGETS \
    (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/crf/kernels.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/cache_control.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
#include "core/kernels/cpu/simd/vectors.h"

namespace dn::crf::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A nonzero `Stride` fixes the stride at compile time, so that the channel loops unroll.
template <int Stride>
struct StridedKernels {
    using Tag = hn::CappedTag<float, Stride == 1 || Stride == 4 ? Stride : 8>;
    static constexpr Tag d{};

    static std::ptrdiff_t resolveStride(int stride) { return Stride != 0 ? Stride : stride; }

    static HWY_INLINE void prefetchVertex(const float* vertex, std::ptrdiff_t stride) {
        for (std::ptrdiff_t c = 0; c < stride; c += 16) hwy::Prefetch(vertex + c);
    }

    /// Prefetches only for stride >= 16, where the vertex values do not fit in the cache.
    static HWY_INLINE void prefetchNextVertices(std::span<const Simplex> simplices, const Simplex& current,
                                                const float* vertices, std::ptrdiff_t stride) {
        if (stride < 16) return;
        for (const std::int32_t vertex : std::min(&current + 6, &simplices.back())->vertex)
            prefetchVertex(vertices + vertex * stride, stride);
    }

    static void splat(std::span<const Simplex> simplices, const float* pixels, float* vertices, int runtimeStride) {
        const std::ptrdiff_t stride = resolveStride(runtimeStride);
        for (const Simplex& simplex : simplices) {
            prefetchNextVertices(simplices, simplex, vertices, stride);
            for (std::ptrdiff_t c = 0; c < stride; c += hn::Lanes(d)) {
                const auto value = hn::LoadU(d, pixels + c);
                for (int k = 0; k < simplexVertexCount; ++k) {
                    float* sum = vertices + simplex.vertex[k] * stride + c;
                    hn::StoreU(hn::MulAdd(hn::Set(d, simplex.weight[k]), value, hn::LoadU(d, sum)), d, sum);
                }
            }
            pixels += stride;
        }
    }

    static void blur(Chains chains, float* vertices, int runtimeStride) {
        constexpr std::size_t prefetchDistance = 12;
        const std::ptrdiff_t stride = resolveStride(runtimeStride);
        std::vector<float> carryBuffer(stride);
        float* const carry = carryBuffer.data();
        for (std::size_t i = 0; i < chains.size(); ++i) {
            prefetchVertex(vertices + std::abs(chains[std::min(i + prefetchDistance, chains.size() - 1)]) * stride,
                           stride);
            // Branchless, because chain ends are unpredictable.
            const int hasNext = chains[i] > 0 ? 1 : 0;
            float* current = vertices + std::abs(chains[i]) * stride;
            const float* next = vertices + std::abs(chains[i + hasNext]) * hasNext * stride;
            const auto half = hn::Set(d, 0.5F * static_cast<float>(hasNext));
            for (std::ptrdiff_t c = 0; c < stride; c += hn::Lanes(d)) {
                const auto value = hn::LoadU(d, current + c);
                const auto sum = hn::Add(value, hn::LoadU(d, carry + c));
                hn::StoreU(hn::MulAdd(half, hn::LoadU(d, next + c), sum), d, current + c);
                hn::StoreU(hn::Mul(half, value), d, carry + c);
            }
        }
    }

    static void slice(std::span<const Simplex> simplices, const float* vertices, float weight, float* pixels,
                      int runtimeStride) {
        const std::ptrdiff_t stride = resolveStride(runtimeStride);
        for (const Simplex& simplex : simplices) {
            prefetchNextVertices(simplices, simplex, vertices, stride);
            for (std::ptrdiff_t c = 0; c < stride; c += hn::Lanes(d)) {
                auto sum = hn::Zero(d);
                for (int k = 0; k < simplexVertexCount; ++k) {
                    const auto value = hn::LoadU(d, vertices + simplex.vertex[k] * stride + c);
                    sum = hn::MulAdd(hn::Set(d, simplex.weight[k]), value, sum);
                }
                hn::StoreU(hn::MulAdd(hn::Set(d, weight), sum, hn::LoadU(d, pixels + c)), d, pixels + c);
            }
            pixels += stride;
        }
    }

    /// Uses three short passes over the row; a single pass would stall on its dependency chain.
    static void computeMarginals(float* messages, const float* priors, const float* messageMask, int pixelCount,
                                 int runtimeStride) {
        const std::ptrdiff_t stride = resolveStride(runtimeStride);
        float* const end = messages + pixelCount * stride;
        // Both lower bounds keep slow denormals out of the lattice.
        const auto minExponent = hn::Set(d, -40.F);
        const auto minMarginal = hn::Set(d, 1e-15F);
        for (float* pixel = messages; pixel < end; pixel += stride) {
            auto maximum = hn::Zero(d);
            for (std::ptrdiff_t c = 0; c < stride; c += hn::Lanes(d)) {
                maximum = hn::Max(maximum, hn::Mul(hn::LoadU(d, pixel + c), hn::LoadU(d, messageMask + c)));
            }
            maximum = hn::MaxOfLanes(d, maximum);
            for (std::ptrdiff_t c = 0; c < stride; c += hn::Lanes(d)) {
                const auto exponent = hn::MulSub(hn::LoadU(d, pixel + c), hn::LoadU(d, messageMask + c), maximum);
                hn::StoreU(hn::Max(exponent, minExponent), d, pixel + c);
            }
        }
        computeWeightedExp(messages, priors, end - messages);
        for (float* pixel = messages; pixel < end; pixel += stride) {
            auto sum = hn::Zero(d);
            for (std::ptrdiff_t c = 0; c < stride; c += hn::Lanes(d)) sum = hn::Add(sum, hn::LoadU(d, pixel + c));
            sum = hn::SumOfLanes(d, sum);
            for (std::ptrdiff_t c = 0; c < stride; c += hn::Lanes(d)) {
                hn::StoreU(hn::Max(hn::Div(hn::LoadU(d, pixel + c), sum), minMarginal), d, pixel + c);
            }
        }
    }

    static void computeWeightedExp(float* values, const float* weights, std::ptrdiff_t count) {
        using namespace cpu::HWY_NAMESPACE;
        for (std::ptrdiff_t i = 0; i < count; i += lanes) {
            const Vector exp = fastExp2(loadPartial(values + i, count - i) * broadcast(log2OfE));
            storePartial(exp * loadPartial(weights + i, count - i), count - i, values + i);
        }
    }
};

void convolve(const float* source, std::span<const float> taps, int tapStride, const float* scale, float* destination,
              int count) {
    const hn::ScalableTag<float> d;
    const std::ptrdiff_t lanes = hn::Lanes(d);
    std::ptrdiff_t i = 0;
    for (; i + 4 * lanes <= count; i += 4 * lanes) {
        auto sum0 = hn::Zero(d);
        auto sum1 = sum0;
        auto sum2 = sum0;
        auto sum3 = sum0;
        const float* tapInput = source + i;
        for (const float tap : taps) {
            const auto weight = hn::Set(d, tap);
            sum0 = hn::MulAdd(weight, hn::LoadU(d, tapInput), sum0);
            sum1 = hn::MulAdd(weight, hn::LoadU(d, tapInput + lanes), sum1);
            sum2 = hn::MulAdd(weight, hn::LoadU(d, tapInput + 2 * lanes), sum2);
            sum3 = hn::MulAdd(weight, hn::LoadU(d, tapInput + 3 * lanes), sum3);
            tapInput += tapStride;
        }
        hn::StoreU(hn::Mul(sum0, hn::LoadU(d, scale + i)), d, destination + i);
        hn::StoreU(hn::Mul(sum1, hn::LoadU(d, scale + i + lanes)), d, destination + i + lanes);
        hn::StoreU(hn::Mul(sum2, hn::LoadU(d, scale + i + 2 * lanes)), d, destination + i + 2 * lanes);
        hn::StoreU(hn::Mul(sum3, hn::LoadU(d, scale + i + 3 * lanes)), d, destination + i + 3 * lanes);
    }
    for (; i < count; ++i) {
        float sum = 0;
        for (std::ptrdiff_t k = 0; k < std::ssize(taps); ++k) sum += taps[k] * source[i + k * tapStride];
        destination[i] = sum * scale[i];
    }
}

template <int Stride>
Kernels makeKernelTable() {
    using Implementation = StridedKernels<Stride>;
    return {Implementation::splat, Implementation::blur, Implementation::slice, convolve,
            Implementation::computeMarginals};
}

void selectKernels(int stride, Kernels* kernels) {
    *kernels = makeKernelTable<0>();
    if (stride == 1) *kernels = makeKernelTable<1>();
    if (stride == 4) *kernels = makeKernelTable<4>();
    if (stride == 8) *kernels = makeKernelTable<8>();
    if (stride == 16) *kernels = makeKernelTable<16>();
    if (stride == 24) *kernels = makeKernelTable<24>();
}

}  // namespace dn::crf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dn::crf {

HWY_EXPORT(selectKernels);

int computeChannelStride(int channels) {
    if (channels == 1) return 1;
    return channels <= 4 ? 4 : (channels + 7) / 8 * 8;
}

Kernels getKernels(int stride) {
    Kernels kernels{};
    HWY_DYNAMIC_DISPATCH(selectKernels)(stride, &kernels);
    return kernels;
}

}  // namespace dn::crf
#endif
