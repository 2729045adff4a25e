"""What `solve --explain` prints, read back and checked here as well."""

import math
import re
from itertools import pairwise

import pytest

from impls.all_keys.workloads import chain
from maskbench import solver
from maskbench.loading.problem_files import load_problem
from maskbench.solving import explainer_for


def explained(name):
    """For the problem's small inputs and edge cases: the arguments, the answer and the text."""
    problem, solve = load_problem(name), solver(name)
    explain = explainer_for(problem)
    inputs = [*list(problem.small_inputs())[::3], *(args for args, _ in problem.edge_cases())]
    small = [args for args in inputs if problem.size_of(*args) <= 21]
    return [(args, solve(*args), "\n".join(explain(*args))) for args in small]


def numbers(text):
    return [int(word) for word in re.findall(r"-?\d+", text)]


def moves(text):
    steps = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
    return [steps[way] for way, count in re.findall(r"(up|down|left|right) (\d+)", text) for _ in range(int(count))]


def test_subsets():
    for (nums, k), splits, text in explained("partition"):
        subsets = [numbers(line)[:-1] for line in text.splitlines() if " = " in line]
        assert [sum(subset) * k for subset in subsets] == [sum(nums)] * k * splits
        assert not splits or sorted(number for subset in subsets for number in subset) == sorted(nums)


def test_tour():
    for (costs,), length, text in explained("tsp"):
        tour = numbers(text.splitlines()[0].partition(":")[2])
        assert sum(costs[a][b] for a, b in pairwise(tour)) == length
        assert len(costs) == 1 or (sorted(tour[1:]) == list(range(len(costs))) and tour[0] == tour[-1])


def test_matching():
    for (matrix,), count, text in explained("matchings"):
        columns = [int(column) for row, column in re.findall(r"(\d+):(\d+)", text) if matrix[int(row)][int(column)]]
        assert sorted(columns) == (list(range(len(matrix))) if count else [])


def test_route():
    for (grid,), fewest, text in explained("all-keys"):
        (row, column), met = divmod("".join(grid).index("@"), len(grid[0])), ""
        for down, right in moves(text):
            row, column = row + down, column + right
            met += grid[row][column]
            assert min(row, column) >= 0 and met[-1] != "#" and met[-1].lower() in met
        assert len(met) == max(fewest, 0) and ("cannot" in text) == (fewest == -1)
        assert fewest == -1 or set(filter(str.islower, "".join(grid))) <= set(met)


def test_kings():
    for (n, k), count, text in explained("kings"):
        kings = [
            divmod(index, n)
            for index, cell in enumerate("".join(text.splitlines()[1:]).replace(" ", ""))
            if cell == "K"
        ]
        assert len(kings) == (k if count else 0)
        assert all(a == b or math.dist(a, b) >= 2 for a in kings for b in kings)


def test_path():
    for (grid,), count, text in explained("unique-paths"):
        row = column = 0
        for down, right in moves(text):
            row, column = row + down, column + right
            assert not grid[row][column]
        assert ("One of the paths" in text) == (count > 0)
        assert not count or (row, column) == (len(grid) - 1, len(grid[0]) - 1)


@pytest.mark.parametrize("variant", [None, "dijkstra", "mask_search", "key_orders"])
def test_26_keys_in_a_forced_order(variant):
    explain = explainer_for(load_problem("all-keys"))
    assert solver("all-keys", variant)(chain(26)) == len(moves("\n".join(explain(chain(26)))))
