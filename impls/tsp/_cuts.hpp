// Branch and cut (Dantzig, Fulkerson and Johnson, 1954; Padberg and Rinaldi, 1991). It needs no table of sets.
//
// Let each road be taken in part. Every city is left once and entered once, and every set of cities is left at least
// once. The cheapest such flow bounds every tour. Where that settles nothing, one road is first taken and then banned.
//
// The answer is exact whatever the simplex method rounds. A branch is dropped only on a proof in whole numbers, or when
// all its roads are decided.
#pragma once

#include <random>

#include "_good_tours.hpp"

namespace tsp {

class BranchAndCut {
    using Wide = __int128;
    static constexpr int64_t unit = 1 << 20;  // prices are rounded to whole multiples of 1 / unit
    struct OutOfWork {};

    const Costs& costs;
    const int cities;
    const bool is_two_way;  // a road then stands for both directions, and a tour crosses each cut twice
    const double most_work;
    native::Runtime& runtime;
    double work = 0;
    int tours_tried = 0;
    Tour best;
    int64_t best_length = std::numeric_limits<int64_t>::max();

    bool crosses(const Variable& road, const Cities& inside) const {
        const bool starts_inside = inside[road.from];
        return (starts_inside != inside[road.to]) & (starts_inside | is_two_way);
    }

    void add_cut(Simplex& simplex, const Cities& inside, bool is_exact) const {
        const double least = is_two_way ? 2 : 1;
        const Variable cut{-1, -1, inside, least, is_exact ? least : std::numeric_limits<double>::infinity()};
        simplex.add_sum(cut, [&](const Variable& each) { return each.is_road() && crosses(each, inside); });
    }

    Simplex first_programme() const {
        // Equal costs would make the method stall. These nudges lower a whole tour by less than a quarter.
        std::minstd_rand draw;
        std::vector<Variable> roads;
        Row prices;
        for (int from = 0; from < cities; from++) {
            for (int to = is_two_way ? from : 0; to < cities; to++) {
                if (to != from) {
                    roads.push_back({from, to, {}});
                    prices.push_back(costs[from][to] - 0.25 / cities * draw() / draw.max());
                }
            }
        }
        Simplex simplex(std::move(roads), std::move(prices), runtime);
        for (int city = 0; city < cities; city++) {
            add_cut(simplex, Cities().set(city), true);
            if (!is_two_way)
                add_cut(simplex, ~Cities().set(city), true);
        }
        return simplex;
    }

    // Returns the cost above which a programme is expected to hold no shorter tour, with room for its rounding.
    double enough() const {
        return best_length * (1 + 1e-10) - 0.9;
    }

    // Returns whether no tour of this branch is shorter than the best. If not, it fixes the roads that such a tour
    // cannot take, or cannot do without.
    //
    // Give each cut a price, and take that off the cost of every road that crosses it. A tour's length is then its
    // roads' net costs, and each cut's price times its crossings. Each of those terms is at least what is added up
    // here. That holds for any prices, if only those of cuts that may be crossed more often are not negative.
    bool is_ruled_out(Simplex& simplex) {
        std::vector<std::pair<const Cities*, Wide>> priced;
        Wide bound = 0;
        simplex.for_each_priced_cut(enough(), [&](const Variable& cut, double price) {
            if (std::abs(price) < 0x1p80 && (cut.is_free() ? price > 0 : price != 0)) {
                priced.emplace_back(&cut.inside, Wide(price * unit));
                bound += priced.back().second * int(cut.low);
            }
        });
        std::vector<Wide> net_costs(simplex.size());
        for (size_t number = 0; number < simplex.size(); number++) {
            if (const Variable& road = simplex[number]; road.is_road()) {
                Wide net = Wide(costs[road.from][road.to]) * unit;
                for (const auto& [inside, price] : priced)
                    net -= crosses(road, *inside) ? price : 0;
                bound += net * int(net < 0 ? road.high : road.low);
                net_costs[number] = net;
            }
        }
        work += 8.0 * priced.size() * simplex.size();
        const Wide room = Wide(best_length - 1) * unit - bound;
        if (room < 0)
            return true;
        for (size_t number = simplex.basic.size(); number < simplex.size(); number++)
            if (const Wide net = net_costs[number]; simplex[number].is_free() && (net > room || -net > room))
                simplex.fix(number, net < 0);
        return false;
    }

    Flows flows_of(const Simplex& simplex) const {
        Flows flows(cities, Row(cities));
        for (size_t number = 0; number < simplex.size(); number++)
            if (const Variable& road = simplex[number]; road.is_road())
                flows[road.from][road.to] = std::clamp(road.value, road.low, road.high);
        return flows;
    }

