"""Time limits count work, not waiting for a core."""

from contextlib import contextmanager

import pytest

from maskbench.languages import open_solutions
from maskbench.loading.problem_files import load_problem
from maskbench.protocol.outcome import clocked
from maskbench.protocol.requests import Time
from maskbench.supervising.worker import Worker
from maskbench.system.usage import Meter, Usage

SPIN = """
import threading, time
def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end: pass
"""
CPP_SPIN = "void spin() { for (volatile int i = 0; i < 1e8;) i = i + 1; }\n"


@contextmanager
def worker_for(path, text, limit):
    path.write_text(text)
    problem = load_problem("kings")
    with open_solutions(problem, [path]) as [entrant], Worker(problem, entrant, limit) as worker:
        yield worker


@pytest.mark.parametrize(
    ("cpu_share", "is_runnable", "working", "sleeping"),
    [(0.25, True, 2, 0), (0.25, False, 2, 6), (3, True, 8, 0)],
    ids=["waiting for a core", "asleep", "three threads"],
)
def test_what_eight_seconds_are_charged_as(cpu_share, is_runnable, working, sleeping):
    meter = Meter()
    for when in range(9):
        meter.add(Usage(when, when * cpu_share, 0, is_runnable))
    assert (meter.working, meter.sleeping) == (working, sleeping)


def test_waiting_for_a_core_is_not_charged():
    outcome = clocked(wall=2, cpu=0.4, own_cpu=0.4, sleeps=1, queued=1.6)
    assert (outcome.is_one_thread, outcome.cost) == (True, 0.4)
    assert not clocked(wall=2, cpu=0.4, own_cpu=0.4, sleeps=1, queued=0).is_one_thread


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("spin(0.45)", "within 0.3 s"),
        ("spin(99)", "within 0.3 s"),
        ("import subprocess, sys; subprocess.run([sys.executable, '-c', 'while True: pass'])", "within 0.3 s"),
        ("threading.Event().wait()", "asleep or blocked"),
        ("while True: time.sleep(0.01)", "asleep or blocked"),
    ],
)
def test_time_outs(tmp_path, body, message):
    with worker_for(tmp_path / "a.py", f"{SPIN}def solve(n, k):\n  {body}\n  return 16", limit=0.3) as worker:
        outcome = worker.check((3, 2))
    assert outcome.verdict == "timeout" and message in outcome.message


@pytest.mark.parametrize(
    ("name", "body", "is_one_thread"),
    [
        ("a.py", "spin(0.05)", True),
        ("a.py", "time.sleep(0.05)", False),
        ("a.py", "t = threading.Thread(target=spin, args=[0.05]); t.start(); spin(0.05); t.join()", False),
        ("a.cpp", "spin();", True),
        ("a.cpp", "this_thread::sleep_for(50ms);", False),
        ("a.cpp", "thread other(spin); spin(); other.join();", False),
    ],
)
def test_threads_and_sleep_are_noticed(tmp_path, name, body, is_one_thread):
    in_python = f"{SPIN}def solve(n, k):\n  {body}\n  return 16"
    in_cpp = f"{CPP_SPIN}int solve(int, int) {{ {body} return 16; }}"
    with worker_for(tmp_path / name, in_python if name == "a.py" else in_cpp, limit=10) as worker:
        outcome = worker.check((3, 2))
    assert (outcome.answer, outcome.is_one_thread) == (16, is_one_thread)


def test_no_full_collection_comes_between_the_repeats_of_a_short_call(tmp_path):
    log = "with open(__file__ + '.log', 'a') as log: print(gc.get_stats()[2]['collections'], file=log)"
    body = f"import gc, scripted_clock\ndef solve(n, k):\n  {log}\n  scripted_clock.spend(0.1)\n  return 16"
    with worker_for(tmp_path / "a.py", body, limit=10) as worker:
        assert worker.hold([(3, 2)]).verdict == worker.ask(Time(0, 0.5)).verdict == "ok"
    full_collections = (tmp_path / "a.py.log").read_text().split()
    assert len(full_collections) > 2 and len(set(full_collections)) == 1
