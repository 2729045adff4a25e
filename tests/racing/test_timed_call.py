"""A timed call costs what a first call does. The workers' clocks here move only when an entrant says so."""

import functools
import os
import pty
import re
import resource
import signal
import subprocess
import sys
import threading
import uuid

import pytest
from conftest import cli, environment, running_with, wait_until, write_files

import maskbench
from maskbench import results

UNIT = 1e-4


def work(units):
    from scripted_clock import spend

    spend(units * UNIT)
    return units


def compared(one, other=work, sizes=(10,), generate=lambda size, rng: size, **options):
    return maskbench.compare({"one": one, "other": other}, generate=generate, sizes=sizes, **options)


@pytest.fixture(autouse=True)
def few_sets(monkeypatch, spending):
    spending(most_sets=3)
    monkeypatch.setattr("maskbench.checking.cases.generated._CASES_AT_SMALL_SIZES", (2,) * 8)


class OnAClass:
    memo = {}  # noqa: RUF012

    def __call__(self, n):
        if n not in self.memo:
            self.memo[n] = work(n)
        return self.memo[n]


@functools.cache
def shared_subproblems(n):
    return n and work(1) + shared_subproblems(n - 1)


def in_a_library(n):
    is_compiled = any(key[1] == f"a{{{n}}}" for key in re._cache)
    re.compile(f"a{{{n}}}")
    return work(n * (not is_compiled)) * 0 + n


@functools.cache
def table():
    return work(10)


def generator_with_a_memo(n, memo={}):  # noqa: B006
    yield memo[n] if n in memo else memo.setdefault(n, work(n))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (OnAClass(), work),
        (shared_subproblems, work),
        (in_a_library, work),
        (lambda n: table() * 0 + n, work),
        (generator_with_a_memo, lambda n: [work(n)]),
    ],
    ids=["class", "subproblems", "library", "constant", "generator"],
)
def test_remembered_work_is_paid_for(one, other):
    result = compared(one, other)
    assert result.versus("one", "other").ratio == pytest.approx(1, abs=0.01)
    assert "for remembering work between calls: one. At size 10 the others" in str(result)


class Bag:
    def __init__(self, n):
        self.n = n

    @functools.cached_property
    def total(self):
        return work(self.n)


def importing(n):
    import sys

    work(1000 * ("wave" not in sys.modules))
    import wave  # noqa: F401

    return work(n)


@pytest.mark.parametrize(
    "options",
    [
        {"one": importing},
        {"one": lambda n: {"all": map(work, [n])}, "other": lambda n: {"all": [work(n)]}},
        {"one": lambda bag: bag.total, "other": lambda bag: work(bag.n), "generate": lambda size, rng: Bag(size)},
        {"one": lambda ns: work(ns.pop()), "other": lambda ns: work(ns[0]), "generate": lambda size, rng: [size]},
    ],
    ids=["import", "lazy", "cached on its input", "changes its input"],
)
def test_what_remembers_nothing_is_repeated(options):
    result = compared(**options)
    assert [row["seconds"] for row in result.rows()] == pytest.approx([10 * UNIT] * 2, rel=0.01)
    assert "first calls" not in str(result)


def test_an_object_that_puts_off_its_work_is_warned_of():
    class Total:
        def __init__(self, n):
            self.n = n

        @functools.cached_property
        def value(self):
            return work(100 * self.n)

        def __eq__(self, other):
            return self.value == other.value

    def finished(n):
        return (total := Total(n), total.value)[0]

    printed = str(compared(one=lambda n: Total(n), other=finished))
    assert "one returns an object that takes" in printed and "other returns an object" not in printed


def test_a_memo_that_one_call_filled_is_named():
    memo, seeded, log, constant = {}, {0: 0, 1: 1}, list(range(20)), dict.fromkeys(range(99), 0)

    def remembering(n):
        return memo[n] if n in memo else memo.setdefault(n, work(n))

    def innocent(n):
        log.append(n)
        return seeded.setdefault(n, n) + constant[n]

    memo[10] = 10
    with pytest.warns(UserWarning) as caught:
        result = compared(lambda n: remembering(n), innocent)
    assert [str(each.message)[:34] for each in caught] == ["one keeps answers in memo, which i"]
    assert "clear memo first" in str(result)


def test_state_outside_the_process_is_warned_of(tmp_path):
    def in_a_file(n):
        if not (file := tmp_path / f"{n}.txt").exists():
            file.write_text(str(work(n)))
        return int(file.read_text()) * work(1)

    def in_a_folder(n):
        if not (tmp_path / f"{n}").exists():
            (tmp_path / f"{n}").mkdir()
            work(100 * n)
        return n * work(1)

    with pytest.warns(UserWarning, match=r"one reads the file \S+\.txt"):
        compared(in_a_file)
    with pytest.warns(UserWarning, match="one took 100 ms on an input at first"):
        compared(in_a_folder)


