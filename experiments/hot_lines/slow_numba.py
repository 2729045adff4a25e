# mypy: ignore-errors
"""Ten slow Numba functions of an array of numbers. In each, the line that was made slow is marked."""

import math

import numpy as np
from numba import njit, prange


@njit
def sort_in_a_loop(items):
    total = 0
    for place in range(200):
        ordered = np.sort(items)  # hot
        total += ordered[place]
    return total


@njit
def search_in_an_array(items):
    count = 0
    for place in range(len(items)):
        wanted = items[place] + 1
        count += np.sum(items == wanted) > 0  # hot
    return count


@njit
def array_grown_by_copying(items):
    kept = np.empty(0, np.int64)
    for item in items:
        if item % 2:
            kept = np.append(kept, item)  # hot
    return len(kept)


@njit
def table_made_each_time(items):
    total = 0
    for item in items:
        table = np.zeros(20_000, np.int64)  # hot
        table[item % 20_000] = item
        total += table[total % 20_000]
    return total


@njit
def power_of_floats(items):
    total = 0.0
    for _ in range(100):
        for item in items:
            scaled = item / 1e6
            total += math.pow(scaled, 1.7)  # hot
    return int(total)


@njit
def pop_from_the_front(items):
    queue, total = [item for _ in range(10) for item in items], 0
    while queue:
        item = queue.pop(0)  # hot
        total += item
    return total


@njit
def dict_as_a_table(items):
    counts, total = {0: 0}, 0
    for _ in range(50):
        for item in items:
            key = item % 1000
            counts[key] = counts.get(key, 0) + 1  # hot
            total += key
    return total + len(counts)


@njit
def digit_sum(value):
    return sum([ord(digit) - 48 for digit in str(value)])  # hot


@njit
def text_in_a_helper(items):
    total = 0
    for item in items:
        total += digit_sum(item)
    return total


@njit
def down_the_columns(items):
    table, total = np.ones((2048, 2048), np.int32), 0
    for _ in range(3):
        for column in range(2048):
            for row in range(2048):
                total += table[row, column]  # hot
    return total + items[0]


@njit(parallel=True)
def sines_in_parallel(items):
    results = np.empty(len(items))
    for place in prange(len(items)):
        value = float(items[place])
        for _ in range(200):
            value = math.sin(value) + 1  # hot
        results[place] = value
    return int(results.sum())


CASES = (
    *(sort_in_a_loop, search_in_an_array, array_grown_by_copying, table_made_each_time, power_of_floats),
    *(pop_from_the_front, dict_as_a_table, text_in_a_helper, down_the_columns, sines_in_parallel),
)
