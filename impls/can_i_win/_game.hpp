// Word-parallel backward induction: lays a game out in blocks and solves them layer by layer.
// A position is the set of used numbers. Its bit is set when the player to move has lost. A position where one
// move reaches the goal, or where it is reached already, counts as won, so its bit is clear and need not be stored.
#pragma once
#include "maskbench/contract/native/runtime.hpp"

namespace can_i_win {

constexpr int low = 8;           // numbers that choose a bit of a vector
constexpr int most_middle = 12;  // numbers that choose a vector of a block: 128 KiB, which stays in cache
constexpr int widest_layer = 924, margin = low;  // 12 choose 6; the longest delay

struct alignas(32) Lanes {
    uint64_t words[4];
    constexpr void set(int lane) { words[lane >> 6] |= uint64_t(1) << (lane & 63); }
};

constexpr auto depth_bits = [] {
    std::array<Lanes, 4> lanes{};
    for (int lane = 0; lane < 1 << low; lane++)
        for (int bit = 0; bit < 4; bit++)
            if ((low - __builtin_popcount(lane)) >> bit & 1) lanes[bit].set(lane);
    return lanes;
}();

// Masks of equal popcount are never one move apart, so they can be solved together.
constexpr auto by_popcount = [] {
    struct {
        uint16_t masks[1 << most_middle] = {};
        int start[most_middle + 2] = {};
    } order;
    int next = 0;
    for (int taken = 0; taken <= most_middle; order.start[++taken] = next)
        for (int mask = 0; mask < 1 << most_middle; mask++)
            if (__builtin_popcount(mask) == taken) order.masks[next++] = mask;
    return order;
}();

struct Game {
    std::vector<int> numbers;  // ascending
    int start = 0, middle, high, low_sum = 0;
    std::vector<Lanes> reaching;  // by goal: the lanes whose numbers add up to it or more
    std::vector<int> middle_sums;

    explicit Game(std::vector<int> ascending) : numbers(std::move(ascending)) {
        // A short game is filled up to four vectors with zeros that are used from the start.
        for (; numbers.size() < low + 2; start = start << 1 | 1) numbers.insert(numbers.begin(), 0);
        middle = std::min<int>(numbers.size() - low, most_middle);
        high = numbers.size() - low - middle;
        middle_sums = subset_sums(low, middle);
        const auto low_sums = subset_sums(0, low);
        low_sum = low_sums.back();
        reaching.resize(low_sum + 2);
        for (int lane = 0; lane < 1 << low; lane++) reaching[low_sums[lane]].set(lane);
        for (int goal = low_sum; goal--;)
            for (int word = 0; word < 4; word++) reaching[goal].words[word] |= reaching[goal + 1].words[word];
    }

    std::vector<int> subset_sums(int first, int count) const {
        std::vector<int> sums(size_t(1) << count);
        for (int bit = 0; bit < count; bit++)
            for (int mask = 0; mask < 1 << bit; mask++) sums[(1 << bit) + mask] = sums[mask] + numbers[first + bit];
        return sums;
    }

    int high_number(int bit) const { return numbers[low + middle + bit]; }

