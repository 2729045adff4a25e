"""What the race measures in real processes. test_scheduler.py has what it decides."""

import re

import pytest
from conftest import cli, plant, variant_text, write_files

from maskbench import Result
from maskbench.effort import effort_of
from maskbench.entrants.variants import variants
from maskbench.languages import open_solutions
from maskbench.loading.problem_files import load_path
from maskbench.racing.race import found_fault, race

# The check stops at 3 and the judge at 20, so the race alone meets what is planted above those.
PROBLEM = """
from maskbench.contract import Integer, Judge, Parameter, Problem, Workload

PROBLEM = Problem(
    title="Echo",
    parameters=(Parameter("n", Integer()),),
    answer=Integer(),
    reference=lambda n: (0, 1, 2, 3)[n],
    small_inputs=lambda: [(1,), (2,), (3,)],
    workloads={"plain": Workload("One number.", lambda n: [(n,)], (5, 10), (5, 10), 10)},
    judge=Judge(allows=lambda n: n <= 20),
)
"""
SPEND = "from scripted_clock import spend\n"
ECHO = "def solve(n): return n"
SPIN = "import time\ndef spin(seconds):\n  end = time.thread_time() + seconds\n  while time.thread_time() < end: pass\n"


@pytest.fixture
def raced(tmp_path):
    def run(planted, files=None, extra_seconds=0, headers=None):
        (tmp_path / "problem.py").write_text(PROBLEM)
        for name, body in planted.items():
            plant(tmp_path, variant_text(body, size=3).replace("Time:", (headers or {}).get(name, "Time:")), name)
        write_files(tmp_path / "yours", files or {})
        problem = load_path(tmp_path)
        with open_solutions(problem, [tmp_path / "yours" / name for name in files or () if "/" not in name]) as yours:
            results = race([(problem, variants(problem) + yours)], effort_of("usual", most_seconds=extra_seconds))
        return results, {(cell.entrant, cell.size): cell for cell in results.problems[0].workloads[0].cells}

    return run


def test_each_set_is_in_a_new_process(raced, tmp_path):
    work = SPEND + "def solve(n): return spend({}) or n"
    log = f"import os\n{work.format(0.002)}".replace(
        "return", f"return os.makedirs(f'{tmp_path}/pids/{{os.getpid()}}', exist_ok=True) or"
    )
    results, cells = raced({"a": log, "b": work.format(0.0022), "far": work.format(0.02)}, extra_seconds=90)
    assert len(cells["a", 10].samples) == len(cells["b", 10].samples) >= 8
    assert (len(cells["far", 10].samples), len(cells["a", 5].samples)) == (3, 1)
    assert len(list((tmp_path / "pids").iterdir())) > len(cells["a", 10].samples)
    assert Result(results).versus("b", "a").ruling == "slower" and not found_fault(results)


def test_a_sleeper_is_ranked_by_the_wall_clock(raced):
    results, cells = raced({"sleeps": "import time\ndef solve(n): return time.sleep(0.02) or n", "works": ECHO})
    assert [cells[name, 10].clock for name in ("sleeps", "works")] == ["wall", "cpu"]
    assert {row["clock"] for row in Result(results).rows()} == {"wall"}, "both rows show wall times"
    assert cells["sleeps", 10].seconds >= 0.02 and "wall clock, for using threads or waiting: sleeps" in str(
        Result(results)
    )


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


def test_a_file_with_a_cache_on_disk_has_no_rank(tmp_path):
    problem = "SIZES = (9,)\ndef reference(n: int) -> int: return n\ndef generate(size, rng): return size"
    text = f"""
        import pathlib
        def solve(n):
            if not (file := pathlib.Path("{tmp_path}/%d.txt" % n)).exists():
                file.write_text(str(sum(1 for _ in range(n))))
            return int(file.read_text())
    """
    write_files(tmp_path, {"echo.py": problem, "mine.py": text})
    done = cli("run", "echo.py", "mine.py", "--out", "out", cwd=tmp_path)
    assert done.returncode == 0 and re.search(r"mine.py +not ranked +remembered", done.stdout), done.stdout
