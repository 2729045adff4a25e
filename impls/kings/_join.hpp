// Joins the two halves of the board: the sum, over profiles, of the product of their two polynomials.
// Compiled for each path, so it has no include guard.
//
// Cut into digits, a batch of polynomials is a matrix with a row for each profile, and the sum is a matrix product.
// Doubles multiply fastest, and are exact here: two 22-bit digits, times 2 for a mirror pair, summed 256 times, stay
// below 2^53.

// The product is built a tile at a time. Twelve vectors of sums leave four registers on the narrowest path.
constexpr size_t tile_height = 4;
constexpr size_t tile_vectors = 3;
constexpr size_t tile_width = tile_vectors * lanes<double>;
static_assert(tile_width <= widest_panel);

// How far this pair's coefficients must be moved down.
ALWAYS_INLINE size_t degrees_to_skip(const Half& half, const Batch& batch, size_t pair) {
    return half.is_bottom ? std::min<size_t>(batch.kings[pair], half.shape.degrees) : 0;
}

// Lists the digits that are not zero throughout the batch, by ascending degree.
static void list_columns(const Half& half, const Batch& batch, Panels& panels) {
    const Shape shape = half.shape;
    uint64_t* any_bits = panels.any_bits.data();
    std::fill_n(any_bits, shape.words(), 0);
    for (size_t pair = 0; pair < batch.count; pair++) {
        const uint64_t* polynomial = half.polynomials + pair * shape.words();
        const size_t skip = degrees_to_skip(half, batch, pair);
        for (size_t limb = 0; limb < shape.words(); limb += shape.degrees)
            for (size_t degree = skip; degree < shape.degrees; degree++)
                any_bits[limb + degree - skip] |= polynomial[limb + degree];
    }
    panels.columns.clear();
    for (int degree = 0; degree < int(shape.degrees) && degree <= batch.most; degree++) {
        for (int place = 0; place < int(shape.limbs) * batch.limb_bits; place += digit_bits) {
            const int limb = place / batch.limb_bits;
            const int offset = place % batch.limb_bits;
            const bool spans = offset + digit_bits > batch.limb_bits && limb + 1 < int(shape.limbs);
            const Column column{degree, place / digit_bits, int(limb * shape.degrees) + degree, offset, spans};
            if (column.read(any_bits, shape, batch.limb_bits))
                panels.columns.push_back(column);
        }
    }
}

// Lays the digits out by panel of `width` columns, then by pair: the order in which the product reads them.
template <size_t width>
static void pack(const Half& half, const Batch& batch, Panels& panels) {
    list_columns(half, batch, panels);
    const auto& columns = panels.columns;
    const size_t count = columns.size();
    for (size_t pair = 0; pair < batch.count; pair++) {
        const size_t skip = degrees_to_skip(half, batch, pair);
        const int degrees = half.shape.degrees - skip;
        const int copies = half.is_bottom && batch.pairs[pair].rank != batch.pairs[pair].mirror ? 2 : 1;
        const uint64_t* polynomial = half.polynomials + pair * half.shape.words() + skip;
        for (size_t first = 0; first < count; first += width) {
            double* digits = &panels.digits[first * batch.count + pair * width];
            for (size_t i = 0; i < width; i++) {
                const bool is_held = first + i < count && columns[first + i].degree < degrees;
                digits[i] = is_held ? copies * columns[first + i].read(polynomial, half.shape, batch.limb_bits) : 0;
            }
        }
    }
}

// The product of two panels, summed over `count` pairs.
ALWAYS_INLINE void multiply(const double* top, const double* bottom, size_t count,
                            double tile[tile_height][tile_width]) {
    Vector<double> sums[tile_height][tile_vectors] = {};
    for (size_t pair = 0; pair < count; pair++) {
        for (size_t row = 0; row < tile_height; row++)
            for (size_t i = 0; i < tile_vectors; i++)
                sums[row][i] += top[row] * load(bottom + i * lanes<double>);
        top += tile_height;
        bottom += tile_width;
    }
    for (size_t row = 0; row < tile_height; row++)
        for (size_t i = 0; i < tile_vectors; i++)
            store(&tile[row][i * lanes<double>], sums[row][i]);
}

// Adds one batch's products to the joiner's sums.
static void join(const Half& top, const Half& bottom, const Batch& batch, Joiner& joiner) {
    pack<tile_height>(top, batch, joiner.top);
    pack<tile_width>(bottom, batch, joiner.bottom);
    const auto& down = joiner.top.columns;
    const auto& across = joiner.bottom.columns;
    for (size_t j = 0; j < across.size(); j += tile_width) {
        for (size_t i = 0; i < down.size() && down[i].degree + across[j].degree <= batch.most; i += tile_height) {
            double tile[tile_height][tile_width];
            multiply(&joiner.top.digits[i * batch.count], &joiner.bottom.digits[j * batch.count], batch.count, tile);
            for (size_t row = 0; row < tile_height && i + row < down.size(); row++) {
                for (size_t column = 0; column < tile_width && j + column < across.size(); column++) {
                    const int k = down[i + row].degree + across[j + column].degree;
                    const int digit = down[i + row].digit + across[j + column].digit;
                    if (k <= batch.most)
                        joiner.sums[digit * (batch.most + 1) + k] += uint64_t(int64_t(tile[row][column]));
                }
            }
        }
    }
}
