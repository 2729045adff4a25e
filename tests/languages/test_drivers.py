"""Each language on a number, a grid and a list answer. By its input, a file is right, wrong, crashes or never ends."""

import os
import uuid
from pathlib import Path

import pytest
from conftest import checked_by_name, need, running_with, wait_until, write_files

from maskbench.checking.cases.case import Case
from maskbench.checking.ruling.evidence import result_of
from maskbench.checking.ruling.trials import try_cases
from maskbench.contract import Integer, ListOf, Parameter, Text
from maskbench.languages import open_solutions
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.requests import Time
from maskbench.supervising.worker import Worker

TOOLS = {"java": ["javac"], "js": ["node"], "go": ["go"]}
# The last argument picks the behaviour: 0 is right, 1 wrong, 2 a crash and 3 endless.
SHAPES = {
    "number": (Integer(), Integer(), -(2**40), -(2**41)),
    "grid": (ListOf(ListOf(Text())), Integer(), [list('#."'), list("\\##")], 3),
    "list": (ListOf(Text()), ListOf(Integer()), ["a b", "", "cd"], [3, 0, 2]),
    "program": (ListOf(Integer()), Integer(), [5, -7, 11], 9),
}
FAULTS = {
    "py": "if mode == 2: raise KeyError\n  while mode == 3: pass\n",
    "cpp": "if (mode == 2) abort(); for (volatile int m = mode; m == 3;);\n",
    "java": "if (mode == 2) throw new IllegalStateException(); while (mode == 3);\n",
    "js": "if (mode === 2) null.x; while (mode === 3);\n",
    "go": "if mode == 2 { panic(1) }; for mode == 3 {}\n",
}
FILES = {
    "number.py": "def twice(n, mode):\n  @  return 2 * n + mode",
    "grid.py": "class Solution:\n def walls(self, g: List[List[str]], mode):\n  @  return sum(g, []).count('#') + mode",
    "list.py": "def lengths(words, mode):\n  @  return [len(w) + mode for w in words] + list(SortedList())",
    "program.py": "*items, mode = map(int, open(0).read().split())\nif 1:\n  @print(sum(items[1:]) + mode)",
    "number.cpp": "long long twice(long long n, int mode) { @ return 2 * n + mode; }",
    "grid.cpp": "class Solution { public: int walls(vector<vector<char>>& g, int mode) { @ int c = mode;"
    "for (auto& row : g) c += ranges::count(row, '#'); return c; } };",
    "list.cpp": "vector<int> lengths(vector<string> words, int mode) { @ vector<int> found;"
    "for (auto& w : words) found.push_back(w.size() + mode); return found; }",
    "program.cpp": '#include <cstdio>\n#include <cstdlib>\nint main() { int n, s = 0, mode; scanf("%d", &n);'
    'for (int x; n-- && scanf("%d", &x);) s += x; scanf("%d", &mode); @ printf("%d", s + mode); }',
    "number.c": "typedef long long ll; ll twice(ll new, int mode) { @ return 2 * new + mode; }",
    "grid.c": "int walls(char** g, int gSize, int* gColSize, int mode) { @ int c = mode;"
    "for (int y = 0; y < gSize; y++) for (int x = 0; x < gColSize[y]; x++) c += g[y][x] == '#'; return c; }",
    "list.c": "int* lengths(char** words, int wordsSize, int mode, int* returnSize) { @"
    "int* found = malloc(4 * wordsSize); *returnSize = wordsSize;"
    "for (int i = 0; i < wordsSize; i++) found[i] = strlen(words[i]) + mode; return found; }",
    "number.java": "class Solution { public long twice(long n, int mode) { @ return 2 * n + mode; } }",
    "grid.java": "class Solution { public int walls(char[][] g, int mode) { @ int c = mode;"
    "for (char[] row : g) for (char x : row) if (x == '#') c++; return c; } }",
    "list.java": "class Solution { public List<Integer> lengths(List<String> words, int mode) { @"
    "return words.stream().map(w -> new Pair<>(w, w.length()).getValue() + mode).collect(Collectors.toList()); } }",
    "program.java": "package a.b; public class Main { static final Scanner in = new Scanner(System.in); static int s;"
    "public static void main(String[] a) { for (int n = in.nextInt(); n > 0; n--) s += in.nextInt();"
    "int mode = in.nextInt(); in.close(); @ System.out.println(s + mode); System.exit(0); } }",
    "number.js": "var twice = function (n, mode) { @ return 2 * n + mode; };",
    "grid.js": "export default function walls(g, mode) { @ return g.flat().filter((x) => x === '#').length + mode; }",
    "list.js": "const lengths = (words, mode) => { @ return Int32Array.from(words, (w) => w.length + mode); };",
    "program.js": "import readline from 'readline'; const lines = [];"
    "readline.createInterface({ input: process.stdin })"
    ".on('line', (l) => lines.push(l)).on('close', () => { const mode = +lines[2]; @"
    "console.log(lines[1].split(' ').reduce((s, x) => s + +x, mode)); process.exit(0); console.log('late'); });",
    "number.go": "func twice(n int64, mode int) int64 { @ return max(2*n, math.MinInt64) + int64(mode) }",
    "grid.go": "func walls(g [][]byte, mode int) (c int) { @"
    'for _, row := range g { c += strings.Count(string(row), "#") }; return c + mode }',
    "list.go": "func lengths(words []string, mode int) (found []int) { @"
    "for _, w := range words { found = append(found, len(w)+mode) }; return }",
    "program.go": 'package main\nimport "fmt"\nfunc main() { var n, s, x, mode int\n'
    "for fmt.Scan(&n); n > 0; n-- { fmt.Scan(&x); s += x }; fmt.Scan(&mode); @ fmt.Println(s + mode) }",
}
FILES["program.c"] = FILES["program.cpp"].replace("<cstdio>", "<stdio.h>").replace("<cstdlib>", "<stdlib.h>")


