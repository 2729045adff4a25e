"""The line where the time goes. Each hot line here outweighs the rest many times over, on any machine."""

import json
import re
from collections import Counter

import pytest
from conftest import FIXTURES, checked_by_name, cli, need, refusal, write_files

import maskbench
from maskbench import results
from maskbench.analysis.ranking import standings, times_at
from maskbench.languages.c_family import line_behind_a_brace
from maskbench.profiling import wording
from maskbench.profiling.in_worker.counting import counting
from maskbench.profiling.profile import _hot_places
from maskbench.profiling.readings import Reading
from maskbench.protocol.outcome import Outcome
from maskbench.report.profiles import hot_lines
from maskbench.results.profiles import Line, Profile
from maskbench.text.wording import duration

PROBLEM = """
SIZES = (10, {size})
def reference(items: list[int]) -> int: return len(set(items))
def generate(size, rng): return list(range(size))
"""
IN_A_LIST = """
from helpers import is_new
def solve(items):
    seen = []
    for item in items:
        if is_new(item, seen):
            seen.append(item)
    return len(seen)
"""
HELPERS = "def is_new(item, seen):\n    return item not in seen\n"
IN_A_THREAD = """
import threading
def main():
    input()
    items, seen = input().split(), []
    for item in items:
        seen += [item] * (item not in seen)
    print(len(seen))
threading.Thread(target=main).start()
"""
IN_NUMBA = """
import numba, numpy as np
@numba.njit(cache=True)
def count(items, total):
    for _ in range(500):
        total += np.exp(np.sin(items + total))[0]
    return len(items) + (total < 0)

def solve(items):
    return count(np.array(items), 0.0)
"""
DEEP_COPY = """
import copy
def solve(items):
    nested = []
    for item in items:
        nested = [nested, item]
    for _ in range(10):
        copy.deepcopy(nested)
    return len(items) + 0 * sum(range(2000))
"""
IN_CPP = """
int solve(vector<int>& items) {
    vector<int> seen;
    for (int item : items)
        if (find(seen.begin(), seen.end(), item) == seen.end())
            seen.push_back(item);
    return seen.size();
}
"""


