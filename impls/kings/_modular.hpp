// One piece of a large table: the polynomial in k at eight points, modulo a prime below 2^31.
#pragma once
#include "_profiles.hpp"

namespace kings {

inline double piece_bytes(int n) { return rows(n) * (3.0 * sizeof(Points) + 1); }

// The values at first, first + 1, ... first + 7.
inline std::vector<uint32_t> evaluate(int n, uint32_t prime, uint32_t first, native::Runtime runtime) {
    std::vector<Weight> weights((n + 1) / 2 + 1);
    for (int lane = 0; lane < 8; lane++) {
        uint64_t power = 1;
        for (Weight& weight : weights) {
            weight.power.at[lane] = power;
            weight.scaled.at[lane] = (power << 32) / prime;
            power = power * (first + lane) % prime;
        }
    }
    const size_t count = rows(n);
    const auto kings = king_counts(n);
    const native::Buffer<Points> work(3 * count);
    // `with` counts the placements down to a row and that row's own kings; `without` leaves that row's out.
    Points *with = work.data(), *without = with + count;
    auto weigh = [&] {
        (runtime.avx2 ? avx2::weigh_residues : portable::weigh_residues)(count, prime, kings.data(), weights.data(), without, with);
    };
    std::fill_n(without, count, Points{{1, 1, 1, 1, 1, 1, 1, 1}});
    for (int row = 0; row < n / 2; row++) {
        weigh();
        (runtime.avx2 ? avx2::sweep_residues : portable::sweep_residues)(n, prime, with, without, without + count);
        if (runtime.should_stop()) throw native::Interrupted{};
    }
    if (n % 2) weigh();

    unsigned __int128 sums[8] = {};
    for (size_t s = 0; s < count; s++)
        for (int lane = 0; lane < 8; lane++) sums[lane] += uint64_t(with[s].at[lane]) * without[s].at[lane];
    std::vector<uint32_t> values;
    for (auto sum : sums) values.push_back(sum % prime);
    return values;
}

}  // namespace kings
