"""Every size gets a share of the check, the generator is steered to boundaries, and a failing input can be pasted."""

import json
import random
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import checked_by_name, cli, write_files

import maskbench
from maskbench.checking.cases.case import Case
from maskbench.checking.cases.shrinking import shrink
from maskbench.checking.check import Options, check
from maskbench.contract import Judge
from maskbench.drawing.generators import draw
from maskbench.drawing.recipes import Recipe
from maskbench.effort import Sampling
from maskbench.languages import open_solutions
from maskbench.loading.problem_files import load_path, load_problem

PROBLEM = """
SIZES = (5, 40)
def reference(items: list[int]) -> int: return sum(items)
def generate(size, rng): return [rng.randrange(10**6) for _ in range(size)]
"""
BANDS = {250_001: "high"}


@pytest.fixture(autouse=True)
def some_of_each_stream(spending):
    spending(sampling_of_files=Sampling(60, 8, 400), sampling_of_functions=Sampling(60, 4, 200))


def checked(folder, body, problem=PROBLEM, **options):
    write_files(folder, {"total.py": problem, "mine.py": f"def solve(items):\n  {body}\n  return sum(items)"})
    loaded = load_path(folder / "total.py")
    with open_solutions(loaded, [folder / "mine.py"]) as entrants:
        return check(loaded, entrants, Options(**options))[0]


def prices(size, rng):
    return ([rng.randrange(10**6) for _ in range(size)],)


def failure_of(*functions, generate=prices, sizes=(5, 40), **options):
    with pytest.raises(AssertionError) as caught:
        maskbench.assert_agree(functions, generate=generate, sizes=sizes, **options)
    return caught.value


def test_the_ranked_size_gets_most_and_the_grade_leaves_the_streams_out(tmp_path):
    result = checked(tmp_path, "pass")
    by_size = result.evidence.by_size
    assert by_size[40] >= 400 and sum(by_size.values()) == result.evidence.compared >= result.cases + 400
    assert result.evidence.counts_text().endswith(f"; 40: {by_size[40]}") and len(by_size) > 20


def test_a_rare_fault_at_the_ranked_size_is_found_in_a_file_and_among_rivals(tmp_path):
    result = checked(tmp_path, "if len(items) == 40 and sum(items) % 50 == 7: return 0")
    assert result.verdict == "wrong" and result.passed + 1 == result.cases == checked(tmp_path, "pass").cases
    [items] = failure_of(sum, lambda items: sum(items) * (len(items) < 40 or sum(items) % 25 != 7)).input
    assert len(items) == 40 and sum(items) % 25 == 7


def test_a_budget_buys_more_and_says_how_many(tmp_path, spending):
    spending(sampling_of_files=Sampling(0.01, 2, 2))
    usual, longer = checked(tmp_path, "pass"), checked(tmp_path, "pass", budget=3)
    assert longer.cases > usual.evidence.compared and f"reached {longer.cases:,} cases" in longer.message
    assert "--budget buys" in cli("check", "kings", "--budget", 3).stderr


def in_a_helper(price):
    return price in BANDS


def with_a_default(items, least=700_001):
    return [price > least for price in items]


@pytest.mark.parametrize(
    ("function", "reference"),
    [
        (lambda items: [price > 5 * 10**3 for price in items], lambda items: [price >= 5000 for price in items]),
        (with_a_default, lambda items: [price > 700_000 for price in items]),
        (lambda items: [*map(in_a_helper, items)], lambda items: [False] * len(items)),
        (len, lambda items: len(items) + (len(items) == 29)),
    ],
    ids=["a constant", "a default", "a helper's table", "a size"],
)
def test_a_boundary_is_met(function, reference):
    [items] = failure_of(function, reference=reference).input
    assert function(items) != reference(items)


@pytest.mark.parametrize("price", [lambda rng: rng.randrange(10**7) / 100, lambda rng: rng.random() * 10**4])
def test_a_boundary_is_met_through_a_scaled_draw(price):
    pair = (lambda prices: [each > 5000 for each in prices], lambda prices: [each >= 5000 for each in prices])
    assert 5000 in failure_of(*pair, generate=lambda size, rng: [price(rng) for _ in range(size)]).input[0]


