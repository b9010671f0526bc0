// The transforms of Winograd's F(4×4, 3×3), over a vector of channels at a time. In the terms of Lavin and Gray (2016),
// Y = Aᵀ [(G g Gᵀ) ⊙ (Bᵀ d B)] A.

namespace dn::cpu::HWY_NAMESPACE {

/// Bᵀ
struct InputTransform {
    static constexpr int inputSize = 6;
    static constexpr int outputSize = 6;

    static HWY_INLINE void apply(const Vector* d, Vector* v) {
        const Vector innerEven = hn::NegMulAdd(broadcast(2), d[2], d[4]);
        const Vector innerOdd = hn::NegMulAdd(broadcast(2), d[1], d[3]);
        const Vector outerEven = hn::NegMulAdd(broadcast(0.5F), d[2], d[4]);
        const Vector outerOdd = hn::NegMulAdd(broadcast(0.5F), d[1], d[3]);
        v[0] = hn::NegMulAdd(broadcast(2.5F), d[2], d[0] + d[4]);
        v[1] = hn::MulAdd(broadcast(innerPoint), innerOdd, innerEven);
        v[2] = hn::NegMulAdd(broadcast(innerPoint), innerOdd, innerEven);
        v[3] = hn::MulAdd(broadcast(outerPoint), outerOdd, outerEven);
        v[4] = hn::NegMulAdd(broadcast(outerPoint), outerOdd, outerEven);
        v[5] = hn::NegMulAdd(broadcast(2.5F), d[3], d[1] + d[5]);
    }
};

/// Aᵀ
struct OutputTransform {
    static constexpr int inputSize = 6;
    static constexpr int outputSize = 4;

    static HWY_INLINE void apply(const Vector* m, Vector* y) {
        const Vector innerEven = m[1] + m[2];
        const Vector innerOdd = (m[1] - m[2]) * broadcast(innerPoint);
        const Vector outerEven = m[3] + m[4];
        const Vector outerOdd = (m[3] - m[4]) * broadcast(outerPoint);
        y[0] = m[0] + innerEven + outerEven;
        y[1] = innerOdd + outerOdd;
        y[2] = hn::MulAdd(broadcast(0.5F), innerEven, outerEven + outerEven);
        y[3] = hn::MulAdd(broadcast(0.5F), innerOdd, hn::MulAdd(broadcast(2), outerOdd, m[5]));
    }
};

/// A: the backward pass of OutputTransform.
struct GradientTransform {
    static constexpr int inputSize = 4;
    static constexpr int outputSize = 6;

    static HWY_INLINE void apply(const Vector* y, Vector* m) {
        const Vector innerEven = hn::MulAdd(broadcast(0.5F), y[2], y[0]);
        const Vector innerOdd = hn::MulAdd(broadcast(0.5F), y[3], y[1]);
        const Vector outerEven = hn::MulAdd(broadcast(2), y[2], y[0]);
        const Vector outerOdd = hn::MulAdd(broadcast(2), y[3], y[1]);
        m[0] = y[0];
        m[1] = hn::MulAdd(broadcast(innerPoint), innerOdd, innerEven);
        m[2] = hn::NegMulAdd(broadcast(innerPoint), innerOdd, innerEven);
        m[3] = hn::MulAdd(broadcast(outerPoint), outerOdd, outerEven);
        m[4] = hn::NegMulAdd(broadcast(outerPoint), outerOdd, outerEven);
        m[5] = y[3];
    }
};

/// Addresses one tile's pixels in the feature maps. Unless `IsInterior`, out-of-bounds pixels read as zero and are not
/// written.
template <bool IsInterior>
struct TilePixels {
    Index origin;
    Index rowStride;
    Index columnStride;
    unsigned validRowMask;
    unsigned validColumnMask;

