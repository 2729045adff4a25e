import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import briefly
import psutil
import pytest
import warm
from fakes import Machine
from hypothesis import settings
from tiers import is_slow

from maskbench import effort
from maskbench.compiling.stale import refresh
from maskbench.languages.c_family import flags_for
from maskbench.system.checkout import BUILT_IN, ROOT
from maskbench.text.files import write_whole

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The tests start hundreds of processes, and each would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

FIXTURES = Path(__file__).parent / "fixtures"
EXAMPLES = ROOT / "docs/examples"
HOSTILE = "</script><img src=x onerror=alert(1)>|$a$ *b* [c](d) ``` _e_ \x1b[31m'\"&amp;"
COMMAND = [sys.executable, "-m", "maskbench"]
BRIEF_COMMANDS = ("check", "gate", "history", "run", "report")
BRIEF_COMMAND = [sys.executable, "-c", Path(briefly.__file__).read_text()]

# Some tests import the kernels directly, so they must not meet stale ones.
for kernel in BUILT_IN.glob("*/*.pyx"):
    refresh(kernel.parent, kernel)


def pytest_collection_modifyitems(items):
    for item in items:
        if is_slow(item.nodeid) or "cluster" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")


def pytest_configure(config):
    if hasattr(config, "cache") and not hasattr(config, "workerinput"):
        precompile_headers(config.cache.mkdir("headers"))
        keep_the_charts_runtime(config.cache.mkdir("charts") / f"{version('vl-convert-python')}.js")


def keep_the_charts_runtime(file):
    if not file.exists():
        write_whole(file, briefly.converted("runtime", []).encode())
    os.environ[briefly.RUNTIME_VARIABLE] = str(file)


def precompile_headers(folder):
    """GCC's header of everything is most of the time that a small C++ file takes to build."""
    (builds := folder / "bits/stdc++.h.gch").mkdir(parents=True, exist_ok=True)
    (header := folder / "everything.hpp").write_text("#include <bits/stdc++.h>")
    entrant = SimpleNamespace(path=header, is_program=False)
    commands = [
        ["c++", "-std=c++2b", *flags_for(entrant, "c++", purpose), header, "-o", builds / purpose]
        for purpose in ("timing", "pattern")
        if not (builds / purpose).exists()
    ]
    for compiler in [subprocess.Popen(command) for command in commands]:
        compiler.wait()
    os.environ["CPLUS_INCLUDE_PATH"] = str(folder)  # a compiler that cannot use them ignores them


def cli(*args, stdin="", thorough=False, **options):
    """Run a command. One that has its own environment, streams or checkout gets a real process."""
    args, is_brief = [*map(str, args)], bool(args) and args[0] in BRIEF_COMMANDS and not thorough
    if options.keys() <= {"cwd", "limits"} and not Path(options.get("cwd", "/"), "maskbench/cli").exists():
        return warm.run(args, stdin, is_brief=is_brief, **options)
    command = BRIEF_COMMAND if is_brief else COMMAND
    return subprocess.run([*command, *args], input=stdin, capture_output=True, text=True, timeout=300, **options)


@pytest.fixture(scope="session", autouse=True)
def warm_processes():
    with warm.servers():
        warm.fork_launchers()
        yield


@pytest.fixture(autouse=True)
def brief_checks(monkeypatch):
    for name, value in briefly.PATCHES.items():
        monkeypatch.setattr(name, value)


@pytest.fixture
def spending(brief_checks):
    """Returns a function that changes these fields of every preset, for this test."""

    def change(**fields):
        effort.PRESETS = {name: replace(each, **fields) for name, each in effort.PRESETS.items()}

    return change


@pytest.fixture
def machine(monkeypatch):
    monkeypatch.setenv("MASKBENCH_THREADS", "1")  # there is one clock, so entrants are checked in turn
    return Machine().install(monkeypatch)


def refusal(*args, **options):
    """The one line that a bad call gets."""
    done = cli(*args, **options)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"))


def checked_by_name(*args, **options):
    """What `check --json` says of each entrant, with its diagnosis codes."""
    done = cli("check", *args, "--json", **options)
    assert done.stdout, done.stderr
    rows = json.loads(done.stdout)
    assert done.returncode == any(row["verdict"] not in ("ok", "not_installed") for row in rows)
    return {row["name"]: {**row, "codes": [finding["code"] for finding in row["diagnosis"]]} for row in rows}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def running_with(marker):
    """The live processes that have this value in their environment."""
    processes = psutil.process_iter(["environ", "status"])
    return [p for p in processes if marker in (p.info["environ"] or {}).values() and p.info["status"] != "zombie"]


def variant_text(body, size=10, backend="python"):
    fields = f"Technique: planted\nBackend: {backend}\nTime: O(2^n)\nMemory: O(1)\nComfortable size: {size}"
    return f'"""Planted by a test.\n\n{fields}\n"""\n\n{textwrap.dedent(body)}'


def plant(folder, text, name="planted"):
    """A variant's file, in a problem folder of its own."""
    (folder / "variants").mkdir(exist_ok=True)
    (path := folder / f"variants/{name}.py").write_text(text)
    return path


@pytest.fixture
def checkout(tmp_path):
    """A copy of this checkout, built, for tests that add files. Run `cli` with it as cwd."""
    copy = tmp_path / "checkout"
    for folder in ("impls", "maskbench", "benchmarks"):
        shutil.copytree(ROOT / folder, copy / folder)
    for file in ("setup.py", "pyproject.toml", "asv.conf.json", "README.md", "LICENSE"):
        shutil.copy2(ROOT / file, copy)
    return copy


def need(*tools):
    """CI installs every toolchain, so there a missing one fails."""
    if (missing := [tool for tool in tools if not shutil.which(tool)]) and not os.environ.get("CI"):
        pytest.skip(f"needs {missing[0]}")


def environment(**changes):
    return {**os.environ, **changes}


@pytest.fixture(params=["1", "3"], ids=lambda count: f"threads{count}")
def any_threads(request, monkeypatch):
    monkeypatch.setenv("MASKBENCH_THREADS", request.param)


@pytest.fixture(params=["WIDEST", "NO_AVX512", "PORTABLE"])
def every_path(request, monkeypatch, any_threads):
    """A processor that lacks a path runs the next narrower one again."""
    monkeypatch.setenv("MASKBENCH_NO_AVX512", str(int(request.param == "NO_AVX512")))
    monkeypatch.setenv("MASKBENCH_PORTABLE", str(int(request.param == "PORTABLE")))
