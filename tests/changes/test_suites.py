"""JOBS, and the asv and pytest suites that a project has already."""

import json

import pytest
from projects import BACKEND, BENCH, BENCH_FILE, LIBRARY, OFF_BY_ONE, SUM, Project, commit_all, packaged

JOBS = """
from maskbench import Job, args
from mylib import *
JOBS = {
    "sum": Job(total, inputs={"three": ([1, 2, 3],), "by name": args(items=[4])}),
    "log": Job(log, inputs=[("text",)], check=False, factor=500),
}
"""
LOG = "import os\ndef log(text): return os.urandom(9)\n"
ASV = """
import os, pathlib, time
from mylib import total

class Sums:
    params, param_names = [[2, 3, 4]], ["count"]
    def setup_cache(self):
        return list(range(9))
    def setup(self, numbers, count):
        if count == 4:
            raise NotImplementedError
        os.mkdir("in use")
        self.items = numbers[:count]
    def teardown(self, numbers, count):
        count == 4 or os.rmdir("in use")
    def time_total(self, numbers, count):
        total(self.items)

class Stack:
    def setup(self):
        self.items = [[1, 2]]
    def time_pop(self):
        self.last = total(self.items.pop())

def time_nothing():
    for _ in range(3):
        time.sleep(0)

DRAWN = os.urandom(8)

def peakmem_varies():
    DRAWN.hex()

def track_count():
    return 1
"""
PYTEST = """
import pytest
from pytest_benchmark.fixture import BenchmarkFixture
from mylib import total

@pytest.mark.benchmark(group="sums")
@pytest.mark.parametrize("count", [2, pytest.param(3, marks=pytest.mark.skip)])
def test_total(benchmark: BenchmarkFixture, numbers, count):
    benchmark.extra_info["count"] = count
    benchmark(lambda: total(map(int, numbers.read_text()[:count])))

def test_pop(benchmark):
    benchmark.pedantic(lambda stack: total(stack.pop()), setup=lambda: (([[1, 2]],), {}), rounds=9)

def test_as_codspeed_has_it(benchmark):
    @benchmark
    def run():
        for count in range(100):
            total([count] * (count == 99))

@pytest.mark.benchmark
def test_whole(numbers):
    total([len(numbers.read_text())])

def test_no_benchmark():
    assert False
"""
CONFTEST = """
import pytest

@pytest.fixture
def numbers(tmp_path):
    (file := tmp_path / "numbers").write_text("123")
    yield file
    file.unlink()

def pytest_benchmark_update_json(config, benchmarks, output_json): ...
"""
ASV_FILES = {
    BENCH_FILE: None,
    "perf/asv.conf.json": '{\n// A comment.\n"version": 1, "benchmark_dir": "suite"}',
    "perf/suite/__init__.py": "",
    "perf/suite/sums.py": ASV,
}
PYTEST_FILES = {
    BENCH_FILE: None,
    "tests/test_speed.py": PYTEST,
    "tests/conftest.py": CONFTEST,
    "pytest.ini": "[pytest]\naddopts = --benchmark-skip\nfilterwarnings = error\nfaulthandler_timeout = 9",
}


def rulings(project, *args):
    """Return the status, each function's ruling with how many answers it rests on, and the notes."""
    done = project.run("gate", "--json", "--factor", 1000, *args)
    assert done.stdout, done.stderr
    found = json.loads(done.stdout)
    rows = {row["function"]: ("timed" if row["ratio"] else row["ruling"], row["compared"]) for row in found["rulings"]}
    return done.returncode, rows, " ".join([*found["notes"], *(row["reason"] or "" for row in found["rulings"])])


def test_jobs_are_paired_by_name_and_a_failure_names_its_input(tmp_path):
    project = Project(tmp_path, {LIBRARY: SUM + LOG, BENCH_FILE: JOBS})
    assert rulings(project)[:2] == (0, {"total": ("timed", 2), "log": ("timed", 0)})
    added = JOBS.replace('"log": Job(log', '"new": Job(fresh')
    project.edit({LIBRARY: OFF_BY_ONE + LOG.replace("log", "fresh"), BENCH_FILE: added})
    status, rows, text = rulings(project)
    assert status == 1 and "wrong on the input three: expected 6, got 7" in text
    assert [rows[name][0] for name in ("total", "fresh", "log")] == [
        "changed answer",
        "new, so not timed",
        "removed or renamed",
    ]
    checked = json.loads(project.run("check", BENCH_FILE, "--json").stdout)
    assert [(row["problem"], row["verdict"]) for row in checked] == [("sum", "unverified"), ("new", "not_checked")]


