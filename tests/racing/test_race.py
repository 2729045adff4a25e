"""The race, and what happens when it is disturbed."""

import resource
import signal
import subprocess
import uuid

import pytest
from conftest import COMMAND, cli, environment, plant, refusal, running_with, variant_text, wait_until

from maskbench.catalogue.problems import load_problem
from maskbench.catalogue.variants import read_variant
from maskbench.checking.referee import Referee
from maskbench.racing.ladder import measure
from maskbench.report.folders import output_folder
from maskbench.results import Settings, load
from maskbench.worker.supervisor import Worker

QUICK = ("run", "popcount", "--variants", "bit_count,cython_instruction")


def test_a_race_with_users_files(tmp_path):
    # Raises if anything is left from an earlier timed call. The check's own cases are short, or run afresh.
    (tmp_path / "cached.py").write_text(
        "calls = []\nclass Solution:\n  def solve(self, words):\n    calls.append(len(words))\n"
        "    assert calls.count(10_000) < 2\n"
        "    count = sum(map(int.bit_count, words))\n    words.clear()\n    return count"
    )
    (tmp_path / "wrong.py").write_text("def solve(words): return len(words)")
    out = tmp_path / "out"
    done = cli(*QUICK, "--with", tmp_path / "cached.py", "--with", tmp_path / "wrong.py", "--out", out)
    assert done.returncode == 1 and "not ranked" in done.stdout, done.stderr
    run = load(out)
    cells = [cell for workload in run.problems[0].workloads for cell in workload.cells]
    assert run.complete and run.version == 1 and "numpy" in run.libraries
    assert {cell.entrant for cell in cells} == {"bit_count", "cython_instruction", "cached.py"}
    assert all(cell.status == "ok" and cell.memory is not None for cell in cells)
    assert all(len(cell.samples) == 12 for cell in cells if cell.size == 10_000)
    assert str(tmp_path) not in (out / "results.json").read_text()

    saved = (out / "results.json").read_bytes()
    assert "--force" in refusal(*QUICK, "--out", out)
    full_disk = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))}
    assert "cannot write here" in refusal(*QUICK, "--out", out, "--force", **full_disk)
    with output_folder(out, ()):
        assert "another maskbench" in refusal(*QUICK, "--out", out, "--force")
    assert (out / "results.json").read_bytes() == saved


def test_runs_at_the_same_moment_get_their_own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with output_folder(None, ()) as first, output_folder(None, ()) as second:
        assert first != second and first.parent.as_posix() == "reports/runs"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_race_leaves_results_and_no_workers(tmp_path, number):
    marker, results = str(uuid.uuid4()), tmp_path / "results.json"
    command = [*COMMAND, "run", "can-i-win", "--variants", "pass_by_copy,cython_dense", "--out", tmp_path]
    with subprocess.Popen(command, env=environment(MARKER=marker), stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: results.exists() and b'"size":12' in results.read_bytes())
        process.send_signal(number)
    assert process.returncode in (128 + number, -signal.SIGKILL)
    wait_until(lambda: not running_with(marker), 5)
    assert not load(results).complete
    assert cli("report", results).returncode == 0
    page = (tmp_path / "README.md").read_text()
    assert "Partial results" in page and "| cython_dense | 1× |" in page


def cell_of(tmp_path, body, size=12, limit=20, requires=""):
    path = plant(tmp_path, variant_text(body).replace("Time:", f"{requires}Time:"))
    with (
        Worker(load_problem("can-i-win"), read_variant(path), limit) as worker,
        Referee(load_problem("can-i-win"), 60) as referee,
    ):
        return measure([(size, size + 1)], size, False, [worker], referee, Settings(False, 1, limit, 3))[worker]


def test_a_wrong_answer_has_no_time_and_an_unverified_one_is_marked(tmp_path):
    wrong = cell_of(tmp_path, "def solve(n, total): return True")
    alone = cell_of(tmp_path, "def solve(n, total): return False", size=62)
    assert [(cell.status, bool(cell.samples)) for cell in (wrong, alone)] == [("wrong", False), ("unverified", True)]


def test_a_timeout_is_kept(tmp_path):
    assert cell_of(tmp_path, "import time\ndef solve(n, total): time.sleep(99)", limit=0.2).status == "timeout"


def test_memory_is_growth_with_native_allocations(tmp_path):
    cell = cell_of(
        tmp_path, "import numpy\nfloor = numpy.ones(10**7)\ndef solve(n, t): return not numpy.ones(5 << 20).any()"
    )
    assert cell.status == "ok" and 38 << 20 < cell.memory < 46 << 20


def test_an_outside_librarys_cache_does_not_survive(tmp_path):
    body = "import json\ndef solve(n, total):\n  seen, json.seen = hasattr(json, 'seen'), True\n  return seen"
    cell = cell_of(tmp_path, body, requires="Requires: json\n")
    assert (cell.status, len(cell.samples)) == ("ok", 3)
    assert cell_of(tmp_path, body).status == "wrong"
