"""Each reduction against brute force, on inputs built to have its structure, and the cliffs that it removes."""

import math
import operator
import os
import random
import signal
import subprocess
import sys
from collections import Counter
from itertools import product
from string import ascii_lowercase

import pytest
from conftest import COMMAND, cli
from hypothesis import given, settings
from hypothesis import strategies as st

from impls.all_keys.rules import maze_of
from impls.all_keys.workloads import corridor, scattered
from impls.matchings import _reductions as of_matrices
from impls.matchings._alike_columns import count_by, plan_for
from impls.matchings.workloads import band, random_matrix, shuffled
from impls.partition._search import TooLong, _Search, find_split
from impls.partition._sums import Sums
from impls.tsp._reductions import capped, has_a_free_tour, levelled
from impls.tsp.workloads import missing_roads
from maskbench import OutOfRange, solver
from maskbench.catalogue.packages import import_built_in
from maskbench.loading.problem_files import load_problem
from maskbench.system.checkout import ROOT

seeds = st.integers(0, 10**9).map(random.Random)


def in_blocks(widths, rng):
    """With ones above the blocks too, which no matching can use."""
    owner = [number for number, width in enumerate(widths) for _ in range(width)]
    return [
        [int(a == b or (owner[a] <= owner[b] and rng.random() < 0.6)) for b in range(len(owner))]
        for a in range(len(owner))
    ]


def square(n, value):
    return [[int(value(row, column)) for column in range(n)] for row in range(n)]


def masks_of(matrix):
    return [sum(cell << column for column, cell in enumerate(row)) for row in matrix]


