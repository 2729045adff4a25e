// A lower bound on what is left of a tour: Held and Karp's (1971), from a spanning tree and tolls.
//
// A path through some cities is one of their spanning trees, so it is no shorter than the lightest. Charge a toll for
// leaving each city and another for entering it. Every tour pays each once, so the best tour stays the best. But the
// lightest tree changes, and well-chosen tolls make it nearly a tour, and the bound nearly exact.
#pragma once

#include "_costs.hpp"

namespace tsp {

constexpr int most_cities = 64;
constexpr int64_t scale = 128;  // tolls are whole multiples of 1 / scale, so that the bound has no rounding error
// With costs below this, and tolls held to twice that, a sum of most_cities scaled steps is below 2^62.
constexpr int64_t cost_limit = int64_t(1) << 46;
constexpr int64_t toll_limit = 2 * cost_limit * scale;
constexpr int64_t endless = std::numeric_limits<int64_t>::max();

struct Tolls {
    std::array<int64_t, most_cities> leave{}, enter{};
};

// The scaled costs with the tolls added.
struct Tolled {
    const int cities, home;
    int64_t all_tolls = 0;
    std::vector<int64_t> steps, edges;  // an edge is the cheaper of the two steps between its cities

    Tolled(const Costs& costs, const Tolls& tolls)
        : cities(costs.size()), home(cities - 1), steps(cities * cities), edges(cities * cities) {
        for (int a = 0; a < cities; a++) {
            all_tolls += tolls.leave[a] + tolls.enter[a];
            for (int b = 0; b < a; b++) {
                steps[a * cities + b] = costs[a][b] * scale + tolls.leave[a] + tolls.enter[b];
                steps[b * cities + a] = costs[b][a] * scale + tolls.leave[b] + tolls.enter[a];
                edges[a * cities + b] = std::min(step(a, b), step(b, a));
                edges[b * cities + a] = edges[a * cities + b];
            }
        }
    }

    int64_t step(int from, int to) const {
        return steps[from * cities + to];
    }

    // With the tolls, a tour that is shorter than `length` costs at most this.
    int64_t just_below(int64_t length) const {
        return (length - 1) * scale + all_tolls;
    }
};

// The weight of the lightest tree that spans a set, by Prim's method. It calls joined(a, b) for each edge.
// The set must not be empty.
template <class Joined>
int64_t spanning_tree(const Tolled& tolled, uint64_t set, Joined joined) {
    int outside[most_cities], neighbour[most_cities];
    int64_t distance[most_cities];
    int count = 0;
    for (int city : native::Members{set}) {
        outside[count] = city;
        distance[count] = endless;
        neighbour[count] = city;
        count++;
    }
    int64_t weight = 0;
    int newest = outside[--count];
    while (count) {
        const int64_t* edges = &tolled.edges[newest * tolled.cities];
        int64_t least = endless;
        int nearest = 0;
        for (int i = 0; i < count; i++) {
            const int64_t edge = edges[outside[i]];
            neighbour[i] = edge < distance[i] ? newest : neighbour[i];
            distance[i] = std::min(distance[i], edge);
            nearest = distance[i] < least ? i : nearest;
            least = std::min(least, distance[i]);
        }
        weight += least;
        newest = outside[nearest];
        joined(newest, neighbour[nearest]);
        count--;
        outside[nearest] = outside[count];
        distance[nearest] = distance[count];
        neighbour[nearest] = neighbour[count];
    }
    return weight;
}

// Where a path through a set could most cheaply turn for home. The set must not be empty.
class WaysHome {
    int best = -1, second = -1;

public:
    WaysHome(const Tolled& tolled, uint64_t set) {
        for (int city : native::Members{set}) {
            const int64_t cost = tolled.step(city, tolled.home);
            if (best < 0 || cost < tolled.step(best, tolled.home)) {
                second = best;
                best = city;
            } else if (second < 0 || cost < tolled.step(second, tolled.home)) {
                second = city;
            }
        }
    }

    // A path cannot end where it starts, unless that is its only city.
    int if_starting_at(int first) const {
        return first == best && second >= 0 ? second : best;
    }
};

// The bound on a whole tour, scaled and with the tolls taken off again. It adds to `surplus` how often the bound's
// steps leave and enter each city, less the once that a tour does.
inline int64_t tour_bound(const Tolled& tolled, Tolls& surplus) {
    auto count_step = [&](int from, int to) {
        surplus.leave[from]++;
        surplus.enter[to]++;
    };
    const int home = tolled.home;
    const uint64_t others = native::bit(home) - 1;
    const int64_t tree = spanning_tree(tolled, others, [&](int a, int b) {
        if (tolled.step(b, a) < tolled.step(a, b))
            std::swap(a, b);
        count_step(a, b);
    });
    const WaysHome ways_home(tolled, others);
    auto both_ends = [&](int first) {
        return tolled.step(home, first) + tolled.step(ways_home.if_starting_at(first), home);
    };
    int first = 0;
    for (int city = 1; city < home; city++)
        if (both_ends(city) < both_ends(first))
            first = city;
    count_step(home, first);
    count_step(ways_home.if_starting_at(first), home);
    for (int city = 0; city <= home; city++) {
        surplus.leave[city]--;
        surplus.enter[city]--;
    }
    return tree + both_ends(first) - tolled.all_tolls;
}

// Raises the tolls of cities that the bound uses too often and lowers the others (subgradient ascent), and returns the
// best tolls met. Any tolls give a true bound, so nothing here can make an answer wrong.
inline Tolls improve_tolls(const Costs& costs, Tolls tolls, int64_t known_length, int attempts) {
    constexpr double first_stride = 1.0, last_stride = 0.02;  // as parts of the gap between the bounds
    constexpr double momentum = 0.5;
    const int cities = costs.size();
    const bool is_two_way = is_symmetric(costs);
    const double shrink = std::pow(last_stride / first_stride, 1.0 / attempts);
    Tolls best_tolls = tolls;
    int64_t best_bound = -endless;
    std::array<double, most_cities> leave_push{}, enter_push{};
    for (double stride = first_stride; attempts-- > 0; stride *= shrink) {
        Tolls surplus;
        const int64_t bound = tour_bound(Tolled(costs, tolls), surplus);
        if (bound > best_bound) {
            best_bound = bound;
            best_tolls = tolls;
        }
        double squares = 0;
        for (int city = 0; city < cities; city++) {
            // Where direction means nothing, a city's two tolls move together.
            const double mean = (surplus.leave[city] + surplus.enter[city]) / 2.0;
            leave_push[city] = momentum * leave_push[city] + (is_two_way ? mean : surplus.leave[city]);
            enter_push[city] = momentum * enter_push[city] + (is_two_way ? mean : surplus.enter[city]);
            squares += leave_push[city] * leave_push[city] + enter_push[city] * enter_push[city];
        }
        if (squares == 0 || bound > (known_length - 1) * scale)
            break;
        const double step = stride * (double(known_length * scale) - bound) / std::max(squares, 1.0);
        auto pushed = [&](int64_t toll, double push) {
            return int64_t(std::clamp<double>(std::round(toll + step * push), -toll_limit, toll_limit));
        };
        for (int city = 0; city < cities; city++) {
            tolls.leave[city] = pushed(tolls.leave[city], leave_push[city]);
            tolls.enter[city] = pushed(tolls.enter[city], enter_push[city]);
        }
    }
    return best_tolls;
}

}  // namespace tsp
