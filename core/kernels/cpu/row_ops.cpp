#include "core/kernels/cpu/row_ops.h"

#include "core/kernels/cpu/kernels.h"
#include "core/kernels/cpu/parallel.h"

namespace dn::cpu {

void normalize(const float* rows, Index count, Index columns, float epsilon, float* out) {
    forEachChunk(count, columns, [=](Index first, Index rowCount) {
        getKernels().normalize(rows + first * columns, rowCount, columns, epsilon, out + first * columns);
    });
}

void softmax(const float* rows, Index count, Index columns, float scale, float* out) {
    forEachChunk(count, columns, [=](Index first, Index rowCount) {
        getKernels().softmax(rows + first * columns, rowCount, columns, columns, scale, out + first * columns);
    });
}

}  // namespace dn::cpu
