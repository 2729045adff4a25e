// The permanent by Glynn's formula (2010), exactly, in doubles. docs/kernels.md works an example.
//
// Give each row but the last a sign, and add up each column with those signs. Multiply the column sums and the signs
// together. The mean of that product, over all 2^(n - 1) patterns of signs, is the permanent.
#pragma once

#include "maskbench/contract/native/kernel.hpp"

namespace matchings {

using Matrix = std::vector<std::vector<int>>;

constexpr int most_rows = 56;
constexpr int fewest_rows = 7;  // one more than the widest path gives signs to at once
// No factor and no modulus is larger. That leaves a double's 53 bits room for multiply_modulo and for sums of eight.
constexpr int64_t factor_limit = int64_t(1) << 50;

inline std::vector<int> column_counts(const Matrix& matrix) {
    std::vector<int> counts(matrix.size());
    for (auto& row : matrix)
        for (size_t column = 0; column < row.size(); column++)
            counts[column] += row[column];
    return counts;
}

// Odd and pairwise coprime, each just below factor_limit, with a product above the permanent.
// Bregman's theorem (1973) bounds that by the product of (c!)^(1 / c) over the columns' counts c, which must not be 0.
inline std::vector<int64_t> moduli_for(const std::vector<int>& counts) {
    constexpr double bits_per_modulus = 49.99;  // less than the truth by far more than the logarithms' error
    double bits = 0;
    for (int count : counts)
        bits += std::log2(std::tgamma(count + 1)) / count;
    std::vector<int64_t> moduli;
    for (int64_t candidate = factor_limit - 1; moduli.size() * bits_per_modulus <= bits; candidate -= 2) {
        auto is_coprime = [&](int64_t modulus) {
            return std::gcd(modulus, candidate) == 1;
        };
        if (std::all_of(moduli.begin(), moduli.end(), is_coprime))
            moduli.push_back(candidate);
    }
    return moduli;
}

// Cuts the columns into groups whose sums multiply to at most factor_limit, and gives the end of each. No sum is
// larger than its column's count. There are at least two groups, so that every product is reduced.
inline std::vector<int> group_ends_for(const std::vector<int>& counts) {
    std::vector<int> ends;
    int64_t largest = 1;
    for (size_t column = 0; column < counts.size(); column++) {
        if (largest * counts[column] > factor_limit) {
            ends.push_back(column);
            largest = 1;
        }
        largest *= counts[column];
    }
    ends.resize(std::max<size_t>(ends.size() + 1, 2), counts.size());
    return ends;
}

#define VECTOR_CODE "_signs.hpp"
#include "maskbench/contract/native/each_path.hpp"

// Pairs of a modulus and the permanent's remainder by it. Needs a square matrix of 0 and 1, of at most most_rows.
inline std::vector<std::pair<int64_t, int64_t>> remainders(Matrix matrix, native::Runtime runtime) {
    // A new row whose only 1 is in a new column leaves the permanent as it was.
    const size_t size = std::max<size_t>(matrix.size(), fewest_rows);
    while (matrix.size() < size) {
        matrix.emplace_back(matrix.size() + 1);
        matrix.back().back() = 1;
    }
    for (auto& row : matrix)
        row.resize(size);

    const std::vector<int> counts = column_counts(matrix);
    if (std::count(counts.begin(), counts.end(), 0))
        return {};
    const std::vector<int64_t> moduli = moduli_for(counts);
    const std::vector<int64_t> sums = ON_PATH(runtime, sum_over_signs)(matrix, group_ends_for(counts), moduli, runtime);
    std::vector<std::pair<int64_t, int64_t>> pairs;
    for (size_t i = 0; i < moduli.size(); i++) {
        int64_t remainder = (sums[i] % moduli[i] + moduli[i]) % moduli[i];
        for (size_t row = 1; row < size; row++)
            remainder = (remainder + remainder % 2 * moduli[i]) / 2;  // the mean
        pairs.emplace_back(moduli[i], remainder);
    }
    return pairs;
}

}  // namespace matchings