def why(tmp_path, files, *words, size=2000):
    write_files(tmp_path, {"distinct.py": PROBLEM.format(size=size), **files})
    done = cli("why", "distinct.py", *words, "--json", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def first_line(profile):
    line = profile["lines"][0]
    assert line["share"] > 0.5
    return line["file"], line["number"], line["runs"]


def test_a_helper_in_another_file_beside_a_faster_rival(tmp_path):
    files = {"slöw.py": IN_A_LIST.replace("helpers", "hélpers"), "hélpers.py": HELPERS}
    slow, fast = why(tmp_path, files, "slöw.py", "reference")
    assert (slow["name"], slow["size"], fast["name"], fast["size"]) == ("slöw.py", 2000, "reference", 2000)
    assert first_line(slow) == ("hélpers.py", 2, 2000) and slow["lines"][0]["text"] == "    return item not in seen"
    assert sum(line["share"] for line in slow["lines"]) == pytest.approx(1, abs=0.01)
    assert "Line 2 of hélpers.py takes" in slow["findings"][0]
    assert "It runs 2 times as often when the size doubles" in slow["findings"][0]


def test_a_program_that_works_in_a_thread(tmp_path):
    [profile] = why(tmp_path, {"a.py": IN_A_THREAD}, "a.py", "--size", 3000)
    assert first_line(profile) == ("a.py", 6, 3000)


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_inlined_library_code_is_charged_to_the_users_line(tmp_path, monkeypatch, compiler):
    need(compiler)
    monkeypatch.setenv("CXX", compiler)
    [profile] = why(tmp_path, {"a.cpp": IN_CPP}, "a.cpp", size=10_000)
    assert first_line(profile) == ("a.cpp", 4, 10_000)


@pytest.mark.parametrize(
    ("variant", "size", "file"), [("cython_graph", 9, "variants/cython_graph.pyx"), ("cython_blocks", 14, "_sweep.hpp")]
)
def test_a_cython_variant_has_lines(variant, size, file):
    [profile] = json.loads(cli("why", "kings", variant, "--size", size, "--json").stdout)
    assert f"kings/{file}" in [line["file"] for line in profile["lines"]] and profile["lines"][0]["runs"] is None


def test_a_numba_function_has_lines_and_its_cache_gets_none(tmp_path):
    [profile] = why(tmp_path, {"a.py": IN_NUMBA}, "a.py", size=300)
    assert first_line(profile) == ("a.py", 5, None) and [line["number"] for line in profile["callers"]] == [9]
    assert not any(b"debug_line" in file.read_bytes() for file in tmp_path.rglob("*.nbc"))


def test_with_no_compiler_the_caller_is_charged_and_that_is_said(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "nonesuch")
    [profile] = json.loads(cli("why", "kings", "cython_graph", "--json").stdout)
    assert "Lines are not available inside its compiled code: that needs a C++ compiler." in profile["findings"]
    assert any(each.startswith("A call takes") for each in profile["findings"])


def test_a_deep_library_is_charged_to_its_caller(tmp_path):
    [profile] = why(tmp_path, {"a.py": DEEP_COPY}, "a.py", size=200)
    assert first_line(profile) == ("a.py", 7, 10) and profile["lines"][0]["share"] > 0.8


def test_work_at_a_closing_brace_goes_to_its_line():
    source = "void f() {\n  int n;\n  std::map<int, int> seen;\n  string text;\n}\nvoid g() {\n  auto copy = m + m;\n}"
    calls = (
        (5, "std::map<int>::~map()"),
        (5, "~basic_string()"),
        (8, "~map()"),
        (4, "~map()"),
        (8, "operator+<char>()"),
    )
    assert [line_behind_a_brace(source, *each) for each in calls] == [3, 4, 7, None, 7]


def test_a_long_profile_shows_its_hot_lines_their_callers_and_the_races_time():
    lines = [Line("a.py", number, f"text {number}", 0.6 * (number == 50), 1) for number in (50, *range(1, 50), 51)]
    race = results.load(FIXTURES / "results-v4.json").problems[0]
    cell = next(each for each in race.workloads[0].cells if each.status == "ok")
    profile = Profile(cell.entrant, cell.size, 999, lines, callers=[Line("b/c.py", 7, "  call()", 1, 1)])
    shown = hot_lines(profile, "n", race)
    assert [row.text for row in shown.rows if row.is_code] == ["text 49", "text 50", "text 51", "c.py: call()"]
    assert shown.title.endswith(
        f"{duration(times_at(standings(race, race.workloads[0]), cell.size)[cell.entrant])} a call in the race"
    )


def test_a_crash_is_a_message(tmp_path):
    write_files(tmp_path, {"distinct.py": PROBLEM.format(size=20), "a.py": "def solve(items): return 1 // 0"})
    done = cli("why", "distinct.py", "a.py", cwd=tmp_path)
    assert done.returncode == 1 and "could not be profiled" in done.stdout and "ZeroDivisionError" in done.stdout
    assert "no such" in refusal("why", "distinct.py", "b.py", cwd=tmp_path).lower()


def ways(left):
    return 1 if left < 2 else ways(left - 1) + ways(left - 2)


def wasteful(n):
    small = list(range(10))
    large = bytearray(8 << 20)
    return ways(n) + 0 * len(small + [len(large)])  # noqa: RUF005


def test_why_from_python_is_stored_and_shown(tmp_path):
    functions = {"<i>slow</i>": wasteful, "looked up": lambda n: round(((1 + 5**0.5) / 2) ** (n + 1) / 5**0.5)}
    result = maskbench.compare(functions, generate=lambda size, rng: size, sizes=[18], budget=0.1)
    result.write(tmp_path)
    with pytest.raises(ValueError, match="no such profile"):
        maskbench.load(tmp_path).why("looked up")
    found = result.why("<i>slow</i>", "looked up")
    text = " ".join(found.findings)
    assert re.search(r"`ways` is called [\d,]+ times on only \d+ different arguments. Those .* are solved again", text)
    assert f"Line {wasteful.__code__.co_firstlineno + 2} allocates most: 8 MiB" in text and "fewer steps" in text
    assert max(line.runs for line in found.lines) == 8361 and sum(line.share for line in found.lines) < 1.01
    assert "&lt;i&gt;slow" in found._repr_html_() and "<i>" not in found._repr_html_() and "8,361" in str(found)
    assert "Where the time goes" in result.write(tmp_path).read_text()
    assert maskbench.load(tmp_path).why("<i>slow</i>").lines == found.lines
    with pytest.raises(ValueError, match="no such profile"):
        maskbench.load(FIXTURES / "results-v2.json").why("rolling_row")


def test_a_time_out_names_its_line_and_its_repeats(tmp_path):
    problem = "SIZES = (5, 60)\ndef reference(n: int) -> int: return 1\ndef generate(size, rng): return size"
    write_files(tmp_path, {"one.py": problem, "a.py": "def solve(n):\n  return n < 2 or solve(n - 1) * solve(n - 2)"})
    row = checked_by_name("one.py", "a.py", "--timeout", 0.3, cwd=tmp_path)["a.py"]
    assert row["verdict"] == "timeout" and {"repeated_states", "hot_line"} <= set(row["codes"])
    assert "line 2 takes" in row["diagnosis"][-1]["message"]


def test_calls_on_different_objects_are_not_repeats():
    def is_flat(tree):
        return all(is_flat(each) for each in tree) if isinstance(tree, list) else True

    def paths(n, table):
        return 1 if n < 2 else paths(n - 1, table) + paths(n - 2, table)

    assert not counting(__file__, 999)(is_flat, ([[[0.5]] for _ in range(20)],)).work.has_steady_results
    assert counting(__file__, 999)(paths, (8, {})).work.has_steady_results


def reading(size, seconds, runs, samples):
    places = [("a.py", number) for number in range(len(samples))]
    counts = (Counter(dict(zip(places, each, strict=True))) for each in (runs, samples))
    return Reading(size, (), Outcome(cpu_seconds=seconds), next(counts), samples=next(counts))


@pytest.mark.parametrize(
    ("runs", "said"),
    [(200, "It runs 2 times as often when the size doubles, and each run costs 2 times as much"),
     (400, "It runs 4 times as often when the size doubles, and each run costs about the same")],
)  # fmt: skip
def test_more_runs_are_told_from_dearer_ones(runs, said):
    smaller, larger = reading(50, 1, [100], [90]), reading(100, 4, [runs], [90])
    assert wording.growth_of_line(("a.py", 0), smaller, larger, "size") == (said, runs == 200)


@pytest.mark.parametrize(
    ("samples", "hot"), [([34, 33, 33], 0), ([20] * 5, 0), ([50, 45, 5], 2), ([9, 1], 0), ([99], 1)]
)
def test_no_line_is_blamed_where_the_time_is_spread_or_unknown(samples, hot):
    assert len(_hot_places(reading(1, 1, samples, samples))) == hot


@pytest.mark.parametrize(
    ("steps", "said"), [(100, "It does fewer steps:"), (1000, "Its steps are cheaper"), (300, "and cheaper")]
)
def test_fewer_steps_or_cheaper_ones(steps, said):
    slow, fast = (Profile(n, 5, s, [Line("", 1, "", 1, r)]) for n, s, r in (("slow", 10, 1000), ("fast", 1, steps)))
    assert said in wording.contrast(slow, fast)[0]


def test_a_method_is_profiled_on_the_inputs_that_race_it(tmp_path):
    """They are past the limits of hammingWeight, but the race times it there."""
    text = "class Solution:\n    def hammingWeight(self, n):\n        return sum(digit == '1' for digit in bin(n))\n"
    write_files(tmp_path, {"mine.py": text})
    [profile] = json.loads(cli("why", "popcount", "mine.py", "--size", 100, "--json", cwd=tmp_path).stdout)
    assert profile["size"] == 100 and profile["lines"][0]["number"] == 3
