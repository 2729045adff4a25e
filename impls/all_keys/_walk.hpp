// A plain breadth-first search over a cell and the keys held, which can be run a little at a time.
//
// It needs no distances. So it is the quickest way where the keys lie close together, or few sets of them can be held.
#pragma once

#include "_maze.hpp"

namespace all_keys {

class Walk {
    static constexpr size_t most_bits = size_t(1) << 28;
    static constexpr size_t cells_cleared_in_a_step = 256, steps_to_start_a_set = 8;
    struct State {
        int place, set;
    };

    const Maze& maze;
    native::Numbering sets{1};
    std::vector<std::vector<bool>> seen;  // by set, and then by place
    std::vector<State> frontier, following;
    int moves = 0;
    int64_t steps_left = 0;

    // Returns false if there is no room for another set.
    bool visit(int place, int set) {
        if (size_t(set) == seen.size()) {
            if (seen.size() * maze.size > most_bits)
                return false;
            seen.emplace_back(maze.size);
            steps_left -= steps_to_start_a_set + maze.size / cells_cleared_in_a_step;
        }
        if (!seen[set][place]) {
            seen[set][place] = true;
            following.push_back({place, set});
        }
        return true;
    }

public:
    explicit Walk(const Maze& maze) : maze(maze) {
        visit(maze.stops.back(), sets.add(0));
    }

    // Goes on for about this many more states. Returns the fewest moves, -1 if there is no walk, or gave_up for now.
    int go_on(size_t steps) {
        const uint64_t every_key = native::bit(maze.keys) - 1;
        for (steps_left += steps; steps_left > 0 && seen.size() == sets.keys.size(); moves++) {
            frontier.swap(following);
            following.clear();
            if (frontier.empty())
                return -1;
            steps_left -= frontier.size();
            for (const auto [place, set] : frontier) {
                const uint64_t held = sets.keys[set];
                if (held == every_key)
                    return moves;
                for (int to : {place - 1, place + 1, place - maze.width, place + maze.width}) {
                    const int cell = maze.cells[to];
                    if (cell == wall || (cell >= lock && !(held & native::bit(cell - lock))))
                        continue;
                    if (!visit(to, key <= cell && cell < lock ? sets.add(held | native::bit(cell - key)) : set))
                        return gave_up;  // for good, since a set now has no cells
                }
            }
        }
        return gave_up;
    }
};

// For a maze with too many stops to measure. It gives up after about a tenth of a second.
inline int walk_alone(const Maze& maze) {
    return Walk(maze).go_on(size_t(1) << 24);
}

}  // namespace all_keys
