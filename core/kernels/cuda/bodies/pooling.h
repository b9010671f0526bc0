#pragma once

#include <array>

#include "core/kernels/cuda/bodies/scalar_ops.h"

// 2×2 pooling of channels-last maps, with one byte per switch. Each thread handles one pack of the pooled maps.
namespace dn::cuda {

inline constexpr int packLanes = 8;

/// Adjacent channels, which a thread accesses with one vectorized load or store.
template <class Value>
struct alignas(sizeof(Value) == 1 ? 8 : 16) Pack {
    std::array<Value, packLanes> lanes;
};

using SwitchPack = Pack<std::uint8_t>;

struct PoolShape {
    int packsPerPixel;
    int packsPerRow;  ///< In the pooled maps.

    /// Returns the index in the full-size maps of `corner` (0 to 3) of the window of pooled pack `index`.
    DN_HOST_DEVICE std::int64_t getCornerIndex(int index, int corner) const {
        const int rowOffset = index % packsPerRow;
        return std::int64_t{index - rowOffset} * 4 + corner / 2 * 2 * packsPerRow + 2 * rowOffset -
               rowOffset % packsPerPixel + corner % 2 * packsPerPixel;
    }
};

template <class Value>
struct Pool {
    PoolShape shape;
    const Pack<Value>* input;
    Pack<Value>* output;
    SwitchPack* switches;

    DN_HOST_DEVICE void operator()(int index) const {
        Pack<Value> best = input[shape.getCornerIndex(index, 0)];
        SwitchPack switchPack{};
        for (int corner = 1; corner < 4; ++corner) {
            const Pack<Value> candidate = input[shape.getCornerIndex(index, corner)];
            for (int lane = 0; lane < packLanes; ++lane) {
                const float value = toFloat(candidate.lanes[lane]);
                // NOLINTNEXTLINE(misc-redundant-expression): propagate NaN so that divergence is detected
                if (value > toFloat(best.lanes[lane]) || value != value) {
                    best.lanes[lane] = candidate.lanes[lane];
                    switchPack.lanes[lane] = static_cast<std::uint8_t>(corner);
                }
            }
        }
        output[index] = best;
        switches[index] = switchPack;
    }
};

/// Also the gradient of pooling.
template <class Value>
struct Unpool {
    PoolShape shape;
    const Pack<Value>* input;
    Pack<Value>* output;
    const SwitchPack* switches;

    DN_HOST_DEVICE void operator()(int index) const {
        const Pack<Value> values = input[index];
        const SwitchPack switchPack = switches[index];
        for (int corner = 0; corner < 4; ++corner) {
            Pack<Value> scattered{};
            for (int lane = 0; lane < packLanes; ++lane) {
                if (switchPack.lanes[lane] == corner) scattered.lanes[lane] = values.lanes[lane];
            }
            output[shape.getCornerIndex(index, corner)] = scattered;
        }
    }
};

/// The gradient of unpooling.
template <class Value>
struct Gather {
    PoolShape shape;
    const Pack<Value>* input;
    Pack<Value>* output;
    const SwitchPack* switches;

    DN_HOST_DEVICE void operator()(int index) const {
        const SwitchPack switchPack = switches[index];
        Pack<Value> gathered{};
        for (int corner = 0; corner < 4; ++corner) {
            const Pack<Value> values = input[shape.getCornerIndex(index, corner)];
            for (int lane = 0; lane < packLanes; ++lane) {
                if (switchPack.lanes[lane] == corner) gathered.lanes[lane] = values.lanes[lane];
            }
        }
        output[index] = gathered;
    }
};

}  // namespace dn::cuda
