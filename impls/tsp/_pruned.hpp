// Held-Karp's layers, without the paths that the bound rules out. On most inputs few are left.
#pragma once

#include "_bound.hpp"

namespace tsp {

struct Found {
    int64_t length;  // of a real tour
    bool is_shortest;
};

// It starts at home. Its length and its bound, on any tour that starts with it, are scaled and include tolls.
struct PartTour {
    uint64_t left;
    int last;
    int64_t length, bound;
};

// Adds to `longer` the best way on to each city from the paths in [first, end), which all have the same cities left,
// if its bound is at most `limit`.
inline void extend(const Tolled& tolled, const PartTour* first, const PartTour* end, int64_t limit,
                   std::vector<PartTour>& longer) {
    const uint64_t left = first->left;
    const int64_t tree = spanning_tree(tolled, left, [](int, int) {});
    const WaysHome ways_home(tolled, left);
    for (int city : native::Members{left}) {
        int64_t length = endless;
        for (const PartTour* path = first; path < end; path++)
            length = std::min(length, path->length + tolled.step(path->last, city));
        const int64_t bound = length + tree + tolled.step(ways_home.if_starting_at(city), tolled.home);
        if (bound <= limit)
            longer.push_back({left ^ native::bit(city), city, length, bound});
    }
}

// Looks for a tour shorter than a known one, keeping the `width` most promising paths of each layer. The result is
// proven if none of the others could have beaten it.
inline Found search_layers(const Tolled& tolled, int64_t known_length, size_t width, native::Runtime& runtime) {
    std::vector<PartTour> paths{{native::bit(tolled.home) - 1, tolled.home, 0, 0}}, longer;
    longer.reserve(width * tolled.home);
    int64_t least_dropped = endless;
    for (int layer = 0; layer < tolled.home; layer++) {
        runtime.stop_if_interrupted();
        std::sort(paths.begin(), paths.end(), [](auto& a, auto& b) { return a.left < b.left; });
        longer.clear();
        for (size_t first = 0, end = 0; first < paths.size(); first = end) {
            while (end < paths.size() && paths[end].left == paths[first].left)
                end++;
            extend(tolled, paths.data() + first, paths.data() + end, tolled.just_below(known_length), longer);
        }
        if (longer.size() > width) {
            auto by_bound = [](auto& a, auto& b) {
                return a.bound < b.bound;
            };
            std::nth_element(longer.begin(), longer.begin() + width, longer.end(), by_bound);
            least_dropped = std::min(least_dropped, longer[width].bound);
            longer.resize(width);
        }
        paths = longer;  // a copy, so that only one of the two is ever large
    }
    // With no city left, a path's bound is its tour's length.
    for (const PartTour& path : paths)
        known_length = std::min(known_length, (path.bound - tolled.all_tolls) / scale);
    return {known_length, least_dropped > tolled.just_below(known_length)};
}

inline bool suits_the_bound(const Costs& costs) {
    for (size_t a = 0; a < costs.size(); a++)
        for (size_t b = 0; b < costs.size(); b++)
            if (a != b && std::abs(costs[a][b]) >= cost_limit)
                return false;
    return true;
}

// Searches ever wider, until a tour is proven shortest or the full layers would be the better use of time. Below 16
// cities they always are, even against the narrowest search.
inline Found pruned_search(const Costs& costs, size_t widest_of_all, native::Runtime runtime) {
    constexpr size_t narrowest = 16, growth = 4;
    constexpr int sets_per_path = 4096;  // a width of 1 costs about as much as this many sets of the full layers
    constexpr int attempts_per_city = 3;
    const size_t widest = std::min<size_t>(native::bit(costs.size()) / sets_per_path, widest_of_all);
    Found found = {greedy_length(costs), false};
    if (!suits_the_bound(costs))
        return found;
    Tolls tolls;
    for (size_t width = narrowest; width <= widest && !found.is_shortest; width *= growth) {
        tolls = improve_tolls(costs, tolls, found.length, attempts_per_city * costs.size());
        found = search_layers(Tolled(costs, tolls), found.length, width, runtime);
    }
    return found;
}

}  // namespace tsp
