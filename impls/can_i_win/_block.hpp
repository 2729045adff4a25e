// Solves one block: every set of the low and middle numbers, for one set of the high ones.
// Compiled for each path, so it has no include guard. Its vectors have 256 bits on all of them.

typedef uint64_t Bits __attribute__((vector_size(sizeof(Lanes))));

constexpr int longest_delay = low;

ALWAYS_INLINE Bits& bits(Lanes& lanes) {
    return *reinterpret_cast<Bits*>(&lanes);
}
ALWAYS_INLINE const Bits& bits(const Lanes& lanes) {
    return *reinterpret_cast<const Bits*>(&lanes);
}

// The positions from which taking one low number leads into `targets`. Taking number i adds 2^i to the lane, so
// each term shifts back by 2^i and keeps the lanes where that number is unused.
ALWAYS_INLINE Bits one_move_before(Bits targets) {
    const Bits first_two = (targets >> 1 & 0x5555555555555555) | (targets >> 2 & 0x3333333333333333);
    const Bits next_two = (targets >> 4 & 0x0f0f0f0f0f0f0f0f) | (targets >> 8 & 0x00ff00ff00ff00ff);
    const Bits last_in_word = (targets >> 16 & 0x0000ffff0000ffff) | targets >> 32;
    const Bits seventh = {targets[1], 0, targets[3], 0};
    const Bits eighth = {targets[2], targets[3], 0, 0};
    return (first_two | next_two) | (last_in_word | (seventh | eighth));
}

// Takes `shifted` in the lanes whose depth has this binary digit, and `plain` in the others.
ALWAYS_INLINE Bits by_depth(int digit, Bits plain, Bits shifted) {
    return plain ^ ((plain ^ shifted) & bits(depth_digits[digit]));
}

// Turns `count` independent vectors of known wins into their lost positions, in place.
// A lane of depth d waits only on lanes of depth d - 1. Moving it d places along the queue lets one pass settle
// everything, where a vector on its own would need nine. Needs `longest_delay` spare vectors on either side.
static void settle(Bits* queue, int count) {
    const int steps = count + longest_delay;
    for (int i = 0; i < longest_delay; i++) {
        queue[-1 - i] = Bits{};
        queue[count + i] = Bits{};
    }
    // Delay by 4 and by 8. A depth is at most 8, so one with the highest digit has no other.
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
    for (int i = 0; i < count + 4; i++)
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
                found[i] |= bits(block[first + i]);
        for (int i = 0; i < at_once; i++)
            bits(wins[first + i]) = found[i];
    }
}

// Fills `lost` for a block with `goal` left to reach. `largest_high` is the largest unused high number, or 0.
static void solve_block(const Game& game, int goal, int largest_high, const std::vector<const Lanes*>& after,
                        Lanes* lost) {
    const int vectors = 1 << game.middle;
    wins_by_high_moves(vectors, after, lost);  // a vector holds these until its turn comes

    Bits storage[longest_delay + widest_layer + longest_delay];
    Bits* const queue = storage + longest_delay;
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
                wins |= one_move_before(wins);
            wins |= bits(lost[used]);
            for (int moves = unused; moves; moves &= moves - 1)
                wins |= bits(lost[used | (moves & -moves)]);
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
