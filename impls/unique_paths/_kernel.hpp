// Counts paths exactly with a rolling row: in one word if the answer fits, and else in limbs.
// docs/kernels.md works an example.
#pragma once

#include "maskbench/contract/native/kernel.hpp"

namespace unique_paths {

// Needs at least one cell, and fewer than 2^15 columns.
struct Grid {
    const uint8_t* blocked;  // 0 or 1
    size_t height, width;

    // All ones for an open cell, and 0 for an obstacle.
    ALWAYS_INLINE uint64_t if_open(size_t row, size_t column) const {
        return uint64_t(blocked[row * width + column]) - 1;
    }
};

// Moves the counts down by several rows in one pass, so that the processor has several sums to work on at a time.
template <int rows>
void descend_in_words(const Grid grid, size_t top, uint64_t* ways) {
    uint64_t left[rows] = {};
    for (size_t column = 0; column < grid.width; column++) {
        uint64_t above = ways[column];
        for (int row = 0; row < rows; row++) {
            const uint64_t sum = left[row] + above;
            const uint64_t saturated = sum | -uint64_t(sum < above);
            left[row] = saturated & grid.if_open(top + row, column);
            above = left[row];
        }
        ways[column] = above;
    }
}

// The count, or the largest word if that is smaller.
inline uint64_t saturated_count(const Grid& grid) {
    constexpr int rows_at_once = 4;
    std::vector<uint64_t> ways(grid.width);
    ways[0] = 1;
    size_t row = 0;
    for (; row + rows_at_once <= grid.height; row += rows_at_once)
        descend_in_words<rows_at_once>(grid, row, ways.data());
    for (; row < grid.height; row++)
        descend_in_words<1>(grid, row, ways.data());
    return ways.back();
}

// A count is the sum of its limbs, each times 2^limb_bits more than the last. The 16 spare bits of each hold a whole
// row's additions, so carries move only once a row.
constexpr int limb_bits = 48;

#define VECTOR_CODE "_limbs.hpp"
#include "maskbench/contract/native/each_path.hpp"

inline std::vector<uint64_t> count_in_limbs(const Grid& grid, native::Runtime runtime) {
    return ON_PATH(runtime, sweep_limbs)(grid, runtime);
}

}  // namespace unique_paths
