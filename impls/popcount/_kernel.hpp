// Counts bits with carry-save adders: Harley and Seal's method. docs/kernels.md works an example.
#pragma once

#include <atomic>

#include "maskbench/contract/native/kernel.hpp"

namespace popcount {

#define VECTOR_CODE "_adders.hpp"
#include "maskbench/contract/native/each_path.hpp"

inline uint64_t count_bits(const uint64_t* words, size_t size) {
    const native::Runtime runtime;
    return ON_PATH(runtime, count_words)(words, size);
}

}  // namespace popcount
