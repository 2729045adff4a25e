// The dual simplex method (Lemke, 1954) on a dense tableau, for the linear programme in _cuts.hpp.
//
// It works in floating point, and only guides that search. Whatever it suggests is proved again in whole numbers.
#pragma once

#include <bitset>

#include "_costs.hpp"

namespace tsp {

constexpr int most_cities_for_cuts = 256;
using Cities = std::bitset<most_cities_for_cuts>;

// How much of one road is taken, or else how much of all the roads out of a set of cities, which is a cut.
struct Variable {
    int from = -1, to = -1;
    Cities inside;
    double low = 0, high = 1, value = 0;

    bool is_road() const {
        return from >= 0;
    }
    bool is_free() const {
        return low < high;
    }
    // Returns the way in which it can move off the bound that it is at: 1 for up, -1 for down, and 0 for neither.
    int direction() const {
        return !is_free() ? 0 : value == low ? 1 : -1;
    }
    double shortfall() const {
        return std::clamp(value, low, high) - value;
    }
};

using Row = std::vector<double>;

#define VECTOR_CODE "_row_sums.hpp"
#include "maskbench/contract/native/each_path.hpp"

// Each nonbasic variable is at a bound, and each basic one is its row's sum of multiples of those.
class Simplex {
    static constexpr double tolerance = 1e-7, negligible = 1e-11;
    native::Runtime& runtime;
    decltype(&portable::add_multiple) add_multiple;
    std::vector<Row> rows;
    Row squares;  // by row: the sum of its squares
    Row prices;   // by nonbasic variable: what a unit more of it costs
    Row directions;
    int stuck_row = -1;  // one that nothing can bring within its bounds

    // Returns the row that is farthest outside its bounds for its length, or -1 if none is.
    int leaving_row() const {
        int chosen = -1;
        double most = 0;
        for (size_t row = 0; row < rows.size(); row++) {
            const double shortfall = basic[row].shortfall(), merit = shortfall * shortfall / (1 + squares[row]);
            if (std::abs(shortfall) > tolerance && merit > most) {
                most = merit;
                chosen = row;
            }
        }
        return chosen;
    }

    // Returns the column that mends the row most cheaply, or -1 if none helps.
    int entering_column(int row) const {
        const double sign = std::copysign(1, basic[row].shortfall());
        int chosen = -1;
        double least = std::numeric_limits<double>::max();
        for (size_t column = 0; column < prices.size(); column++) {
            const double help = sign * directions[column] * rows[row][column];
            // The tolerance that is added here gives a tie to the larger pivot, which rounds less.
            const double price = std::abs(prices[column]) + tolerance;
            if ((help > tolerance) & (price < least * help)) {
                least = price / help;
                chosen = column;
            }
        }
        return chosen;
    }

    void move(int column, double step) {
        for (size_t row = 0; row < rows.size(); row++)
            basic[row].value += step * rows[row][column];
        nonbasic[column].value += step;
        cost += step * prices[column];
    }

    // Brings a basic variable to its bound and swaps it with a nonbasic one. Returns how many entries that touched.
    size_t pivot(int row, int column) {
        Row& pivot_row = rows[row];
        const double inverse = 1 / pivot_row[column];
        const double bound = std::clamp(basic[row].value, basic[row].low, basic[row].high);
        move(column, basic[row].shortfall() * inverse);
        basic[row].value = bound;
        std::swap(basic[row], nonbasic[column]);
        directions[column] = nonbasic[column].direction();
        pivot_row[column] = -1;
        for (double& entry : pivot_row)
            entry *= -inverse;
        squares[row] = add_multiple(pivot_row, 0, pivot_row);
        add_multiple(prices, std::exchange(prices[column], 0), pivot_row);
        size_t changed = 8;  // choosing and preparing the pivot take about as long as so many rows
        for (size_t other = 0; other < rows.size(); other++) {
            const double factor = int(other) == row ? 0 : std::exchange(rows[other][column], 0);
            if (std::abs(factor) > negligible) {
                squares[other] = add_multiple(rows[other], factor, pivot_row);
                changed++;
            }
        }
        return changed * prices.size();
    }

public:
    std::vector<Variable> basic, nonbasic;
    double cost = 0;  // which no solution is below

