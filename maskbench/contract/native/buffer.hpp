// Room for a kernel's tables.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace native {

constexpr size_t cache_line = 64;

// Uninitialised, and aligned to a cache line. Large ones ask for huge pages, which spare most page faults.
template <class T>
class Buffer {
    static constexpr size_t huge_page = 2 << 20;
    std::align_val_t alignment;
    T* items;

public:
    explicit Buffer(size_t count)
        : alignment(std::align_val_t(count * sizeof(T) >= 2 * huge_page ? huge_page : cache_line)) {
        items = static_cast<T*>(::operator new(count * sizeof(T), alignment));
#ifdef MADV_HUGEPAGE
        if (size_t(alignment) == huge_page)
            madvise(items, count * sizeof(T), MADV_HUGEPAGE);
#endif
    }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() {
        ::operator delete(items, alignment);
    }
    T* data() const {
        return items;
    }
    T& operator[](size_t index) const {
        return items[index];
    }
};

}  // namespace native
