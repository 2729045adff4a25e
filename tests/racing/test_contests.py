"""What the race makes of entrants that are close, slow or wrong."""

from dataclasses import replace

import pytest
from conftest import plant, variant_text, write_files

from maskbench import Result
from maskbench.effort import effort_of
from maskbench.entrants.variants import variants
from maskbench.languages import open_solutions
from maskbench.loading.problem_files import load_path
from maskbench.racing.race import found_fault, race
from maskbench.report.findings import findings
from maskbench.report.notes import survey_note

# The check stops at 3 and the judge at 20, so the race alone meets what is planted above those.
PROBLEM = """
from maskbench.contract import Integer, Judge, Parameter, Problem, Workload

PROBLEM = Problem(
    title="Echo",
    parameters=(Parameter("n", Integer()),),
    answer=Integer(),
    reference=lambda n: (0, 1, 2, 3)[n],
    small_inputs=lambda: [(1,), (2,), (3,)],
    workloads={{"plain": Workload("One number.", lambda n: [(n,)], {sizes}, {sizes}, {ranked_size})}},
    judge=Judge(allows=lambda n: n <= 20),
)
"""
SPEND = "from scripted_clock import spend\n"
ECHO = "def solve(n): return n"
SPIN = "import time\ndef spin(seconds):\n  end = time.thread_time() + seconds\n  while time.thread_time() < end: pass\n"


@pytest.fixture
def raced(tmp_path):
    def run(
        planted, files=None, sizes=(5, 10), ranked_size=10, limit=10, extra_seconds=0, headers=None, is_survey=False
    ):
        (tmp_path / "problem.py").write_text(PROBLEM.format(sizes=sizes, ranked_size=ranked_size))
        for name, body in planted.items():
            plant(tmp_path, variant_text(body, size=3).replace("Time:", (headers or {}).get(name, "Time:")), name)
        write_files(tmp_path / "yours", files or {})
        problem = load_path(tmp_path)
        with open_solutions(problem, [tmp_path / "yours" / name for name in files or () if "/" not in name]) as yours:
            effort = effort_of("survey") if is_survey else effort_of("usual", call_limit=limit)
            results = race([(problem, variants(problem) + yours)], replace(effort, most_seconds=extra_seconds))
        return results, {(cell.entrant, cell.size): cell for cell in results.problems[0].workloads[0].cells}

    return run


def after_calls(tmp_path, count, then):
    """It counts its calls at size 10 in a file, which outlives its processes."""
    path = str(tmp_path / "calls")
    return f"""
import os, time
def solve(n):
    if n == 10:
        with open({path!r}, "a") as calls: calls.write(".")
        if os.path.getsize({path!r}) > {count}: {then}
    time.sleep(0.001)
    return n
"""


def test_close_entrants_get_more_processes_than_distant_ones(raced, tmp_path):
    work = SPEND + "def solve(n): return spend({}) or n"
    log = f"import os\n{work.format(0.002)}".replace(
        "return", f"return os.makedirs(f'{tmp_path}/pids/{{os.getpid()}}', exist_ok=True) or"
    )
    results, cells = raced({"a": log, "b": work.format(0.0022), "far": work.format(0.02)}, extra_seconds=90)
    assert len(cells["a", 10].samples) == len(cells["b", 10].samples) >= 8
    assert (len(cells["far", 10].samples), len(cells["a", 5].samples)) == (3, 1)
    assert len(list((tmp_path / "pids").iterdir())) > len(cells["a", 10].samples)
    assert Result(results).versus("b", "a").ruling == "slower" and not found_fault(results)


def test_a_pilot_that_is_far_off_does_not_settle_the_order(raced, tmp_path):
    """The machine is three times as slow until the second fork that meets the ranked size."""
    forks = tmp_path / "forks"
    unlucky = f"""
import os
from scripted_clock import spend
def solve(n):
    if n == 10:
        os.makedirs(f"{forks}/{{os.getpid()}}", exist_ok=True)
        spend(0.066 * (3 if len(os.listdir("{forks}")) == 1 else 1))
    return n
"""
    steady = SPEND + "def solve(n): return spend(0.06) or n"
    results, cells = raced({"steady": steady, "unlucky": unlucky}, extra_seconds=90)
    assert cells["unlucky", 10].samples[0].cpu == [[pytest.approx(0.198)]]
    found = Result(results).versus("unlucky", "steady")
    assert (found.ruling, found.ratio) == ("slower", pytest.approx(1.1, rel=0.01))


def test_a_sleeper_is_ranked_by_the_wall_clock(raced):
    results, cells = raced({"sleeps": "import time\ndef solve(n): return time.sleep(0.02) or n", "works": ECHO})
    assert [cells[name, 10].clock for name in ("sleeps", "works")] == ["wall", "cpu"]
    assert cells["sleeps", 10].seconds >= 0.02 and "wall clock, for using threads or waiting: sleeps" in str(
        Result(results)
    )


def test_a_wrong_answer_has_no_time(raced):
    results, cells = raced({"a": ECHO, "b": ECHO, "wrong": "def solve(n): return min(n, 9)"})
    assert (cells["wrong", 10].status, cells["wrong", 10].samples, cells["a", 10].status) == ("wrong", [], "ok")
    assert found_fault(results)


