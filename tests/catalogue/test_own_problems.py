"""Problems in one file, of several shapes, and the mistakes that people make in them."""

import json
import shutil

import pytest
from conftest import EXAMPLES, checked_by_name, cli, refusal, write_files

from maskbench.checking.check import Options, check
from maskbench.languages import open_solutions
from maskbench.loading.problem_files import load_path
from maskbench.reading.inputs import read_as_the_judges
from maskbench.supervising.problem_process import open_problem
from maskbench.text.errors import ProblemError

SUM = """
SIZES = (4, 30)
def reference(items: list[int]) -> int:
    return sum(items)
def generate(size, rng):
    return ([rng.randint(-9, 9) for _ in range(size)],)
"""
ROOKS = {
    "rooks.py": """
        from itertools import permutations
        SIZES = (3, 6)
        def reference(board: list[str]) -> int:
            return sum(all(row[c] == "." for row, c in zip(board, p)) for p in permutations(range(len(board))))
        def generate(size, rng):
            return ["".join(rng.choice("..#") for _ in range(size)) for _ in range(size)]
    """,
    "right.cpp": """
        long long count(vector<vector<char>>& board, unsigned used) {
            size_t row = popcount(used);
            long long ways = row == board.size();
            for (size_t c = 0; row < board.size() && c < board.size(); c++)
                if (board[row][c] == '.' && !(used >> c & 1)) ways += count(board, used | 1 << c);
            return ways;
        }
        long long solve(vector<vector<char>>& board) { return count(board, 0); }
    """,
    "wrong.py": "import math\ndef solve(board): return math.prod(row.count('.') for row in board)",
}


def test_a_greedy_solution_fails_on_a_tiny_input():
    found = checked_by_name("pairing.py", "greedy.py", "greedy.cpp", cwd=EXAMPLES)
    for row in found.values():
        left, right = row["input"]
        assert row["verdict"] == "wrong" and len(left) == len(right) <= 3 and max(left + right) < 8


def test_a_grid_of_characters(tmp_path):
    write_files(tmp_path, ROOKS)
    found = checked_by_name(*ROOKS, cwd=tmp_path)
    assert (found["right.cpp"]["verdict"], len(found["wrong.py"]["input"][0])) == ("ok", 2)


def test_several_right_answers(tmp_path):
    files = {
        "peak.py": SUM.replace("sum(items)", "items.index(max(items))")
        + "def accepts(args, got, expected): return args[0][got] == args[0][expected]",
        "last.py": "def solve(items): return max(range(len(items)), key=lambda i: (items[i], i))",
        "least.py": "def solve(items): return items.index(min(items))",
        "text.py": "def solve(items): return 'first'",
    }
    write_files(tmp_path, files)
    found = checked_by_name(*files, cwd=tmp_path)
    assert [row["verdict"] for row in found.values()] == ["ok", "wrong", "wrong"]
    assert len(found["least.py"]["input"][0]) == 2


def test_past_the_reference_entrants_must_agree(tmp_path):
    files = {
        "sum.py": SUM.replace("    return sum", "    while len(items) > 20: pass\n    return sum"),
        "right.py": "solve = sum",
        "late.py": "def solve(items): return sum(items[:25])",
    }
    write_files(tmp_path, files)
    alone = checked_by_name("sum.py", "late.py", "--timeout", 1, cwd=tmp_path)["late.py"]
    assert alone["verdict"] == "ok" and "nothing could verify" in alone["message"]
    for row in checked_by_name(*files, "--timeout", 1, cwd=tmp_path).values():
        assert (row["verdict"], row["codes"], len(row["input"][0])) == ("wrong", ["disagreement"], 26)
        assert "right.py gives" in row["diagnosis"][0]["message"] and "late.py gives" in row["diagnosis"][0]["message"]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("items: list[int]", "items", 2, "items of reference has no annotation"),
        (" -> int", " -> dict", 2, "must be int, float, bool, str"),
        ("(4, 30)", "(30, 4)", 1, "rising"),
        ("(size, rng)", "(size)", 4, "function of (size, rng)"),
        ("range(size)", "range(size // (size - 3))", 5, "at size 3, generate raised ZeroDivisionError"),
        ("return ([", "return (0.5, [", 4, "generate returned"),
        ("    return ([", "    while True: pass\n    return ([", 5, "generate failed: no answer"),
        ("rng.randint(-9, 9)", "__import__('os').urandom(1)[0]", None, "another input each time"),
        ("return sum(items)", "return items[1]", 3, "IndexError"),
        ("return sum(items)", "return str(items)", 2, "not int"),
        ("return sum(items)", "while True: pass", 3, "does not finish"),
        ("SIZES =", "EXAMPLES = [(([1],), 2)]\nSIZES =", 3, "disagrees with EXAMPLES"),
        ("SIZES =", "def accepts(args, got, expected): return False\nSIZES =", None, "accepts does not return True"),
        ("SIZES =", "raise SystemExit\nSIZES =", 1, "SystemExit"),
        ("SIZES =", "SIZE =", None, "lacks SIZES"),
    ],
)
def test_a_mistake_in_the_problem_is_never_blamed_on_a_solution(tmp_path, old, new, line, cause):
    write_files(tmp_path, {"sum.py": SUM.replace(old, new), "right.py": "solve = sum"})
    limit = 0.5 if "while True" in new else 2
    with (
        pytest.raises(ProblemError) as raised,
        open_problem(str(tmp_path / "sum.py"), limit=limit) as problem,
        open_solutions(problem, [tmp_path / "right.py"]) as entrants,
    ):
        check(problem, entrants, Options(limit))
    assert cause in str(raised.value) and (f"sum.py, line {line}:" if line else "sum.py:") in str(raised.value)


