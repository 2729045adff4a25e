// One piece of a large table: the polynomial in k at eight points, modulo a prime.
#pragma once
#include "_profiles.hpp"

namespace kings {

inline double piece_bytes(int n) {
    const double king_count_bytes = sizeof(uint8_t);
    return profiles(n) * (arrays_in_sweep * sizeof(Points) + king_count_bytes);
}

// By the count of kings in a row.
inline std::vector<Weight> weights_at(int n, uint32_t prime, uint32_t first) {
    std::vector<Weight> weights((n + 1) / 2 + 1);
    for (int lane = 0; lane < points_in_piece; lane++) {
        uint64_t power = 1;
        for (Weight& weight : weights) {
            weight.power.at[lane] = power;
            weight.scaled.at[lane] = (power << 32) / prime;
            power = power * (first + lane) % prime;
        }
    }
    return weights;
}

// The values at first, first + 1, ... first + 7. Needs 1 <= n <= largest_side, and a prime below 2^31.
inline std::vector<uint32_t> evaluate(int n, uint32_t prime, uint32_t first, native::Runtime runtime) {
    const auto weights = weights_at(n, prime, first);
    const size_t count = profiles(n);
    const auto kings = king_counts(n);
    const native::Buffer<Points> work(arrays_in_sweep * count);
    // `with` counts the placements down to a row and that row's own kings; `without` leaves that row's out.
    Points* with = work.data();
    Points* without = with + count;
    auto weigh = [&] {
        ON_PATH(runtime, weigh_residues)(count, prime, kings.data(), weights.data(), without, with);
    };
    std::fill_n(without, count, weights[0].power);  // all ones
    for (int row = 0; row < n / 2; row++) {
        weigh();
        ON_PATH(runtime, sweep_residues)(n, prime, with, without, without + count);
        runtime.stop_if_interrupted();
    }
    if (n % 2)
        weigh();

    // The two halves of the board share a row, whose kings only one of them counts.
    unsigned __int128 sums[points_in_piece] = {};
    for (size_t s = 0; s < count; s++)
        for (int lane = 0; lane < points_in_piece; lane++)
            sums[lane] += uint64_t(with[s].at[lane]) * without[s].at[lane];
    std::vector<uint32_t> values;
    for (auto sum : sums)
        values.push_back(sum % prime);
    return values;
}

}  // namespace kings
