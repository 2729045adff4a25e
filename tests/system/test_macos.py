"""The macOS side of maskbench/system/platforms.py, on Linux with tests/as-macos/ in place, or on a Mac as it is."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, checked_by_name, cli, environment, need, write_files

from maskbench import load

PROBLEM = "SIZES = (3,)\ndef reference(n: int) -> int: return n\ndef generate(size, rng): return size"
DEEP_PYTHON = """
    import functools
    @functools.cache
    def depth(n): return n and 1 + depth(n - 1)
    def solve(n): return depth(45_000) - 45_000 + n
"""
DEEP_CPP = """
    int depth(int n) { volatile char room[400] = {}; return n ? depth(n - 1) + 1 + room[0] : 0; }
    int solve(int n) { return depth(60'000) - 60'000 + n; }
"""


@pytest.fixture
def on_a_mac(tmp_path):
    (tmp_path / "same.py").write_text(PROBLEM)
    pretence = {"PYTHONPATH": f"{Path(__file__).parents[1] / 'as-macos'}:{ROOT}"} if sys.platform == "linux" else {}
    return {"cwd": tmp_path, "env": environment(**pretence)}


def checked(on_a_mac, files, *options):
    write_files(on_a_mac["cwd"], {**files, "cases.csv": "n,expected\n1,1\n"})
    done = cli("check", "same.py", *files, "--cases", "cases.csv", "--json", *options, **on_a_mac)
    return [row["verdict"] for row in json.loads(done.stdout)], done.stderr


def test_memory_and_stack_hold_and_what_falls_short_is_said_once(on_a_mac):
    greedy = "import time\ndef solve(n):\n  held = b'x' * (1200 << 20)\n  time.sleep(2)\n  return n"
    verdicts, said = checked(on_a_mac, {"greedy.py": greedy, "deep.py": DEEP_PYTHON, "deep.cpp": DEEP_CPP})
    assert verdicts == ["memory", "ok", "ok"]
    assert said.count("MiB of stack, not 100") == said.count("for each of them apart") == 1


def test_a_solution_that_blocks_times_out(on_a_mac):
    files = {
        "blocked.py": "import threading\ndef solve(n): threading.Event().wait()",
        "polling.py": "import time\ndef solve(n):\n  while True: time.sleep(0.01)",
    }
    assert checked(on_a_mac, files, "--timeout", 0.1)[0] == ["timeout", "timeout"]


def test_a_race_outgrows_256_open_files_and_a_sleeper_does_not_win(on_a_mac):
    script = """
        import time, maskbench
        def sleeper(n):
            time.sleep(0.02)
            return n
        inputs = {"generate": lambda size, rng: (size,), "sizes": (1,)}
        maskbench.assert_agree([lambda n: n for _ in range(130)], **inputs)
        spinner = lambda n: sum(range(50_000)) and n
        maskbench.compare({"sleeper": sleeper, "spinner": spinner}, **inputs).write("out")
    """
    write_files(on_a_mac["cwd"], {"race.py": script})
    few_files = (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    subprocess.run(
        [sys.executable, "race.py"],
        check=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, few_files),
        **on_a_mac,
    )
    result = load(on_a_mac["cwd"] / "out")
    assert result.versus("sleeper", "spinner").ratio > 1
    assert "cannot keep a process on one core" in (on_a_mac["cwd"] / "out/README.md").read_text()


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.cpp", "int ready = usleep(30'000);\nint solve(int n) { return n; }"),
        ("b.cpp", "#include <cstdio>\nint ready = usleep(30'000);\nint main() { putchar(getchar()); }"),
    ],
)
def test_start_up_is_charged_by_a_linker_that_ignores_priorities(tmp_path, name, source):
    write_files(
        tmp_path, {"same.py": PROBLEM, name: f"#include <unistd.h>\n{source}", "cases.csv": "n,expected\n1,1\n"}
    )
    compiler = "c++ '-Dconstructor(priority)=constructor' '-Ddestructor(priority)=destructor'"
    done = cli(
        "run", "same.py", name, "--cases", "cases.csv", "--out", "out", cwd=tmp_path, env=environment(CXX=compiler)
    )
    [seconds] = (row["seconds"] for row in load(tmp_path / "out").rows() if row["name"] == name)
    assert done.returncode == 0 and 0.03 <= seconds < 10


def test_what_libcxx_lacks_of_gccs_library_is_supplied_or_named(tmp_path):
    need("clang++")
    files = {
        "helpers.cpp": "int solve(int n) { return __gcd(2 * n, 3 * n) + std::__lg(1); }",
        "tree.cpp": "#include <ext/pb_ds/assoc_container.hpp>\nint solve(int n) { return n; }",
        "bits.cpp": "int solve(int n) { return bitset<9>(1 << n)._Find_first(); }",
        "ranges.cpp": "int solve(int n) { return ranges::max(vector{n, n}); }",  # an old libc++ leaves it to GCC
    }
    write_files(tmp_path, {"same.py": PROBLEM, **files})
    rows = checked_by_name("same.py", *files, cwd=tmp_path, env=environment(CXX="clang++ -stdlib=libc++"))
    assert [row["verdict"] for row in rows.values()] == ["ok", "unsupported", "unsupported", "ok"], rows
    assert "<ext/pb_ds/assoc_container.hpp>" in rows["tree.cpp"]["message"]
    assert "_Find_first" in rows["bits.cpp"]["message"]


@pytest.mark.parametrize("start", ["import maskbench", "import runpy; runpy.run_path('setup.py')"])
def test_on_windows_the_first_message_says_to_use_wsl(start):
    script = f"import setuptools, sys; sys.platform = 'win32'; {start}"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode and "use WSL" in done.stderr.splitlines()[-1]
