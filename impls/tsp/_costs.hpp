// What the tuned kernels work on. In the layers, every tour starts and ends at the last city, called home.
#pragma once

#include "maskbench/contract/native/kernel.hpp"

namespace tsp {

// From the row's city to the column's. The layers need 2 to 63 cities, whose rows' largest absolute costs must
// add up to less than 2^61, as length_bound in rules.py checks.
using Costs = std::vector<std::vector<int64_t>>;

inline bool is_symmetric(const Costs& costs) {
    for (size_t a = 0; a < costs.size(); a++)
        for (size_t b = 0; b < a; b++)
            if (costs[a][b] != costs[b][a])
                return false;
    return true;
}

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
