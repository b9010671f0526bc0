#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <unordered_set>

namespace dn {

/// Allocates integer ids that differ from the ids of a source, which may be any text.
class IdAllocator {
public:
    explicit IdAllocator(std::int64_t firstId = 1) : nextId_(firstId) {}

    /// Marks `id` as used, and returns whether it was free. Call it for all existing ids before `allocate`.
    bool reserve(const std::string& id) {
        advancePast(id);
        return usedIds_.insert(id).second;
    }

    /// Makes new ids greater than `id`, unless they would approach 2^53, the limit of readers that parse doubles.
    void advancePast(const std::string& id) {
        constexpr std::int64_t maxPrecedingId = 9'000'000'000'000'000;
        std::int64_t number = -1;
        std::from_chars(id.data(), id.data() + id.size(), number);
        if (number < maxPrecedingId) nextId_ = std::max(nextId_, number + 1);
    }

    std::int64_t allocate() {
        while (usedIds_.contains(std::to_string(nextId_))) ++nextId_;
        return nextId_++;
    }

private:
    std::int64_t nextId_;
    std::unordered_set<std::string> usedIds_;
};

}  // namespace dn
