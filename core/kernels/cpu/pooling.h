#pragma once

#include "core/kernels/cpu/operands.h"

// 2×2 max pooling with one byte per switch, on floats or bf16 bit patterns. `shape` is the pooled shape.
namespace dn::cpu {

template <class Value>
void maxPool(const Value* unpooled, const MapShape& shape, Value* pooled, std::uint8_t* switches);

/// Writes each value at the position of its switch, and zero elsewhere. This is also the backward pass of maxPool.
template <class Value>
void maxUnpool(const Value* pooled, const std::uint8_t* switches, const MapShape& shape, Value* unpooled);

/// Reads each value from the position of its switch: the backward pass of maxUnpool.
template <class Value>
void gatherAtSwitches(const Value* unpooled, const std::uint8_t* switches, const MapShape& shape, Value* pooled);

}  // namespace dn::cpu
