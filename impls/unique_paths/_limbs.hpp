// The rolling row, a vector of limbs at a time. Compiled for each path, so it has no include guard.

using Limbs = Vector<uint64_t>;

constexpr int slice_limbs = lanes<uint64_t>;
constexpr size_t slice_bits = slice_limbs * limb_bits;

// For each limb, the one below it. The first comes from the slice below.
template <size_t... lane>
ALWAYS_INLINE Limbs limbs_below(Limbs lower_slice, Limbs slice, std::index_sequence<lane...>) {
    return Limbs{lower_slice[slice_limbs - 1], slice[lane]...};
}

// Moves one slice of every count down to `row`, from `first_column` on. Needs `lower_slice` as it was a row above.
static void descend_in_limbs(const Grid grid, size_t row, size_t first_column, const Limbs* lower_slice, Limbs* slice) {
    constexpr uint64_t limb_mask = native::bit(limb_bits) - 1;
    Limbs left = {};
    for (size_t column = first_column; column < grid.width; column++) {
        const Limbs below =
            limbs_below(lower_slice[column], slice[column], std::make_index_sequence<slice_limbs - 1>());
        const Limbs above = (slice[column] & limb_mask) + (below >> limb_bits);
        left = (left + above) & grid.if_open(row, column);
        slice[column] = left;
    }
}

// The last cell's limbs, lowest first. They have not been carried.
static std::vector<uint64_t> sweep_limbs(const Grid& grid, native::Runtime& runtime) {
    // At most 2^(row + column) paths reach a cell. So a slice is still 0 wherever that is below its first bit.
    const size_t slices = (grid.height + grid.width - 2) / slice_bits + 1;
    const native::Buffer<uint64_t> words((slices + 1) * grid.width * slice_limbs);
    std::fill_n(words.data(), (slices + 1) * grid.width * slice_limbs, 0);
    Limbs* const lowest = reinterpret_cast<Limbs*>(words.data()) + grid.width;  // below it lies a slice of zeros
    lowest[0][0] = 1;
    for (size_t row = 0; row < grid.height; row++) {
        runtime.stop_if_interrupted();
        for (size_t index = slices; index-- > 0;) {
            const size_t first_column = index * slice_bits > row ? index * slice_bits - row : 0;
            Limbs* slice = lowest + index * grid.width;
            descend_in_limbs(grid, row, first_column, slice - grid.width, slice);
        }
    }
    std::vector<uint64_t> limbs(slices * slice_limbs);
    for (size_t index = 0; index < slices; index++)
        store(&limbs[index * slice_limbs], lowest[(index + 1) * grid.width - 1]);
    return limbs;
}
