// The rows that kings can form, ranked in Fibonacci order, and the sweep over them on both vector paths.
#pragma once
#include "maskbench/contract/native/runtime.hpp"

namespace kings {

constexpr int largest_side = 36;

constexpr auto row_counts = [] {
    std::array<size_t, largest_side + 2> counts{1, 1};
    for (size_t i = 2; i < counts.size(); i++) counts[i] = counts[i - 1] + counts[i - 2];
    return counts;
}();

// How many rows of this many cells hold no two adjacent kings. Also right for 0 and -1 cells.
constexpr size_t rows(int cells) { return row_counts[cells + 1]; }

struct MirrorPair {
    uint32_t rank, mirror;
};

struct alignas(32) Points {
    uint32_t at[8];
};

struct Weight {
    Points power, scaled;  // x^kings, and that times 2^32 / prime
};

// By rank: the sum of value(cell) over the cells that hold a king.
template <class T, class Value>
std::vector<T> sum_over_kings(int n, Value value) {
    std::vector<T> sums(rows(n));
    for (int cell = 0; cell < n; cell++)
        for (size_t i = 0; i < rows(cell - 1); i++) sums[rows(cell) + i] = sums[i] + value(cell);
    return sums;
}

inline std::vector<uint8_t> king_counts(int n) {
    return sum_over_kings<uint8_t>(n, [](int) { return 1; });
}

// A row and its mirror image have the same counts, so only one of them is stored.
inline std::vector<MirrorPair> mirror_pairs(int n) {
    const auto mirrors = sum_over_kings<uint32_t>(n, [n](int cell) { return rows(n - 1 - cell); });
    std::vector<MirrorPair> pairs;
    for (uint32_t rank = 0; rank < mirrors.size(); rank++)
        if (rank <= mirrors[rank]) pairs.push_back({rank, mirrors[rank]});
    return pairs;
}

namespace portable {
#include "_sweep.hpp"
}
BEGIN_AVX2
namespace avx2 {
#include "_sweep.hpp"
}
END_AVX2

// A number of bits that is enough for all the placements on a height x width board together, and so for each k.
// Each count passes through fewer than 2^11 additions of positive doubles, so it is off by less than 2^-40.
inline int placement_bits(int height, int width) {
    if (height == 0) return 1;
    std::vector<double> work(3 * rows(height));
    double *above = work.data(), *out = above + rows(height), *spare = out + rows(height);
    above[0] = 1;
    for (int column = 0; column <= width; column++, std::swap(above, out))
        portable::Sweep<double, std::plus<double>>{}.operator()<largest_side / 2>(height, above, out, spare);
    return std::ilogb(above[0] * (1 + 1e-9)) + 1;
}

}  // namespace kings
