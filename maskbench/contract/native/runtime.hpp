// What the tuned kernels share: threads that can be interrupted, large buffers and the choice of vector path.
#pragma once
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <new>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

// A kernel's inner loops are included twice, once between these two marks, so one build suits every processor.
#if defined(__x86_64__) && defined(__clang__)
#define BEGIN_AVX2 _Pragma("clang attribute push(__attribute__((target(\"avx2,fma,bmi,bmi2\"))), apply_to=function)")
#define END_AVX2 _Pragma("clang attribute pop")
#elif defined(__x86_64__)
#define BEGIN_AVX2 _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,fma,bmi,bmi2\")")
#define END_AVX2 _Pragma("GCC pop_options")
#else
#define BEGIN_AVX2
#define END_AVX2
#endif

#define ALWAYS_INLINE inline __attribute__((always_inline))

namespace native {

inline bool has_avx2() {
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

struct Interrupted {};

// How one call runs. `interrupted` is asked from the calling thread alone, and may be null.
struct Runtime {
    int threads = 1;
    bool avx2 = false;
    bool (*interrupted)() = nullptr;
    std::chrono::steady_clock::time_point asked = std::chrono::steady_clock::now();

    bool should_stop() {
        const auto now = std::chrono::steady_clock::now();
        if (!interrupted || now - asked < std::chrono::milliseconds(50)) return false;
        asked = now;
        return interrupted();
    }

    // Calls work(item, thread) for every item below count. `work` must not throw.
    template <class Work>
    void share(size_t count, Work work) {
        std::atomic<size_t> next{0};
        std::atomic<bool> stopped{false};
        auto take_items = [&](int thread) {
            for (size_t item; !stopped && (item = next++) < count;) {
                work(item, thread);
                if (thread == 0 && should_stop()) stopped = true;
            }
        };
        std::vector<std::thread> helpers;
        try {
            for (int thread = 1; thread < threads && size_t(thread) < count; thread++)
                helpers.emplace_back(take_items, thread);
        } catch (const std::system_error&) {
            // The system gives no more threads; those that started do all the work.
        }
        take_items(0);
        for (auto& helper : helpers) helper.join();
        if (stopped) throw Interrupted{};
    }
};

// Uninitialised, aligned to a cache line. Large ones ask for huge pages, which spare most page faults.
template <class T>
class Buffer {
    static constexpr size_t huge_page = 2 << 20;
    std::align_val_t alignment;
    T* items;

public:
    explicit Buffer(size_t count) : alignment(std::align_val_t(count * sizeof(T) >= 2 * huge_page ? huge_page : 64)) {
        items = static_cast<T*>(::operator new(count * sizeof(T), alignment));
#ifdef MADV_HUGEPAGE
        if (size_t(alignment) == huge_page) madvise(items, count * sizeof(T), MADV_HUGEPAGE);
#endif
    }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { ::operator delete(items, alignment); }
    T* data() const { return items; }
    T& operator[](size_t index) const { return items[index]; }
};

}  // namespace native
