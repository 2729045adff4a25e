"""Faults that a right answer hides, and diagnoses that must not be given."""

import pytest
from conftest import checked_by_name, need, write_files

GRID = """int uniquePathsWithObstacles(int** grid, int gridSize, int* gridColSize) {{
    {declare};
    ways[0] = 1;
    for (int y = 0; y < gridSize; y++)
        for (int x = 0; x < gridColSize[y]; x++)
            ways[x] = grid[y][x] ? 0 : ways[x] + {left};
    return ways[*gridColSize - 1];
}}
"""
GUARDED = "(x ? ways[x - 1] : 0)"
LOSSES_ONLY = """
def solve(n, total):
    lost = set()
    def wins(used, left):
        if used in lost: return False
        free = [x for x in range(1, n + 1) if not used >> x & 1]
        if any(x >= left or not wins(used | 1 << x, left - x) for x in free): return True
        return lost.add(used) or False
    return total <= n * (n + 1) // 2 and wins(0, total)
"""


@pytest.mark.parametrize(
    ("declare", "left", "verdicts", "codes"),
    [
        ("unsigned ways[100] = {0}", GUARDED, ["ok"], []),
        ("int ways[100] = {0}", GUARDED, ["ok"], ["signed_overflow"]),
        ("unsigned* ways = calloc(100, 4)", "ways[x - 1]", ["crash"], ["out_of_bounds"]),
        ("unsigned ways[100]", GUARDED, ["ok", "wrong"], ["uninitialised"]),
    ],
)
def test_sanitizers(tmp_path, declare, left, verdicts, codes):
    write_files(tmp_path, {"paths.c": GRID.format(declare=declare, left=left)})
    [row] = checked_by_name("unique-paths", "paths.c", cwd=tmp_path).values()
    assert row["verdict"] in verdicts and row["codes"] == codes
    line = "(line 2)" if codes == ["uninitialised"] else "paths.c, line 6"
    assert all(line in finding["message"] for finding in row["diagnosis"])


def test_unset_memory_is_found_with_clang(tmp_path, monkeypatch):
    need("clang++")
    monkeypatch.setenv("CXX", "clang++")
    write_files(tmp_path, {"paths.c": GRID.format(declare="unsigned ways[100]", left=GUARDED)})
    assert checked_by_name("unique-paths", "paths.c", cwd=tmp_path)["paths.c"]["codes"] == ["uninitialised"]


def test_a_whole_program_keeps_its_verdict(tmp_path):
    program = '#include <stdio.h>\nint seen[9];\nint main() { int n; scanf("%d", &n);\n'
    program += 'printf("%d", 16 + 0 * seen[n * 3]++); }'
    write_files(tmp_path, {"a.c": program, "one.csv": "n,k,expected\n3,2,16"})
    [row] = checked_by_name("kings", "a.c", "--cases", "one.csv", cwd=tmp_path).values()
    assert (row["verdict"], row["codes"]) == ("ok", ["out_of_bounds"]) and "line 4" in row["diagnosis"][0]["message"]


def test_repeated_states_in_a_file_that_is_in_time(tmp_path):
    sound = LOSSES_ONLY.replace("    def wins", "    @cache\n    def wins")
    write_files(
        tmp_path, {"half.py": LOSSES_ONLY, "sound.py": sound, "one.csv": "max_choosable,total,expected\n10,11,false"}
    )
    found = checked_by_name("can-i-win", "half.py", "sound.py", "--cases", "one.csv", cwd=tmp_path)
    assert [(row["verdict"], row["codes"]) for row in found.values()] == [("ok", ["repeated_states"]), ("ok", [])]


def test_a_file_that_fails_everywhere_has_no_edge_case(tmp_path):
    write_files(tmp_path, {"typo.py": "def solve(n, total): return totl > n"})
    [row] = checked_by_name("can-i-win", "typo.py", cwd=tmp_path).values()
    assert (row["verdict"], row["input"], row["codes"]) == ("crash", [1, 0], [])


def test_inputs_respect_the_judges_lower_limit(tmp_path):
    text = "class Solution:\n  def hammingWeight(self, n): return sum(n >> i & 1 for i in range(int(log2(n)) + 1))"
    write_files(tmp_path, {"a.py": text})
    assert checked_by_name("popcount", "a.py", cwd=tmp_path)["a.py"]["verdict"] == "ok"


def test_the_slowest_call_may_come_after_a_failure(tmp_path):
    text = "import time\ndef solve(n, k): return time.sleep(0.2 * (n == 3)) or 16"
    write_files(tmp_path, {"a.py": text, "two.csv": "n,k,expected\n1,1,1\n3,2,16"})
    [row] = checked_by_name("kings", "a.py", "--cases", "two.csv", "--all", cwd=tmp_path).values()
    assert (row["verdict"], row["passed"]) == ("wrong", 1) and row["seconds"] >= 0.2
