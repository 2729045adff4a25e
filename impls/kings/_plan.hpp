// The sizes of everything that the exact count holds. A profile carries a polynomial, whose coefficient of degree k
// counts the placements of k kings so far. A coefficient is cut into limbs for the sweep, and into digits for the join.
#pragma once
#include "_profiles.hpp"

namespace kings {

constexpr size_t pairs_in_batch = 256;
constexpr int digit_bits = 22;  // see _join.hpp

// One profile's polynomial: `limbs` runs of `degrees` words, lowest first.
struct Shape {
    size_t degrees, limbs;

    size_t words() const {
        return degrees * limbs;
    }
};

struct Plan {
    int n, most;  // the side, and the largest k wanted
    int limb_bits;
    std::vector<Shape> shapes;  // after each row of the top half

    // Needs 1 <= side <= largest_side, and most_kings >= 0.
    Plan(int side, int most_kings) : n(side), most(most_kings) {
        // A row adds up at most profiles(n) limbs, and one spare bit takes the carry.
        limb_bits = __builtin_clzll(profiles(n)) - 1;
        for (int rows = 1; rows <= n / 2 + 1; rows++) {
            const int kings_that_fit = (rows + 1) / 2 * ((n + 1) / 2);
            const int bits_for_few_kings = most * std::log2(rows * n) + 2;  // at most cells^k placements
            const size_t bits = std::min(placement_bits(rows - 1, n), bits_for_few_kings);
            const size_t degrees = std::min(most, kings_that_fit) + 1;
            shapes.push_back({native::round_up(degrees, degrees_in_slice), (bits + limb_bits - 1) / limb_bits});
        }
    }

    // For one profile. Odd and even rows take turns in two stores.
    size_t store_words(size_t parity) const {
        size_t words = 0;
        for (size_t row = parity; row < shapes.size(); row += 2)
            words = std::max(words, shapes[row].words());
        return words;
    }

    size_t sweep_words() const {
        return arrays_in_sweep * degrees_in_slice * profiles(n);
    }

    size_t digits(Shape shape) const {
        return (shape.limbs * limb_bits + digit_bits - 1) / digit_bits;
    }

    int useful_threads(int threads) const {
        constexpr int smallest_shared_side = 17;  // below it, starting threads for each row costs more than they save
        return n < smallest_shared_side ? 1 : std::min<int>(threads, shapes.back().words() / degrees_in_slice);
    }

    double bytes(int threads) const {
        const double symmetric_profiles = profiles(n / 2 + 1);  // at most
        const double pairs = (profiles(n) + symmetric_profiles) / 2;
        const double stores = pairs * (store_words(0) + store_words(1)) * sizeof(uint64_t);
        const double lists = 2 * sizeof(MirrorPair) * profiles(n);  // the pairs, and what they are made from
        const double sweep = sweep_words() * sizeof(uint64_t);
        const double digits_of_half = pairs_in_batch * digits(shapes.back()) * shapes.back().degrees;
        const double join = 2 * digits_of_half * sizeof(double);
        return stores + lists + useful_threads(threads) * (sweep + join);
    }
};

}  // namespace kings
