"""Tables from pieces: checkpoints, the fallback, and a real Dask cluster on loopback."""

import json
import resource
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from conftest import COMMAND, FIXTURES, cli, environment, refusal, wait_until, write_files
from distributed import Client

from impls.kings.table import TABLE
from maskbench import __version__
from maskbench.contract import WrongPiece
from maskbench.tables.checkpoint import Checkpoint

LOOPBACK = "127.0.0.1"


def exact(problem, n):
    return cli("table", problem, n).stdout


def test_version_1_checkpoint_opens_whole(tmp_path):
    shutil.copytree(FIXTURES / "checkpoint-v1", tmp_path / "kept")
    for problem, n, pieces in (("kings", 7, 6), ("can-i-win", 3, 3)):
        done = cli("table", problem, n, "--checkpoint", tmp_path / "kept")
        assert done.stdout == exact(problem, n) and f"resuming with {pieces} of {pieces}" in done.stderr


def test_damaged_and_foreign_pieces_are_never_mixed_in(tmp_path):
    for n in (8, 7):
        cli("table", "kings", n, "--checkpoint", tmp_path)
    cut, edited, foreign, newer, *_ = sorted(tmp_path.glob("kings-7-*"))
    cut.write_text(cut.read_text()[:50])
    edited.write_text(edited.read_text().replace('"values": [', '"values": [1'))
    shutil.copy(next(tmp_path.glob("kings-8-*")), foreign)
    done = cli("table", "kings", 7, "--checkpoint", tmp_path)
    assert done.stdout == exact("kings", 7) and done.stderr.count("computed again") == 3
    newer.write_text(json.dumps({**json.loads(newer.read_text()), "version": 2}))
    assert "newer maskbench" in refusal("table", "kings", 7, "--checkpoint", tmp_path)


def test_any_one_wrong_value_is_caught():
    done = {piece: TABLE.compute(9, piece) for piece in TABLE.pieces(9)}
    for piece, values in done.items():
        for lane in range(len(values)):
            with pytest.raises(WrongPiece):
                TABLE.combine(9, {**done, piece: [value + (i == lane) for i, value in enumerate(values)]})


def test_a_table_that_does_not_fit_falls_back():
    done = cli("table", "kings", 24, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (200 << 20,) * 2))
    assert "falls back to modular pieces" in done.stderr
    assert done.stdout == exact("kings", 24)


def free_port():
    with socket.create_server((LOOPBACK, 0)) as server:
        return server.getsockname()[1]


class Cluster:
    def __init__(self, stack, folder, **options):
        self.stack, self.folder, port = stack, folder, free_port()
        self.address = f"tcp://{LOOPBACK}:{port}"
        self.scheduler = self.start("scheduler", "--port", port, **options)
        self.client = stack.enter_context(Client(self.address, timeout=60, set_as_default=False))

    def start(self, *args, **options):
        command = [Path(sys.executable).with_name("dask"), *args, "--host", LOOPBACK]
        command += ["--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]
        process = subprocess.Popen(list(map(str, command)), cwd=self.folder, stderr=subprocess.DEVNULL, **options)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def workers(self, count, **options):
        started = [self.start("worker", self.address, "--nthreads", 1, "--no-nanny", **options) for _ in range(count)]
        self.client.wait_for_workers(count, timeout=60)
        return started

    def table(self, n, folder):
        command = [*COMMAND, "table", "kings", str(n), "--scheduler", self.address, "--checkpoint", folder]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path)


def finished(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*.json")}


def test_a_worker_killed_midway(cluster, tmp_path):
    victim, _ = cluster.workers(2)
    running = cluster.table(23, tmp_path / "kept")
    wait_until(lambda: len(finished(tmp_path / "kept")) > 10)
    victim.kill()
    assert len(finished(tmp_path / "kept")) < len(TABLE.pieces(23))
    assert running.communicate(timeout=200)[0] == exact("kings", 23)
    assert cli("table", "can-i-win", 12, "--scheduler", cluster.address).stdout == exact("can-i-win", 12)


def test_a_killed_client_resumes(cluster, tmp_path):
    cluster.workers(2)
    running = cluster.table(23, folder := tmp_path / "kept")
    wait_until(lambda: len(finished(folder)) > 10)
    running.kill()
    running.wait()
    before = finished(folder)
    assert len(before) < len(TABLE.pieces(23))
    printed, said = cluster.table(23, folder).communicate(timeout=200)
    assert printed == exact("kings", 23) and f"resuming with {len(before)} of" in said
    assert before.items() <= finished(folder).items()


def test_a_corrupt_piece_is_an_error(cluster, tmp_path):
    cluster.workers(1)
    Checkpoint(tmp_path / "kept", "kings", 12).save(TABLE.pieces(12)[3], [1] * 8)  # wrong, under a sound checksum
    running = cluster.table(12, tmp_path / "kept")
    printed, said = running.communicate(timeout=200)
    assert (running.returncode, printed) == (1, "") and "spare prime" in said


def test_a_worker_with_another_version(cluster, checkout):
    top = checkout / "maskbench/__init__.py"
    top.write_text(top.read_text().replace(__version__, "0.0.1"))
    cluster.workers(1, env=environment(PYTHONPATH=str(checkout)))
    assert "has maskbench 0.0.1" in refusal("table", "kings", 9, "--scheduler", cluster.address)


def test_a_scheduler_that_dies_midway(cluster, tmp_path):
    cluster.workers(1)
    running = cluster.table(23, tmp_path / "kept")
    wait_until(lambda: finished(tmp_path / "kept"))
    cluster.client.close()
    cluster.scheduler.kill()
    printed, said = running.communicate(timeout=100)
    assert (running.returncode, printed, len(said.splitlines())) == (2, "", 1) and "scheduler was lost" in said


def reporting(folder, versions):
    """An environment in which Dask reports these versions of what is installed."""
    patch = "import distributed.versions as v; real = v.get_package_info\n"
    patch += f"v.get_package_info = lambda names: {{k: {versions}.get(k, x) for k, x in real(names).items()}}"
    write_files(folder, {"pretend/sitecustomize.py": patch})
    return environment(PYTHONPATH=str(folder / "pretend"))


def test_a_worker_with_another_python(cluster, tmp_path):
    cluster.workers(1, env=reporting(tmp_path, {"python": "3.99.0.final.0"}))
    assert "has Python 3.99" in refusal("table", "kings", 9, "--scheduler", cluster.address)


@pytest.mark.slow
def test_a_scheduler_without_maskbench(tmp_path):
    with ExitStack() as stack:
        cluster = Cluster(stack, tmp_path, env=reporting(tmp_path, {"maskbench": None}))
        assert "scheduler has no maskbench" in refusal("table", "kings", 9, "--scheduler", cluster.address)


def test_no_scheduler_and_no_dask(tmp_path):
    address = f"tcp://{LOOPBACK}:{free_port()}"
    assert "no Dask scheduler answers" in refusal("table", "kings", 9, "--scheduler", address)
    (tmp_path / "distributed.py").write_text("raise ImportError")
    assert "[cluster]" in refusal(
        "table", "kings", 9, "--scheduler", address, env=environment(PYTHONPATH=str(tmp_path))
    )
