"""Values come back from each language's driver as they went in."""

import pytest
from conftest import need
from hypothesis import given
from hypothesis import strategies as st

from maskbench.contract import Boolean, Integer, ListOf, Parameter, Text
from maskbench.languages import open_solutions
from maskbench.problems.loaded import LoadedProblem
from maskbench.supervising.worker import Worker

TOOLS = {"java": ["javac"], "js": ["node"], "go": ["go"]}
# Each returns its one argument.
FILES = {
    "rows.py": "def same(x): return x",
    "rows.cpp": "vector<vector<long long>> same(vector<vector<long long>>& x) { return x; }",
    "rows.c": "long long** same(long long** x, int n, int* lengths, int* size, int** sizes)"
    "{ *size = n; *sizes = lengths; return x; }",
    "rows.java": "class Solution { public List<List<Long>> same(List<List<Long>> x) { return x; } }",
    "rows.js": "var same = (x) => x;",
    "rows.go": "func same(x [][]int64) [][]int64 { return x }",
    "words.py": "def same(x): return x",
    "words.cpp": "vector<string> same(vector<string> x) { return x; }",
    "words.c": "char** same(char** x, int n, int* size) { *size = n; return x; }",
    "words.java": "class Solution { public String[] same(String[] x) { return x; } }",
    "words.js": "var same = (x) => x;",
    "words.go": "func same(x []string) []string { return x }",
    "flags.cpp": "vector<bool> same(vector<bool>& x) { return x; }",
    "flags.c": "bool* same(bool* x, int n, int* size) { *size = n; return x; }",
    "flags.java": "class Solution { public boolean[] same(boolean[] x) { return x; } }",
    "flags.js": "var same = (x) => x;",
    "flags.go": "func same(x []bool) []bool { return x }",
}


@pytest.mark.parametrize("name", FILES)
def test_round_trip(tmp_path, monkeypatch, name):
    shape, suffix = name.split(".")
    need(*TOOLS.get(suffix, ()))
    monkeypatch.setenv("MASKBENCH_THREADS", "1")  # no sanitized build
    numbers = st.integers(-(2**53) + 1, 2**53 - 1) if suffix == "js" else st.integers(-(2**63), 2**63 - 1)
    characters = st.characters(codec="utf-8", min_codepoint=int(suffix == "c")) | st.sampled_from('"\\\n\r\t ,[]\u2028')
    kind, values = {
        "rows": (ListOf(Integer()), st.lists(numbers, max_size=4)),
        "words": (Text(), st.text(characters, max_size=6)),
        "flags": (Boolean(), st.booleans()),
    }[shape]
    problem = LoadedProblem(
        name="same", title="", parameters=(Parameter("x", ListOf(kind)),), answer=ListOf(kind), workloads={}
    )
    (path := tmp_path / name).write_text(FILES[name])
    with open_solutions(problem, [path]) as [entrant], Worker(problem, entrant, 30) as worker:

        @given(st.lists(values, max_size=4))
        def comes_back(value):
            outcome = worker.check((value,))
            assert outcome.answer == value and problem.answer.holds(outcome.answer), outcome

        comes_back()