def test_an_asv_suite_is_gated_with_nothing_written(tmp_path):
    project = Project(tmp_path, ASV_FILES)
    status, rows, text = rulings(project)
    assert (status, rows) == (
        0,
        {
            **dict.fromkeys(
                ("sums.Sums.time_total(2)", "sums.Sums.time_total(3)", "sums.Stack.time_pop"), ("timed", 1)
            ),
            **dict.fromkeys(("sums.time_nothing", "sums.peakmem_varies"), ("timed", 0)),
            "sums.Sums.time_total(4)": ("skipped", 0),
        },
    )
    assert "a wrong one would pass, for asv sums.time_nothing, asv sums.peakmem_varies." in text
    assert "kind track_ are not ruled on: sums.track_count" in text and "varies at the base" in text
    project.edit({LIBRARY: OFF_BY_ONE, "perf/suite/far.py": "import nonesuch"})
    status, rows, text = rulings(project, "--only", "S", "--accept", "time_pop")
    assert status == 2 and rows["far"][0] == "cannot be imported" and "No module named 'nonesuch'" in text
    assert rows["sums.Sums.time_total(2)"][0] == "changed answer" and rows["sums.Stack.time_pop"][0] == "timed"
    project.edit({"pyproject.toml": '[tool.maskbench]\nonly = ["nothing"]\nexclude = ["far"]'})
    assert rulings(project)[:2] == (0, {"sums.time_nothing": ("timed", 0)})


def test_pytest_benchmarks_are_gated_with_neither_plugin(tmp_path):
    project, file = Project(tmp_path, PYTEST_FILES), "tests/test_speed.py::"
    expected = {"test_total[2]": ("timed", 1), "test_total[3]": ("skipped", 0), "test_pop": ("timed", 1)}
    expected |= dict.fromkeys(("test_as_codspeed_has_it", "test_whole"), ("timed", 1))
    assert rulings(project)[:2] == (0, {file + name: ruling for name, ruling in expected.items()})
    project.edit({LIBRARY: SUM.replace("sum(items)", "sum(items) % 99")})
    status, rows, text = rulings(project, "--only", "as_codspeed")
    assert (status, list(rows)) == (1, [f"{file}test_as_codspeed_has_it"]) and "99" in text


def test_pytest_gets_what_the_build_made_and_says_why_it_cannot_start(tmp_path):
    """The tests are a package beside the source, so pytest imports that and not the wheel."""
    backend = BACKEND.replace("files = {", 'files = {"mylib/quick.py": open("quick.txt").read()} | {')
    falls_back = SUM + "try:\n    from mylib.quick import total\nexcept ImportError:\n    pass\n"
    test = "from mylib import total\ndef test_it(benchmark):\n    benchmark(total, [1])"
    files = {
        BENCH_FILE: None,
        LIBRARY: falls_back,
        "quick.txt": SUM,
        "src/tests/__init__.py": "",
        "src/tests/test_it.py": test,
    }
    project = Project(tmp_path, {**packaged(), "backend.py": backend, **files})
    project.edit({"quick.txt": OFF_BY_ONE})
    assert rulings(project)[:2] == (1, {"src/tests/test_it.py::test_it": ("changed answer", 1)})
    project.edit({"src/tests/conftest.py": "import nonesuch"})
    status, _, text = rulings(project)
    assert status == 1 and "pytest cannot start: ModuleNotFoundError: No module named 'nonesuch'" in text


