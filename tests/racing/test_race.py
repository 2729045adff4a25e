"""The race, and what happens when it is disturbed."""

import resource
import signal
import subprocess
import uuid

import pytest
from conftest import COMMAND, cli, environment, refusal, running_with, wait_until

from maskbench.report.folders import output_folder
from maskbench.results import load

QUICK = ("run", "popcount", "--variants", "bit_count,cython_instruction")


def test_a_race_with_users_files(tmp_path):
    # Raises if it remembers an input of the ranked size, as it would from an earlier timed call.
    (tmp_path / "cached.py").write_text(
        "calls = []\nclass Solution:\n  def solve(self, words):\n    calls.append(key := (len(words), sum(words)))\n"
        "    assert len(words) != 10_000 or calls.count(key) < 2\n"
        "    count = sum(map(int.bit_count, words))\n    words.clear()\n    return count"
    )
    (tmp_path / "wrong.py").write_text("def solve(words): return len(words)")
    out = tmp_path / "out"
    done = cli(*QUICK, "--with", tmp_path / "cached.py", "--with", tmp_path / "wrong.py", "--out", out)
    assert done.returncode == 1 and "not ranked" in done.stdout, done.stderr
    run = load(out)
    cells = [cell for workload in run.problems[0].workloads for cell in workload.cells]
    assert run.complete and run.version == 4 and "numpy" in run.libraries
    assert {cell.entrant for cell in cells} == {"bit_count", "cython_instruction", "cached.py"}
    assert all(cell.status == "ok" and cell.memory is not None for cell in cells)
    assert all(len(cell.samples) >= 3 if cell.size == 10_000 else len(cell.samples) == 1 for cell in cells)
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
        (first / "results.json").touch()
    assert first.exists() and not second.exists(), "one that wrote nothing leaves no folder"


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


def test_each_ranking_is_printed_when_its_problem_is_done(tmp_path):
    command = [*COMMAND, "run", "popcount", "kings", "--variants", "bit_count,row_pairs", "--out", tmp_path]
    output = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True).stdout
    assert output.index("popcount: dense, at") < output.index("kings: checking")
