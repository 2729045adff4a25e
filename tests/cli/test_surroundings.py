"""Closed pipes, full disks, tight limits and signals: a clear error, the right status, and nothing left behind."""

import errno
import os
import resource
import signal
import subprocess
import sys
import tempfile
import uuid
from functools import partial

import pytest
from conftest import (
    COMMAND,
    checked_by_name,
    cli,
    environment,
    need,
    refusal,
    running_with,
    variant_text,
    wait_until,
    write_files,
)

from maskbench.results import load
from maskbench.system.tools import raise_if_out_of_room

RIGHT = "def solve(words): return sum(map(int.bit_count, words))"
TINY = """
SIZES = (2, 3)
def reference(n: int) -> int: return n
def generate(size, rng): return size
"""


def limited(kind, most):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}


def into_a_closed_pipe(*args, both=False, **options):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        errors = pipe if both else subprocess.PIPE
        return subprocess.run([*COMMAND, *map(str, args)], stdout=pipe, stderr=errors, text=True, **options)


@pytest.mark.parametrize("call", ["--help", "list", "solve kings 3 2", "table kings 12 --format bfile"])
def test_a_closed_pipe_is_no_fault(call):
    done = into_a_closed_pipe(*call.split())
    assert (done.returncode, done.stderr) == (141, "")


def test_a_race_outlasts_its_reader_and_a_file_may_share_a_variants_name(tmp_path):
    write_files(tmp_path, {"tiny.py": TINY, "reference": "def solve(n): return n"})
    done = into_a_closed_pipe("run", "tiny.py", "--with", "reference", "--out", "out", both=True, cwd=tmp_path)
    assert done.returncode == 141 and (tmp_path / "out/index.html").exists()
    assert [each.name for each in load(tmp_path / "out").problems[0].entrants] == ["reference", "./reference"]


def test_a_fault_is_still_told_through_a_closed_pipe(tmp_path):
    write_files(tmp_path, {"a.py": "def solve(words): return -1"})
    assert into_a_closed_pipe("check", "popcount", tmp_path / "a.py").returncode == 1


@pytest.mark.parametrize(
    ("call", "status", "printed"),
    [
        ("solve kings <&-", 2, "the input is empty"),
        ("solve kings 3 2 <&-", 0, "16"),
        ("solve kings 3 2 >&-", 2, "standard output cannot be written to"),
        ("solve kings 3 2 >/dev/full", 2, "No space left"),
        ("solve kings 3 x 2>&-", 2, ""),
        ("check popcount --variants bit_count <&- 2>&-", 0, "1 ok"),
    ],
)
def test_closed_and_full_streams(call, status, printed):
    done = subprocess.run(["sh", "-c", f'"$0" -m maskbench {call}', sys.executable], capture_output=True, text=True)
    assert done.returncode == status and printed in done.stdout + done.stderr and "Traceback" not in done.stderr


def test_our_own_bug_looks_like_one():
    script = "import maskbench.cli as c; c.answers.answer_text = lambda answer: int('x'); c.main()"
    done = subprocess.run([sys.executable, "-c", script, "solve", "kings", "3", "2"], capture_output=True, text=True)
    assert done.returncode == 70 and "Traceback" in done.stderr and "a bug in maskbench" in done.stderr


def test_a_variants_own_error_names_its_line(tmp_path):
    files = {"tiny/problem.py": TINY, "tiny/variants/odd.py": variant_text("def solve(n): raise ValueError('odd')")}
    write_files(tmp_path, files)
    assert "odd.py, line 10" in refusal("solve", "./tiny", 1, "--variant", "odd", cwd=tmp_path)


@pytest.mark.parametrize("values", ["kings 3 x", "unique-paths 000 000 00", "popcount 1 2 x", "tsp [[0], [0"])
def test_arguments_have_no_lines(values):
    assert "line" not in refusal("solve", *values.split()).partition(" | ")[0]


def test_an_odd_compiler_setting(tmp_path):
    write_files(tmp_path, {"a.c": "int solve(int n, int k) { return 16; }", "one.csv": "n,k,expected\n3,2,16"})
    check = ("check", "kings", "a.c", "--cases", "one.csv")
    assert cli(*check, cwd=tmp_path, env=environment(CXX="")).returncode == 0
    assert "CXX" in refusal(*check, cwd=tmp_path, env=environment(CXX="'g++"))
    for setting in ("false", "true", "cc"):
        done = cli(*check, cwd=tmp_path, env=environment(CXX=setting))
        assert "unsupported" in done.stdout and f"CXX is {setting}, which cannot build C++" in done.stdout


def test_java_under_a_limit_on_address_space(tmp_path):
    need("javac")
    write_files(tmp_path, {"a.java": "class Solution { int solve(int n, int k) { return 16; } }"})
    script = 'ulimit -v 2097152; "$0" -m maskbench check kings a.java'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True, cwd=tmp_path)
    assert "unsupported" in done.stdout and "ulimit -v" in done.stdout
    assert [each.name for each in tmp_path.iterdir()] == ["a.java"]


def test_a_folder_that_is_gone_or_is_a_file(tmp_path):
    write_files(tmp_path, {"taken": ""})
    assert "a folder is needed" in refusal("table", "kings", 3, "--checkpoint", tmp_path / "taken")
    script = 'mkdir gone; cd gone; rmdir ../gone; "$0" -m maskbench solve kings 3 2'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 2 and "working folder" in done.stderr