def test_loops_globals_and_private_state_are_answers_too(tmp_path):
    library = SUM + "def each(): yield total([1])\nclass Box:\n    def __init__(self): self._held = total([1])\n"
    library += """
class Rows:
    def add(self): self._rows = [total([1])]
    def __len__(self): return len(self._rows)
    def __iter__(self): return iter(self._rows)
    def __getitem__(self, place): return self._rows[place]
"""
    suite = """
    import os
    from mylib import Box, Rows, each, total
    SEEN = []
    def time_loop():
        for item in each():
            pass
    def time_global():
        SEEN.append(total([1]))
    def time_private():
        Box()
    def time_in_place():
        Rows().add()
    def time_partly_steady():
        drawn, summed = os.urandom(8), total([1])
    """
    project = Project(tmp_path, {**ASV_FILES, LIBRARY: library, "perf/suite/sums.py": suite})
    project.edit({LIBRARY: library.replace(SUM, OFF_BY_ONE)})
    status, rows, text = rulings(project)
    names = ("sums.time_loop", "sums.time_global", "sums.time_in_place", "sums.time_partly_steady")
    changed = dict.fromkeys(names, "changed answer")
    assert "Gate-Accept: sums.time_loop, sums.time_global, " in text
    assert status == 1 and "only the private attribute Box._held differs: 2 against 1" in text
    assert {name: row[0] for name, row in rows.items()} == {**changed, "sums.time_private": "cannot be compared"}


def test_a_suite_is_found_by_a_sample_of_its_settings(tmp_path):
    sample = {"perf/asv.conf.json": None, "perf/asv.conf.json.sample": ASV_FILES["perf/asv.conf.json"]}
    project = Project(tmp_path, ASV_FILES | sample)
    assert rulings(project, "--only", "time_pop")[:2] == (0, {"sums.Stack.time_pop": ("timed", 1)})


def test_why_and_history_take_a_benchmark_by_name(tmp_path):
    project = Project(tmp_path, {**ASV_FILES, LIBRARY: SUM.replace("return", "sum(range(10**5))\n    return")})
    [profile] = json.loads(project.run("why", "time_total(3)", "--json").stdout)
    assert profile["lines"][0]["text"].strip() == "sum(range(10**5))"
    assert "could be any of these" in project.run("why", "time_total").stderr
    commit_all(project.folder)
    assert project.run("history", "--only", "time_total(3)").returncode == 0
    [stored] = project.folder.glob("reports/runs/*/history.json")
    [series] = json.loads(stored.read_text())["series"]
    assert (series["variant"], len(series["seconds"])) == ("sums.Sums.time_total(3)", 1)


@pytest.mark.parametrize("setting", ["factors = { a = 1 }", "exclude = 3"])
def test_a_bad_setting_is_named(tmp_path, setting):
    done = Project(tmp_path, {"pyproject.toml": f"[tool.maskbench]\n{setting}"}).run("gate")
    assert done.returncode == 2 and f"{setting.split()[0]} in [tool.maskbench] must be" in done.stderr


HASHED = """
class Style:
    def __init__(self, weight):
        self._weight, self._hash = weight, hash((weight, object))
    def __eq__(self, other):
        return self._hash == other._hash
    def __repr__(self):
        return f"Style({self._weight})"
def total(items):
    return [Style(sum(items))]
"""


def test_a_kept_hash_that_rests_on_addresses_is_no_change(tmp_path):
    suite = "from mylib import total\ndef time_it(): total([1])"
    project = Project(tmp_path, {**ASV_FILES, BENCH_FILE: BENCH, LIBRARY: HASHED, "perf/suite/sums.py": suite})
    status, rows, _ = rulings(project)
    assert status == 0 and all(ruling == "timed" and compared for ruling, compared in rows.values()), rows
    project.edit({LIBRARY: HASHED.replace("sum(items)", "sum(items) + 1")})
    assert [ruling for ruling, _ in rulings(project)[1].values()] == ["changed answer"] * 2


def test_what_is_written_to_a_stream_in_memory_is_an_answer(tmp_path):
    console = """
import threading
class Console:
    def __init__(self, file): self._file, self._lock = file, threading.Lock()
    def show(self, items): self._file.write(str(total(items)))
"""
    suite = """
    from io import StringIO
    from mylib import Console
    def time_local():
        items, console = list(range(3)), Console(StringIO())
        console.show(items)
    def time_bare():
        file = StringIO()
        Console(file).show([1])
    class Kept:
        def setup(self):
            self.console = Console(StringIO())
        def time_it(self):
            items = list(range(3))
            self.console.show(items)
    """
    project = Project(tmp_path, {**ASV_FILES, LIBRARY: SUM + console, "perf/suite/sums.py": suite})
    project.edit({LIBRARY: OFF_BY_ONE + console})
    assert [ruling for ruling, _ in rulings(project)[1].values()] == ["changed answer"] * 3