@pytest.fixture(autouse=True)
def no_spare_core(monkeypatch):
    """One would go on a sanitized build, which these tests do not run."""
    monkeypatch.setenv("MASKBENCH_THREADS", "1")


def toy(*kinds, answer):
    parameters = tuple(Parameter(f"p{index}", kind) for index, kind in enumerate(kinds))
    return LoadedProblem(name="toy", title="Toy", parameters=parameters, answer=answer, workloads={})


@pytest.mark.parametrize("name", FILES)
def test_right_wrong_crashing_and_endless(tmp_path, name):
    shape, suffix = name.split(".")
    need(*TOOLS.get(suffix, ()))
    kind, answer, argument, expected = SHAPES[shape]
    problem, marker = toy(kind, Integer(), answer=answer), str(uuid.uuid4())
    (path := tmp_path / name).write_text(FILES[name].replace("@", FAULTS.get(suffix, FAULTS["cpp"])))
    with open_solutions(problem, [path]) as [entrant], Worker(problem, entrant, 30, {"MARKER": marker}) as worker:
        assert entrant.file.form == ("program" if shape == "program" else "function"), entrant.obstacle
        results = [result_of(try_cases(worker, [Case((argument, mode), expected)] * 2)) for mode in range(3)]
        assert worker.check((argument, 0), fresh=True).answer == expected
        worker.limit = 0.2
        assert worker.check((argument, 3)).verdict == "timeout"
        wait_until(lambda: not running_with(marker), 5)
    assert [each.verdict for each in results] == ["ok", "wrong", "crash"], results
    assert suffix in ("c", "cpp") or name in results[2].message, "it names the user's line"


STATEFUL = {
    "a.java": "class Solution { static final int ONE = 1; static int[] calls = {0}, other; static int total = calls[0];"
    "static class Inner { static List<Integer> seen; static { seen = new ArrayList<>(); } }"
    "public int count(int n) { switch (n) { case ONE: Inner.seen.add(n); }"
    "return ++calls[0] * ++total * Inner.seen.size(); } }",
    "a.js": "let calls = 0; function count(n) { globalThis.total = (globalThis.total ?? 0) + 1;"
    "return ++calls * total * calls; }",
    "a.go": "var calls int\nfunc count(n int) int { calls++; return calls * calls * calls }",
}


@pytest.mark.parametrize("name", STATEFUL)
def test_state_lasts_between_cases_and_never_into_a_timed_call(tmp_path, name):
    need(*TOOLS[name[2:]])
    problem = toy(Integer(), answer=Integer())
    (path := tmp_path / name).write_text(STATEFUL[name])
    with open_solutions(problem, [path]) as [entrant], Worker(problem, entrant, 30) as worker:
        assert [worker.check((1,)).answer for _ in range(2)] == [1, 8]
        assert worker.check((2**40 if name == "a.java" else 2**70,)).verdict == "out_of_range"
        assert worker.hold([(1,)]).verdict == "ok"
        assert [worker.ask(Time(0, 0.01)).answer for _ in range(2)] == [1, 1]
        assert entrant.runnable.has_jit == (name != "a.go") and entrant.file.toolchain[-1].isdigit()


def test_gccs_header_of_everything_works_with_clang(tmp_path, monkeypatch):
    need("clang++")
    has_own_library = Path("/usr/include/c++/v1").exists() or os.environ.get("CI")
    monkeypatch.setenv("CXX", "clang++ -stdlib=libc++" if has_own_library else "clang++")
    problem = toy(Integer(), answer=Integer())
    text = (
        "#include <bits/stdc++.h>\nusing namespace std;\nint main() { int n; cin >> n; cout << bitset<9>(n).count(); }"
    )
    (path := tmp_path / "a.cpp").write_text(text)
    with open_solutions(problem, [path]) as [entrant], Worker(problem, entrant, 30) as worker:
        assert worker.check((7,)).answer == 3 and entrant.file.toolchain.startswith("Clang"), entrant.obstacle


def test_a_java_file_gets_its_neighbours_and_its_projects_packages(tmp_path):
    need("javac")
    files = {
        "easy/Solution.java": """
            package easy;
            import tools.Bits;
            class Solution { int hammingWeight(int n) { return Table.of(n) + Bits.none(); } }
        """,
        "easy/Table.java": "class Table { static int of(int n) { return Deeper.ONE[0] * Integer.bitCount(n); } }",
        "easy/Deeper.java": "package easy; class Deeper { static int[] ONE = {1}; }",
        "easy/Unused.java": "It is not Java.",
        "tools/Bits.java": "package tools; public class Bits { public static int none() { return 0; } }",
        "cases.csv": "words,expected\n[11],3",
    }
    write_files(tmp_path, files)
    [row] = checked_by_name("popcount", "easy/Solution.java", "--cases", "cases.csv", cwd=tmp_path).values()
    assert row["verdict"] == "ok", row["message"]
