// 2×2 max pooling and unpooling. A switch is one byte: 2 × row + column within the window.

namespace dn::cpu::HWY_NAMESPACE {

/// Loads and stores fp32 values, bf16 values and switches as float vectors. `Tag` sets the lane count.
template <class Tag>
struct VectorIo {
    using Values = hn::Vec<Tag>;
    static constexpr Tag tag{};
    static constexpr Index count = hn::MaxLanes(tag);
    static constexpr hn::Rebind<std::int32_t, Tag> int32Tag{};
    static constexpr hn::Rebind<std::uint16_t, Tag> uint16Tag{};
    static constexpr hn::Rebind<std::uint8_t, Tag> uint8Tag{};

    static HWY_INLINE Values read(const float* source) { return hn::LoadU(tag, source); }
    static HWY_INLINE Values read(const std::uint16_t* source) {
        return hn::BitCast(tag, hn::ShiftLeft<16>(hn::PromoteTo(int32Tag, hn::LoadU(uint16Tag, source))));
    }
    static HWY_INLINE Values read(const std::uint8_t* source) {
        return hn::ConvertTo(tag, hn::PromoteTo(int32Tag, hn::LoadU(uint8Tag, source)));
    }

    static HWY_INLINE void write(Values values, float* destination) { hn::StoreU(values, tag, destination); }
    static HWY_INLINE void write(Values values, std::uint16_t* destination) {
        const auto high = hn::ShiftRight<16>(hn::BitCast(hn::RebindToUnsigned<Tag>(), values));
        hn::StoreU(hn::DemoteTo(uint16Tag, hn::BitCast(int32Tag, high)), uint16Tag, destination);
    }
    static HWY_INLINE void write(Values values, std::uint8_t* destination) {
        hn::StoreU(hn::DemoteTo(uint8Tag, hn::NearestInt(values)), uint8Tag, destination);
    }
};

/// Calls `work(io, offset in the pooled row, offsets of the four window elements in the unpooled rows)`.
template <class Work>
HWY_INLINE void forEachWindow(Index width, Index channels, const Work& work) {
    const auto iterateWindows = [&](auto io) HWY_ATTR {
        const Index rowStride = 2 * width * channels;
        for (Index x = 0; x < width; ++x) {
            for (Index next = 0; next < channels; next += io.count) {
                const Index c = std::min(next, channels - io.count);
                const Index topLeft = 2 * x * channels + c;
                work(io, x * channels + c,
                     std::array{topLeft, topLeft + channels, topLeft + rowStride, topLeft + rowStride + channels});
            }
        }
    };
    if (channels >= lanes) return iterateWindows(VectorIo<FloatTag>());
    iterateWindows(VectorIo<hn::CappedTag<float, 1>>());
}

/// As in PyTorch, ties select the first element, and NaN propagates.
template <class Value>
void poolRow(const Value* unpooled, Index width, Index channels, Value* pooled, std::uint8_t* switches) {
    forEachWindow(width, channels, [=](auto io, Index offset, const std::array<Index, 4>& corners) HWY_ATTR {
        auto maximum = io.read(unpooled + corners[0]);
        auto argmax = hn::Zero(io.tag);
        for (int corner = 1; corner < 4; ++corner) {
            const auto value = io.read(unpooled + corners[corner]);
            const auto isNewMaximum = hn::Or(value > maximum, hn::IsNaN(value));
            maximum = hn::IfThenElse(isNewMaximum, value, maximum);
            argmax = hn::IfThenElse(isNewMaximum, hn::Set(io.tag, corner), argmax);
        }
        io.write(maximum, pooled + offset);
        io.write(argmax, switches + offset);
    });
}

template <class Value>
void unpoolRow(const Value* pooled, const std::uint8_t* switches, Index width, Index channels, Value* unpooled) {
    forEachWindow(width, channels, [=](auto io, Index offset, const std::array<Index, 4>& corners) HWY_ATTR {
        const auto value = io.read(pooled + offset);
        const auto argmax = io.read(switches + offset);
        for (int corner = 0; corner < 4; ++corner)
            io.write(hn::IfThenElseZero(argmax == hn::Set(io.tag, corner), value), unpooled + corners[corner]);
    });
}

template <class Value>
void gatherRow(const Value* unpooled, const std::uint8_t* switches, Index width, Index channels, Value* pooled) {
    forEachWindow(width, channels, [=](auto io, Index offset, const std::array<Index, 4>& corners) HWY_ATTR {
        const auto argmax = io.read(switches + offset);
        auto value = io.read(unpooled + corners[0]);
        for (int corner = 1; corner < 4; ++corner)
            value = hn::IfThenElse(argmax == hn::Set(io.tag, corner), io.read(unpooled + corners[corner]), value);
        io.write(value, pooled + offset);
    });
}

}  // namespace dn::cpu::HWY_NAMESPACE
