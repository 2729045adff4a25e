"""A folder of solutions, as a teacher has them; their habits; and what cannot be run."""

import csv
import io
import json

import pytest
from conftest import checked_by_name, cli, environment, refusal, write_files

import maskbench

PROBLEM = """
SIZES = (2, 4)
def reference(low: int, high: int) -> bool: return (low + high) % 3 == 0
def generate(size, rng): return rng.randrange(size), rng.randrange(size + 2)
def as_stdin(low, high): return f"{low} {high}\\n"
"""
TEST = "(a + b) % 3 == 0"
READ = "a, b = map(int, input().split())"
RIGHT = {
    "any_name.py": ("def rest(n): return n % 3\ndef divides(a, b): return not rest(a + b)", "function"),
    "by_hand.py": (
        f"class Solution:\n  def f(self, a, b): return {TEST}\nn = int(input())\nprint(Solution().f(n, n))",
        "function",
    ),
    "helper.py": (
        f"def solve(a, b): return (a + b) % 3\nif __name__ == '__main__':\n  {READ}\n  print(not solve(a, b))",
        "program",
    ),
    "guard.py": (
        f"def solve(a, b): return a + b in (3, 6)\ndef main():\n  {READ}\n  print(a + b == 0 or solve(a, b))\nmain()",
        "program",
    ),
    "lines.py": (f"a = int(input())\nb = int(input())\nprint('YES' if {TEST} else 'No')", "program"),
    "markers.py": (
        f"import mine\n# @lc code=start\ndef f(a, b): return {TEST}\n# @lc code=end\nrun_tests()",
        "function",
    ),
    "thread.py": (
        f"import sys, threading\ndef go():\n  {READ}\n  print({TEST})\n  sys.exit(0)\n"
        "threading.Thread(target=go).start()",
        "program",
    ),
    "unflushed.py": (f"out = open(1, 'w')\n{READ}\nout.write(str({TEST}))", "program"),
    "sub/imports.py": ("from rules import rest\ndef solve(a, b): return not rest(a + b)", "function"),
}


@pytest.fixture
def course(tmp_path):
    write_files(tmp_path, {"thirds.py": PROBLEM})
    return tmp_path


def test_habits_and_strays(course):
    strays = {"notes.txt": "hello", ".DS_Store": "", "sub/rules.py": "def rest(n): return n % 3", "thirds.py": PROBLEM}
    others = {
        "main.rs": "fn main() {}",
        "old.py": f"a, b = map(int, raw_input().split())\nprint {TEST}",
        "files.py": f"import sys\nsys.stdout = open('output.txt', 'w')\n{READ}\nprint({TEST})",
        "zipped.py": "PK\0\0",
    }
    write_files(course / "class", {**{name: text for name, (text, _) in RIGHT.items()}, **strays, **others})
    (course / "class/gone.py").symlink_to("nowhere")
    found = checked_by_name("thirds.py", "class", cwd=course)
    assert {name: (row["verdict"], row["codes"]) for name, row in found.items()} == {
        **dict.fromkeys(RIGHT, ("ok", [])),
        "main.rs": ("unsupported", []),
        "old.py": ("unsupported", ["python_2"]),
        "files.py": ("wrong", ["redirected"]),
        "zipped.py": ("broken", []),
        "gone.py": ("broken", []),
    }
    assert all(found[name]["form"] == form for name, (_, form) in RIGHT.items())
    assert "Rust" in found["main.rs"]["message"] and not list(course.rglob("output.txt"))
    assert (
        checked_by_name("thirds.py", "class/helper.py", "--form", "function", cwd=course)["helper.py"]["verdict"]
        == "wrong"
    )


def test_a_gradebook(course):
    files = {"=cmd().py": f"def solve(a, b): return {TEST}", "half.py": f"def solve(a, b): return {TEST} and b > 0"}
    write_files(course / "class", files)
    done = cli("check", "thirds.py", "class", "--csv", "--all", cwd=course)
    right, half = csv.DictReader(io.StringIO(done.stdout))
    assert (right["name"], right["verdict"], right["passed"]) == ("'=cmd().py", "ok", right["cases"])
    assert half["cases"] == right["cases"] and 1 < int(half["passed"]) < int(half["cases"])
    text = cli("check", "thirds.py", "class", "--variants", "reference", cwd=course).stdout
    assert text.index("half.py  wrong at") < text.index("read as\n") and text.endswith("3 checked: 2 ok, 1 wrong\n")


def test_files_race_among_themselves_and_record_their_toolchain(course):
    program = '#include <stdio.h>\nint main() { int a, b; scanf("%d%d", &a, &b); puts((a + b) % 3 ? "NO" : "YES"); }'
    write_files(
        course / "class", {"a.c": program, "b.py": f"import time\ndef f(a, b): return time.sleep(0.01) or {TEST}"}
    )
    assert cli("run", "thirds.py", "class", "--variants", "none", "--out", "out", cwd=course).returncode == 0
    assert [row["name"] for row in maskbench.load(course / "out").rows() if row["size"] == 4] == ["a.c", "b.py"]
    assert {"GCC", "Clang"} & set(json.loads((course / "out/results.json").read_text())["libraries"])


def test_a_command_runs_anything(course):
    write_files(course, {"a b.sh": "read a b; echo $(( (a + b) % 3 == 0 ))", "crash.sh": "echo oh dear >&2; exit 3"})
    found = checked_by_name("thirds.py", "a b.sh", "crash.sh", "--command", "sh", cwd=course)
    assert [row["verdict"] for row in found.values()] == ["ok", "crash"] and "oh dear" in found["crash.sh"]["message"]
    assert checked_by_name("thirds.py", "--command", "sh 'a b.sh'", cwd=course)["sh 'a b.sh'"]["verdict"] == "ok"
    assert (
        checked_by_name("thirds.py", "crash.sh", "--command", "nonesuch {}", cwd=course)["crash.sh"]["verdict"]
        == "unsupported"
    )
    assert "no shell" in refusal("check", "thirds.py", "--command", "make && ./a", cwd=course)


def test_missing_toolchains_are_named(course):
    files = {"a.java": "class Solution { boolean f(int a, int b) { return true; } }", "a.js": "var f = (a, b) => true"}
    write_files(course / "class", {**files, "a.go": "func f(a, b int) bool { return true }", "a.cpp": "int main() {}"})
    found = checked_by_name("thirds.py", "class", cwd=course, env=environment(PATH=str(course), CXX=""))
    assert {row["verdict"] for row in found.values()} == {"unsupported"}
    assert all(
        word in row["message"] for word, row in zip(("g++", "golang", "jdk", "nodejs"), found.values(), strict=True)
    )


def test_memory_is_counted_once(course):
    shared = "import os, time\nbig = b'x' * (600 << 20)\ndef solve(a, b):\n"
    shared += "  if not os.fork(): time.sleep(0.4); os._exit(0)\n"
    write_files(course, {"big.py": f"{shared}  os.wait()\n  return {TEST}", "one.csv": "low,high,expected\n1,2,true"})
    assert checked_by_name("thirds.py", "big.py", "--cases", "one.csv", cwd=course)["big.py"]["verdict"] == "ok"
