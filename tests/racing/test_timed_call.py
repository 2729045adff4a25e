"""Start-up, first and repeated calls. The workers' clocks here move only when an entrant says so."""

import collections.abc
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

import msgspec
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
    return work(1000)


def generator_with_a_memo(n, memo={}):  # noqa: B006
    yield memo[n] if n in memo else memo.setdefault(n, work(n))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (OnAClass(), work),
        (shared_subproblems, lambda n: work(n - 1) + 1),  # its least input's is remembered
        (in_a_library, work),
        (generator_with_a_memo, lambda n: [work(n)]),
    ],
    ids=["class", "subproblems", "library", "generator"],
)
def test_remembered_work_is_paid_for(one, other):
    result = compared(one, other)
    assert result.versus("one", "other").ratio == pytest.approx(1, abs=0.01)
    assert "for remembering work between calls: one. At size 10 the others" in str(result)
    assert result.versus("one", "other", calls="repeated").ratio < 0.01
    assert re.search(r"Repeated|first call +repeated", str(result))


def test_set_up_at_first_use_is_start_up():
    from scripted_clock import spend  # so that the worker has its clock before the first call

    result = compared(lambda n: spend(0) or table() * 0 + work(n))
    rows = {row["name"]: row for row in result.rows()}
    assert [rows["one"][key] for key in ("seconds", "repeated_seconds")] == pytest.approx([10 * UNIT] * 2, rel=0.01)
    assert rows["one"]["startup_seconds"] > 1000 * UNIT and "first call" not in str(result)
    assert result.versus("one", "other", calls="repeated") == result.versus("one", "other")
    with pytest.raises(ValueError, match='"first" or "repeated"'):
        result.versus("one", "other", calls="warm")


def test_a_ranking_says_if_repeated_calls_would_reverse_it():
    result = compared(functools.cache(lambda n: work(2 * n) // 2))
    assert "Repeated ones would reverse it: one is then" in str(result)
    assert maskbench.Result(msgspec.convert(msgspec.to_builtins(result._run), results.Results)).rows() == result.rows()


class Bag:
    def __init__(self, n):
        self.n = n

    @functools.cached_property
    def total(self):
        return work(self.n)


class Later(Bag):
    def __array__(self, dtype=None, copy=None):
        import numpy as np

        return np.array([work(self.n)])


class Unready(Bag):
    def block_until_ready(self):
        work(self.n)


class Items(Bag, collections.abc.Sequence):
    def __len__(self):
        return 1

    def __getitem__(self, index):
        return work([self.n][index])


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
        {"one": lambda n: Later(n), "other": lambda n: [work(n)]},
        {"one": lambda n: Unready(n), "equal": lambda got, expected: True},
        {"one": lambda n: Items(n), "other": lambda n: [work(n)]},
        {"one": lambda ns: work(ns.pop()), "other": lambda ns: work(ns[0]), "generate": lambda size, rng: [size]},
    ],
    ids=["import", "lazy", "cached on its input", "__array__", "asynchronous", "a view", "changes its input"],
)
def test_what_remembers_nothing_is_repeated(options):
    result = compared(**options)
    assert [row["seconds"] for row in result.rows()] == pytest.approx([10 * UNIT] * 2, rel=0.01)
    assert "first calls" not in str(result)


def has_no_rank(result, status, words):
    rows = [row for row in result.rows() if row["name"] == "one"]
    assert {(row["status"], row["ratio"], row["seconds"]) for row in rows} == {(status, None, None)}
    assert words in str(result) and result.rows()[0]["name"] == "other" and result.rows()[0]["ratio"] == 1
    for calls in ("first", "repeated"):
        with pytest.raises(ValueError, match=f"one has no ranked time: {status}: .*{words}"):
            result.versus("one", "other", calls=calls)
    assert {row["name"] for row in result.plot()._spec["data"]["values"]} == {"other"}


def test_an_object_that_puts_off_its_work_has_no_rank():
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

    has_no_rank(compared(one=lambda n: Total(n), other=finished), "unfinished", "until it is compared")


def test_a_filled_memo_has_no_rank_where_the_inputs_cannot_be_fresh():
    memo, seeded, log = {10: 10}, {0: 0, 1: 1}, list(range(20))

    def innocent(n):
        log.extend([n, n])
        return seeded[n] if n in seeded else seeded.setdefault(n, work(n))

    result = compared(lambda n: memo[n] if n in memo else memo.setdefault(n, work(n)), innocent, sizes=(5, 10))
    has_no_rank(result, "remembered", "it knew the timed input already")


def test_a_memo_that_holds_some_of_the_subproblems_has_no_rank():
    memo = {n: n for n in range(15)}

    def steps(n):
        return memo[n] if n in memo else memo.setdefault(n, steps(n - 1) + work(1))

    has_no_rank(compared(steps, sizes=(20,)), "remembered", "a memo of subproblems")


def test_a_cache_on_disk_is_defeated_by_fresh_inputs_or_else_has_no_rank(tmp_path):
    def on_disk(n, salt):
        if not (file := tmp_path / f"{n} {salt}").exists():
            file.write_text(str(work(n)))
        return work(0.05) and int(file.read_text())

    def uncached(n, salt):
        return work(n)

    result = compared(on_disk, uncached, generate=lambda size, rng: (size, rng.random()))
    assert result.versus("one", "other").ratio == pytest.approx(1, abs=0.01)
    has_no_rank(compared(on_disk, uncached, generate=lambda size, rng: (size, 0)), "remembered", "a cache on disk")


def test_a_memory_of_every_item_has_no_rank(tmp_path):
    memo, table = dict.fromkeys(range(40), 1), dict.fromkeys(range(40), 1)

    def in_a_dict(items):
        return [memo[item] if item in memo else memo.setdefault(item, work(1)) for item in items]

    def in_files(items):
        for item in items:
            (tmp_path / str(item)).exists() or (tmp_path / str(item)).write_text(str(work(1)))
        return [work(0.01) and int((tmp_path / str(item)).read_text()) for item in items]

    options = {"generate": lambda size, rng: [rng.randrange(40) for _ in range(size)], "sizes": (20,)}
    for one, words in ((in_a_dict, "a memo of subproblems"), (in_files, "a cache on disk")):
        result = compared(one, lambda items: [work(table[item]) for item in items], **options)
        has_no_rank(result, "remembered", words)


@pytest.mark.slow
def test_compiling_does_not_count_against_the_limit():
    import numba

    @numba.njit
    def total(n):
        return sum([index**2 for index in range(n)])

    result = compared(total, lambda n: sum(index**2 for index in range(n)), timeout=0.05)
    assert [row["status"] for row in result.rows()] == ["ok", "ok"] and "start-up" in str(result)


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


def test_a_large_block_is_being_reused_before_repeated_calls_are_timed():
    """As with glibc, the first two calls of a process pay for new pages."""

    def allocating(size):
        calls = os.environ[f"CALLS_{os.getpid()}"] = os.environ.get(f"CALLS_{os.getpid()}", "") + "."
        work(110 + 50 * (len(calls) <= 2))
        return len(b"x" * (size << 20)) >> 20

    result = maskbench.compare([allocating], inputs=[(4,)], reference=abs)
    [row] = [each for each in result.rows() if each["name"] == "allocating"]
    assert row["repeated_seconds"] == pytest.approx(110 * UNIT, rel=0.01)
