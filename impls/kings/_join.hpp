// Joins the two halves of the board: the sum, over profiles, of the product of their two polynomials.
// Included once per vector path, so it has no include guard.
//
// Cut into digits, a batch of polynomials is a matrix with a row for each profile, and the sum is a matrix product.
// Doubles multiply fastest, and are exact here: two 22-bit digits, times 2 for a mirror pair, summed 256 times.

typedef double Doubles __attribute__((vector_size(32)));

// The digits that are not zero throughout the batch, by ascending degree. With `unshifted`, degrees leave out the
// profile's own kings, which the other half counts too.
static void list_columns(const Half& half, const Batch& batch, bool unshifted, Panels& panels) {
    const Shape shape = half.shape;
    uint64_t* any = panels.any.data();
    std::fill_n(any, shape.words(), 0);
    for (size_t p = 0; p < batch.count; p++) {
        const size_t skip = std::min<size_t>(unshifted * batch.kings[p], shape.degrees);
        for (size_t start = 0; start < shape.words(); start += shape.degrees)
            for (size_t d = skip; d < shape.degrees; d++) any[start + d - skip] |= half.payloads[p * shape.words() + start + d];
    }
    panels.columns.clear();
    for (int degree = 0; degree < int(shape.degrees) && degree <= batch.most; degree++)
        for (int bit = 0; bit < int(shape.limbs) * batch.radix; bit += digit_bits) {
            const int limb = bit / batch.radix, offset = bit % batch.radix;
            const bool straddles = offset + digit_bits > batch.radix && limb + 1 < int(shape.limbs);
            const Column column{degree, bit / digit_bits, int(limb * shape.degrees) + degree, offset, straddles};
            if (column.read(any, shape, batch.radix)) panels.columns.push_back(column);
        }
}

// Lays the digits out as [panel][profile][width], the order in which the product reads them.
template <size_t width>
static void pack(const Half& half, const Batch& batch, bool unshifted, Panels& panels) {
    list_columns(half, batch, unshifted, panels);
    const size_t columns = panels.columns.size();
    for (size_t p = 0; p < batch.count; p++) {
        const int skip = unshifted * batch.kings[p], copies = unshifted && batch.pairs[p].rank != batch.pairs[p].mirror ? 2 : 1;
        const uint64_t* payload = half.payloads + p * half.shape.words();
        for (size_t first = 0; first < columns; first += width)
            for (size_t i = 0; i < width; i++) {
                const bool held = first + i < columns && panels.columns[first + i].degree + skip < int(half.shape.degrees);
                panels.digits[first * batch.count + p * width + i] =
                    held ? copies * panels.columns[first + i].read(payload + skip, half.shape, batch.radix) : 0;
            }
    }
}

// Adds one batch's products to sums[digit][k].
static void join(const Half& top, const Half& bottom, const Batch& batch, Joiner& joiner) {
    constexpr size_t down = 4, across = 12;  // twelve vectors of sums, which leaves four registers
    pack<down>(top, batch, false, joiner.top);
    pack<across>(bottom, batch, true, joiner.bottom);
    const auto &left = joiner.top.columns, &right = joiner.bottom.columns;
    for (size_t j = 0; j < right.size(); j += across)
        for (size_t i = 0; i < left.size() && left[i].degree + right[j].degree <= batch.most; i += down) {
            const double* a = &joiner.top.digits[i * batch.count];
            const Doubles* b = reinterpret_cast<const Doubles*>(&joiner.bottom.digits[j * batch.count]);
            Doubles tile[down][across / 4] = {};
            for (size_t p = 0; p < batch.count; p++, a += down, b += across / 4)
                for (size_t r = 0; r < down; r++)
                    for (size_t c = 0; c < across / 4; c++) tile[r][c] += a[r] * b[c];
            double products[down][across];
            for (size_t r = 0; r < down; r++)
                for (size_t c = 0; c < across / 4; c++) std::memcpy(&products[r][4 * c], &tile[r][c], sizeof(Doubles));
            for (size_t r = 0; r < down && i + r < left.size(); r++)
                for (size_t c = 0; c < across && j + c < right.size(); c++) {
                    const Column &x = left[i + r], &y = right[j + c];
                    if (x.degree + y.degree <= batch.most)
                        joiner.sums[(x.digit + y.digit) * (batch.most + 1) + x.degree + y.degree] += uint64_t(int64_t(products[r][c]));
                }
        }
}
