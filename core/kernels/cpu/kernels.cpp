#include "core/kernels/cpu/kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

// Highway compiles the code below once per instruction set. Scalable-vector targets are disabled because the kernels
// use arrays of vectors.
#define HWY_DISABLED_TARGETS \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/kernels.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#include "core/kernels/cpu/simd/vectors.h"
#include "core/kernels/cpu/simd/gemm.h"
#include "core/kernels/cpu/simd/quantized_gemm.h"
#include "core/kernels/cpu/simd/winograd_transforms.h"
#include "core/kernels/cpu/simd/row_ops.h"
#include "core/kernels/cpu/simd/pooling.h"
// clang-format on

namespace dn::cpu::HWY_NAMESPACE {

const Kernels* kernelTable() {
    static constexpr Kernels table{lanes,
                                   multiplyFloats,
                                   quantizeRows,
                                   multiplyQuantized,
                                   transformInputs,
                                   transformOutputs,
                                   transformGradients,
                                   softmaxRows,
                                   normalizeRows,
                                   interpolateRuns,
                                   addRun,
                                   {poolRow<float>, unpoolRow<float>, gatherRow<float>},
                                   {poolRow<std::uint16_t>, unpoolRow<std::uint16_t>, gatherRow<std::uint16_t>}};
    return &table;
}

}  // namespace dn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dn::cpu {

HWY_EXPORT(kernelTable);

const Kernels& getKernels() { return *HWY_DYNAMIC_DISPATCH(kernelTable)(); }

int getVectorLaneCount() { return getKernels().lanes; }

bool hasAvx512() {
    static const bool isSupported = (hwy::SupportedTargets() & HWY_AVX3) != 0;
    return isSupported;
}

}  // namespace dn::cpu
#endif