    // For a set of used high numbers: their sum, and the largest unused one or 0.
    std::pair<int, int> describe(uint64_t used) const {
        int sum = 0, largest = 0;
        for (int bit = 0; bit < high; bit++) used >> bit & 1 ? sum += high_number(bit) : largest = high_number(bit);
        return {sum, largest};
    }
};

namespace portable {
#include "_block.hpp"
}
BEGIN_AVX2
namespace avx2 {
#include "_block.hpp"
}
END_AVX2

// An upper bound on the bytes that `wins` takes. It counts the blocks that `open_blocks` would list.
inline double bytes_needed(const std::vector<int>& numbers, int goal) {
    const Game game(numbers);
    std::vector<std::vector<double>> subsets(game.high + 1, std::vector<double>(goal));  // by size and sum
    std::vector<double> blocks(game.high + 1);
    subsets[0][0] = blocks[game.high] = 1;
    int from_here_up = game.describe(~uint64_t(0)).first;
    for (int bit = 0; bit < game.high; from_here_up -= game.high_number(bit++)) {
        for (int size = 0; size <= bit; size++)  // `bit` is the largest unused number
            for (int sum = 0; sum + from_here_up < goal; sum++) blocks[size + game.high - 1 - bit] += subsets[size][sum];
        for (int size = bit; size >= 0; size--)
            for (int sum = game.high_number(bit); sum < goal; sum++)
                subsets[size + 1][sum] += subsets[size][sum - game.high_number(bit)];
    }
    double widest[2] = {}, listed = 0;
    for (int size = 0; size <= game.high; size++)
        widest[size & 1] = std::max(widest[size & 1], blocks[size]), listed += blocks[size];
    return (widest[0] + widest[1]) * (sizeof(Lanes) << game.middle) + 2 * sizeof(uint64_t) * listed;
}

// By how many are used: the sorted sets of high numbers whose blocks may hold a lost position.
inline std::vector<std::vector<uint64_t>> open_blocks(const Game& game, int goal) {
    std::vector<std::vector<uint64_t>> layers(game.high + 2);
    layers[0] = {0};
    for (int size = 0; size < game.high; size++)
        for (int bit = 0; bit < game.high; bit++)
            for (uint64_t used : layers[size]) {
                if (used >> bit) break;
                const auto [sum, largest] = game.describe(used | uint64_t(1) << bit);
                if (sum + largest < goal) layers[size + 1].push_back(used | uint64_t(1) << bit);
            }
    return layers;
}

// Whether the player to move wins. Needs 0 < goal <= the sum of the numbers.
inline bool wins(const Game& game, int goal, native::Runtime& runtime) {
    const auto layers = open_blocks(game, goal);
    size_t widest[2] = {};
    for (size_t size = 0; size < layers.size(); size++) widest[size & 1] = std::max(widest[size & 1], layers[size].size());
    // A layer reads only the one after it, so two are kept.
    const native::Buffer<Lanes> lost((widest[0] + widest[1]) << game.middle);
    auto block = [&](int size, size_t index) { return &lost[((size & 1) * widest[0] + index) << game.middle]; };
    std::vector<std::vector<const Lanes*>> afters(runtime.threads);
    for (auto& after : afters) after.reserve(game.high);

    for (int size = game.high; size >= 0; size--)
        runtime.share(layers[size].size(), [&](size_t index, int thread) {
            const uint64_t used = layers[size][index];
            const auto& next = layers[size + 1];
            auto& after = afters[thread];
            after.clear();
            for (int bit = 0; bit < game.high; bit++) {
                const uint64_t moved = used | uint64_t(1) << bit;
                const auto found = std::lower_bound(next.begin(), next.end(), moved);
                if (found != next.end() && *found == moved) after.push_back(block(size + 1, found - next.begin()));
            }
            const auto [sum, largest] = game.describe(used);
            (runtime.avx2 ? avx2::solve_block : portable::solve_block)(game, goal - sum, largest, after, block(size, index));
        });
    return !(lost[game.start >> low].words[game.start >> 6 & 3] >> (game.start & 63) & 1);
}

// One answer for each goal. Small games share out the goals, and large ones the blocks of each goal.
inline std::vector<int> wins_each(const std::vector<int>& numbers, const std::vector<int>& goals, native::Runtime runtime) {
    const Game game(numbers);
    std::vector<int> answers(goals.size());
    if (game.high > 4 || goals.size() == 1) {
        for (size_t i = 0; i < goals.size(); i++) answers[i] = wins(game, goals[i], runtime);
        return answers;
    }
    std::atomic<bool> out_of_memory{false};
    runtime.share(goals.size(), [&](size_t i, int) {
        native::Runtime alone{1, runtime.avx2};
        try {
            answers[i] = wins(game, goals[i], alone);
        } catch (const std::bad_alloc&) {
            out_of_memory = true;
        }
    });
    if (out_of_memory) throw std::bad_alloc();
    return answers;
}

}  // namespace can_i_win
