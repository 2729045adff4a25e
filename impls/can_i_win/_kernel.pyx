"""Python's way into the tuned kernel in _game.hpp."""

from libcpp.vector cimport vector

from maskbench.contract.native.runtime cimport Runtime, runtime_from

from maskbench.contract.native.runtime import runtime_settings
from maskbench.contract.resources import require_memory


cdef extern from "_game.hpp" namespace "can_i_win" nogil:
    double game_bytes "can_i_win::bytes_needed"(const vector[int]& numbers, int goal) except +
    vector[int] wins_each(const vector[int]& numbers, const vector[int]& goals, Runtime runtime) except +


def bytes_needed(numbers, int goal):
    return game_bytes(numbers, goal)


def first_player_wins(vector[int] numbers, vector[int] goals, threads=None):
    """For each goal from 1 to the sum of the ascending numbers: can the player to move force a win?"""
    if numbers.size() > 26 and goals.size():  # fewer take a few megabytes at most
        require_memory(game_bytes(numbers, max(goals)))
    cdef Runtime runtime = runtime_from(runtime_settings(threads))
    cdef vector[int] answers
    with nogil:
        answers = wins_each(numbers, goals, runtime)
    return [answer != 0 for answer in answers]
