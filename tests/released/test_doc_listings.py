"""The listings in the docs of 1.2.0, which docs-1.2.0/ holds as they were, and the names that it added."""

import json
import math
import re

import numpy as np
import pytest
from released import HERE, maskbench, printed, python, write

import maskbench as package


def listings(page):
    return re.findall(r"^```python\n(.*?)^```", (HERE / f"docs-1.2.0/{page}.txt").read_text(), re.MULTILINE | re.DOTALL)


def numbers(size, rng):
    return ([rng.randrange(100) for _ in range(size)],)


@pytest.mark.parametrize("listing", [*listings("README.md"), *listings("python.md")], ids=range(4))
def test_each_python_listing_runs(tmp_path, listing):
    (tmp_path / "example.py").write_text(listing)
    done = python(*(["-m", "pytest"] if "def test_" in listing else []), "example.py", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_listed_problem_loads(tmp_path):
    write(tmp_path, dict(each.removeprefix("# ").split("\n", 1) for each in listings("adding-a-problem.md")))
    assert printed("solve", "pairing.py", "[3,2]", "[2,1]", cwd=tmp_path) == "2\n"
    assert printed("solve", "knapsack.py", "[5,3,4]", 7, cwd=tmp_path) == "[1, 2]\n"
    assert "stairs/variants/loop.py" in printed("new", "./stairs", "loop", cwd=tmp_path)


def test_a_result_plots_profiles_and_lists_crossovers(tmp_path):
    def by_loop(items):
        return sum(item for item in items)

    result = package.compare([sum, by_loop], generate=numbers, sizes=(10, 2000), budget=3, progress=False)
    assert all({"faster_below", "faster_above", "low", "high"} <= set(each) for each in result.crossovers())
    assert result.plot().save(tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    why = result.why("by_loop", size=2000)
    assert why.size == 2000 and why.findings and "for item in items" in why.lines[0].text
    assert why.lines[0].file and why.lines[0].number and why.lines[0].runs and why.lines[0].share > 0
    assert package.load(result.write(tmp_path / "out").parent).why("by_loop").size == 2000


def test_the_rules_for_answers():
    def agree(*functions, **rule):
        package.assert_agree(functions, generate=numbers, sizes=(5,), **rule)

    agree(sorted, list.sort, np.sort, lambda items: iter(sorted(items)), lambda items: tuple(sorted(items)))
    agree(lambda items: sum(items) + 0.5, lambda items: (sum(items) + 0.5) * (1 + 1e-12))
    agree(lambda items: math.nan, lambda items: math.inf - math.inf)
    agree(lambda items: 1.0, lambda items: 1.01, tolerance=0.1)
    agree(sorted, list, equal=lambda got, expected: sorted(got) == sorted(expected))
    with pytest.raises(AssertionError) as raised:
        agree(lambda items: 2**60 + 1, lambda items: float(2**60))
    assert type(raised.value.input) is tuple and type(raised.value.input[0]) is list


def test_floats_evidence_and_variants_that_take_lists(tmp_path):
    header = "Technique: any\nBackend: numpy\nTime: O(n)\nMemory: O(1)\nComfortable size: 9\nTakes: lists"
    files = {
        "mean/problem.py": "SIZES = (2, 4)\nTOLERANCE = 1e-3\n"
        "def reference(items: list[int]) -> float: return sum(items) / len(items)\n"
        "def generate(size, rng): return ([rng.randint(1, 9) for _ in range(size)],)",
        "mean/variants/near.py": f'"""Near enough.\n\n{header}\n"""\n'
        "def solve(items):\n    assert type(items) is list\n    return 1.0001 * sum(items) / len(items)",
    }
    write(tmp_path, files)
    rows = {row["name"]: row for row in json.loads(printed("check", "./mean", "--json", cwd=tmp_path))}
    evidence = rows["near"]["evidence"]
    assert evidence["sources"] == {"the reference": evidence["compared"]} and rows["near"]["difference"] is None
    assert (evidence["largest_size"], evidence["unverified_sizes"], evidence["expected_from"]) == (4, [], None)


def test_a_problem_is_drafted_and_programs_race_on_known_cases(tmp_path):
    files = {"tests/1.in": "4\n", "tests/1.out": "8\n", "tests/2.in": "50\n", "tests/2.out": "100\n"}
    write(tmp_path, {**files, "double.py": "print(2 * int(input()))", "typed.py": "def f(n: int) -> int: return n"})
    for name, source in (("from_cases.py", "tests"), ("from_solution.py", "typed.py")):
        printed("init", name, "--from", source, cwd=tmp_path)
        assert "def reference(" in (tmp_path / name).read_text()
    done = maskbench("run", "--cases", "tests", "double.py", "--budget", 3, cwd=tmp_path)
    assert done.returncode == 0 and "double.py" in done.stdout, done.stderr
