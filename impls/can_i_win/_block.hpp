// Solves one block: every set of the low and middle numbers, for one set of the high ones.
// Compiled for each path, so it has no include guard.

using Words = Vector<uint64_t>;
constexpr int parts = sizeof(Lanes) / vector_bytes;

// The 512 lanes, in as many of this path's vectors as that takes.
struct Bits {
    Words part[parts];

    // GCC would copy it 16 bytes at a time, and a wider load straight after that has to wait.
    Bits() = default;
    ALWAYS_INLINE Bits(const Bits& other) {
        *this = other;
    }
    ALWAYS_INLINE Bits& operator=(const Bits& other) {
        for (int i = 0; i < parts; i++)
            part[i] = other.part[i];
        return *this;
    }
};

ALWAYS_INLINE Bits operator|(Bits a, const Bits& b) {
    for (int i = 0; i < parts; i++)
        a.part[i] |= b.part[i];
    return a;
}

ALWAYS_INLINE Bits operator~(Bits a) {
    for (int i = 0; i < parts; i++)
        a.part[i] = ~a.part[i];
    return a;
}

constexpr int longest_delay = low;
constexpr int spare = longest_delay + 2;  // undoing the delays reads a little past the last

ALWAYS_INLINE Bits& bits(Lanes& lanes) {
    return *reinterpret_cast<Bits*>(&lanes);
}
ALWAYS_INLINE const Bits& bits(const Lanes& lanes) {
    return *reinterpret_cast<const Bits*>(&lanes);
}

// As one_move_before, for the numbers that choose a word within one vector.
ALWAYS_INLINE Words one_word_before(Words w) {
#if VECTOR_BYTES == 64
    const __m512i words = __m512i(w);
    return Words(_mm512_bsrli_epi128(words, 8) | _mm512_maskz_permutex_epi64(0x33, words, 0x0e) |
                 _mm512_maskz_shuffle_i64x2(0x0f, words, words, 0x0e));
#elif VECTOR_BYTES == 32
    const __m256i words = __m256i(w);
    return Words(_mm256_bsrli_epi128(words, 8) | _mm256_permute2x128_si256(words, words, 0x81));
#else
    return Words{w[1], 0};
#endif
}

// The positions from which taking one low number leads into `targets`. Taking number i adds 2^i to the lane, so
// each term shifts back by 2^i and keeps the lanes where that number is unused.
ALWAYS_INLINE Bits one_move_before(const Bits& targets) {
    Bits before;
    for (int i = 0; i < parts; i++) {
        const Words w = targets.part[i];
        const Words first_two = (w >> 1 & 0x5555555555555555) | (w >> 2 & 0x3333333333333333);
        const Words next_two = (w >> 4 & 0x0f0f0f0f0f0f0f0f) | (w >> 8 & 0x00ff00ff00ff00ff);
        const Words last_in_word = (w >> 16 & 0x0000ffff0000ffff) | w >> 32;
        before.part[i] = (first_two | next_two) | (last_in_word | one_word_before(w));
        for (int step = 1; step < parts; step *= 2)
            if (!(i & step))
                before.part[i] |= targets.part[i | step];
    }
    return before;
}

// Takes `shifted` in the lanes whose depth has this binary digit, and `plain` in the others.
ALWAYS_INLINE Bits by_depth(int digit, Bits plain, const Bits& shifted) {
    for (int i = 0; i < parts; i++)
        plain.part[i] ^= (plain.part[i] ^ shifted.part[i]) & bits(depth_digits[digit]).part[i];
    return plain;
}

// Turns `count` independent vectors of known wins into their lost positions, in place.
// A lane of depth d waits only on lanes of depth d - 1. Moving it d places along the queue lets one pass settle
// everything, where a vector on its own would need ten. Needs `spare` vectors on either side.
static void settle(Bits* queue, int count) {
    const int steps = count + longest_delay;
    for (int i = 0; i < spare; i++) {
        queue[-1 - i] = Bits{};
        queue[count + i] = Bits{};
    }
    // Delay by 4 and by 8. A depth is at most 9, so none has both of those digits.
    for (int i = steps - 1; i >= 0; i--)
        queue[i] = by_depth(3, by_depth(2, queue[i], queue[i - 4]), queue[i - 8]);

    // Delay by 2 and by 1 on the way through the pass itself.
    Bits lost = {}, one_back = {}, two_back = {}, last_delayed_by_two = {};
    for (int i = 0; i < steps; i++) {
        const Bits delayed_by_two = by_depth(1, queue[i], two_back);
        const Bits wins = by_depth(0, delayed_by_two, last_delayed_by_two);
        two_back = one_back;
        one_back = queue[i];
        last_delayed_by_two = delayed_by_two;
        lost = ~(wins | one_move_before(lost));
        queue[i] = lost;
    }

    // Undo the delays.
    for (int i = 0; i < count + 8; i++)
        queue[i] = by_depth(1, by_depth(0, queue[i], queue[i + 1]), by_depth(0, queue[i + 2], queue[i + 3]));
    for (int i = 0; i < count; i++)
        queue[i] = by_depth(3, by_depth(2, queue[i], queue[i + 4]), queue[i + 8]);
}

// The positions that win by taking a high number. `after` holds the solved blocks that are one such move on.
static void wins_by_high_moves(int vectors, const std::vector<const Lanes*>& after, Lanes* wins) {
    constexpr int at_once = 1 << fewest_middle;
    for (int first = 0; first < vectors; first += at_once) {
        Bits found[at_once] = {};
        for (const Lanes* block : after)
            for (int i = 0; i < at_once; i++)
                found[i] = found[i] | bits(block[first + i]);
        for (int i = 0; i < at_once; i++)
            bits(wins[first + i]) = found[i];
    }
}

// Fills `lost` for a block with `goal` left to reach. `largest_high` is the largest unused high number, or 0.
static void solve_block(const Game& game, int goal, int largest_high, const std::vector<const Lanes*>& after,
                        Lanes* lost) {
    const int vectors = 1 << game.middle;
    wins_by_high_moves(vectors, after, lost);  // a vector holds these until its turn comes

    Bits storage[spare + widest_layer + spare];
    Bits* const queue = storage + spare;
    uint16_t places[widest_layer];
    for (int size = game.middle; size >= 0; size--) {
        int count = 0;
        for (int i = by_size.start[size]; i < by_size.start[size + 1] && by_size.masks[i] < vectors; i++) {
            const int used = by_size.masks[i];
            const int unused = used ^ (vectors - 1);
            int largest = largest_high;
            if (!largest && unused)
                largest = game.numbers[low + native::highest_bit(unused)];
            const int short_by = goal - game.middle_sums[used] - largest;
            if (short_by <= 0) {  // the largest number wins from every lane
                bits(lost[used]) = Bits{};
                continue;
            }
            Bits wins = bits(game.reaching[std::min(short_by, game.low_sum + 1)]);
            if (!largest)
                wins = wins | one_move_before(wins);
            wins = wins | bits(lost[used]);
            for (int moves = unused; moves; moves &= moves - 1)
                wins = wins | bits(lost[used | (moves & -moves)]);
            places[count] = used;
            queue[count] = wins;
            count++;
        }
        if (count)
            settle(queue, count);
        for (int i = 0; i < count; i++)
            bits(lost[places[i]]) = queue[i];
    }
}