    HWY_INLINE bool contains(int y, int x) const {
        return IsInterior || ((validRowMask >> y) & (validColumnMask >> x) & 1U) != 0;
    }
    HWY_INLINE Index getOffset(int y, int x) const { return origin + y * rowStride + x * columnStride; }
};

template <class Transform, bool IsInterior>
HWY_INLINE void transformTile(const float* maps, const TilePixels<IsInterior>& pixels, float* elements,
                              Index elementStride) {
    Vector firstPass[Transform::inputSize][Transform::outputSize];
#pragma GCC unroll 6
    for (int y = 0; y < Transform::inputSize; ++y) {
        Vector row[Transform::inputSize];
#pragma GCC unroll 6
        for (int x = 0; x < Transform::inputSize; ++x)
            row[x] = pixels.contains(y, x) ? load(maps + pixels.getOffset(y, x)) : broadcast(0);
        Transform::apply(row, firstPass[y]);
    }
#pragma GCC unroll 6
    for (int x = 0; x < Transform::outputSize; ++x) {
        Vector column[Transform::inputSize];
        Vector result[Transform::outputSize];
        for (int y = 0; y < Transform::inputSize; ++y) column[y] = firstPass[y][x];
        Transform::apply(column, result);
        for (const Vector& value : result) {
            store(value, elements);
            elements += elementStride;
        }
    }
}

template <bool IsInterior>
HWY_INLINE void inverseTransformTile(const float* elements, Index elementStride, Vector bias, bool applyRelu,
                                     const TilePixels<IsInterior>& pixels, float* maps) {
    using Transform = OutputTransform;
    Vector firstPass[Transform::inputSize][Transform::outputSize];
#pragma GCC unroll 6
    for (auto& result : firstPass) {
        Vector column[Transform::inputSize];
        for (Vector& value : column) {
            value = load(elements);
            elements += elementStride;
        }
        Transform::apply(column, result);
    }
#pragma GCC unroll 4
    for (int y = 0; y < Transform::outputSize; ++y) {
        Vector row[Transform::inputSize];
        Vector result[Transform::outputSize];
        for (int x = 0; x < Transform::inputSize; ++x) row[x] = firstPass[x][y];
        Transform::apply(row, result);
#pragma GCC unroll 4
        for (int x = 0; x < Transform::outputSize; ++x) {
            const Vector sum = result[x] + bias;
            if (pixels.contains(y, x)) store(applyRelu ? relu(sum) : sum, maps + pixels.getOffset(y, x));
        }
    }
}

/// Calls `work(pixels, channel, offset into WinogradTiles)` for each channel vector of each `Side` × `Side` tile.
template <int Side, class Work>
HWY_INLINE void forEachTile(const TileBatch& tiles, Index tileStride, const Work& work) {
    const auto [count, height, width, channels] = tiles.shape;
    const Index dilation = tiles.dilation;
    const Index margin = (Side - 4) / 2 * dilation;
    const auto computeValidMask = [dilation](Index first, Index length) {
        unsigned bits = 0;
        for (int i = 0; i < Side; ++i, first += dilation) bits |= first >= 0 && first < length ? 1U << i : 0;
        return bits;
    };
    Index offset = 0;
    for (const TileOrigin& tile : tiles.origins) {
        const Index y = tile.y - margin;
        const Index x = tile.x - margin;
        const Index origin = ((tile.image * height + y) * width + x) * channels;
        const Index columnStride = dilation * channels;
        // The last vector overlaps the previous one to stay within `channels`.
        const Index lastVectorStart = channels - lanes;
        if (y >= 0 && x >= 0 && y + (Side - 1) * dilation < height && x + (Side - 1) * dilation < width) {
            const TilePixels<true> pixels{origin, columnStride * width, columnStride};
            for (Index c = 0; c < channels; c += lanes)
                work(pixels, std::min(c, lastVectorStart), offset + std::min(c, lastVectorStart));
        } else {
            const TilePixels<false> pixels{origin, columnStride * width, columnStride, computeValidMask(y, height),
                                           computeValidMask(x, width)};
            for (Index c = 0; c < channels; c += lanes)
                work(pixels, std::min(c, lastVectorStart), offset + std::min(c, lastVectorStart));
        }
        offset += tileStride;
    }
}

template <class Transform>
HWY_INLINE void transformTiles(const float* maps, const TileBatch& tiles, const WinogradTiles destination) {
    forEachTile<Transform::inputSize>(
        tiles, destination.tileStride, [&](const auto& pixels, Index channel, Index offset) HWY_ATTR {
            transformTile<Transform>(maps + channel, pixels, destination.data + offset, destination.elementStride);
        });
}

void transformInputs(const float* maps, const TileBatch& tiles, const WinogradTiles& destination) {
    transformTiles<InputTransform>(maps, tiles, destination);
}

void transformGradients(const float* maps, const TileBatch& tiles, const WinogradTiles& destination) {
    transformTiles<GradientTransform>(maps, tiles, destination);
}

void transformOutputs(const WinogradTiles& source, const TileBatch& tiles, const float* bias, bool relu, float* maps) {
    forEachTile<4>(tiles, source.tileStride, [=](const auto& pixels, Index channel, Index offset) HWY_ATTR {
        inverseTransformTile(source.data + offset, source.elementStride,
                             bias != nullptr ? load(bias + channel) : broadcast(0), relu, pixels, maps + channel);
    });
}

}  // namespace dn::cpu::HWY_NAMESPACE
