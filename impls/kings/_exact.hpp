// Exact counts for every k: sweeps half the board with polynomials held in limbs, then joins the two halves.
#pragma once
#include "impls/kings/_profiles.hpp"

namespace kings {

// One profile's polynomial: `limbs` runs of `degrees` words, lowest first.
struct Shape {
    size_t degrees, limbs;
    size_t words() const { return degrees * limbs; }
};

struct Plan {
    int n, most, radix;
    std::vector<Shape> shapes;  // by rows swept, less one

    Plan(int side, int most_kings) : n(side), most(most_kings) {
        // A row adds up at most rows(n) limbs, and the spare bit takes the carry.
        // The cap leaves 28 bits for the sums of products in `join`.
        radix = std::min(50, __builtin_clzll(rows(n)) - 1);
        for (int swept = 1; swept <= n / 2 + 1; swept++) {
            const int degree = std::min(most, (swept + 1) / 2 * ((n + 1) / 2));
            const int bits = std::min<double>(placement_bits(swept - 1, n), most * std::log2(swept * n) + 2);
            shapes.push_back({size_t(degree) / 8 * 8 + 8, size_t(bits + radix - 1) / radix});
        }
    }

    // Rows take turns in two stores.
    size_t store_words(size_t parity) const {
        size_t words = 0;
        for (size_t row = parity; row < shapes.size(); row += 2) words = std::max(words, shapes[row].words());
        return words;
    }

    int useful_threads(int threads) const { return n < 14 ? 1 : std::min<int>(threads, shapes.back().words() / 8); }

    double bytes(int threads) const {
        const double pairs = (rows(n) + rows(n / 2 + 1)) / 2;
        return 8 * pairs * (store_words(0) + store_words(1)) + rows(n) * (3 * 64.0 * useful_threads(threads) + 16);
    }
};

constexpr size_t pairs_per_task = 256;

// After a row's sweep: moves each coefficient up by the row's own kings, and passes the carries on.
inline void shift_and_carry(uint64_t* payload, Shape swept, Shape shape, size_t kings, int radix) {
    const size_t gap = std::min(kings, shape.degrees), kept = std::min(swept.degrees, shape.degrees - gap);
    std::fill(payload + swept.limbs * shape.degrees, payload + shape.words(), 0);
    for (uint64_t* limb = payload; limb < payload + swept.limbs * shape.degrees; limb += shape.degrees) {
        std::copy_backward(limb, limb + kept, limb + gap + kept);
        std::fill_n(limb, gap, 0);
        std::fill(limb + gap + kept, limb + shape.degrees, 0);
    }
    for (uint64_t* limb = payload; limb + shape.degrees < payload + shape.words(); limb += shape.degrees)
        for (size_t d = 0; d < shape.degrees; d++) {
            limb[shape.degrees + d] += limb[d] >> radix;
            limb[d] &= (uint64_t(1) << radix) - 1;
        }
}

using Wide = unsigned __int128;

// The part of a limb between its leading and trailing zeros. High limbs are mostly zero.
inline std::pair<int, int> nonzero_span(const uint64_t* limb, int degrees) {
    int first = 0;
    while (degrees > 0 && !limb[degrees - 1]) degrees--;
    while (first < degrees && !limb[first]) first++;
    return {first, degrees};
}

// Adds the product of one profile's two polynomials to sums[limb][k]. Both count the shared row's kings.
inline void join(const uint64_t* top, Shape top_shape, const uint64_t* bottom, Shape bottom_shape, int shared,
                 int copies, int most, Wide* sums) {
    for (size_t i = 0; i < top_shape.limbs; i++) {
        const uint64_t* a = top + i * top_shape.degrees;
        const auto [a_first, a_end] = nonzero_span(a, top_shape.degrees);
        // An odd board's halves are the same, so each pair of limbs is needed once.
        for (size_t j = top == bottom ? i : 0; j < bottom_shape.limbs && a_first < a_end; j++) {
            const uint64_t* b = bottom + j * bottom_shape.degrees;
            const auto [b_first, b_end] = nonzero_span(b, bottom_shape.degrees);
            const int times = top == bottom && i != j ? 2 * copies : copies;
            Wide* out = sums + (i + j) * (most + 1);
            const int last = std::min(a_end + b_end - 2, most + shared);
            for (int degree = a_first + b_first; degree <= last && b_first < b_end; degree++) {
                Wide sum = 0;
                const int end = std::min(a_end, degree - b_first + 1);
#pragma GCC unroll 4
                for (int d = std::max(a_first, degree - b_end + 1); d < end; d++) sum += Wide(a[d]) * b[degree - d];
                out[degree - shared] += sum * times;
            }
        }
    }
}

// The counts for k = 0..most, as sums[limb][k] in base 2^radix. Each sum is two words, the low one first.
inline std::vector<uint64_t> exact_counts(const Plan& plan, native::Runtime runtime) {
    runtime.threads = plan.useful_threads(runtime.threads);
    const auto pairs = mirror_pairs(plan.n);
    const auto kings = king_counts(plan.n);
    const native::Buffer<uint64_t> even(pairs.size() * plan.store_words(0)), odd(pairs.size() * plan.store_words(1));
    const size_t work_words = 3 * 8 * rows(plan.n);
    const native::Buffer<uint64_t> work(runtime.threads * work_words);
    auto payload = [&](size_t row, size_t pair) { return (row % 2 ? odd : even).data() + pair * plan.shapes[row].words(); };
    auto each_pair = [&](auto visit) {
        runtime.share((pairs.size() + pairs_per_task - 1) / pairs_per_task, [&](size_t task, int thread) {
            for (size_t i = task * pairs_per_task; i < std::min(pairs.size(), (task + 1) * pairs_per_task); i++)
                visit(i, kings[pairs[i].rank], thread);
        });
    };

    each_pair([&](size_t i, size_t own, int) {
        std::fill_n(payload(0, i), plan.shapes[0].words(), 0);
        if (own < plan.shapes[0].degrees) payload(0, i)[own] = 1;
    });
    for (size_t row = 1; row < plan.shapes.size(); row++) {
        const Shape from = plan.shapes[row - 1], to = plan.shapes[row];
        runtime.share(from.words() / 8, [&](size_t slice, int thread) {
            const size_t limb = slice * 8 / from.degrees, degree = slice * 8 % from.degrees;
            (runtime.avx2 ? avx2::sweep_slice : portable::sweep_slice)(
                plan.n, pairs, payload(row - 1, 0) + slice * 8, from.words(),
                payload(row, 0) + limb * to.degrees + degree, to.words(), &work[thread * work_words]);
        });
        each_pair([&](size_t i, size_t own, int) { shift_and_carry(payload(row, i), from, to, own, plan.radix); });
    }

    const size_t top = (plan.n - 1) / 2, bottom = plan.n / 2;
    const size_t terms = (plan.shapes[top].limbs + plan.shapes[bottom].limbs - 1) * (plan.most + 1);
    std::vector<std::vector<Wide>> sums(runtime.threads, std::vector<Wide>(terms + 4));  // apart by a cache line
    each_pair([&](size_t i, int own, int thread) {
        join(payload(top, i), plan.shapes[top], payload(bottom, i), plan.shapes[bottom], own,
             pairs[i].rank == pairs[i].mirror ? 1 : 2, plan.most, sums[thread].data());
    });
    std::vector<uint64_t> words;
    for (size_t term = 0; term < terms; term++) {
        Wide sum = 0;
        for (const auto& part : sums) sum += part[term];
        words.insert(words.end(), {uint64_t(sum), uint64_t(sum >> 64)});
    }
    return words;
}

}  // namespace kings
