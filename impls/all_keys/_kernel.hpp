// The shortest walk that collects every key, on a graph of the places that matter. docs/kernels.md works an example.
//
// First measure the distances between the stops: the keys, the locks and the start. Then give each set of keys one row,
// which holds the fewest moves in which those keys can be collected and each stop then reached.
#pragma once

#include <optional>

#include "_sets.hpp"
#include "_walk.hpp"

namespace all_keys {

// A row of moves, one for each stop, fills whole cache lines.
inline size_t row_length(const Maze& maze) {
    return native::round_up(maze.stops.size(), native::cache_line / sizeof(uint32_t));
}

// Fills each stop's row with its distances to the others, over anything but walls and locks. It suits any grid.
// After each stop it calls is_enough(cells visited), and ends early if that is true.
template <class IsEnough>
void measure_by_queue(const Maze& maze, uint32_t* distances, native::Runtime& runtime, IsEnough is_enough) {
    std::vector<uint32_t> moves(maze.size);
    std::vector<int> queue;
    queue.reserve(maze.size);
    for (size_t from = 0; from < maze.stops.size(); from++) {
        runtime.stop_if_interrupted();
        std::fill(moves.begin(), moves.end(), unreached);
        queue.assign(1, maze.stops[from]);
        moves[queue[0]] = 0;
        for (size_t next = 0; next < queue.size(); next++) {
            const int place = queue[next];
            for (int to : {place - 1, place + 1, place - maze.width, place + maze.width}) {
                if (maze.cells[to] == wall || moves[to] != unreached)
                    continue;
                moves[to] = moves[place] + 1;
                if (maze.cells[to] < lock)
                    queue.push_back(to);
            }
        }
        for (size_t to = 0; to < maze.stops.size(); to++)
            distances[from * row_length(maze) + to] = moves[maze.stops[to]];
        if (is_enough(queue.size()))
            return;
    }
}

#define VECTOR_CODE "_flood.hpp"
#include "maskbench/contract/native/each_path.hpp"
#define VECTOR_CODE "_key_sets.hpp"
#include "maskbench/contract/native/each_path.hpp"

#define VECTOR_CODE "_best_first.hpp"
#include "maskbench/contract/native/each_path.hpp"

// The distances between the stops. Each search returns the fewest moves, -1 if there is no walk, or gave_up.
// Needs at most most_stops, and a key.
class Graph {
    const Maze maze;
    std::vector<uint32_t> distances;

    // Flooding from a few stops takes microseconds, and a walk beats that only on a grid of hardly any other cells.
    size_t first_steps_of_a_walk(bool floods) const {
        constexpr size_t few_stops = 32, few_cells_for_a_stop = 8, cells_for_a_step = 32;
        const size_t stops = maze.stops.size();
        if (size_t(maze.size) <= few_cells_for_a_stop * stops && stops <= few_stops)
            return 3 * stops * stops;
        return floods && stops <= few_stops ? 0 : stops * stops + maze.size / cells_for_a_step;
    }

public:
    native::Runtime runtime;

    explicit Graph(Maze laid_out) : maze(std::move(laid_out)) {}

    // With `walks_too`, a plain walk gets about a third of the time, and its answer ends the measuring.
    int measure(bool walks_too) {
        const bool floods = portable::suits_flooding(maze);
        std::optional<Walk> walk;
        int moves = gave_up;
        if (const size_t steps = walks_too ? first_steps_of_a_walk(floods) : 0)
            moves = walk.emplace(maze).go_on(steps);
        if (moves != gave_up)
            return moves;
        distances.assign(maze.stops.size() * row_length(maze), unreached);
        if (floods) {
            ON_PATH(runtime, measure_by_flooding)(maze, distances.data());
            return gave_up;
        }
        measure_by_queue(maze, distances.data(), runtime,
                         [&](size_t visited) { return walk && (moves = walk->go_on(visited / 2)) != gave_up; });
        return moves;
    }

    // Both need `measure` to have given up.
    int best_first(size_t most_states) {
        return ON_PATH(runtime, collect_best_first)(maze, distances.data(), most_states, runtime);
    }
    int in_layers() {
        return ON_PATH(runtime, collect_keys)(maze, distances.data(), runtime);
    }
};

}  // namespace all_keys
