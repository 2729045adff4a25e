// The rows of the sets of keys. Compiled for each path, so it has no include guard.

using Moves = Vector<uint32_t>;

// The sets of one size that can be collected. Locks may leave very few, so they are numbered as they are met.
struct Layer {
    native::Numbering sets;
    native::Buffer<uint32_t> rows;

    Layer(native::Numbering&& numbered, size_t length) : sets(std::move(numbered)), rows(sets.keys.size() * length) {}
};

// Lowers a row to what going on from a stop gives, after `moves` to get there.
ALWAYS_INLINE void go_on_from(const uint32_t* distances, uint32_t moves, uint32_t* row, size_t length) {
    for (size_t lane = 0; lane < length; lane += lanes<uint32_t>)
        store(row + lane, smaller(load(row + lane), moves + load(distances + lane)));
}

// Fills a set's row: take each of its keys as the last, and then go through the locks that they open.
static void fill_row(const Maze& maze, const uint32_t* distances, const Layer& before, uint64_t held, uint32_t* row) {
    const size_t length = row_length(maze);
    for (size_t lane = 0; lane < length; lane += lanes<uint32_t>)
        store(row + lane, Moves{} + unreached);
    for (int last : native::Members{held}) {
        const int others = before.sets.find(held ^ native::bit(last));
        if (others == before.sets.absent)
            continue;
        go_on_from(distances + last * length, before.rows[others * length + last], row, length);
    }
    int open_locks[most_stops];
    int count = 0;
    for (size_t stop = maze.keys; stop < maze.stops.size() - 1; stop++) {
        open_locks[count] = stop;
        count += held >> (maze.cells[maze.stops[stop]] - lock) & 1;
    }
    // One lock can lead to another. So go through them all, and then again through those that this brought nearer.
    uint32_t gone_on_at[most_stops];
    std::fill_n(gone_on_at, count, unreached);
    for (bool went_on = true; went_on;) {
        went_on = false;
        for (int i = 0; i < count; i++) {
            const uint32_t moves = row[open_locks[i]];
            if (moves < gone_on_at[i]) {
                go_on_from(distances + open_locks[i] * length, moves, row, length);
                gone_on_at[i] = moves;
                went_on = true;
            }
        }
    }
}

// The sets with one more key, which is within reach.
static native::Numbering larger_sets(const Maze& maze, const Layer& layer, native::Runtime& runtime) {
    constexpr size_t sets_between_polls = 1 << 14;
    const size_t length = row_length(maze);
    const uint64_t every_key = native::bit(maze.keys) - 1;
    native::Numbering larger(layer.sets.keys.size() + maze.keys);
    for (size_t number = 0; number < layer.sets.keys.size(); number++) {
        if (number % sets_between_polls == 0)
            runtime.stop_if_interrupted();
        const uint64_t held = layer.sets.keys[number];
        for (int next : native::Members{every_key ^ held})
            if (layer.rows[number * length + next] < unreached)
                larger.add(held | native::bit(next));
    }
    return larger;
}

// `distances` has a row for each stop. A walk may pass over a key without taking it, since the order that does take it
// is tried too.
static int collect_keys(const Maze& maze, const uint32_t* distances, native::Runtime& runtime) {
    constexpr size_t lanes_per_task = 1 << 15;
    const size_t length = row_length(maze);
    const size_t sets_per_task = lanes_per_task / length;
    native::Numbering no_keys(1);
    no_keys.add(0);
    auto before = std::make_unique<Layer>(std::move(no_keys), length);
    std::copy_n(distances + (maze.stops.size() - 1) * length, length, before->rows.data());
    for (int size = 1; size <= maze.keys; size++) {
        auto layer = std::make_unique<Layer>(larger_sets(maze, *before, runtime), length);
        if (layer->sets.keys.empty())
            return -1;
        runtime.share_runs(layer->sets.keys.size(), sets_per_task, [&](size_t first, size_t end, int) {
            for (size_t number = first; number < end; number++)
                fill_row(maze, distances, *before, layer->sets.keys[number], &layer->rows[number * length]);
        });
        before = std::move(layer);
    }
    // The walk ends on its last key, so no stop is reached sooner than that.
    return *std::min_element(before->rows.data(), before->rows.data() + length);
}
