"""The line where the time goes. Each hot line here outweighs the rest many times over, on any machine."""

import json
import re
from collections import Counter

import pytest
from conftest import FIXTURES, checked_by_name, cli, need, refusal, write_files

import maskbench
from maskbench.profiling import wording
from maskbench.profiling.profile import _hot_places
from maskbench.profiling.readings import Reading
from maskbench.protocol.outcome import Outcome
from maskbench.results.profiles import Line, Profile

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


def test_compiled_variants_have_growth_and_no_lines():
    [profile] = json.loads(cli("why", "kings", "cython_graph", "--json").stdout)
    assert profile["lines"] == [] and profile["findings"][0] == "Lines are not available for Cython."
    assert profile["findings"][1].startswith("A call takes")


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
