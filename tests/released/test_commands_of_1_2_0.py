"""The commands, flags, statuses, JSON keys and Python names in "What stays stable"."""

import csv
import json
import signal
import subprocess
import sys

import numpy as np
import pytest
from released import HERE, commit, maskbench, printed, printed_json, write

import maskbench as package

HEADER_KEYS = {"summary", "description", "technique", "time", "memory", "comfortable_size", "requires", "threaded"}
DOUBLE = "SIZES = (2, 4)\ndef reference(n: int) -> int: return 2 * n\ndef generate(size, rng): return (size,)\n"
HEADER = '"""An example.\n\nTechnique: any\nBackend: python\nTime: O(1)\nMemory: O(1)\nComfortable size: 10\n"""\n'
CHECK_KEYS = {"problem", "name", "verdict", "input", "expected", "got", "diagnosis", "cases", "skipped", "message"}


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("list", "--json"),
        ("solve", "--input --variant --explain --threads --mod"),
        ("table", "--format --threads --scheduler --checkpoint"),
        ("check", "--cases --timeout --json --search --save --variants --form --command --all --csv"),
        ("why", "--size --form --json"),
        ("run", "--variants --with --full --threads --out --force --form --command --cases --budget"),
        ("report", "--out --force --csv --json"),
        ("gate", "--factor"),
        ("history", "--problem"),
        ("init", "--functions --from"),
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
        ("solve popcount", "3\n1 1\n", "4\n"),
        ("solve kings 9 9 --mod 1e9+7", "", "655170600\n"),
        ("solve partition [4,3,2,3,5,2,1] 4", "", "true\n"),
        ("solve tsp", "3\n0 2 1\n1 0 2\n2 1 0\n", "3\n"),
        ("solve matchings [[0,1,1],[1,0,1],[1,1,1]]", "", "3\n"),
        ("solve all-keys @.a.. ###.# b.A.B", "", "8\n"),
        ("table kings 3", "", "k,count\n0,1\n1,9\n2,16\n3,8\n4,1\n"),
        ("table kings 1 --format json", "", '[{"k": 0, "count": 1}, {"k": 1, "count": 1}]\n'),
        ("table kings 2 --format bfile --threads 2", "", "0 1\n1 1\n2 1\n3 1\n4 4\n"),
        ("table can-i-win 2 --format csv", "", "total,answer\n0,true\n1,true\n2,true\n3,false\n"),
        ("table can-i-win 1 --format json", "", '[{"total": 0, "answer": true}, {"total": 1, "answer": true}]\n'),
    ],
)
def test_output(args, stdin, output):
    assert printed(*args.split(), stdin=stdin, MASKBENCH_NO_AVX512="1") == output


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


def checked(*args, cwd):
    return {row["name"]: row for row in json.loads(maskbench("check", *args, "--json", cwd=cwd).stdout)}


def test_check_takes_a_folder_and_saves_failures(tmp_path):
    files = {
        "double.py": DOUBLE,
        "class/function.py": "def solve(n): return n + n",
        "class/program.py": "print(2 * int(input()))",
        "class/wrong.py": "def solve(n): return n * n",
        "class/other.rs": "fn main() {}",
    }
    write(tmp_path, files)
    rows = checked("double.py", "class", "--all", "--save", "kept", "--variants", "reference", cwd=tmp_path)
    assert {name: (row["verdict"], row["form"]) for name, row in rows.items() if name != "reference"} == {
        "function.py": ("ok", "function"),
        "program.py": ("ok", "program"),
        "wrong.py": ("wrong", "function"),
        "other.rs": ("unsupported", None),
    }
    assert rows["reference"]["verdict"] == "ok" and rows["function.py"]["seconds"] > 0
    assert 0 < rows["wrong.py"]["passed"] < rows["wrong.py"]["cases"] == rows["function.py"]["passed"]
    again = checked("double.py", "class/wrong.py", "--cases", "kept", "--form", "function", cwd=tmp_path)["wrong.py"]
    assert [again[key] for key in ("input", "expected", "got", "cases")] == [[1], 2, 1, 1]


def test_check_searches_and_prints_csv(tmp_path):
    write(tmp_path, {"double.py": DOUBLE, "=right.py": "def solve(n): return n + n"})
    slowest = checked("double.py", "=right.py", "--search", 0.2, cwd=tmp_path)["=right.py"]["slowest"]
    assert slowest["input"] == [4] and slowest["seconds"] > 0 and slowest["median_seconds"] > 0
    [row] = csv.DictReader(printed("check", "double.py", "=right.py", "--csv", cwd=tmp_path).splitlines())
    assert {"name", "verdict", "passed", "cases", "seconds", "diagnosis"} <= set(row)
    assert (row["name"], row["verdict"]) == ("'=right.py", "ok")


def test_programs_need_no_problem(tmp_path):
    write(tmp_path, {"tests/1.in": "4\n", "tests/1.out": "8\n", "double.sh": "read n; echo $((2 * n))"})
    assert checked("--cases", "tests", "double.sh", "--command", "sh {}", cwd=tmp_path)["double.sh"]["verdict"] == "ok"


def test_run_takes_files_and_report_prints_rows(tmp_path):
    write(tmp_path, {"double.py": DOUBLE, "mine.py": "def solve(n): return n + n"})
    printed("run", "double.py", "mine.py", "--variants", "none", "--out", "out", cwd=tmp_path)
    assert all((tmp_path / "out" / name).exists() for name in ("results.json", "index.html", "README.md", "pages"))
    rows = printed_json("report", "out", "--json", cwd=tmp_path)
    assert [(row["name"], row["size"], row["status"]) for row in rows] == [("mine.py", 2, "ok"), ("mine.py", 4, "ok")]


def test_gate(tmp_path):
    commit(tmp_path, {"double/problem.py": DOUBLE, "double/variants/add.py": HEADER + "def solve(n): return n + n"})
    assert maskbench("gate", "--factor", 3, cwd=tmp_path).returncode == 0
    write(tmp_path, {"double/variants/add.py": HEADER + "def solve(n): return n * n"})
    assert maskbench("gate", "HEAD", "--factor", 2, cwd=tmp_path).returncode == 1
    assert maskbench("gate", "nonesuch", cwd=tmp_path).returncode == 2
