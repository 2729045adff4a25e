"""The commands, flags, statuses, JSON keys and Python names in "What stays stable"."""

import json
import signal
import subprocess
import sys

import numpy as np
import pytest
from released import HERE, maskbench, printed, printed_json

import maskbench as package

HEADER_KEYS = {"summary", "description", "technique", "time", "memory", "comfortable_size", "requires", "threaded"}
CHECK_KEYS = {"problem", "name", "verdict", "input", "expected", "got", "diagnosis", "cases", "skipped", "message"}


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("list", "--json"),
        ("solve", "--input --variant --explain --threads"),
        ("table", "--format --threads --scheduler --checkpoint"),
        ("check", "--cases --timeout --json"),
        ("run", "--variants --with --full --threads --out --force"),
        ("report", "--out --force"),
        ("history", "--help"),
        ("new", "--backend"),
    ],
)
def test_flags(command, flags):
    assert set(flags.split()) <= set(printed(command, "--help").split())


@pytest.mark.parametrize(
    ("args", "stdin", "output"),
    [
        ("solve kings 3 2", "", "16\n"),
        ("solve KINGS 3 2 --variant Row-Pairs --threads 1", "", "16\n"),
        ("solve can_i_win", "maxChoosableInteger = 10, desiredTotal = 11", "false\n"),
        ("solve unique-paths 000 010 000", "", "2\n"),
        ("solve unique-paths --input -", "[[0,0],[0,0]]", "2\n"),
        ("solve popcount 11 0xff 0b101", "", "13\n"),
        ("solve popcount", "2\n1 1\n", "3\n"),
        ("table kings 3", "", "k,count\n0,1\n1,9\n2,16\n3,8\n4,1\n"),
        ("table kings 1 --format json", "", '[{"k": 0, "count": 1}, {"k": 1, "count": 1}]\n'),
        ("table kings 2 --format bfile --threads 2", "", "0 1\n1 1\n2 1\n3 1\n4 4\n"),
        ("table can-i-win 2 --format csv", "", "total,answer\n0,true\n1,true\n2,true\n3,false\n"),
        ("table can-i-win 1 --format json", "", '[{"total": 0, "answer": true}, {"total": 1, "answer": true}]\n'),
    ],
)
def test_output(args, stdin, output):
    assert printed(*args.split(), stdin=stdin) == output


def test_explain_starts_with_the_answer():
    assert printed("solve", "can-i-win", 10, 12, "--explain").startswith("true\nWinning first moves: 1\n")


@pytest.mark.parametrize(
    "args",
    [
        "solve kings -3 2",
        "solve nonesuch 1",
        "solve kings 13 16 --variant cython_graph",
        "solve can-i-win 60 1500",
        "table kings 200",
        "check kings --timeout 0",
        "run --variants nonesuch",
        "report nonesuch.json",
        "history no-such-commit",
        "new kings dict_memo",
    ],
)
def test_a_bad_call_gets_status_2_and_one_line(args):
    done = maskbench(*args.split())
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_status_when_stopped(tmp_path, number, status):
    command = [sys.executable, "-m", "maskbench", "run", "can-i-win", "--out", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(number)
        process.communicate()
    assert process.returncode == status


def test_list_keeps_its_keys_and_names():
    listed = printed_json("list", "--json")
    assert all({"problem", "name", "backend", "status", *HEADER_KEYS} <= set(row) for row in listed)
    assert {row["status"] for row in listed} <= {"ok", "not_installed"}
    released = json.loads((HERE / "variant-names.json").read_text())
    names = {(problem, name) for problem, variants in released.items() for name in variants}
    assert names <= {(row["problem"], row["name"]) for row in listed}
    assert {row["problem"] for row in printed_json("list", "kings", "--json")} == {"kings"}


def test_check_keeps_its_keys_and_verdicts(tmp_path):
    bodies = {
        "ok": "return 16",
        "wrong": "return 17",
        "crash": "return 1 // 0",
        "timeout": "while True: pass",
        "memory": "return bytearray(1 << 50)",
        "out_of_range": "import maskbench; raise maskbench.OutOfRange('too large')",
        "broken": "return (",
    }
    for verdict, body in bodies.items():
        (tmp_path / f"{verdict}.py").write_text(f"def solve(n, k):\n    {body}\n")
    (tmp_path / "cases.csv").write_text("n,k,expected\n3,2,16\n")
    files = [f"{verdict}.py" for verdict in bodies]
    done = maskbench("check", "kings", *files, "--cases", "cases.csv", "--timeout", 2, "--json", cwd=tmp_path)
    rows = json.loads(done.stdout)
    assert done.returncode == 1 and all(set(row) >= CHECK_KEYS for row in rows)
    assert [(row["problem"], row["name"], row["verdict"]) for row in rows] == [("kings", f"{v}.py", v) for v in bodies]
    right, wrong, *_ = rows
    assert [right[key] for key in ("input", "expected", "got", "cases", "skipped")] == [None, None, None, 1, 0]
    assert [wrong[key] for key in ("input", "expected", "got")] == [[3, 2], 16, 17]
    assert maskbench("check", "kings", "ok.py", "--cases", "cases.csv", cwd=tmp_path).returncode == 0


def test_a_diagnosis_has_a_code_and_a_message(tmp_path):
    (tmp_path / "narrow.py").write_text("def solve(n, k): return 6655170642 % 2**32")
    (tmp_path / "cases.csv").write_text("n,k,expected\n9,9,6655170642\n")
    [row] = json.loads(maskbench("check", "kings", "narrow.py", "--cases", "cases.csv", "--json", cwd=tmp_path).stdout)
    assert [(finding["code"], bool(finding["message"])) for finding in row["diagnosis"]] == [("overflow_32", True)]


def test_variables(tmp_path):
    assert printed("solve", "kings", 9, 9, MASKBENCH_THREADS="3", MASKBENCH_PORTABLE="1") == "6655170642\n"
    assert "MASKBENCH_THREADS" in maskbench("solve", "kings", 9, 9, MASKBENCH_THREADS="none").stderr
    (tmp_path / "mine.cpp").write_text("int solve(int n, int k) { return ANSWER; }")
    (tmp_path / "cases.csv").write_text("n,k,expected\n3,2,16\n")
    printed("check", "kings", "mine.cpp", "--cases", "cases.csv", cwd=tmp_path, CXX="c++ -DANSWER=16")


def test_python_names():
    assert printed("--version") == f"maskbench {package.__version__}\n"
    assert package.solver("kings")(3, k=2) == 16
    assert package.solver(problem="can-i-win", variant=None)(max_choosable=10, desired_total=11) is False
    assert package.solver("unique-paths", "rolling_row")([[0, 0], [0, 0]]) == 2
    assert package.solver("unique-paths", "numba_row")(grid=np.zeros((2, 2), bool)) == 2
    assert type(package.solver("popcount")(words=np.arange(4))) is int
    assert issubclass(package.OutOfRange, ValueError)
    with pytest.raises(ValueError, match="n"):
        package.solver("kings")(-1, 2)
    with pytest.raises(package.OutOfRange):
        package.solver("kings", "cython_graph")(13, 16)
