// The grid, in the form that the tuned searches walk on.
#pragma once

#include "maskbench/contract/native/kernel.hpp"

namespace all_keys {

// What a cell holds, as in rules.py. A key or a lock has its number added.
constexpr int floor = 0, wall = 1, key = 32, lock = 64;

// Above any walk's length, which is at most 26 keys times 4,001^2 cells. Twice it still fits a lane.
constexpr uint32_t unreached = 1 << 30;

constexpr int most_keys = 26;
constexpr int gave_up = -2;
constexpr size_t most_stops = 512;  // each needs a search of its own

// The rows lie end to end, with walls all round: `width` counts one wall, which a row shares with the next.
// It borrows the cells, which must hold each key exactly once.
struct Maze {
    const uint8_t* cells;
    int size, width, keys;
    std::vector<int> stops;        // their places: the keys by number, then the locks, then the start
    std::vector<uint8_t> key_for;  // by stop, for those that are locks

    Maze() = default;
    Maze(const uint8_t* all_cells, int cell_count, int cells_per_row, int start, int key_count)
        : cells(all_cells), size(cell_count), width(cells_per_row), keys(key_count), stops(keys) {
        for (int place = 0; place < size; place++) {
            if (cells[place] >= lock) {
                stops.push_back(place);
            } else if (cells[place] >= key) {
                stops[cells[place] - key] = place;
            }
        }
        for (int place : stops)
            key_for.push_back(cells[place] % key);
        stops.push_back(start);
    }
};

}  // namespace all_keys