    // The roads start untaken, and no price may be negative.
    Simplex(std::vector<Variable> roads, Row their_prices, native::Runtime& runtime)
        : runtime(runtime),
          add_multiple(ON_PATH(runtime, add_multiple)),
          prices(std::move(their_prices)),
          directions(prices.size(), 1),
          nonbasic(std::move(roads)) {}

    size_t entries() const {
        return rows.size() * prices.size();
    }

    // Adds a variable that is the sum of those for which is_counted is true.
    template <class IsCounted>
    void add_sum(Variable sum, IsCounted is_counted) {
        Row row(prices.size());
        for (size_t column = 0; column < row.size(); column++) {
            row[column] = is_counted(nonbasic[column]);
            sum.value += row[column] * nonbasic[column].value;
        }
        for (size_t other = 0; other < rows.size(); other++) {
            if (is_counted(basic[other])) {
                add_multiple(row, 1, rows[other]);
                sum.value += basic[other].value;
            }
        }
        squares.push_back(add_multiple(row, 0, row));
        rows.push_back(std::move(row));
        basic.push_back(sum);
    }

    // Pivots until every bound holds, and returns whether they do. It stops early once the cost is above `enough`.
    bool optimise(double enough, size_t most_pivots, double& work) {
        stuck_row = -1;
        for (size_t pivots = 0; pivots < most_pivots && cost <= enough; pivots++) {
            runtime.stop_if_interrupted();
            const int row = leaving_row();
            if (row < 0)
                return true;
            const int column = entering_column(row);
            if (column < 0) {
                stuck_row = row;
                break;
            }
            work += pivot(row, column);
        }
        return false;
    }

    bool is_infeasible() const {
        return stuck_row >= 0;
    }

    // Calls visit(cut, price) for the cuts that have one. If there is no solution, the prices can raise the cost
    // without end, and they are taken well past `enough`.
    template <class Visit>
    void for_each_priced_cut(double enough, Visit visit) const {
        const double stride = is_infeasible() ? 2 * (enough - cost + 1) / basic[stuck_row].shortfall() : 0;
        for (size_t column = 0; column < prices.size(); column++)
            if (!nonbasic[column].is_road())
                visit(nonbasic[column], prices[column] - (stride ? stride * rows[stuck_row][column] : 0));
        if (stride && !basic[stuck_row].is_road())
            visit(basic[stuck_row], stride);
    }

    // The variables are numbered with the basic ones first.
    const Variable& operator[](size_t number) const {
        return number < basic.size() ? basic[number] : nonbasic[number - basic.size()];
    }
    size_t size() const {
        return basic.size() + nonbasic.size();
    }

    void fix(size_t number, double value) {
        if (number < basic.size()) {
            basic[number].low = basic[number].high = value;
            return;
        }
        const size_t column = number - basic.size();
        if (nonbasic[column].value != value)
            move(column, value - nonbasic[column].value);
        nonbasic[column].low = nonbasic[column].high = nonbasic[column].value = value;
        directions[column] = 0;
    }

    // Drops the nonbasic roads that are fixed at 0, and the cuts that hold with room to spare. This renumbers the rest.
    void tidy() {
        std::vector<size_t> kept;
        auto keep_only = [&](auto& items) {
            if (kept.size() == items.size())
                return;
            for (size_t place = 0; place < kept.size(); place++)
                std::swap(items[place], items[kept[place]]);
            items.resize(kept.size());
        };
        for (size_t row = 0; row < rows.size(); row++)
            if (basic[row].is_road() || !basic[row].is_free() || basic[row].value < basic[row].low + 0.1)
                kept.push_back(row);
        keep_only(rows);
        keep_only(basic);
        keep_only(squares);
        kept.clear();
        for (size_t column = 0; column < prices.size(); column++)
            if (nonbasic[column].high > 0)
                kept.push_back(column);
        for (Row& row : rows)
            keep_only(row);
        keep_only(nonbasic);
        keep_only(prices);
        keep_only(directions);
    }
};

}  // namespace tsp
