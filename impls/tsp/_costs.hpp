// What both halves of the tuned kernel work on. Every tour starts and ends at the last city, called home.
#pragma once

#include "maskbench/contract/native/kernel.hpp"

namespace tsp {

// From the row's city to the column's. Needs 2 to 63 cities. Off the diagonal, the rows' largest absolute costs must
// add up to less than 2^61, as length_bound in rules.py checks.
using Costs = std::vector<std::vector<int64_t>>;

// The length of some tour: the one that always goes to the nearest city that is left.
inline int64_t greedy_length(const Costs& costs) {
    const int home = costs.size() - 1;
    int64_t length = 0;
    int last = home;
    for (uint64_t left = native::bit(home) - 1; left; left ^= native::bit(last)) {
        int nearest = native::lowest_bit(left);
        for (int city : native::Members{left})
            if (costs[last][city] < costs[last][nearest])
                nearest = city;
        length += costs[last][nearest];
        last = nearest;
    }
    return length + costs[last][home];
}

}  // namespace tsp
