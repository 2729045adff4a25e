"""A brute force, a generator and a checker as programs."""

import pytest
from conftest import checked_by_name, cli, need, refusal, write_files

# Print any two whole numbers that add up to the one that is read.
FILES = {
    "gen": "#!/bin/sh\necho $(( $1 % 12 ))",
    "brute.py": "print(0, input())",
    "halves.py": "n = int(input())\nprint(n // 2, n - n // 2)",
    "rounds.py": "n = int(input())\nprint(n // 2, n // 2)",
}
CHECKER = """
import sys
given, got, _ = (sum(map(int, open(name).read().split())) for name in sys.argv[1:])
sys.exit(None if given == got else f"the sum is {got}")
"""
OTHER_CHECKERS = {
    "a.c": '#include <stdio.h>\nint main(int n, char** v) { int a, b, c; fscanf(fopen(v[1], "r"), "%d", &a);'
    ' fscanf(fopen(v[2], "r"), "%d %d", &b, &c); return a != b + c; }',
    "a.cpp": '#include "testlib.h"\nint main(int, char** v) { return sum(v[1]) != sum(v[2]); }',
    "a.js": "const sum = (n) => eval(require('fs').readFileSync(process.argv[n], 'utf8').replace(' ', '+'));"
    " process.exit(+(sum(2) != sum(3)))",
    "a.go": 'package main\nimport ("fmt"; "os")\nfunc sum(n int) int { var a, b int; f, _ := os.Open(os.Args[n]);'
    " fmt.Fscan(f, &a, &b); return a + b }\nfunc main() { if sum(1) != sum(2) { os.Exit(1) } }",
    "A.java": "class A { static int sum(String n) throws Exception { return new java.util.Scanner(new java.io.File(n))"
    ".tokens().mapToInt(Integer::parseInt).sum(); }"
    " public static void main(String[] v) throws Exception { System.exit(sum(v[0]) == sum(v[1]) ? 0 : 1); } }",
}
HEADER = "#include <fstream>\nint sum(char* name) { int a = 0, b = 0; std::ifstream(name) >> a >> b; return a + b; }"
PROGRAMS = ("--reference", "brute.py", "--generator", "gen")


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path, {**FILES, "check.py": CHECKER, "tests/in/a.txt": "7", "tests/out/a.txt": "0 7"})
    (tmp_path / "gen").chmod(0o755)
    return tmp_path


def test_the_shortest_failing_input_is_shown_with_its_seed_and_the_checkers_words(folder):
    rows = checked_by_name(*PROGRAMS, "--checker", "check.py", "halves.py", "rounds.py", cwd=folder)
    right, wrong = rows["halves.py"], rows["rounds.py"]
    assert (right["verdict"], right["evidence"]["sources"]) == ("ok", {"the reference": 12})
    assert (wrong["input_text"], wrong["difference"]) == ("1\n", "the checker says: the sum is 0")
    assert wrong["message"] == "The generator prints it for the seed 1."


def test_no_seed_is_named_if_the_generator_ignores_it(folder):
    write_files(folder, {"gen": "#!/bin/sh\necho $(( 2 * $$ + 1 ))"})
    wrong = checked_by_name(*PROGRAMS, "rounds.py", cwd=folder)["rounds.py"]
    assert wrong["verdict"] == "wrong" and "seed" not in (wrong["message"] or "")


def test_a_checker_beside_the_cases_is_used_and_its_absence_is_named(folder):
    assert "with --checker" in checked_by_name("--cases", "tests", "halves.py", cwd=folder)["halves.py"]["difference"]
    write_files(folder, {"tests/checker.py": CHECKER, "tests/gen/sample.in": "1"})
    done = cli("check", "--cases", "tests", "halves.py", cwd=folder)
    assert done.returncode == 0 and "judged by tests/checker.py" in done.stderr


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        ({"gen": "#!/bin/sh\necho 5"}, "the generator gen prints the same input for every seed"),
        ({"gen": "#!/bin/sh\necho >> $0.log; expr $(wc -l < $0.log) / 9 + 1"}, "ignores its seed, and keeps repeating"),
        ({"brute.py": "input()"}, "the reference brute.py prints nothing for any input"),
        ({"check.py": "print('WA')"}, "the checker check.py accepts any output"),
        ({"gen": "#!/bin/sh\necho no room >&2; exit 9"}, "gen failed on the seed 1: it exited with status 9: no room"),
        ({"brute.py": "print(1 // int(input()))"}, "brute.py failed on the input of the seed 12: ZeroDivisionError"),
        ({"check.py": "1 / 0"}, "the checker check.py failed on the input"),
        ({"check.py": "exit(3)"}, "it exited with status 3"),
        ({"check.py": "exit(1)"}, "it rejects the right answer itself"),
    ],
)
def test_a_failure_of_the_others_is_never_the_solutions(folder, changed, said):
    write_files(folder, changed)
    done = cli("check", *PROGRAMS, "--checker", "check.py", "halves.py", cwd=folder)
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr


def test_bad_calls(folder):
    assert "needs --reference" in refusal("check", "--generator", "gen", "halves.py", cwd=folder)
    assert "needs inputs" in refusal("check", "--reference", "brute.py", "halves.py", cwd=folder)
    assert "the place of a PROBLEM" in refusal("run", "kings", *PROGRAMS, cwd=folder)


@pytest.mark.slow
@pytest.mark.parametrize("name", OTHER_CHECKERS)
def test_a_checker_in_each_language(folder, name):
    need({"js": "node", "go": "go", "java": "javac"}.get(name.rpartition(".")[2], "c++"))
    write_files(folder, {f"judge/{name}": OTHER_CHECKERS[name], "judge/testlib.h": HEADER})
    rows = checked_by_name("--cases", "tests", "--checker", f"judge/{name}", "halves.py", "rounds.py", cwd=folder)
    assert [row["verdict"] for row in rows.values()] == ["ok", "wrong"]


@pytest.mark.slow
def test_an_executable_races_the_reference(folder):
    write_files(folder, {"same": "#!/bin/sh\necho 0 $(cat)"})
    (folder / "same").chmod(0o755)
    done = cli("run", *PROGRAMS, "same", "--out", "report", cwd=folder)
    assert done.returncode == 0 and "brute.py (reference)" in done.stdout and (folder / "report/index.html").exists()


def test_another_language_and_a_time_out_get_true_advice(tmp_path):
    write_files(
        tmp_path, {"a.rs": "fn solve() {}", "a.py": "input()\nwhile True: pass", "a.csv": "n,k,expected\n1,1,1"}
    )
    rows = checked_by_name("kings", "a.rs", "a.py", "--cases", "a.csv", "--timeout", 0.1, cwd=tmp_path)
    assert "Only a whole program runs" in rows["a.rs"]["message"] and "Install" not in rows["a.rs"]["message"]
    assert "--command pypy3" in rows["a.py"]["message"]
