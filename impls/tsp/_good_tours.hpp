// Finds short tours, with no proof. The shorter the best known tour is, the more a bound rules out.
#pragma once

#include "_subtours.hpp"

namespace tsp {

using Tour = std::vector<int>;  // every city once, and then the first again

inline int64_t length_of(const Costs& costs, const Tour& tour) {
    int64_t length = 0;
    for (size_t place = 1; place < tour.size(); place++)
        length += costs[tour[place - 1]][tour[place]];
    return length;
}

// Goes on by the most taken road to a new city, and of those by the cheapest. If the flows are a tour, this is that
// one.
inline Tour tour_along(const Costs& costs, const Flows& flows, bool is_two_way, int first) {
    Tour tour(costs.size());
    std::iota(tour.begin(), tour.end(), 0);
    std::swap(tour[0], tour[first]);
    for (auto next = tour.begin() + 1; next < tour.end(); next++) {
        const int last = next[-1];
        auto rank = [&](int city) {
            return std::pair(-flows[last][city] - (is_two_way ? flows[city][last] : 0), costs[last][city]);
        };
        std::iter_swap(next, std::min_element(next, tour.end(), [&](int a, int b) { return rank(a) < rank(b); }));
    }
    tour.push_back(first);
    return tour;
}

// Reverses stretches wherever that is shorter (Croes, 1958), and returns whether it did.
inline bool reverse_stretches(const Costs& costs, Tour& tour) {
    bool has_changed = false;
    for (size_t first = 1; first + 2 < tour.size(); first++) {
        int64_t added_within = 0;
        for (size_t last = first + 1; last + 1 < tour.size(); last++) {
            const int before = tour[first - 1], a = tour[first], z = tour[last], after = tour[last + 1];
            added_within += costs[z][tour[last - 1]] - costs[tour[last - 1]][z];
            if (added_within + costs[before][z] + costs[a][after] < costs[before][a] + costs[z][after]) {
                std::reverse(&tour[first], &tour[last + 1]);
                added_within = -added_within;
                has_changed = true;
            }
        }
    }
    return has_changed;
}

// Swaps neighbouring stretches wherever that is shorter, and returns whether it did. One of the three new roads of such
// a move is cheaper than the road that it replaces, and only moves whose first is so are tried.
inline bool swap_stretches(const Costs& costs, Tour& tour) {
    const size_t cities = costs.size();
    bool has_changed = false;
    for (size_t turn = 0; turn < cities; turn++) {
        for (size_t second = 2; second < cities; second++) {
            const int64_t saved = costs[tour[0]][tour[1]] - costs[tour[0]][tour[second]];
            if (saved <= 0)
                continue;
            const int first_start = tour[1], first_end = tour[second - 1];
            for (size_t end = second + 1; end <= cities; end++) {
                const int64_t old_roads = costs[first_end][tour[second]] + costs[tour[end - 1]][tour[end]];
                if (saved + old_roads > costs[tour[end - 1]][first_start] + costs[first_end][tour[end]]) {
                    std::rotate(&tour[1], &tour[second], &tour[end]);
                    has_changed = true;
                    break;
                }
            }
        }
        tour.erase(tour.begin());
        tour.push_back(tour[0]);
    }
    return has_changed;
}

inline Tour improved(const Costs& costs, Tour tour) {
    while (reverse_stretches(costs, tour) || swap_stretches(costs, tour))
        continue;
    return tour;
}

}  // namespace tsp