@settings(max_examples=150)
@given(seeds)
def test_blocks_and_open_columns(rng):
    n = rng.randint(1, 7)
    matrix = shuffled(rng.choice([in_blocks([n // 2, n - n // 2], rng), random_matrix(n, 0.4, rng.random())]), n)
    expected, rows = load_problem("matchings").reference(matrix), masks_of(matrix)
    row_of, stuck = of_matrices.find_matching(rows)
    assert bool(stuck) == (expected == 0)
    blocks = [] if stuck else of_matrices.blocks_of(rows, row_of)
    parts = [
        [[matrix[row][column] for column in of_matrices.members(columns)] for row in block] for block, columns in blocks
    ]
    sweeps = [of_matrices.narrowest_sweep(masks_of(part), masks_of(zip(*part, strict=True)), 2, 0) for part in parts]
    counts = [import_built_in("matchings", "_kernel").by_open_columns(sweep.rows) for sweep in sweeps]
    assert stuck or math.prod(counts) == expected


@settings(max_examples=200)
@given(seeds)
def test_alike_columns_with_any_rows_flipped(rng):
    n = rng.randint(1, 6)
    kinds, row_kinds, column_kinds = (
        random_matrix(6, rng.random(), rng.random()),
        *(rng.choices(range(6), k=n) for _ in "ab"),
    )
    matrix = [[kinds[row][column] ^ (rng.random() < 0.1) for column in column_kinds] for row in row_kinds]
    plan = plan_for(masks_of(matrix), masks_of(zip(*matrix, strict=True)), rng.getrandbits(n), 10**9)
    assert count_by(plan.turns) == load_problem("matchings").reference(matrix)


@settings(max_examples=40)
@given(seeds)
def test_structured_matrices_against_the_formula(rng):
    widths = [rng.randint(1, 9) for _ in range(30)]
    widths = [width for place, width in enumerate(widths) if sum(widths[: place + 1]) <= 24]
    sparse = [[cell & (rng.random() < 0.8) for cell in row] for row in band(22, rng.choice((3, 7, 9)))]
    matrix = shuffled(rng.choice([in_blocks(widths, rng), sparse, random_matrix(21, 0.2, rng.random())]))
    assert solver("matchings")(matrix) == solver("matchings", "cython_glynn")(matrix)


def test_large_structured_matrices():
    cells = [(row, column) for row in range(12) for column in range(12)]
    black, white = ([cell for cell in cells if sum(cell) % 2 == colour] for colour in (0, 1))
    dominoes = [[int(math.dist(a, b) == 1) for b in white] for a in black]
    ones_in_blocks = [[int(a // 10 == b // 10) for b in range(200)] for a in range(200)]
    # Fibonacci's 41st and 301st numbers, and OEIS A004003.
    fibonacci = [1, 1]
    while len(fibonacci) <= 300:
        fibonacci.append(sum(fibonacci[-2:]))
    for matrix, count in (
        (band(40, 1), 1),
        (band(40, 3), 165580141),
        (band(300, 3), fibonacci[300]),
        (dominoes, 53060477521960000),
        (ones_in_blocks, math.factorial(10) ** 20),
        (square(90, lambda row, column: 1), math.factorial(90)),
        (square(60, operator.ne), sum((-1) ** k * math.perm(60, 60 - k) for k in range(61))),
        (square(150, lambda row, column: column <= row + 1), 2**149),
        (square(100, lambda row, column: row == column or row * column == 0), 100),
    ):
        assert solver("matchings")(shuffled(matrix)) == count


@settings(max_examples=600)
@given(seeds)
def test_the_search_for_a_split(rng):
    k, unit = rng.randint(2, 5), rng.choice((1, 1, 2, 3, 11, 17, 2**70))
    nums = [unit * rng.randint(0, rng.choice((3, 12))) + (rng.random() < 0.3) * rng.randint(1, 9) for _ in range(13)]
    nums[-1] += -sum(nums) % k
    if sum(nums) and max(nums) * k <= sum(nums):
        split = find_split(nums, k, 10**7)
        assert (split is not None) == solver("partition", "dict_memo")(nums, k)
        assert split is None or (sorted(sum(split, [])) == sorted(nums) and len(set(map(sum, split))) == 1)  # noqa: RUF017


@settings(max_examples=150)
@given(seeds)
def test_each_search_for_a_split_alone(rng):
    k, nums = rng.randint(2, 4), [rng.randint(1, 12) for _ in range(7)]
    nums[-1] += -sum(nums) % k
    if max(nums) * k <= sum(nums):
        expected, target = load_problem("partition").reference(nums, k), sum(nums) // k
        left = tuple(sorted(Counter(nums).items(), reverse=True))
        ways = [lambda search, *args: search.attempts(*args, None), _Search.placings]
        for way in ways + [_Search.fresh_attempts] * expected:  # which may never prove that there is none
            split = next(filter(None, way(_Search(target, 10**6, 10**6), left, k)), None)
            assert (split is not None) == expected
            assert not split or (sorted(sum(split, [])), set(map(sum, split))) == (sorted(nums), {target})  # noqa: RUF017
        assert (find_split(nums, k, 10**6) is not None) == expected


@given(seeds)
def test_tables_of_sums_as_sets_and_as_bits(rng):
    largest = rng.choice((9, 3000, 10**20))
    values = [(rng.randint(1, largest), rng.randint(0, 3)) for _ in range(4)]
    sums = Sums(values, 3 * largest, 10**6)
    made = {sum(each) for each in product(*(range(0, value * count + 1, value) for value, count in values))}
    asked = [each + more for each in made for more in (0, 1) if each + more <= 3 * largest]
    for _ in range(80):
        assert all(sums.may_make(0, each) for each in made.intersection(asked))
        sums.earn_a_step()
    assert [sums.may_make(0, each) for each in asked] == [each in made for each in asked]


def test_long_lists_that_need_no_search():
    large = [pow(7, power, 10**15 + 37) for power in range(20, 220)]
    for nums, k in ((list(range(1, 2001)), 1000), (large * 2, 2), (large * 3 + [6, 3, 3, 2, 2, 2], 3)):
        split = find_split(random.Random(k).sample(nums, len(nums)), k, 0)
        assert Counter(each for subset in split for each in subset) == Counter(nums)
        assert list(map(sum, split)) == [sum(nums) // k] * k


def test_a_search_that_runs_out_says_nothing():
    with pytest.raises(TooLong):
        find_split([2**50 + 3**place for place in range(1, 31)], 2, 500)


@pytest.mark.parametrize("k", [2, 3, 4, 5, 6])
def test_long_lists_of_small_numbers(k):
    rng = random.Random(k)
    nums = [rng.randint(1, 95) for _ in range(60)]
    nums[-1] += -sum(nums) % k
    assert solver("partition")(nums, k) and solver("partition")([1] * 20 * k, k)
    assert not solver("partition")([2 * k] * (20 * k) + [k], k)


@settings(max_examples=200)
@given(seeds)
def test_missing_roads(rng):
    cities, huge = rng.randint(2, 6), rng.choice([(10**6,), (10**18,), (10**30,), (10**9, 10**9 + 50, 10**18)])
    low, share = rng.choice((0, -9, 10**5)), rng.random()
    costs = [
        [rng.choice(huge) if rng.random() < share else low + rng.randint(0, 9) for _ in range(cities)]
        for _ in range(cities)
    ]
    assert solver("tsp")(costs) == load_problem("tsp").reference(costs)


@settings(max_examples=300)
@given(seeds)
def test_cuts_against_the_table(rng):
    cities, largest = rng.randint(3, 12), rng.choice((1, 9, 1000, 2**51))
    costs = square(cities, lambda a, b: rng.randint(-largest, largest))
    points = [(rng.randrange(6), rng.randrange(6)) for _ in range(cities)]
    two_way = square(cities, lambda a, b: costs[min(a, b)][max(a, b)])
    uphill = square(cities, lambda a, b: 100 * math.dist(points[a], points[b]) + (a < b))
    costs = rng.choice((costs, two_way, uphill))
    assert solver("tsp", "cython_cuts")(costs) == solver("tsp", "cython_dense")(costs)


@settings(max_examples=200)
@given(seeds)
def test_levelled_costs(rng):
    cities, unit = rng.randint(2, 6), rng.choice((1, 10**17))
    out, back = ([rng.randrange(-(10**20), 10**20) * rng.randrange(2) for _ in range(cities)] for _ in range(2))
    costs = square(cities, lambda a, b: out[a] + back[b] + unit * rng.randrange(3))
    expected, (level, taken_off) = load_problem("tsp").reference(costs), levelled(costs)
    assert load_problem("tsp").reference(level) + taken_off == expected == solver("tsp")(costs)
    assert not has_a_free_tour(level) or taken_off == expected


def test_large_inputs_that_are_trivial():
    tolls = [pow(7, power, 10**14) for power in range(30, 110)]
    assert solver("tsp")(square(40, lambda a, b: tolls[a] + tolls[40 + b])) == sum(tolls)
    assert solver("tsp")(square(40, lambda a, b: abs(a - b) * 10**17)) == 78 * 10**17
    assert solver("tsp")(square(300, lambda a, b: 1 + 8 * (b != (a + 1) % 300))) == 300
    assert solver("partition")([3] * 20_001 + [5] * 20_001, 2)
    assert not solver("partition")([10**6 + 3 * place for place in range(102)] + [10**6 + 2], 3)
    assert solver("all-keys")([f"@{ascii_lowercase[:-1]}{'A' * 600}z"]) == 626


def test_tours_with_many_ties(every_path):
    order = random.Random(0).sample(range(70), 70)
    assert solver("tsp")(square(70, lambda a, b: 1 + 100 * (order[a] // 35 != order[b] // 35))) == 270
    assert solver("tsp")(square(70, lambda a, b: max(3 * (order[b] - order[a]), order[a] - order[b]))) == 4 * 69


def test_a_tour_past_the_kernels_goes_to_the_outside_solver(monkeypatch):
    ring = square(260, lambda a, b: abs(a - b))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "ortools", None)
        with pytest.raises(OutOfRange, match=r"at most 256 cities; cp_sat .* pip install ortools"):
            solver("tsp")(ring)
    pytest.importorskip("ortools")
    solver("tsp", "cython_cuts")  # builds it
    monkeypatch.setattr(import_built_in("tsp", "variants.cython_missing_roads"), "solve", refuse)
    monkeypatch.setattr(import_built_in("tsp", "variants.cython_cuts"), "solve", refuse)
    assert solver("tsp")(square(40, lambda a, b: 1 + (b != (a + 1) % 40))) == 40


def refuse(costs):
    raise OutOfRange("it is too hard")


def test_a_huge_cost_is_as_a_large_one():
    costs = missing_roads(20)
    assert capped(costs).huge == [10**18]
    assert solver("tsp", "cython_missing_roads")(costs) == solver("tsp", "cython_layers")(missing_roads(20, 0, 30_000))


@settings(max_examples=300)
@given(seeds)
def test_best_first_against_every_state(rng):
    solver("all-keys")  # builds it
    [grid] = load_problem("all-keys").generate(rng.choice((1, 2, 3, 4, 4, 6)), rng)
    found = import_built_in("all_keys", "_kernel").collect(maze_of(grid), most_states=10**6, fills_layers=False)
    assert found == solver("all-keys", "cython_dense")(grid)
    # Walls beside it give the plain walk more time, or all that it needs.
    assert all(solver("all-keys")([row + "#" * width for row in grid]) == found for width in (40, 3000))


def test_many_keys(every_path):
    solve = solver("all-keys")
    assert (solve(["@" + ascii_lowercase]), solve([f"@{ascii_lowercase[:-1]}#z"]), solve(corridor(26))) == (26, -1, 68)
    assert all(
        solve(scattered(13, seed)) == solver("all-keys", "cython_key_graph")(scattered(13, seed)) for seed in range(9)
    )
    assert import_built_in("all_keys", "_kernel").collect(maze_of(scattered(13)), False, 1, False) is None


@pytest.mark.parametrize(
    ("problem", "text", "lines"),
    [
        ("all-keys", "\n".join(scattered(24)), 25),
        ("all-keys", f"@{ascii_lowercase[:-1]}#z", 2),
        ("partition", f"{list(range(1, 61))} 6", 7),
        ("matchings", str(shuffled(band(100))), 2),
        ("tsp", str(missing_roads(20)), 3),
        ("tsp", str(missing_roads(70)), 3),
    ],
    ids=lambda value: str(value)[:10],
)
def test_a_reduced_job_still_has_a_witness(problem, text, lines):
    done = cli("solve", problem, "--explain", stdin=text)
    assert done.returncode == 0 and len(done.stdout.splitlines()) == lines, done.stderr


def test_a_long_job_gives_an_estimate_and_stops():
    solver("matchings")  # builds it
    command = [*COMMAND, "solve", "matchings", str(random_matrix(44))]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        first_line = process.stderr.readline()
        process.send_signal(signal.SIGINT)
    assert "this will take about" in first_line and process.returncode == -signal.SIGINT


def test_the_kernels_refuse_fast_maths():
    command = [*os.environ.get("CXX", "c++").split(), "-std=c++17", "-ffast-math", f"-I{ROOT}", "-E", "-xc++"]
    done = subprocess.run([*command, ROOT / "impls/kings/_plan.hpp"], capture_output=True, text=True)
    assert done.returncode and "count exactly in doubles" in done.stderr


def test_a_tour_that_must_take_a_missing_road():
    one_way = [[1 if to == start + 1 else 10**18 for to in range(40)] for start in range(40)]
    assert solver("tsp")(one_way) == 10**18 + 39
    assert solver("tsp")([[10**18] * 40] * 40) == 40 * 10**18
