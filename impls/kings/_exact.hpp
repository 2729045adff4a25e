// Exact counts for every k: sweeps half the board, then joins that half to its own reflection.
#pragma once
#include "_plan.hpp"

namespace kings {

using Wide = unsigned __int128;

// After a row's sweep: moves each coefficient up by the row's own kings, and passes the carries on.
// The polynomial is laid out in `shape`, and only the part that `swept` covers has been written.
inline void shift_and_carry(uint64_t* polynomial, Shape swept, Shape shape, size_t kings, int limb_bits) {
    const size_t gap = std::min(kings, shape.degrees);
    const size_t kept = std::min(swept.degrees, shape.degrees - gap);
    std::fill(polynomial + swept.limbs * shape.degrees, polynomial + shape.words(), 0);
    for (uint64_t* limb = polynomial; limb < polynomial + swept.limbs * shape.degrees; limb += shape.degrees) {
        std::copy_backward(limb, limb + kept, limb + gap + kept);
        std::fill_n(limb, gap, 0);
        std::fill(limb + gap + kept, limb + shape.degrees, 0);
    }
    for (uint64_t* limb = polynomial; limb + shape.degrees < polynomial + shape.words(); limb += shape.degrees) {
        for (size_t degree = 0; degree < shape.degrees; degree++) {
            limb[shape.degrees + degree] += limb[degree] >> limb_bits;
            limb[degree] &= native::bit(limb_bits) - 1;
        }
    }
}

// One digit of one coefficient, and where a polynomial keeps it.
struct Column {
    int degree, digit;
    int word, offset;
    bool spans_two_limbs;

    int read(const uint64_t* polynomial, Shape shape, int limb_bits) const {
        const uint64_t upper = spans_two_limbs ? polynomial[word + shape.degrees] << (limb_bits - offset) : 0;
        return (polynomial[word] >> offset | upper) & (native::bit(digit_bits) - 1);
    }
};

// Up to pairs_in_batch mirror pairs, which are joined together.
struct Batch {
    size_t count;
    const MirrorPair* pairs;
    const uint8_t* kings;
    int most, limb_bits;
};

// A batch's polynomials for one half of the board.
struct Half {
    const uint64_t* polynomials;
    Shape shape;
    bool is_bottom;  // it leaves out the shared row's kings, and counts a mirror pair twice
};

constexpr size_t widest_panel = 24;

// One thread's room for a half's digits, allocated before the threads start.
struct Panels {
    std::vector<uint64_t> any_bits;
    std::vector<Column> columns;
    native::Buffer<double> digits;

    Panels(const Plan& plan, Shape shape)
        : any_bits(shape.words()),
          digits(std::min(pairs_in_batch, profiles(plan.n)) * (plan.digits(shape) * shape.degrees + widest_panel)) {
        columns.reserve(plan.digits(shape) * shape.degrees);
    }
};

struct Joiner {
    Panels top, bottom;
    std::vector<Wide> sums;  // by digit, then by k

    Joiner(const Plan& plan, Shape a, Shape b)
        : top(plan, a), bottom(plan, b), sums((plan.digits(a) + plan.digits(b) - 1) * (plan.most + 1)) {}
};

#define VECTOR_CODE "_join.hpp"
#include "maskbench/contract/native/each_path.hpp"

// The polynomials of every mirror pair, for the last two rows swept.
struct Board {
    const Plan& plan;
    std::vector<MirrorPair> pairs;
    std::vector<uint8_t> kings;  // by pair
    native::Buffer<uint64_t> even, odd;

    explicit Board(const Plan& plan)
        : plan(plan),
          pairs(mirror_pairs(plan.n)),
          kings(king_counts(plan.n)),
          even(pairs.size() * plan.store_words(0)),
          odd(pairs.size() * plan.store_words(1)) {
        for (size_t pair = 0; pair < pairs.size(); pair++)
            kings[pair] = kings[pairs[pair].rank];
    }

    uint64_t* polynomial(size_t row, size_t pair) const {
        return (row % 2 ? odd : even).data() + pair * plan.shapes[row].words();
    }
};

inline void sweep_half(const Board& board, native::Runtime& runtime) {
    const Plan& plan = board.plan;
    runtime.share_runs(board.pairs.size(), pairs_in_batch, [&](size_t first, size_t end, int) {
        std::fill(board.polynomial(0, first), board.polynomial(0, end), 0);
        for (size_t pair = first; pair < end; pair++)
            if (board.kings[pair] < plan.shapes[0].degrees)
                board.polynomial(0, pair)[board.kings[pair]] = 1;
    });
    const native::Buffer<uint64_t> work(runtime.threads * plan.sweep_words());
    for (size_t row = 1; row < plan.shapes.size(); row++) {
        const Shape from = plan.shapes[row - 1];
        const Shape to = plan.shapes[row];
        runtime.share_runs(from.words(), degrees_in_slice, [&](size_t word, size_t, int thread) {
            const uint64_t* slice = board.polynomial(row - 1, 0) + word;
            uint64_t* swept = board.polynomial(row, 0) + word / from.degrees * to.degrees + word % from.degrees;
            uint64_t* room = &work[thread * plan.sweep_words()];
            ON_PATH(runtime, sweep_slice)(plan.n, board.pairs, slice, from.words(), swept, to.words(), room);
        });
        runtime.share_runs(board.pairs.size(), pairs_in_batch, [&](size_t first, size_t end, int) {
            for (size_t pair = first; pair < end; pair++)
                shift_and_carry(board.polynomial(row, pair), from, to, board.kings[pair], plan.limb_bits);
        });
    }
}

// The counts for k = 0..most, as sums[digit][k] in base 2^digit_bits. Each sum is two words, the low one first.
inline std::vector<uint64_t> exact_counts(const Plan& plan, native::Runtime runtime) {
    runtime.threads = plan.useful_threads(runtime.threads);
    const Board board(plan);
    sweep_half(board, runtime);

    const size_t top_row = (plan.n - 1) / 2;
    const size_t bottom_row = plan.n / 2;
    std::deque<Joiner> joiners;
    for (int thread = 0; thread < runtime.threads; thread++)
        joiners.emplace_back(plan, plan.shapes[top_row], plan.shapes[bottom_row]);
    runtime.share_runs(board.pairs.size(), pairs_in_batch, [&](size_t first, size_t end, int thread) {
        const Half top{board.polynomial(top_row, first), plan.shapes[top_row], false};
        const Half bottom{board.polynomial(bottom_row, first), plan.shapes[bottom_row], true};
        const Batch batch{end - first, &board.pairs[first], &board.kings[first], plan.most, plan.limb_bits};
        ON_PATH(runtime, join)(top, bottom, batch, joiners[thread]);
    });

    std::vector<uint64_t> words;
    for (size_t term = 0; term < joiners[0].sums.size(); term++) {
        Wide sum = 0;
        for (const Joiner& joiner : joiners)
            sum += joiner.sums[term];
        words.insert(words.end(), {uint64_t(sum), uint64_t(sum >> 64)});
    }
    return words;
}

}  // namespace kings
