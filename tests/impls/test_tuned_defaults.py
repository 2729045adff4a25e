"""The tuned variants against the plain ones: on every path, and at the sizes where their lanes or layout change."""

import math
import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from impls.all_keys.rules import maze_of, most_key_sets
from impls.all_keys.workloads import chain, scattered
from impls.matchings.workloads import random_matrix
from impls.partition.workloads import hard, typical
from impls.tsp.workloads import plane, random_costs
from maskbench import OutOfRange, solver
from maskbench.loading.problem_files import load_problem


def assert_agree(cases, solve):
    for args, expected in cases:
        assert solve(*args) == expected, args


def answered(problem, variant, inputs):
    solve = solver(problem, variant)
    return [(args, solve(*args)) for args in inputs]


@cache
def partitions():
    rng, inputs = random.Random(16), []
    for count in [*range(2, 17)] * 20 + [17, 18, 19, 20, 21] * 2:
        k, unit = rng.randint(2, max(2, count // 2)), rng.choice((1, 1, 2**40))
        nums = [rng.randint(0, rng.choice((count, 60))) for _ in range(count)]
        nums[-1] += -sum(nums) % k
        inputs.append(([unit * number for number in nums], k))
    cases = answered("partition", "cython_dense", inputs)
    assert 0.2 < sum(answer for _, answer in cases) / len(cases) < 0.8
    return cases


def test_partition(every_path):
    assert_agree(partitions(), solver("partition", "cython_bitsliced"))


@pytest.mark.parametrize("count", [21, 22, 23, 24, 25, 26, 27])
def test_partition_across_blocks(every_path, count):
    """Numbers this large have one split by design, and none once a unit moves between two of its subsets."""
    solve, rng = solver("partition", "cython_bitsliced"), random.Random(count)
    subsets = [[rng.randrange(2**50) for _ in range(start, count, 5)] for start in range(5)]
    for subset in subsets:
        subset[0] += 2**53 - sum(subset)
    assert solve([number for subset in subsets for number in subset], 5)
    subsets[0][1] += 1
    subsets[3][1] -= 1
    assert not solve([number for subset in subsets for number in subset], 5)
    assert not solve(*hard(count, 0))
    assert solve(*typical(count, 0))


def costs_between(cities, low, high, seed=0):
    rng = random.Random(seed)
    return [[rng.randint(low, high) for _ in range(cities)] for _ in range(cities)]


def two_towns(cities, apart):
    """The bound that subtracts each city's cheapest step is far off here, so the lanes must hold `apart` twice."""
    costs = costs_between(cities, 0, 3, cities)
    return [[cost + apart * (a % 2 != b % 2) for b, cost in enumerate(row)] for a, row in enumerate(costs)]


@cache
def tours():
    ranges = ((0, 0), (0, 1), (1, 999), (-50, 50), (0, 2**17), (0, 2**34), (2**45, 2**46 - 1), (-(2**55), 2**55))
    inputs = [costs_between(cities, *each) for cities in (2, 3, 5, 6, 9, 10, 11, 12, 13, 17) for each in ranges]
    inputs += [two_towns(12, apart + near) for apart in (2**14, 2**15, 2**30, 2**31) for near in (-9, -3, 0)]
    inputs += [make(cities, seed) for cities in (16, 17, 18) for seed in range(3) for make in (plane, random_costs)]
    return answered("tsp", "cython_dense", [(costs,) for costs in (*inputs, two_towns(17, 10**9), plane(19))])


@pytest.mark.parametrize("widest", [1024, 0])
def test_tsp(every_path, widest):
    solver("tsp")  # builds it
    from impls.tsp._kernel import shortest_length

    assert_agree(tours(), lambda costs: shortest_length(costs, widest))
    assert_agree(tours(), solver("tsp"))


def test_pruning_loses_no_tour():
    solvers = [solver("tsp", name) for name in ("cython_layers", "cython_cuts")]
    from impls.tsp._kernel import shortest_length

    for seed in range(25):
        sparse = [[cost if cost < 250 else 10**9 for cost in row] for row in random_costs(18, seed)]
        tied = costs_between(18, 1, 4, seed)
        nearly_even = [[cost + tied[a][b] for b, cost in enumerate(row)] for a, row in enumerate(plane(18, seed))]
        for costs in (plane(19, seed), random_costs(19, seed), sparse, tied, nearly_even):
            assert {solve(costs) for solve in solvers} == {shortest_length(costs, 0)}, costs


def test_a_tour_past_any_table():
    """Points in convex position are best visited in order."""
    rng = random.Random(40)
    angles = [2 * math.pi * (step + rng.random() / 2) / 40 for step in range(40)]
    points = [(10_000 * math.cos(angle), 10_000 * math.sin(angle)) for angle in angles]
    around = sum(round(math.dist(points[i - 1], points[i])) for i in range(40))
    rng.shuffle(points)
    assert solver("tsp")([[round(math.dist(a, b)) for b in points] for a in points]) == around


def test_full_layers_are_refused_before_they_are_allocated():
    with pytest.raises(OutOfRange, match="would need"):
        solver("tsp", "cython_layers")(costs_between(50, 0, 2**50))


@cache
def matrices():
    inputs = [(random_matrix(n, density, 7),) for n in range(1, 21) for density in (0.2, 0.6, 0.95)]
    return answered("matchings", "cython_dense", inputs)


def test_matchings(every_path):
    assert_agree(matrices(), solver("matchings", "cython_glynn"))


@pytest.mark.parametrize("n", [13, 14, 17, 18, 23, 24])
def test_matchings_where_factors_and_moduli_are_added(every_path, n):
    derangements = sum((-1) ** k * math.factorial(n) // math.factorial(k) for k in range(n + 1))
    assert solver("matchings", "cython_glynn")(np.ones((n, n), int)) == math.factorial(n)
    assert solver("matchings", "cython_glynn")(1 - np.eye(n, dtype=int)) == derangements


def test_matchings_with_three_moduli():
    assert solver("matchings", "cython_glynn")(np.ones((29, 29), int)) == math.factorial(29)


def maze(marks, height, width, rng):
    cells = [*marks, *rng.choices(".#", (4, 1), k=height * width - len(marks))]
    rng.shuffle(cells)
    return ["".join(cells[row * width : (row + 1) * width]) for row in range(height)]


@cache
def mazes():
    rng = random.Random(16)
    shapes = [(1, 32), (32, 1), (3, 9), (6, 6), (5, 31), (5, 32), (5, 33), (62, 4), (63, 4)] * 6
    marks = ["@", "@aA", "@abcABC", "@abcdefgABCDEFG", "@abcdefghABCDEFGH", "@xyXXXXXXYYYYYYQ"]
    grids = [maze(each, *shape, rng) for shape in shapes for each in marks]
    grids += [maze("@abc" + "ABC" * 30, 20, 20, rng), scattered(13), chain(13)]
    cases = answered("all-keys", "cython_dense", [(grid,) for grid in grids])
    assert 0.2 < sum(answer > 0 for _, answer in cases) / len(cases) < 0.8
    return cases + answered("all-keys", "dijkstra", [(chain(26),)])


def test_all_keys(every_path):
    assert_agree(mazes(), solver("all-keys", "cython_key_graph"))


def test_one_key_that_opens_many_locks_forces_no_order():
    assert most_key_sets(maze_of(["@aAbBcCd"])) == 5
    assert most_key_sets(maze_of(["@aAbAcAd"])) == 1 + 2**3


def test_a_long_run_of_locks_in_either_direction(every_path):
    row = "z" + "A" * 480 + "@abcdefghij"
    assert solver("all-keys", "cython_key_graph")([row]) == solver("all-keys", "cython_key_graph")([row[::-1]]) == 501


def test_too_many_locks_go_to_the_next_default():
    grid = ["@a" + "A" * 600 + "b"]
    with pytest.raises(OutOfRange):
        solver("all-keys", "cython_key_graph")(grid)
    assert solver("all-keys")(grid) == 602


@cache
def grids():
    rng = np.random.default_rng(16)
    shapes = [(rows, columns) for rows in (1, 2, 3, 4, 5, 34, 35, 49, 97, 193, 250) for columns in (1, 35, 48, 193)]
    inputs = [(rng.random(shape) < density).astype(int) for shape in shapes for density in (0, 0.03, 0.15)]
    inputs += [np.zeros(shape, int) for shape in ((9, 4000), (4000, 9), (120, 4000))]
    return answered("unique-paths", "rolling_row", [(grid,) for grid in inputs])


def test_unique_paths(every_path):
    assert_agree(grids(), solver("unique-paths", "cython_limbs"))


def test_popcount_at_every_length_and_alignment(every_path):
    solve = solver("popcount", "cython_carry_save")
    for words in (np.random.default_rng(16).integers(0, 2**64, 800, np.uint64), np.full(800, 2**64 - 1, np.uint64)):
        before = [0, *np.cumsum(np.bitwise_count(words)).tolist()]
        for start in range(8):
            assert [solve(words[start:end]) + before[start] for end in range(start, 801)] == before[start:]


@given(st.sampled_from(["partition", "tsp", "matchings", "all-keys", "unique-paths"]), st.integers(1, 9), st.randoms())
def test_defaults_on_generated_inputs(name, size, rng):
    args = load_problem(name).generate(size, rng)
    assert solver(name)(*args) == solver(name, "rolling_row" if name == "unique-paths" else "cython_dense")(*args)


@pytest.mark.parametrize("n", range(59, 64))
def test_a_table_past_any_word_is_refused(n):
    for name, args in (
        ("partition", ([2] * (n - 2) + [3, 3 + 2 * (n % 2)], 2)),
        ("matchings", (random_matrix(n),)),
        ("tsp", (random_costs(n),)),
        ("can-i-win", (n, 500)),
    ):
        with pytest.raises(OutOfRange, match="would need"):
            solver(name, "cython_dense")(*args)