def test_the_only_two_that_reach_a_size_disagree(raced):
    results, cells = raced({"a": ECHO, "b": "def solve(n): return min(n, 9)"})
    assert [cells[name, 10].status for name in "ab"] == ["wrong", "wrong"] and found_fault(results)
    assert "a gives 10" in cells["a", 10].message and "b gives 9" in cells["a", 10].message


def test_a_lone_answer_is_unverified(raced):
    results, cells = raced({"a": ECHO})
    assert cells["a", 10].status == "unverified" and cells["a", 10].samples and not found_fault(results)


@pytest.mark.parametrize("count", [1, 20])
@pytest.mark.parametrize(("then", "status"), [("time.sleep(99)", "timeout"), ("return 0", "wrong"), ("1 / 0", "crash")])
def test_a_failure_in_a_later_round_or_process(raced, tmp_path, count, then, status):
    results, cells = raced({"a": ECHO, "b": ECHO}, {"late.py": after_calls(tmp_path, count, then)}, limit=0.3)
    assert (cells["late.py", 10].status, cells["late.py", 10].samples) == (status, []) and found_fault(results)
    assert f"late.py  {status} in the race" in str(Result(results))


@pytest.mark.parametrize("others", ["a", "ab"])
@pytest.mark.parametrize(("wrong_from", "status"), [(20, "wrong"), (21, "out_of_range")])
def test_a_users_file_is_at_fault_only_inside_the_judges_limits(raced, others, wrong_from, status):
    files = {"narrow.py": f"def solve(n): return n % {wrong_from}"}
    results, cells = raced(dict.fromkeys(others, ECHO), files, sizes=(5, wrong_from), ranked_size=wrong_from)
    assert cells["narrow.py", wrong_from].status == status and found_fault(results) == (status == "wrong")
    assert results.problems[0].workloads[0].judged_up_to == (20 if status == "wrong" else 5)


def test_a_hopeless_size_is_tried_only_for_users_files(raced):
    steep = SPEND + "def solve(n): return spend(n**4 / 1e6) or n"
    results, cells = raced({"a": ECHO, "steep": steep}, {"steep.py": steep}, (6, 8, 10, 100), 100, limit=0.5)
    assert [cells[name, 100].status for name in ("steep", "steep.py")] == ["too_slow", "timeout"]
    assert len(cells["steep", 10].samples) == 3, "it is compared where it finished"
    assert "not reached" in str(Result(results))


def test_a_survey_skips_a_slow_call_and_compares_plain_python_at_its_largest_quick_size(raced):
    steep = SPEND + "def solve(n): return spend(n**{} / 1e5) or n"
    planted = {"slow": steep.format(3), "slowest": steep.format(5), "library": ECHO, "other_library": ECHO}
    header = dict.fromkeys(("library", "other_library"), "Requires: json\nTime:")
    results, cells = raced(planted, sizes=(4, 5, 6, 20, 40), ranked_size=40, headers=header, is_survey=True)
    assert (cells["slow", 40].status, cells["slowest", 20].status) == ("too_slow", "too_slow")
    assert "slow gets furthest, and at 20 is" in findings(results.problems[0])[0]
    assert "over 0.25 s a call" in survey_note(results)


def test_memory_is_growth_with_native_allocations(raced):
    body = "import numpy\nfloor = numpy.ones(10**7)\ndef solve(n): return int(numpy.ones(n << 19).sum()) >> 19"
    assert 38 << 20 < raced({"a": body})[1]["a", 10].memory < 46 << 20


def test_an_optional_packages_cache_does_not_survive(raced):
    body = (
        SPEND + "import json\ndef solve(n):\n"
        "  spend(0.01 if n != getattr(json, 'seen', 0) else 1e-4)\n  json.seen = n\n  return n"
    )
    _, cells = raced({"a": body, "b": ECHO}, headers={"a": "Requires: json\nTime:"})
    assert cells["a", 10].remembers and cells["a", 10].seconds == pytest.approx(0.01, rel=0.01)


CACHED = f"import functools\n{SPIN}@functools.cache\ndef slow(n): return spin(0.01) or n\n"


@pytest.mark.parametrize(
    "text",
    [
        "from lib.dp import slow\ndef solve(n): return slow(n)",
        "def solve(n):\n  from lib import dp\n  return dp.slow(n)",
        "from lib.table import TABLE\nprint(TABLE[int(input())])",
        f"import json\n{CACHED}def solve(n):\n  memo = vars(json).setdefault('memo', {{}})\n"
        "  return memo.get(n) or memo.setdefault(n, slow(n))",
    ],
    ids=["subfolder", "inside solve", "program", "library"],
)
def test_no_cache_survives_between_timed_calls(raced, text):
    table = f"{SPIN}TABLE = spin(0.01) or range(99)"
    _, cells = raced({"a": ECHO, "b": ECHO}, {"mine.py": text, "lib/dp.py": CACHED, "lib/table.py": table})
    assert cells["mine.py", 10].status == "ok"
    assert min(call for sample in cells["mine.py", 10].samples for calls in sample.cpu for call in calls) >= 0.009