@pytest.mark.parametrize("least", [2, 3, 11, 20])
def test_the_check_starts_from_the_least_size_that_can_be_made(tmp_path, least):
    problem = SUM.replace("(4, 30)", "(20, 30)").replace(
        "    return ([", f"    rng.sample(range(size), {least})\n    return (["
    )
    write_files(tmp_path, {"sum.py": problem, "right.py": "solve = sum", "wrong.py": "solve = len"})
    right, wrong = checked_by_name("sum.py", "right.py", "wrong.py", cwd=tmp_path).values()
    assert (right["verdict"], wrong["verdict"], wrong["input"]) == ("ok", "wrong", [[0] * least])
    assert right["cases"] > 150 and "Example" in cli("list", "sum.py", cwd=tmp_path).stdout


def test_a_mistake_in_the_problem_gets_status_2(tmp_path):
    write_files(tmp_path, {"sum.py": SUM.replace("sum(items)", "1 // 0")})
    assert "sum.py, line 3" in refusal("check", "sum.py", cwd=tmp_path)


def test_init_writes_a_file_that_races_and_overwrites_nothing(tmp_path):
    assert cli("init", "mine.py", cwd=tmp_path).returncode == 0
    assert "exists already" in refusal("init", "mine.py", cwd=tmp_path)
    assert cli("run", "mine.py", "--out", "out", cwd=tmp_path).returncode == 0
    rows = json.loads(cli("report", "out", "--json", cwd=tmp_path).stdout)
    assert [(row["size"], row["status"]) for row in rows] == [(size, "ok") for size in (4, 8, 12, 16)]
    assert {path.name for path in tmp_path.iterdir()} == {"mine.py", "out"}


def test_search_finds_a_rare_slow_input_and_saves_it(tmp_path):
    slow = "def solve(items):\n  sum(range(3 ** min(items.count(9), 13)))\n  return sum(items)"
    write_files(tmp_path, {"sum.py": SUM, "slow.py": slow})
    found = checked_by_name("sum.py", "slow.py", "--search", 2, "--save", "kept", cwd=tmp_path)["slow.py"]
    [items] = found["slowest"]["input"]
    assert len(items) == 30 and items.count(9) >= 10
    assert checked_by_name("sum.py", "slow.py", "--cases", "kept", cwd=tmp_path)["slow.py"]["cases"] == 1


def test_folders_of_in_and_out_files(tmp_path):
    files = {
        "tests/sample-1.in": "3\n1 2 3\n",
        "tests/sample-1.out": "6\n",
        "tests/more/2.in": "1\r\n-5",
        "tests/more/2.ans": " -5 ",
        "sum.py": SUM,
        "program.py": "input()\nprint(sum(map(int, input().split())))",
        "wrong.py": "input()\nprint(abs(sum(map(int, input().split()))))",
        "function.py": "solve = sum",
    }
    write_files(tmp_path, files)
    found = checked_by_name("--cases", "tests", "program.py", "wrong.py", cwd=tmp_path)
    assert [row["verdict"] for row in found.values()] == ["ok", "wrong"] and "2.in" in found["wrong.py"]["message"]
    found = checked_by_name("sum.py", "function.py", "program.py", "--cases", "tests", cwd=tmp_path)
    assert [(row["verdict"], row["cases"]) for row in found.values()] == [("ok", 2)] * 2
    shutil.move(tmp_path / "tests/sample-1.out", tmp_path)
    assert "no sample-1.out" in refusal("check", "--cases", "tests", "program.py", cwd=tmp_path)


@pytest.mark.parametrize(
    ("signature", "as_stdin", "args"),
    [
        ("a: list[int], k: int", "f'{len(a)} {k}\\n' + ' '.join(map(str, a))", ([2, 2], 2)),
        ("a: list[list[int]], k: int", "f'{k} {len(a)}\\n' + ''.join(f'{x} {y}\\n' for x, y in a)", ([[1, 2]], 3)),
        ("a: list[str], k: int", "f'{len(a)} {len(a[0])} {k}\\n' + '\\n'.join(a)", (["#.#", "..."], 1)),
    ],
)
def test_a_judges_input_is_read_back_through_as_stdin(tmp_path, signature, as_stdin, args):
    text = SUM.replace("items: list[int]", signature) + f"def as_stdin(a, k): return {as_stdin}"
    write_files(tmp_path, {"layout.py": text})
    problem = load_path(tmp_path / "layout.py")
    assert read_as_the_judges(problem, problem.judge.as_stdin(*args)) == args
