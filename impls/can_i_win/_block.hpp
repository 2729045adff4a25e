// Solves one block: every subset of the twenty smallest numbers, for one choice of the larger ones.
// Included once per vector path, so it has no include guard. docs/kernels.md explains the idea.

// One bit for each subset of the eight smallest numbers.
typedef uint64_t Bits __attribute__((vector_size(32)));

ALWAYS_INLINE Bits& bits(Lanes& lanes) { return *reinterpret_cast<Bits*>(&lanes); }
ALWAYS_INLINE const Bits& bits(const Lanes& lanes) { return *reinterpret_cast<const Bits*>(&lanes); }

// The positions from which taking one of the eight smallest numbers leads into `targets`.
ALWAYS_INLINE Bits one_move_before(Bits targets) {
    const Bits seventh = {targets[1], 0, targets[3], 0}, eighth = {targets[2], targets[3], 0, 0};
    return ((targets >> 1 & 0x5555555555555555) | (targets >> 2 & 0x3333333333333333)) |
           ((targets >> 4 & 0x0f0f0f0f0f0f0f0f) | (targets >> 8 & 0x00ff00ff00ff00ff)) |
           ((targets >> 16 & 0x0000ffff0000ffff) | targets >> 32) | (seventh | eighth);
}

// Takes `late` in the lanes whose count of unused numbers has this bit, and `now` in the others.
ALWAYS_INLINE Bits delay(int bit, Bits now, Bits late) { return now ^ ((now ^ late) & bits(depth_bits[bit])); }

// Turns `count` independent vectors of known wins into their lost positions, in place.
// A lane with d unused numbers waits only on lanes with d - 1. Delaying it by d steps makes each step a
// single pass, where a vector on its own would need nine. Reads and spoils `margin` vectors on either side.
static void settle(Bits* queue, int count) {
    const int steps = count + margin;
    for (int i = 1; i <= margin; i++) queue[-i] = queue[count + i - 1] = Bits{};
    for (int i = steps - 1; i >= 0; i--) queue[i] = delay(3, delay(2, queue[i], queue[i - 4]), queue[i - 8]);
    Bits lost = {}, back1 = {}, back2 = {}, back3 = {};
    for (int i = 0; i < steps; i++) {
        const Bits by_two = delay(1, queue[i], back2), wins = delay(0, by_two, back3);
        back2 = back1, back1 = queue[i], back3 = by_two;
        queue[i] = lost = ~(wins | one_move_before(lost));
    }
    for (int i = 0; i < count + 4; i++)
        queue[i] = delay(1, delay(0, queue[i], queue[i + 1]), delay(0, queue[i + 2], queue[i + 3]));
    for (int i = 0; i < count; i++) queue[i] = delay(3, delay(2, queue[i], queue[i + 4]), queue[i + 8]);
}

// Fills `lost` for a block with `goal` left to reach. `largest` is the largest unused number above the block,
// or 0. `after` holds the solved blocks that are one move on.
static void solve_block(const Game& game, int goal, int largest, const std::vector<const Lanes*>& after, Lanes* lost) {
    const int size = 1 << game.middle, full = size - 1;
    // Until its turn comes, a vector holds the wins that the larger numbers give it.
    for (int start = 0; start < size; start += 4) {
        Bits wins[4] = {};
        for (const Lanes* block : after)
            for (int i = 0; i < 4; i++) wins[i] |= bits(block[start + i]);
        for (int i = 0; i < 4; i++) bits(lost[start + i]) = wins[i];
    }

    Bits storage[margin + widest_layer + margin];
    Bits* const queue = storage + margin;
    uint16_t places[widest_layer];
    for (int taken = game.middle; taken >= 0; taken--) {
        int count = 0;
        for (int i = by_popcount.start[taken]; i < by_popcount.start[taken + 1] && by_popcount.masks[i] < size; i++) {
            const int used = by_popcount.masks[i], unused = used ^ full;
            const int best = largest ? largest : unused ? game.numbers[low + 31 - __builtin_clz(unused)] : 0;
            const int left = goal - game.middle_sums[used] - best;
            if (left <= 0) {
                bits(lost[used]) = Bits{};
                continue;
            }
            Bits wins = bits(game.reaching[std::min(left, game.low_sum + 1)]);
            if (!best) wins |= one_move_before(wins);
            wins |= bits(lost[used]);
            for (int moves = unused; moves; moves &= moves - 1) wins |= bits(lost[used | (moves & -moves)]);
            places[count] = used;
            queue[count++] = wins;
        }
        if (count) settle(queue, count);
        for (int i = 0; i < count; i++) bits(lost[places[i]]) = queue[i];
    }
}