KERNEL = """
import numba
from numba.core import event
import scripted_clock
class Dear(event.Listener):
    def on_start(self, _): scripted_clock.spend(0.5)
    def on_end(self, _): pass
event.register("numba:compile", Dear())
SHIFT = 0
@numba.njit
def double(n): return 2 * n + SHIFT
def solve(n): return scripted_clock.spend(0.001) or double(n)
"""


@pytest.mark.slow
def test_compiling_is_not_charged_to_a_file(tmp_path):
    problem = "SIZES = (9,)\ndef reference(n: int) -> int: return 2 * n\ndef generate(size, rng): return size"
    frozen = "import numba\nn = int(input())\n@numba.njit\ndef double(): return 2 * n\nprint(double())"
    files = {"function.py": KERNEL, "program.py": KERNEL.replace("solve", "main") + "print(main(int(input())))"}
    write_files(tmp_path, {"twice.py": problem, "frozen.py": frozen, **files})
    done = cli(
        "run", "twice.py", *files, "--out", "out", cwd=tmp_path, env=environment(PYTHONPATH=os.pathsep.join(sys.path))
    )
    cells = results.load(tmp_path / "out").problems[0].workloads[0].cells
    assert [cell.seconds for cell in cells if cell.entrant in files] == pytest.approx([0.001] * 2, rel=0.01), (
        done.stdout
    )
    assert "function.py compiles in its first call" in done.stdout
    (tmp_path / "cases.csv").write_text("n,expected\n1,2\n2,4\n3,6")
    assert cli("check", "twice.py", "frozen.py", "--cases", "cases.csv", cwd=tmp_path).returncode == 0


def test_crossovers_and_the_plot(tmp_path):
    result = compared(lambda n: work(n * n // 8) * 0, lambda n: work(5 * n) * 0, sizes=(10, 20, 40, 80))
    assert result.crossovers() == [{"faster_below": "one", "faster_above": "other", "low": 20, "high": 80}]
    assert "other passes one between size = 20 and 80." in str(result)
    assert result.plot().save(tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert ">other<" in result.plot().save(tmp_path / "a.svg").read_text()
    with pytest.raises(ValueError, match=r"\.png or \.svg"):
        result.plot().save(tmp_path / "a.gif")


def test_a_spent_budget_does_not_make_an_in_place_function_look_broken():
    result = maskbench.compare(
        [sorted, list.sort], generate=lambda size, rng: ([*range(size, 0, -1)],), sizes=[5], budget=0.001
    )
    assert {row["name"]: row["status"] for row in result.rows()} == {"sorted": "ok", "sort": "ok"}


def test_a_budget_leaves_out_what_will_not_fit_and_says_so():
    result = compared(lambda n: work(n * n) * 0, lambda n: work(1) * 0, sizes=(10, 2000), budget=60, timeout=999)
    assert [row["status"] for row in result.rows() if row["name"] == "one"] == ["ok", "too_slow"]
    assert "Left undecided by the budget of 60 s: one at size = 2,000" in str(result)
    with pytest.raises(ValueError, match="budget"):
        compared(work, budget=0)


SCRIPT = """
import maskbench, time
functions = [lambda n: time.sleep({seconds}) or n for _ in range({count})]
result = maskbench.compare(functions, generate=lambda size, rng: size, sizes=[1], {options})
print(sum(row["status"] == "ok" for row in result.rows()))
"""


def script(seconds=0, count=2, options=""):
    return [sys.executable, "-c", SCRIPT.format(seconds=seconds, count=count, options=options)]


@pytest.mark.slow
def test_a_hundred_entrants_need_few_files():
    few_files = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))}
    done = subprocess.run(script(count=100, options="budget=1"), capture_output=True, text=True, **few_files)
    assert (done.stdout, done.stderr) == ("100\n", ""), "and a pipe gets no bar"


def drain(descriptor):
    while os.read(descriptor, 4096):
        pass


def test_a_terminal_gets_a_bar_and_an_interrupt_leaves_no_process():
    marker, (ours, theirs) = str(uuid.uuid4()), pty.openpty()
    command, shown = script(seconds=9999, options="timeout=9999"), b""
    with subprocess.Popen(command, stderr=theirs, env=environment(MARKER=marker, TERM="xterm")) as process:
        while b"checking" not in shown:
            shown += os.read(ours, 4096)
        threading.Thread(target=drain, args=[ours], daemon=True).start()
        wait_until(lambda: len(running_with(marker)) >= 5)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert not running_with(marker)