def test_a_missing_file_with_a_line_break_in_its_name():
    assert "no\\nsuch.py: No such file" in refusal("check", "tsp", "no\nsuch.py")


def test_a_list_with_a_gap_or_no_end():
    assert "empty item" in cli("solve", "popcount", "[1,,2]").stderr
    assert cli("solve", "popcount", "[1,2,,]").stderr == ""
    assert "no closing bracket" in refusal("solve", "popcount", "[1,2")


def test_threads_leave_room_under_a_limit_on_address_space(tmp_path):
    exact = cli("table", "kings", 19).stdout
    for options in ([], ["--checkpoint", tmp_path]):
        done = cli("table", "kings", 19, "--threads", 64, *options, **limited(resource.RLIMIT_AS, 600 << 20))
        assert (done.stdout, done.stderr) == (exact, "")


def test_numba_with_nowhere_to_cache():
    """Numba tries only a folder that it is told of, and that one cannot be made."""
    nowhere = environment(NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator", NUMBA_CACHE_DIR="/dev/null/cache")
    bare = [sys.executable, "-c", "import impls.popcount.variants.numba_instruction"]
    assert "no locator available" in subprocess.run(bare, env=nowhere, capture_output=True, text=True).stderr
    assert cli("solve", "popcount", 7, "--variant", "numba_instruction", env=nowhere).stdout == "3\n"


def test_go_with_nowhere_to_cache(tmp_path):
    need("go")
    write_files(tmp_path, {"a.go": "func solve(n int, k int) int { return 16 }", "one.csv": "n,k,expected\n3,2,16"})
    nowhere = environment(HOME="/dev/null", XDG_CACHE_HOME="", GOCACHE="")
    assert checked_by_name("kings", "a.go", "--cases", "one.csv", cwd=tmp_path, env=nowhere)["a.go"]["verdict"] == "ok"


@pytest.mark.parametrize(
    "files",
    [
        {"a.cpp": '#include <cstdio>\nint main() { puts("1"); }'},
        {"a.py": f"words = list(map(int, open(0).read().split()))[1:]\n{RIGHT}\nprint(solve(words))"},
    ],
)
def test_a_temporary_folder_with_no_room_is_ours_to_report(tmp_path, files):
    """A limit on a file's size stands in for a full disk, which only root can arrange."""
    write_files(tmp_path, files)
    call = ("check", "popcount", *files, "--form", "program")
    no_caches = environment(PYTHONDONTWRITEBYTECODE="1")  # Python would leave them cut short
    assert "temporary folder is full" in refusal(
        *call, cwd=tmp_path, env=no_caches, **limited(resource.RLIMIT_FSIZE, 4096)
    )


def test_a_complaint_of_a_full_disk_is_believed_only_if_it_is_full(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.py": "def solve(words): print(1, file=open('/dev/full', 'w'), flush=True)"})
    assert checked_by_name("popcount", tmp_path / "a.py")["a.py"]["verdict"] == "crash"
    monkeypatch.setattr(tempfile, "TemporaryFile", partial(open, "/dev/full", "wb"))
    with pytest.raises(OSError, match="temporary folder is full") as caught:
        raise_if_out_of_room("go: write /x: no space left on device")
    assert caught.value.errno == errno.ENOSPC


@pytest.mark.parametrize(
    ("name", "tool", "text"),
    [
        ("a.cpp", "c++", "int solve(int n, int k) { return 0; }"),
        ("a.c", "c++", "int solve(int n, int k) { return 0; }"),
        ("a.java", "javac", "class Solution { int solve(int n, int k) { return 0; } }"),
        ("a.go", "go", "func solve(n int, k int) int { return 0 }"),
    ],
)
def test_sigkill_during_a_build_leaves_nothing(tmp_path, name, tool, text):
    need(tool)
    stalling = f"""
        #!/bin/sh
        case "$*" in *version|env*) echo "version 21.0.1"; exit;; esac
        touch "$TMPDIR/part" {tmp_path}/began
        sleep 999
    """
    write_files(tmp_path, {name: text, f"bin/{tool}": stalling, "temporary/.kept": ""})
    (tmp_path / "bin" / tool).chmod(0o755)
    marker = str(uuid.uuid4())
    variables = environment(
        MARKER=marker, CXX="", PATH=f"{tmp_path}/bin:{os.environ['PATH']}", TMPDIR=f"{tmp_path}/temporary"
    )
    with subprocess.Popen([*COMMAND, "check", "kings", name], cwd=tmp_path, env=variables) as process:
        wait_until((tmp_path / "began").exists, 60)
        process.kill()
    wait_until(lambda: not running_with(marker), 10)
    assert [each.name for each in (tmp_path / "temporary").iterdir()] == [".kept"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_tools_children_end_even_in_a_group_of_their_own(tmp_path, number):
    tool = "import subprocess; subprocess.run(['sh', '-c', 'touch started; sleep 99'], start_new_session=True)"
    script = f"import sys; from maskbench.system.tools import run_tool; run_tool([sys.executable, '-c', {tool!r}])"
    marked = environment(MARKER=(marker := str(uuid.uuid4())))
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=tmp_path, env=marked, stderr=subprocess.DEVNULL
    ) as process:
        wait_until((tmp_path / "started").exists)
        process.send_signal(number)
    wait_until(lambda: not running_with(marker), 20)
