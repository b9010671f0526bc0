#pragma once

#include <vector>

#include "core/crf/kernels.h"
#include "core/domain/raster.h"
#include "core/kernels/cpu/buffer.h"

namespace dn::crf {

using cpu::Buffer;

class VertexTable;

/// The permutohedral lattice (Adams, Baek and Davis, 2010) over pixel positions and colors, which implements a 5D
/// Gaussian filter. Each thread owns a band of rows and the vertices that they splat to, so no locks are needed.
class Lattice {
public:
    /// Per-vertex values during filtering.
    struct Values {
        int stride = 0;
        Kernels kernels{};
        Buffer<float> sums;
    };

    Lattice(const Image& image, double positionSigma, double colorSigma);

    /// Enables symmetric normalization: later calls scale by filter(1)^-1/2 before and after filtering.
    void normalize();

    Values makeValues(int stride) const;

    /// Splats all pixels to the vertices, then blurs along each axis.
    void splatAndBlur(const float* pixels, Values& values) const;

    /// Adds `weight` times row y of the filtered image to `row`.
    void sliceRow(const Values& values, int y, float weight, float* row) const;

private:
    struct Band {
        int firstRow = 0;
        int endRow = 0;
        int firstVertex = 0;
        int endVertex = 0;
    };

    /// A vertex that also exists in an earlier band. Its sum is added to the original before the blur and copied back
    /// afterwards.
    struct DuplicateVertex {
        int copy = 0;
        int original = 0;
    };

    std::span<Simplex> getRowSimplices(int firstRow, int endRow) const;
    void mergeTables(std::vector<VertexTable>& tables);

    Size size_;
    int vertexCount_ = 1;
    std::vector<Band> bands_;
    std::vector<DuplicateVertex> duplicates_;
    Buffer<Simplex> simplices_;
    std::array<std::vector<std::int32_t>, simplexVertexCount> chains_;
};

}  // namespace dn::crf
