// Finds sets of cities that a fractional tour crosses the edge of less than twice, which no real tour does.
#pragma once

#include "_simplex.hpp"

namespace tsp {

// How much of each road is taken, from the row's city to the column's.
using Flows = std::vector<Row>;

// The cities, in groups that are merged until a cut that is too small shows, or one group is left.
class Groups {
    static constexpr double margin = 1e-4;
    Flows between;  // in both directions together
    std::vector<Cities> members;
    std::vector<int> left;

    bool is_cut_off(int group) const {
        double crossing = 0;
        for (int other : left)
            crossing += other == group ? 0 : between[group][other];
        return crossing < 2 - margin && left.size() > 1;
    }

    void merge(int kept, int gone) {
        left.erase(std::find(left.begin(), left.end(), gone));
        members[kept] |= members[gone];
        for (int other : left)
            between[other][kept] = between[kept][other] += between[gone][other];
    }

    // Two groups that are crossed twice each, and that a whole unit joins, can be put on one side of any cut that is
    // too small (Padberg and Rinaldi, 1990).
    void merge_along_whole_roads() {
        for (int group : std::vector<int>(left)) {
            const auto is_joined = [&](int other) {
                return other != group && between[group][other] > 1 - margin && !is_cut_off(other);
            };
            while (std::count(left.begin(), left.end(), group) && !is_cut_off(group)) {
                const auto other = std::find_if(left.begin(), left.end(), is_joined);
                if (other == left.end())
                    break;
                merge(group, *other);
            }
        }
    }

    // One phase of Stoer and Wagner's method (1997). Take the groups in turn, always the one most tightly joined to
    // those taken. No cut between the last two is smaller than the one round the last, so they can then be merged.
    void merge_the_last_two() {
        std::vector<int> order = left;
        Row joined(between.size());
        for (size_t place = 1; place < order.size(); place++) {
            for (size_t later = place; later < order.size(); later++) {
                joined[order[later]] += between[order[place - 1]][order[later]];
                if (joined[order[later]] > joined[order[place]])
                    std::swap(order[place], order[later]);
            }
        }
        if (is_cut_off(order.back()))
            cut_off.push_back(members[order.back()]);
        merge(order[order.size() - 2], order.back());
    }

public:
    std::vector<Cities> cut_off;

    explicit Groups(const Flows& flows) : between(flows), members(flows.size()), left(flows.size()) {
        for (size_t city = 0; city < flows.size(); city++) {
            members[city][city] = true;
            left[city] = city;
            for (size_t other = 0; other < flows.size(); other++)
                between[city][other] += flows[other][city];
        }
        merge_along_whole_roads();
        for (int group : left)
            if (is_cut_off(group))
                cut_off.push_back(members[group]);
        if (cut_off.empty())
            while (left.size() > 1)
                merge_the_last_two();
    }
};

}  // namespace tsp
