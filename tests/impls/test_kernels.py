"""The tuned kernels, on every path and at their boundaries."""

import hashlib
import math
import signal
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from impls.all_keys.workloads import scattered
from impls.can_i_win import table as game_table
from impls.can_i_win._kernel import first_player_wins
from impls.can_i_win.explain import explain
from impls.can_i_win.workloads import HARD_TOTALS
from impls.kings import table as kings_table
from impls.kings._kernel import count_bits, evaluate_at
from impls.partition.workloads import typical
from maskbench import OutOfRange, solver
from maskbench.contract import masks
from maskbench.system.checkout import ROOT

PUBLISHED_BYTES = 74_052  # of rows 0 to 26 of OEIS A193580 (Kai Liang, 2025)
PUBLISHED_SHA256 = "67cd1712c0c3147f5f500c5e7bd2037b6a8df160f0ead3d433a66b86d0dd4c2b"
B_FILE = ROOT / "reports/kings-b-file.txt"


def published_row(n):
    terms = [int(line.split()[1]) for line in B_FILE.read_text().splitlines()]
    start = sum(((side + 1) // 2) ** 2 + 1 for side in range(n))
    return terms[start : start + ((n + 1) // 2) ** 2 + 1]


def test_b_file_starts_with_the_published_record():
    assert hashlib.sha256(B_FILE.read_bytes()[:PUBLISHED_BYTES]).hexdigest() == PUBLISHED_SHA256


def test_whole_judge_range_agrees():
    solvers = [solver("can-i-win", name) for name in ("cython_dense", "cython_bitsliced", "numba_bitsliced")]
    for n in range(1, 21):
        for total in range(301):
            assert len({solve(n, total) for solve in solvers}) == 1, (n, total)


@cache
def game_row(n):
    solve = solver("can-i-win", "numba_bitsliced")
    return [solve(n, total) for total in range(n * (n + 1) // 2 + 1)]


@pytest.mark.parametrize("n", [0, 1, 7, 9, 10, 11, 19, 20, 21, 23])
def test_game_tables_on_every_path(every_path, n):
    assert game_table.direct(n) == game_row(n)


@given(st.lists(st.integers(1, 40), min_size=1, max_size=12), st.data())
def test_kernel_on_any_numbers(numbers, data):
    @cache
    def wins(left, goal):
        return any(x >= goal or not wins(left[:i] + left[i + 1 :], goal - x) for i, x in enumerate(left))

    goal = data.draw(st.integers(1, sum(numbers)))
    assert first_player_wins(sorted(numbers), [goal]) == [wins(tuple(sorted(numbers)), goal)]


@pytest.mark.parametrize("n", [27, 33, 41, 63])
def test_many_numbers_with_a_small_total(n):
    @cache
    def wins(used, goal):
        return any(x >= goal or not wins(used | {x}, goal - x) for x in range(n, 0, -1) if x not in used)

    for total in (n + 1, n + 2, n + 9, n + 30):
        assert solver("can-i-win")(n, total) == wins(frozenset(), total)


def test_hard_totals_are_a_win_and_a_loss():
    for n in range(6, 29):
        assert [solver("can-i-win")(n, total) for total in HARD_TOTALS[n]] == [True, False]


@pytest.mark.parametrize(("n", "total"), [(10, 12), (10, 11), (6, 16), (8, 36), (4, 3), (1, 1)])
def test_explained_line_is_legal_and_ends_as_the_answer_says(n, total):
    first, _, *moves = explain(n, total)
    taken = [int(line.split()[3].rstrip(",")) for line in moves]
    assert len(set(taken)) == len(taken) and sum(taken[:-1]) < total <= sum(taken)
    assert (len(taken) % 2 == 1) == solver("can-i-win")(n, total) == (not first.endswith("none"))


def test_kings_tables_on_every_path(every_path):
    for n in range(22):
        assert kings_table.TABLE.direct(n) == published_row(n)


@pytest.mark.parametrize("n", [1, 2, 5, 6, 7, 12, 17])
def test_modular_pieces_on_every_path(every_path, n):
    done = {piece: evaluate_at(n, *piece) for piece in kings_table.pieces(n)}
    assert kings_table.combine(n, done) == published_row(n)


@given(st.integers(1, 17), st.integers(0, 90), st.sampled_from(["cython_blocks", "numba_blocks"]))
def test_one_k_matches_the_table(n, k, variant):
    assert solver("kings", variant)(n, k) == [*published_row(n), *[0] * 90][k]


def test_proven_bound_covers_the_counts():
    assert all(sum(published_row(n)).bit_length() <= count_bits(n) for n in range(1, 33))


@pytest.mark.parametrize("variant", ["cython_graph", "cython_row_pairs", "numba_graph"])
def test_64_bit_variants_are_exact_or_refuse(variant):
    assert solver("kings", variant)(12, 21) == 10331383199107554068
    with pytest.raises(OutOfRange):
        solver("kings", variant)(13, 16)


@pytest.mark.parametrize("side", [1, 34, 35, 100, 1000])
def test_default_solver_on_open_grids(side):
    assert solver("unique-paths")([[0] * side] * side) == math.comb(2 * side - 2, side - 1)


@given(st.lists(st.integers(0, 2**64 - 1), max_size=40))
def test_default_bit_count(words):
    assert solver("popcount")(words) == sum(bin(word).count("1") for word in words)


def towns_within_regions(cities):
    """The bound is weak here, so the tour kernel fills every layer."""
    return [
        [10**6 * ((a + b) % 2) + 10**3 * (a % 3 != b % 3) + a * b % 4 for b in range(cities)] for a in range(cities)
    ]


LONG_JOBS = {  # a kernel is named where a reduction would make the default's job short
    "can-i-win": lambda: (35, 460),
    "kings": lambda: (27, 90),
    "partition cython_bitsliced": lambda: typical(34, 0),
    "tsp cython_layers": lambda: (towns_within_regions(27),),
    "tsp cython_cuts": lambda: ([[max(0, b - a) for b in range(200)] for a in range(200)],),
    "matchings cython_glynn": lambda: (np.ones((31, 31), int),),
    "all-keys cython_key_graph": lambda: (scattered(22),),
    "unique-paths": lambda: (np.zeros((4000, 4000), np.uint8),),
}


@pytest.mark.parametrize("name", LONG_JOBS)
def test_a_signal_stops_a_kernel(name):
    solve, args, places = solver(*name.split()), LONG_JOBS[name](), []

    def interrupt_inside_a_call(_, frame):
        places.append((frame.f_code, frame.f_lasti))
        if places[-3:] == [places[-1]] * 3:  # Python alone handles signals only between its instructions
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, interrupt_inside_a_call)
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            solve(*args)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def bits(mask):
    return {index for index in range(mask.bit_length()) if f"{mask:b}"[-1 - index] == "1"}


@given(st.integers(0, 2**70), st.integers(0, 75))
def test_mask_operations_act_like_sets(mask, index):
    assert masks.has_bit(mask, index) is (index in bits(mask))
    assert bits(masks.set_bit(mask, index)) == bits(mask) | {index}
    assert bits(masks.clear_bit(mask, index)) == bits(mask) - {index}
    assert bits(masks.drop_lowest_bit(mask)) == set(sorted(bits(mask))[1:])


@given(st.integers(0, 255), st.integers(0, 255))
def test_rows_are_compatible_when_no_kings_touch(above, below):
    assert masks.rows_compatible(above, below) == all(abs(a - b) > 1 for a in bits(above) for b in bits(below))
