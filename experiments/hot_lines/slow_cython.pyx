# distutils: language = c++
# cython: language_level = 3, boundscheck = False, wraparound = False, cdivision = True
"""Ten slow Cython functions of an array of numbers. In each, the line that was made slow is marked."""

from libc.math cimport pow
from libc.string cimport memset
from libcpp.algorithm cimport sort
from libcpp.map cimport map as ordered_map
from libcpp.vector cimport vector

import numpy as np


def untyped_total(const long[::1] items):
    cdef Py_ssize_t place, turn
    cdef object total = 0
    for turn in range(100):
        for place in range(items.shape[0]):
            total = total + <object>items[place]  # hot
    return total


def numpy_call_in_a_loop(const long[::1] items):
    cdef double total = 0
    cdef long item
    for place in range(items.shape[0]):
        item = items[place] % 1000
        total += np.sqrt(item)  # hot
    return int(total)


def search_in_a_list(const long[::1] items):
    cdef list seen = []
    for place in range(items.shape[0]):
        item = int(items[place])
        if item not in seen:  # hot
            seen.append(item)
    return len(seen)


def sort_in_a_loop(const long[::1] items):
    cdef vector[long] copy
    cdef long total = 0
    for place in range(100):
        copy.assign(&items[0], &items[0] + items.shape[0])
        sort(copy.begin(), copy.end())  # hot
        total += copy[place]
    return total


def erase_from_the_front(const long[::1] items):
    cdef vector[long] queue
    cdef long total = 0
    for place in range(5 * items.shape[0]):
        queue.push_back(items[place % items.shape[0]])
    while not queue.empty():
        total += queue.front()
        queue.erase(queue.begin())  # hot
    return total


def power_of_floats(const long[::1] items):
    cdef double total = 0, scaled
    for turn in range(100):
        for place in range(items.shape[0]):
            scaled = items[place] / 1e6
            total += pow(scaled + turn, 1.7)  # hot
    return int(total)


def table_cleared_each_time(const long[::1] items):
    cdef vector[long] table = vector[long](20_000)
    cdef long total = 0
    for place in range(items.shape[0]):
        memset(table.data(), 0, 8 * table.size())  # hot
        table[items[place] % 20_000] = place
        total += table[total % 20_000]
    return total


def map_as_a_table(const long[::1] items):
    cdef ordered_map[long, long] counts
    cdef long key
    for turn in range(50):
        for place in range(items.shape[0]):
            key = items[place] % 1000
            counts[key] += 1  # hot
    return counts.size()


cdef long digit_sum(long value):
    return sum(map(int, str(value)))  # hot


def text_in_a_helper(const long[::1] items):
    cdef long total = 0
    for place in range(items.shape[0]):
        total += digit_sum(items[place])
    return total


def view_taken_in_a_loop(items):
    cdef const long[::1] view
    cdef long total = 0
    cdef Py_ssize_t place
    for place in range(len(items)):
        view = items  # hot
        total += view[place]
    return total


CASES = (
    untyped_total, numpy_call_in_a_loop, search_in_a_list, sort_in_a_loop, erase_from_the_front,
    power_of_floats, table_cleared_each_time, map_as_a_table, text_in_a_helper, view_taken_in_a_loop,
)
