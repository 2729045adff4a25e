// Held-Karp over every set of cities, two layers at a time. docs/kernels.md works an example.
//
// A set has one row: for each city, the shortest path from home through the set and then on to that city. So
//     row(set) = the least, over each member m, of row(set without m)[m] + costs[m],
// which is one vector addition and one minimum for each member.
#pragma once

#include "_costs.hpp"

namespace tsp {

// A layer is the sets of one size, in order of their masks. Those that share their high cities lie together, as a run.
constexpr int most_low_cities = 10;

// The sets of low cities.
struct LowSets {
    const int cities;
    std::vector<std::vector<uint16_t>> by_size;
    std::vector<uint16_t> place;  // by mask: where it is in its list

    explicit LowSets(int count) : cities(count), by_size(count + 1), place(native::bit(count)) {
        for (size_t set = 0; set < place.size(); set++) {
            auto& list = by_size[__builtin_popcount(set)];
            place[set] = list.size();
            list.push_back(set);
        }
    }

    // Those that make up a set of `size` cities with these high ones.
    const std::vector<uint16_t>& completing(uint64_t high_set, int size) const {
        static const std::vector<uint16_t> none;
        const int low_size = size - __builtin_popcountll(high_set);
        return 0 <= low_size && low_size <= cities ? by_size[low_size] : none;
    }
};

// The number of sets in the largest layer.
inline double most_rows(int cities) {
    double rows = 1;
    for (int size = 1; size <= (cities - 1) / 2; size++)
        rows = rows * (cities - size) / size;
    return rows;
}

template <class Length>
struct Layer {
    int size = 0;
    std::vector<size_t> run_starts;  // by set of high cities: its first row
    native::Buffer<Length> rows;

    Layer(size_t runs, size_t lengths) : run_starts(runs), rows(lengths) {}

    void lay_out(const LowSets& low, int new_size) {
        size = new_size;
        size_t row = 0;
        for (size_t high_set = 0; high_set < run_starts.size(); high_set++) {
            run_starts[high_set] = row;
            row += low.completing(high_set, size).size();
        }
    }
};

#define VECTOR_CODE "_rows.hpp"
#include "maskbench/contract/native/each_path.hpp"

// Every tour leaves each city once, so the cheapest way out can be taken off all its ways out. Then no cost is
// negative, and lengths can stop at that of a known tour without changing the shortest. That keeps the lanes narrow.
struct Reduced {
    Costs costs;
    int64_t taken_off = 0, ceiling;

    Reduced(const Costs& original, int64_t known_length) : costs(original) {
        for (size_t from = 0; from < costs.size(); from++) {
            auto& row = costs[from];
            row[from] = row[(from + 1) % row.size()];
            const int64_t cheapest = *std::min_element(row.begin(), row.end());
            for (int64_t& cost : row)
                cost -= cheapest;
            taken_off += cheapest;
        }
        ceiling = known_length - taken_off;
        for (auto& row : costs)
            for (int64_t& cost : row)
                cost = std::min(cost, ceiling);
    }

    // A lane must hold a length plus a cost, each at most the ceiling.
    int lane_bytes() const {
        return 2 * ceiling <= UINT16_MAX ? 2 : 2 * ceiling <= UINT32_MAX ? 4 : 8;
    }
};

// `known_length` is that of any real tour.
inline double layer_bytes(const Costs& costs, int64_t known_length, native::Runtime runtime) {
    const int row_bytes = (costs.size() - 1) * Reduced(costs, known_length).lane_bytes();
    return 2 * most_rows(costs.size()) * native::round_up(row_bytes, ON_PATH(runtime, vector_bytes));
}

// Needs layer_bytes of memory.
inline int64_t full_search(const Costs& costs, int64_t known_length, native::Runtime runtime) {
    const Reduced reduced(costs, known_length);
    auto sweep = ON_PATH(runtime, shortest_tour<uint64_t>);
    if (reduced.lane_bytes() == 4)
        sweep = ON_PATH(runtime, shortest_tour<uint32_t>);
    if (reduced.lane_bytes() == 2)
        sweep = ON_PATH(runtime, shortest_tour<uint16_t>);
    return reduced.taken_off + sweep(reduced.costs, reduced.ceiling, runtime);
}

}  // namespace tsp