@pytest.mark.parametrize(
    "generate",
    [
        lambda size, rng: rng.randint(-(10**9), 10**9),
        lambda size, rng: rng.randrange(0, 10**9, 1000),
        lambda size, rng: rng.choice(range(100, 10**6)),
        lambda size, rng: rng.choices(range(100, 10**6))[0],
        lambda size, rng: rng.sample(range(100, 10**6), 1)[0],
        lambda size, rng: round(rng.uniform(1, 10**6), 2),
    ],
)
def test_steering_lands_on_a_number_only_where_chance_could(generate):
    assert 5000 in {draw(generate, Recipe(1, seed, toward=(5000,))).args for seed in range(20)}
    assert -(10**10) not in {draw(generate, Recipe(1, seed, toward=(-(10**10),))).args for seed in range(20)}
    drawn = draw(generate, Recipe(1, toward=(5000,), is_recorded=True))
    assert draw(generate, Recipe(1, choices=drawn.choices)).args == drawn.args


def test_a_reference_with_a_fixed_cost_is_asked_at_every_size():
    def reference(items):
        from scripted_clock import spend

        spend(0.01 * (len(items) > 1))
        return sum(items)

    error = failure_of(lambda items: sum(items[:30]), lambda items: sum(items[:30]) + 0, reference=reference)
    assert "the expected answer is from the reference" in str(error)


def test_a_failure_below_the_sizes_says_how_to_leave_those_out():
    def stencil(items):
        return items[0] + items[-1] * (len(items) > 1)

    def at_least_five(size, rng):
        assert size >= 5
        return prices(size, rng)

    def ends(items):
        return items[0] + items[-1]

    assert "fails only below the sizes" in str(failure_of(stencil, ends))
    assert "assert size >= 5" in str(failure_of(stencil, reference=ends))
    assert "only below" not in str(failure_of(lambda items: items[0], reference=ends))
    assert "only below" not in str(failure_of(lambda items: ends(items) + (items[0] == 4321), reference=ends))
    maskbench.assert_agree([stencil, ends], generate=at_least_five, sizes=(5, 8))


def test_shrinking_drops_the_edges_that_a_low_choice_adds():
    def graph(size, rng):
        return ([(a, b) for a in range(size) for b in range(a) if rng.random() < 0.5],)

    error = failure_of(
        lambda edges: any(a == 8 for a, _ in edges), reference=lambda edges: False, generate=graph, sizes=(9,)
    )
    assert len(error.input[0]) == 1


def test_shrinking_draws_afresh_where_dropped_choices_scramble_the_input(monkeypatch):
    monkeypatch.setattr("maskbench.checking.cases.shrinking._NEW_SEEDS", range(100, 140))
    problem = SimpleNamespace(
        least_size=1, judge=Judge(), draw=partial(draw, lambda size, rng: (size, rng.getrandbits(30)))
    )

    def fails(case):
        size, bits = case.args
        return size if size == 9 or (size == 4 and 2**29 < bits < 2**29 + 2**27) else None

    assert shrink(problem, Case((), recipe=Recipe(9, choices=(5,))), fails) == 4


def test_a_long_input_is_shown_whole_or_saved(tmp_path):
    problem = PROBLEM.replace("(5, 40)", "(5, 900)").replace("10**6", "10**6, 10**7")
    files = {
        "function.py": "def solve(items): return sum(items[:39])",
        "program.py": "input(); print(sum(map(int, input().split()[:39])))",
        "long.py": "def solve(items): return sum(items[:400])",
    }
    write_files(tmp_path, {"total.py": problem, **files})
    rows = checked_by_name("total.py", *files, cwd=tmp_path)
    assert json.loads(rows["function.py"]["input_text"]) == rows["function.py"]["input"][0]
    assert rows["program.py"]["input_text"] == f"40\n{' '.join(map(str, rows['program.py']['input'][0]))}\n"
    assert json.loads(Path(rows["long.py"]["input_file"]).read_text()) == rows["long.py"]["input"][0]


@pytest.mark.parametrize(
    ("name", "size", "has_the_shape"),
    [
        ("all-keys", 6, lambda grid: len(grid) == len(grid[0]) == 30 and "#" not in "".join(grid)),
        ("all-keys", 6, lambda grid: "".join(grid).count("#") > 400),
        ("unique-paths", 100, lambda grid: len(grid) > 50 and len(grid[0]) == 100),
        ("partition", 16, lambda nums, k: k > 1 and sum(nums) // k > 2**15 and sum(nums) % k == 0),
        ("tsp", 20, lambda costs: min(filter(None, costs[0])) > 890),
        ("popcount", 100, lambda words: sum(word.bit_count() == 1 for word in words) > 20),
        ("can-i-win", 20, lambda n, total: total > 250),
    ],
)
def test_our_generators_reach_the_judges_limits(name, size, has_the_shape):
    problem, rng = load_problem(name), random.Random(0)
    inputs = (problem.generate(size, rng) for _ in range(200))
    assert any(has_the_shape(*args) and problem.judge.allows(*args) for args in inputs)
