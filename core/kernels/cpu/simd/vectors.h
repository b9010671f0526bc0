// The headers in this directory have no include guard: a kernels.cpp includes them once per instruction set.

namespace dn::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using Vector = hn::Vec<FloatTag>;
constexpr FloatTag floatTag;
constexpr Index lanes = hn::MaxLanes(floatTag);

HWY_INLINE Vector broadcast(float value) { return hn::Set(floatTag, value); }
HWY_INLINE Vector load(const float* source) { return hn::LoadU(floatTag, source); }
HWY_INLINE void store(Vector value, float* destination) { hn::StoreU(value, floatTag, destination); }
HWY_INLINE float sumLanes(Vector value) { return hn::GetLane(hn::SumOfLanes(floatTag, value)); }

/// Loads the first `count` lanes and sets the others to `fillValue`.
HWY_INLINE Vector loadPartial(const float* source, Index count, float fillValue = 0) {
    if (HWY_LIKELY(count >= lanes)) return load(source);
    std::array<float, lanes> values{};
    for (Index lane = 0; lane < lanes; ++lane) values[lane] = lane < count ? source[lane] : fillValue;
    return load(values.data());
}

HWY_INLINE void storePartial(Vector value, Index count, float* destination) {
    if (HWY_LIKELY(count >= lanes)) return store(value, destination);
    std::array<float, lanes> values{};
    store(value, values.data());
    for (Index lane = 0; lane < lanes - 1; ++lane) {
        if (lane < count) destination[lane] = values[lane];
    }
}

/// Propagates NaN, so that a diverging training run is detected.
HWY_INLINE Vector relu(Vector value) { return hn::IfThenZeroElse(value < broadcast(0), value); }

/// 2^exponent for exponent <= 0, with a relative error within 3e-7. Clamps at 2^-100 to avoid slow denormals.
HWY_INLINE Vector fastExp2(Vector exponent) {
    const hn::RebindToSigned<FloatTag> intTag;
    const Vector clamped = hn::Max(broadcast(-100), exponent);
    // Adding this constant rounds to an integer, which ends up in the low mantissa bits.
    const Vector roundingConstant = broadcast(0x1.8p23F);
    const Vector shifted = clamped + roundingConstant;
    const Vector fraction = clamped - (shifted - roundingConstant);
    Vector power = broadcast(1.3276472e-3F);
    for (const float coefficient : {9.6755410e-3F, 5.5507133e-2F, 2.4022120e-1F, 6.9314697e-1F, 1.0000001F})
        power = hn::MulAdd(power, fraction, broadcast(coefficient));
    return power * hn::BitCast(floatTag, hn::ShiftLeft<23>(hn::BitCast(intTag, shifted) + hn::Set(intTag, 127)));
}

constexpr float log2OfE = 1.44269504F;

/// x Φ(x), with the tail of Φ from formula 26.2.17 of Abramowitz and Stegun (error below 1e-7).
HWY_INLINE Vector gelu(Vector x) {
    constexpr float inverseSqrt2Pi = 0.39894228F;
    const Vector magnitude = hn::Abs(x);
    const Vector t = broadcast(1) / hn::MulAdd(magnitude, broadcast(0.2316419F), broadcast(1));
    Vector polynomial = broadcast(1.330274429F * inverseSqrt2Pi);
    for (const float coefficient : {-1.821255978F, 1.781477937F, -0.356563782F, 0.319381530F})
        polynomial = hn::MulAdd(polynomial, t, broadcast(coefficient * inverseSqrt2Pi));
    return hn::NegMulAdd(magnitude * t * polynomial, fastExp2(x * x * broadcast(-log2OfE / 2)), relu(x));
}

}  // namespace dn::cpu::HWY_NAMESPACE
