#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstddef>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace dn::cpu {

/// Requests transparent huge pages: small pages make first touch and scattered reads slow.
inline void preferHugePages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    constexpr std::size_t hugePageSize = 2 << 20;
    if (std::align(hugePageSize, hugePageSize, start, bytes))
        madvise(start, bytes - bytes % hugePageSize, MADV_HUGEPAGE);
#endif
}

/// An aligned, uninitialized array, so that its pages are first touched by the threads that fill it.
template <class T>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::ptrdiff_t count) : values_(hwy::AllocateAligned<T>(std::max<std::ptrdiff_t>(count, 1))) {
        if (!values_) throw std::bad_alloc();
        preferHugePages(values_.get(), count * sizeof(T));
    }

    T* at(std::ptrdiff_t index) const { return values_.get() + index; }
    T& operator[](std::ptrdiff_t index) const { return *at(index); }

private:
    hwy::AlignedFreeUniquePtr<T[]> values_;
};

}  // namespace dn::cpu
