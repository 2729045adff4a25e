// Where each position's bit lies. A position is the set of used numbers, which are sorted and cut into three groups:
// the low ones choose a bit of a vector, the middle ones a vector of a block, and the high ones a block.
#pragma once
#include "maskbench/contract/native/kernel.hpp"

namespace can_i_win {

using native::bit;

constexpr int low = 9;
constexpr int most_middle = 11;    // a block is then 128 KiB, which stays in cache
constexpr int fewest_middle = 2;   // a block is read four vectors at a time
constexpr int widest_layer = 462;  // 11 choose 5: the most sets of middle numbers that have one size

// One bit for each set of low numbers.
struct alignas(64) Lanes {
    uint64_t words[8];

    constexpr void set(int lane) {
        words[lane / 64] |= bit(lane % 64);
    }
    constexpr bool has(int lane) const {
        return words[lane / 64] & bit(lane % 64);
    }
};

// A lane's depth is its count of unused low numbers. These are the lanes whose depth has each binary digit.
constexpr auto depth_digits = [] {
    std::array<Lanes, 4> lanes{};
    for (int lane = 0; lane < 1 << low; lane++) {
        const int depth = low - __builtin_popcount(lane);
        for (int digit = 0; digit < 4; digit++)
            if (depth & bit(digit))
                lanes[digit].set(lane);
    }
    return lanes;
}();

// The sets of middle numbers, by size and then by value. Those of one size are never one move apart.
constexpr auto by_size = [] {
    struct {
        uint16_t masks[1 << most_middle] = {};
        int start[most_middle + 2] = {};
    } order;
    int next = 0;
    for (int size = 0; size <= most_middle; size++) {
        for (int mask = 0; mask < 1 << most_middle; mask++)
            if (__builtin_popcount(mask) == size)
                order.masks[next++] = mask;
        order.start[size + 1] = next;
    }
    return order;
}();

struct HighSet {
    int used_sum = 0;
    int largest_unused = 0;  // 0 if all are used
};

struct Game {
    std::vector<int> numbers;
    int start = 0;  // the first position
    int middle, high;
    int low_sum;
    std::vector<Lanes> reaching;  // by goal, up to low_sum + 1: the lanes whose numbers add up to it or more
    std::vector<int> middle_sums;

    // Needs from 1 to 63 positive numbers, in ascending order.
    explicit Game(std::vector<int> ascending) : numbers(std::move(ascending)) {
        // A short game is filled up with zeros that are used from the start.
        while (numbers.size() < low + fewest_middle) {
            numbers.insert(numbers.begin(), 0);
            start = start << 1 | 1;
        }
        middle = std::min<int>(numbers.size() - low, most_middle);
        high = numbers.size() - low - middle;
        middle_sums = native::subset_sums(&numbers[low], middle);
        const auto low_sums = native::subset_sums(&numbers[0], low);
        low_sum = low_sums.back();
        reaching.resize(low_sum + 2);
        for (int lane = 0; lane < 1 << low; lane++)
            reaching[low_sums[lane]].set(lane);
        for (int goal = low_sum - 1; goal >= 0; goal--)
            for (int word = 0; word < 8; word++)
                reaching[goal].words[word] |= reaching[goal + 1].words[word];
    }

    int high_number(int index) const {
        return numbers[low + middle + index];
    }

    HighSet describe(uint64_t used) const {
        HighSet set;
        for (int index = 0; index < high; index++) {
            if (used & bit(index))
                set.used_sum += high_number(index);
            else
                set.largest_unused = high_number(index);
        }
        return set;
    }
};

}  // namespace can_i_win
