// The inner loop of the simplex method. Compiled for each path, so it has no include guard.

// Adds a multiple of one row to another, and returns the sum of the squares of the result.
static double add_multiple(Row& row, double factor, const Row& other) {
    double* const to = row.data();
    const double* const from = other.data();
    const size_t length = row.size();
    Vector<double> squares = {};
    size_t column = 0;
    for (; column + lanes<double> <= length; column += lanes<double>) {
        const Vector<double> sum = load(to + column) + factor * load(from + column);
        store(to + column, sum);
        squares += sum * sum;
    }
    double total = 0;
    for (; column < length; column++) {
        to[column] += factor * from[column];
        total += to[column] * to[column];
    }
    for (int lane = 0; lane < lanes<double>; lane++)
        total += squares[lane];
    return total;
}
