"""init --from, and a race on known cases."""

import json
import random
import runpy

import pytest
from conftest import checked_by_name, cli, refusal, write_files

from maskbench.drawing.recipes import Recipe
from maskbench.loading.problem_files import load_path
from maskbench.starting import problem_from
from maskbench.starting.from_cases import draft_from_cases

GRID_AND_WORD = ["list[list[int]]", "str", "list[float]"]


def drafted(source, folder):
    (path := folder / "drafted.py").write_text(problem_from(source))
    problem = load_path(path)
    assert all(problem.draw(Recipe(size)).args for size in (1, *problem.first_workload.sizes))
    return problem


def types_of(problem):
    return [*(each.type.annotation() for each in problem.parameters), problem.answer.annotation()]


@pytest.mark.parametrize(
    ("name", "text", "types"),
    [
        ("a.py", "class Solution:\n def f(self, g: List[List[int]], s: 'str', memo=0) -> list[float]: return 1", None),
        (
            "b.py",
            'def f(g, s):\n """\n :type g: List[List[int]]\n :type s: str\n :rtype: List[float]\n """\n return 1',
            None,
        ),
        ("a.cpp", "class Solution { vector<double> f(const vector<vector<long long>>& g, string size) {} };", None),
        ("a.c", "double* f(int** g, int gSize, int* gColSize, char* s, int* returnSize) {}", None),
        ("A.java", "class Solution { public List<Double> f(int[][] g, String in) { return null; } }", None),
        ("a.go", "func f(g [][]int, s string) []float64 { return nil }", None),
        ("a.js", "/**\n@param {number[][]} g\n@param {string} s\n@return {boolean}\n*/\nvar f = (g, s) => 1;", "bool"),
        ("c.py", "def f(g: list[list[int]], s: str) -> tuple[int, bool]: return 1", "tuple[int, bool]"),
    ],
)
def test_types_from_a_signature(tmp_path, name, text, types):
    write_files(tmp_path, {name: text})
    assert types_of(drafted(tmp_path / name, tmp_path)) == [*GRID_AND_WORD[:2], types or GRID_AND_WORD[2]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def f(root: Optional[TreeNode]) -> int: return 1", "root of f is Optional[TreeNode]"),
        ("def f(items): return 1", "items of f has no type"),
        ("print(input())", "folder of its .in and .out files"),
    ],
)
def test_a_signature_that_will_not_do(tmp_path, text, cause):
    write_files(tmp_path, {"mine.py": text})
    assert cause in refusal("init", "new.py", "--from", "mine.py", cwd=tmp_path)
    assert not (tmp_path / "new.py").exists()


@pytest.mark.parametrize(
    ("pairs", "types"),
    [
        ({"3 9\n1 2 3": "Yes", "2 4\r\n5 6\r\n": "No"}, ["int", "list[int]", "bool"]),
        ({"2\n0 1\n1 0": "1", "3\n0 1 1\n1 0 1\n1 1 1": "3"}, ["list[list[int]]", "int"]),
        ({"2 3\n.#.\n...": "1.5", "3 1\n.\n#\n.": "2"}, ["list[str]", "float"]),
        ({"3\n1 2\n2 3": "1\n2", "4\n1 2\n1 3\n1 4": "7"}, ["list[list[int]]", "list[int]"]),
        ({"3 2": "16", "9 9": "6655170642"}, ["int", "int", "int"]),
        ({"4\nabba": "ab", "2\ncd": "c"}, ["str", "str"]),
        ({"a b\n\nc": "1", "\n".join("x" * 20): "2"}, ["str", "int"]),
    ],
)
def test_types_and_examples_from_a_folder(tmp_path, pairs, types):
    for number, (given, printed) in enumerate(pairs.items()):
        write_files(tmp_path / "tests", {f"{number}.in": given, f"{number}.out": printed})
    problem = drafted(tmp_path / "tests", tmp_path)
    assert types_of(problem) == types
    written = [problem.judge.as_stdin(*args).split() for args, _ in problem.edge_cases()]
    assert sorted(written) == sorted(given.split() for given in pairs)


@pytest.fixture
def contest(tmp_path):
    files = {
        "right.py": "input()\nprint(sum(map(int, input().split())))",
        "slower.py": "input()\nprint(sum(sum(1 for _ in range(int(word))) for word in input().split()))",
        "wrong.py": "input()\nprint(max(map(int, input().split())))",
    }
    for length in (1, 3, 40, 50):
        files |= {f"tests/{length}.in": f"{length}\n{' 900' * length}\n", f"tests/{length}.out": f"{900 * length}\n"}
    write_files(tmp_path, files)
    return tmp_path


def test_an_unwritten_reference_verifies_nothing(contest):
    assert cli("init", "sums.py", "--from", "tests", cwd=contest).returncode == 0
    row = checked_by_name("sums.py", "right.py", cwd=contest)["right.py"]
    assert (row["verdict"], row["evidence"]["sources"]) == ("ok", {"known answers": row["cases"]})
    assert "nothing could verify" in row["message"] and row["cases"] < 10


@pytest.mark.parametrize("problem", [[], ["sums.py"]])
def test_a_race_on_known_cases(contest, problem):
    cli("init", "sums.py", "--from", "tests", cwd=contest)
    files = ("right.py", "slower.py", "wrong.py")
    done = cli("run", *problem, *files, "--cases", "tests", "--out", "out", "--budget", 20, cwd=contest)
    assert done.returncode == 1, done.stderr
    rows = json.loads(cli("report", "out", "--json", cwd=contest).stdout)
    assert {row["name"] for row in rows if row["status"] == "ok"} == {"right.py", "slower.py"}
    assert {row["workload"] for row in rows} == {"cases"}


def test_the_ends_of_a_weighted_edge_stay_within_the_count_of_nodes(tmp_path):
    files = {"t/a.in": "2 1\n1 2 70\n", "t/a.out": "1", "t/b.in": "30 2\n4 30 9\n12 1 99\n", "t/b.out": "2"}
    write_files(tmp_path, files)
    assert cli("init", "graph.py", "--from", "t", cwd=tmp_path).returncode == 0
    generate = runpy.run_path(str(tmp_path / "graph.py"))["generate"]
    for nodes, edges in (generate(5, random.Random(seed)) for seed in range(50)):
        assert all(max(start, end) <= nodes and 9 <= weight <= 99 for start, end, weight in edges)


@pytest.mark.parametrize(
    ("texts", "parameters"),
    [
        (["3 2\n1 2\n2 3\n", "2 0\n", "4 3\n1 2\n1 3\n3 4\n"], ["int", "list[list[int]]"]),
        (["3 2\n1 2\n2 3\n7\n", "2 0\n5\n", "5 1\n4 5\n6\n"], ["int", "list[list[int]]", "int"]),
        (["3\n5 6 7\n9\n", "0\n\n4\n", "2\n8 8\n1\n"], ["list[int]", "int"]),
    ],
)
def test_a_count_of_zero_keeps_the_layout(tmp_path, texts, parameters):
    write_files(
        tmp_path, {f"{n}.{end}": text if end == "in" else "1" for n, text in enumerate(texts) for end in ("in", "out")}
    )
    assert list(draft_from_cases(tmp_path).parameters.values()) == parameters
