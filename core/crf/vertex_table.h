#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace dn::crf {

/// An open-addressing hash table that assigns indices from 1 to lattice keys, in insertion order. The high bits of a
/// key must be well mixed.
class VertexTable {
public:
    explicit VertexTable(std::int64_t expectedCount) {
        rehash(std::bit_ceil<std::uint64_t>(expectedCount * minSlotsPerKey + 64));
    }

    /// Includes the unused index 0.
    int size() const { return static_cast<int>(keys_.size()); }
    std::uint64_t key(int vertex) const { return keys_[vertex]; }

    /// Returns the index of `key`, or 0 if it is absent.
    int find(std::uint64_t key) const { return slots_[findSlot(key)]; }

    int insert(std::uint64_t key) {
        std::int32_t& slot = slots_[findSlot(key)];
        if (slot != 0) return slot;
        slot = size();
        keys_.push_back(key);
        if (keys_.size() * minSlotsPerKey > slots_.size()) rehash(slots_.size() * 4);
        return size() - 1;
    }

    const std::int32_t* getInitialSlot(std::uint64_t key) const { return &slots_[key >> shift_]; }

private:
    static constexpr int minSlotsPerKey = 3;

    std::size_t findSlot(std::uint64_t key) const {
        std::size_t slot = key >> shift_;
        // Combines "slot is occupied" and "key differs" into one predictable branch instead of two unpredictable ones.
        while (std::min<std::uint64_t>(slots_[slot], keys_[slots_[slot]] ^ key) != 0)
            slot = (slot + 1) & (slots_.size() - 1);
        return slot;
    }

    void rehash(std::size_t slotCount) {
        slots_.assign(slotCount, 0);
        shift_ = 64 - std::countr_zero(slotCount);
        for (int vertex = 1; vertex < size(); ++vertex) slots_[findSlot(keys_[vertex])] = vertex;
    }

    std::vector<std::uint64_t> keys_{0};
    std::vector<std::int32_t> slots_;
    int shift_ = 0;
};

}  // namespace dn::crf
