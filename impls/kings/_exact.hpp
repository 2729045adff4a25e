// Exact counts for every k: sweeps half the board with polynomials held in limbs, then joins the two halves.
#pragma once
#include "_profiles.hpp"

namespace kings {

constexpr size_t pairs_per_task = 256;
constexpr int digit_bits = 22;  // see _join.hpp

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
        radix = __builtin_clzll(rows(n)) - 1;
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

    size_t digits(Shape shape) const { return (shape.limbs * radix + digit_bits - 1) / digit_bits; }

    // On smaller boards, starting threads for each row costs more than they save.
    int useful_threads(int threads) const { return n < 17 ? 1 : std::min<int>(threads, shapes.back().words() / 8); }

    double bytes(int threads) const {
        const double pairs = (rows(n) + rows(n / 2 + 1)) / 2;
        const double per_thread = 3 * 64.0 * rows(n) + 16.0 * pairs_per_task * digits(shapes.back()) * shapes.back().degrees;
        return 8 * pairs * (store_words(0) + store_words(1)) + per_thread * useful_threads(threads) + 16 * rows(n);
    }
};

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

// One digit of one coefficient, and where a payload keeps it.
struct Column {
    int degree, digit, word, offset;
    bool straddles;  // two limbs

    int read(const uint64_t* payload, Shape shape, int radix) const {
        const uint64_t above = straddles ? payload[word + shape.degrees] << (radix - offset) : 0;
        return (payload[word] >> offset | above) & ((1 << digit_bits) - 1);
    }
};

struct Half {
    const uint64_t* payloads;
    Shape shape;
};

struct Batch {
    size_t count;
    const MirrorPair* pairs;
    const uint8_t* kings;
    int most, radix;
};

// One thread's room for `join`, allocated before the threads start.
struct Panels {
    std::vector<uint64_t> any;
    std::vector<Column> columns;
    native::Buffer<double> digits;

    Panels(const Plan& plan, Shape shape)
        : any(shape.words()), digits(std::min(pairs_per_task, rows(plan.n)) * (plan.digits(shape) * shape.degrees + 12)) {
        columns.reserve(plan.digits(shape) * shape.degrees);
    }
};

struct Joiner {
    Panels top, bottom;
    std::vector<Wide> sums;

    Joiner(const Plan& plan, Shape a, Shape b)
        : top(plan, a), bottom(plan, b), sums((plan.digits(a) + plan.digits(b) - 1) * (plan.most + 1)) {}
};

namespace portable {
#include "_join.hpp"
}
BEGIN_AVX2
namespace avx2 {
#include "_join.hpp"
}
END_AVX2

// The counts for k = 0..most, as sums[digit][k] in base 2^digit_bits. Each sum is two words, the low one first.
inline std::vector<uint64_t> exact_counts(const Plan& plan, native::Runtime runtime) {
    runtime.threads = plan.useful_threads(runtime.threads);
    const auto pairs = mirror_pairs(plan.n);
    auto kings = king_counts(plan.n);
    for (size_t i = 0; i < pairs.size(); i++) kings[i] = kings[pairs[i].rank];  // now by pair
    const native::Buffer<uint64_t> even(pairs.size() * plan.store_words(0)), odd(pairs.size() * plan.store_words(1));
    const size_t work_words = 3 * 8 * rows(plan.n);
    const native::Buffer<uint64_t> work(runtime.threads * work_words);
    auto payload = [&](size_t row, size_t pair) { return (row % 2 ? odd : even).data() + pair * plan.shapes[row].words(); };
    auto each_batch = [&](auto visit) {
        runtime.share((pairs.size() + pairs_per_task - 1) / pairs_per_task, [&](size_t task, int thread) {
            visit(task * pairs_per_task, std::min(pairs.size(), (task + 1) * pairs_per_task), thread);
        });
    };

    each_batch([&](size_t first, size_t end, int) {
        std::fill(payload(0, first), payload(0, end), 0);
        for (size_t i = first; i < end; i++)
            if (kings[i] < plan.shapes[0].degrees) payload(0, i)[kings[i]] = 1;
    });
    for (size_t row = 1; row < plan.shapes.size(); row++) {
        const Shape from = plan.shapes[row - 1], to = plan.shapes[row];
        runtime.share(from.words() / 8, [&](size_t slice, int thread) {
            const size_t limb = slice * 8 / from.degrees, degree = slice * 8 % from.degrees;
            (runtime.avx2 ? avx2::sweep_slice : portable::sweep_slice)(
                plan.n, pairs, payload(row - 1, 0) + slice * 8, from.words(),
                payload(row, 0) + limb * to.degrees + degree, to.words(), &work[thread * work_words]);
        });
        each_batch([&](size_t first, size_t end, int) {
            for (size_t i = first; i < end; i++) shift_and_carry(payload(row, i), from, to, kings[i], plan.radix);
        });
    }

    const size_t top = (plan.n - 1) / 2, bottom = plan.n / 2;
    std::deque<Joiner> joiners;
    for (int thread = 0; thread < runtime.threads; thread++) joiners.emplace_back(plan, plan.shapes[top], plan.shapes[bottom]);
    each_batch([&](size_t first, size_t end, int thread) {
        (runtime.avx2 ? avx2::join : portable::join)(
            {payload(top, first), plan.shapes[top]}, {payload(bottom, first), plan.shapes[bottom]},
            {end - first, &pairs[first], &kings[first], plan.most, plan.radix}, joiners[thread]);
    });
    std::vector<uint64_t> words;
    for (size_t term = 0; term < joiners[0].sums.size(); term++) {
        Wide sum = 0;
        for (const Joiner& joiner : joiners) sum += joiner.sums[term];
        words.insert(words.end(), {uint64_t(sum), uint64_t(sum >> 64)});
    }
    return words;
}

}  // namespace kings
