// The distances on a small grid, with a bit for each cell and a lane for each stop that the search starts from.
// Compiled for each path, so it has no include guard.

using Cells = Vector<uint32_t>;  // one row of the grid, in every lane

constexpr int most_flooded_rows = 64;

// The column of walls needs no bit.
inline bool suits_flooding(const Maze& maze) {
    return maze.width - 1 <= 32 && maze.size / maze.width <= most_flooded_rows;
}

// As measure_by_queue, for a maze that suits_flooding.
static void measure_by_flooding(const Maze& maze, uint32_t* distances) {
    const int height = maze.size / maze.width;
    const size_t stops = maze.stops.size();
    uint32_t open[most_flooded_rows] = {}, unlocked[most_flooded_rows];
    for (int row = 0; row < height; row++)
        for (int column = 0; column < maze.width - 1; column++)
            open[row] |= uint32_t(maze.cells[row * maze.width + column] != wall) << column;
    std::copy_n(open, height, unlocked);
    std::vector<std::pair<int, uint32_t>> spots;  // each stop's row, and its bit there
    for (int place : maze.stops) {
        const auto [row, cell] = spots.emplace_back(place / maze.width, native::bit(place % maze.width));
        if (maze.cells[place] >= lock)
            unlocked[row] ^= cell;
    }

    for (size_t first = 0; first < stops; first += lanes<uint32_t>) {
        Cells frontier[most_flooded_rows], unseen[most_flooded_rows];
        for (int row = 0; row < height; row++) {
            frontier[row] = Cells{};
            unseen[row] = Cells{} + open[row];
        }
        for (size_t lane = 0; lane < lanes<uint32_t> && first + lane < stops; lane++) {
            const auto [row, cell] = spots[first + lane];
            frontier[row][lane] = cell;
            unseen[row][lane] ^= cell;
        }
        // Distance is the same both ways, so the lanes can go into the row of the stop that they arrive at.
        uint32_t* arrivals = distances + first;
        const size_t length = row_length(maze);
        for (uint32_t moves = 0;; moves++) {
            for (size_t stop = 0; stop < stops; stop++) {
                const auto [row, cell] = spots[stop];
                const Cells if_seen_now = (unseen[row] & cell) == 0 ? Cells{} + moves : Cells{} + unreached;
                store(arrivals + stop * length, smaller(load(arrivals + stop * length), if_seen_now));
            }
            Cells above = {}, any_new = {};
            for (int row = 1; row < height - 1; row++) {
                const Cells here = frontier[row];
                const Cells reached = (here << 1 | here >> 1 | above | frontier[row + 1]) & unseen[row];
                unseen[row] ^= reached;
                frontier[row] = reached & unlocked[row];
                any_new |= reached;
                above = here;
            }
            if (!has_any_bit(any_new))
                break;
        }
    }
}
