// Partition with one bit for each set of numbers. docs/kernels.md works an example.
//
// A split into k subsets is a chain of sets, each inside the next, whose sums are 1, 2, ..., k - 1 times the target.
// So keep the sets with the first sum, mark all their supersets, keep those with the second sum, and so on.
#pragma once

#include "maskbench/contract/native/kernel.hpp"

namespace partition {

#define VECTOR_CODE "_supersets.hpp"
#include "maskbench/contract/native/each_path.hpp"

// A line is one vector of the table: a bit for each set of the lowest few numbers.
constexpr size_t fewest_for_widest_lines = 17;

// Needs k >= 2, and 2 to 63 numbers that are not negative and whose sum is a positive multiple of k, below 2^63.
inline bool splits(std::vector<int64_t> numbers, int k, native::Runtime runtime) {
    const int64_t target = std::accumulate(numbers.begin(), numbers.end(), int64_t(0)) / k;
    // Some subset holds the largest number. Call it the last, which the chain leaves out, and the table halves.
    std::sort(numbers.begin(), numbers.end());
    numbers.pop_back();
    // The widest lines have twice as many sums to list, which a small table does not repay.
    if (numbers.size() < fewest_for_widest_lines)
        runtime.path = std::min(runtime.path, native::Path::avx2);
    return ON_PATH(runtime, has_chain)(std::move(numbers), k - 1, target, runtime);
}

}  // namespace partition
