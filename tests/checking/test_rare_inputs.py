"""Faults and slowness that few inputs show, and the fixed lists of cases that look for them."""

import pytest
from conftest import checked_by_name, write_files

from maskbench.checking.cases.choosing import Cases
from maskbench.checking.check import Options, check, further_cases
from maskbench.checking.ruling.sources import open_sources
from maskbench.drawing.generators import draw
from maskbench.drawing.recipes import ALL_STYLES, Recipe
from maskbench.languages import open_solutions
from maskbench.loading.problem_files import load_path

PROBLEM = """
SIZES = (5, 30)
def reference(items: list[int]) -> int: return sum(items)
def generate(size, rng): return [rng.randrange(1000) for _ in range(size)]
"""


@pytest.fixture
def checked(tmp_path, spending):
    spending(further_cases=(50, 200, 1500))

    def result_for(body, problem=PROBLEM, **options):
        solution = f"import os\nfrom scripted_clock import spend\ndef solve(items):\n  {body}\n  return sum(items)"
        write_files(tmp_path, {"total.py": problem, "mine.py": solution})
        loaded = load_path(tmp_path / "total.py")
        with open_solutions(loaded, [tmp_path / "mine.py"]) as entrants:
            return check(loaded, entrants, Options(**options))[0]

    return result_for


def test_a_fault_that_needs_a_pattern_is_found_and_shrunk(checked):
    result = checked("if len(items) > 5 and items[:3] == items[3:6] and len(set(items)) == 3: return -1")
    assert result.verdict == "wrong" and len(result.input[0]) == 6 and result.cases > 200


def test_the_further_cases_are_always_the_same(tmp_path):
    write_files(tmp_path, {"total.py": PROBLEM})
    problem, lists = load_path(tmp_path / "total.py"), []
    for steps in ((600,), (7, 300, 600)):
        with open_sources(problem, 10) as sources:
            further = further_cases(sources, Cases(problem))
            lists.append([[(case.args, case.expected) for case in further.between(0, stop)] for stop in steps][-1])
    assert lists[0] == lists[1] and len(set(map(repr, lists[0]))) == 600


def test_a_slow_file_gets_a_fixed_shorter_list_and_is_told(checked):
    quick, slow, slower, slowest = (checked(f"spend({seconds})") for seconds in (0.001, 0.05, 0.07, 1))
    assert (quick.message, slow.cases, slower.cases) == (None, quick.cases - 1300, quick.cases - 1300)
    assert "held to the first 200" in slow.message and "held to a fixed 12" in slowest.message
    assert slowest.cases == checked("spend(2)").cases


def test_a_crash_in_a_batch_is_put_on_its_own_case(checked):
    result = checked("if len(items) == 7 and len(set(items)) == 2: os._exit(3)")
    assert result.verdict == "crash" and len(result.input[0]) == 7 and len(set(result.input[0])) == 2


def test_a_reference_that_fails_on_a_further_case_blames_nobody(checked):
    odd = "def reference(items: list[int]) -> int: return sum(items) // (len(items) != 10 or items != sorted(items))"
    result = checked("pass", PROBLEM + odd)
    assert result.verdict == "ok" and "ZeroDivisionError" in result.message


@pytest.mark.parametrize(("seconds", "verdict"), [(1, "ok"), (11, "timeout")])
def test_a_slow_input_is_named(checked, spending, seconds, verdict):
    spending(search_seconds=2)
    result = checked(f"spend({seconds} if len(items) == 30 and items[3:20] == sorted(set(items[3:20])) else 1e-4)")
    assert result.verdict == verdict and [each.code for each in result.diagnosis] == ["slow_input"]
    assert result.slowest.median_seconds == pytest.approx(1e-4, rel=0.01) and len(result.slowest.input[0]) == 30


def test_known_cases_alone_mean_no_search(tmp_path):
    solution = "def solve(items):\n  while len(items) == 30: pass\n  return sum(items)"
    write_files(tmp_path, {"total.py": PROBLEM, "mine.py": solution, "known.csv": 'items,expected\n"[1,2]",3\n'})
    row = checked_by_name("total.py", "mine.py", "--cases", "known.csv", cwd=tmp_path, thorough=True)["mine.py"]
    assert (row["verdict"], row["cases"]) == ("ok", 1)


@pytest.mark.parametrize("style", ALL_STYLES)
def test_a_generator_that_retries_ends_in_every_style_and_replays(style):
    def distinct(size, rng):
        while len(set(items := [rng.randrange(9) for _ in range(size)])) < size:
            pass
        return items, rng.sample(range(10**6), 20), rng.gauss(0, 1)

    for seed in range(10):
        drawn = draw(distinct, Recipe(4, seed, style, is_recorded=True))
        assert draw(distinct, Recipe(4, choices=drawn.choices)).args == drawn.args


@pytest.mark.parametrize(
    "line", ["return n and n % 2 + solve(n / 2) if n >= 1 else 0", "return bin(n * 2 / 2).count('1')"]
)
def test_true_division_is_named_only_if_it_is_the_whole_fault(tmp_path, line):
    problem = "SIZES = (9,)\ndef reference(n: int) -> int: return n.bit_count()\ndef generate(n, rng): return n"
    files = {"divides.py": f"def solve(n): {line}", "also_wrong.py": f"def solve(n):\n  if n == 8: return 0\n  {line}"}
    write_files(tmp_path, {"bits.py": problem, **files})
    rows = checked_by_name("bits.py", *files, cwd=tmp_path)
    assert (rows["divides.py"]["codes"], rows["also_wrong.py"]["codes"]) == (["true_division"], [])


def test_a_cached_recursion_may_go_deep(checked):
    body = "down = functools.cache(lambda n: n and down(n - 1)); len(items) == 30 and down(50_000)"
    result = checked(body)
    assert result.verdict == "ok", result.message