    void try_tour_along(const Flows& flows) {
        const Tour tour = improved(costs, tour_along(costs, flows, is_two_way, tours_tried++ % cities));
        work += 100.0 * cities * cities;
        if (const int64_t length = length_of(costs, tour); length < best_length) {
            best = tour;
            best_length = length;
        }
    }

    // Returns the numbers of a few undecided roads, those that are taken about half first.
    static std::vector<int> roads_in_doubt(const Simplex& simplex) {
        constexpr size_t most = 8;
        std::vector<std::pair<double, int>> roads;
        for (size_t number = 0; number < simplex.size(); number++)
            if (const Variable& road = simplex[number]; road.is_road() && road.is_free())
                roads.emplace_back(std::abs(road.value - 0.5), number);
        std::partial_sort(roads.begin(), roads.begin() + std::min(most, roads.size()), roads.end());
        std::vector<int> numbers;
        for (size_t place = 0; place < std::min(most, roads.size()) && (!place || roads[place].first < 0.499); place++)
            numbers.push_back(roads[place].second);
        return numbers;
    }

    // Tries a road both ways for a few pivots, and returns the product of how much each raises the cost.
    double merit_of(const Simplex& simplex, int road) {
        constexpr size_t pivots = 12;
        double merit = 1;
        for (int taken : {0, 1}) {
            Simplex trial = simplex;
            trial.fix(road, taken);
            trial.optimise(enough(), pivots, work);
            const double cost = trial.is_infeasible() ? enough() : std::min(enough(), trial.cost);
            merit *= std::max(0.0, cost - simplex.cost) + 1e-6;
            work += simplex.entries();
        }
        return merit;
    }

    // Adds cuts and looks for tours, for as long as either helps. Returns whether the branch is still open.
    bool tighten(Simplex& simplex) {
        constexpr int most_rounds = 200;  // in case rounding keeps a cut from ever holding
        for (int round = 0; round < most_rounds; round++) {
            runtime.stop_if_interrupted();
            if (work > most_work)
                throw OutOfWork{};
            const bool is_solved = simplex.optimise(enough(), 20 * simplex.basic.size(), work);
            if (!is_solved && is_ruled_out(simplex))
                return false;
            const Flows flows = flows_of(simplex);
            try_tour_along(flows);
            if (is_ruled_out(simplex))
                return false;
            simplex.tidy();
            const std::vector<Cities> cut_off = is_solved ? Groups(flows).cut_off : std::vector<Cities>();
            if (cut_off.empty())
                break;
            for (const Cities& inside : cut_off)
                add_cut(simplex, inside, false);
        }
        return true;
    }

    // Only a road that is taken goes a level deeper, so there are few levels.
    void search(Simplex simplex) {
        while (tighten(simplex)) {
            const std::vector<int> roads = roads_in_doubt(simplex);
            if (roads.empty()) {
                try_tour_along(flows_of(simplex));
                return;
            }
            std::vector<double> merits;
            for (int road : roads)
                merits.push_back(merit_of(simplex, road));
            const int chosen = roads[std::max_element(merits.begin(), merits.end()) - merits.begin()];
            Simplex taking_it = simplex;
            taking_it.fix(chosen, 1);
            search(std::move(taking_it));
            simplex.fix(chosen, 0);
        }
    }

public:
    // Needs 3 cities or more, and positive costs.
    BranchAndCut(const Costs& costs, double most_work, native::Runtime& runtime)
        : costs(costs), cities(costs.size()), is_two_way(is_symmetric(costs)), most_work(most_work), runtime(runtime) {}

    Tour run() {
        try {
            search(first_programme());
        } catch (const OutOfWork&) {
            return {};
        }
        return best;
    }
};

// Taking one amount off every cost, or dividing them all by one, leaves the same tour shortest. In the largest unit
// that does, a bound within 1 of a tour's length proves it.
inline Costs in_largest_unit(Costs costs) {
    int64_t least = costs[0][1], divisor = 0;
    for (size_t from = 0; from < costs.size(); from++) {
        costs[from][from] = costs[0][1];
        for (int64_t cost : costs[from]) {
            least = std::min(least, cost);
            divisor = divisor == 1 ? 1 : std::gcd(divisor, cost - costs[0][1]);
        }
    }
    for (auto& row : costs)
        for (int64_t& cost : row)
            cost = 1 + (divisor > 1 ? (cost - least) / divisor : cost - least);
    return costs;
}

// Returns a shortest tour, or an empty one if that takes more work than this, in entries of the tableau. Needs 3 to
// most_cities_for_cuts cities, and costs within 2^52 of 0, so that no length overflows.
inline Tour search_by_cuts(const Costs& costs, double most_work, native::Runtime runtime) {
    const Costs plain = in_largest_unit(costs);
    return BranchAndCut(plain, most_work, runtime).run();
}

}  // namespace tsp
