"""Each row of the gate's table of statuses, and how jobs are found, paired, chosen and accepted."""

import json

import pytest
from conftest import write_files
from projects import BENCH, BENCH_FILE, GENERATE, LIBRARY, OFF_BY_ONE, SUM, Project, body, commit_all, git

from maskbench.catalogue.bench_files import looks_like_a_bench_file, require_known_settings
from maskbench.text.errors import BadInput

CRASHES = body("return 1 // 0")
RECORD = body(
    "return Sums(sum(items), max(items))",
    top="import dataclasses\n@dataclasses.dataclass(slots=True, frozen=True)\nclass Sums:\n    all: int\n    most: int",
)
SWAPPED = RECORD.replace("all: int\n    most: int", "most: int\n    all: int")
BOX = "class Box:\n    def __init__(self, items): self._items = items\n" + body("return sum(items._items)")
BOXED = {
    LIBRARY: BOX,
    BENCH_FILE: BENCH.replace("import total", "import total, Box").replace("([rng", "(Box([rng").replace("],)", "]),)"),
}
PLAIN_OBJECT = "class Sum:\n    def __init__(self, n): self.n, self._self = n, self\n" + body("return Sum(sum(items))")
LARGEST = "def largest(items):\n    return max(items)\n"
BOTH = BENCH.replace("import total", "import total, largest").replace("[total]", "[total, largest]")
REGISTRY = BENCH.replace("import total", "import ALL").replace("[total]", "ALL")
RENAMED = {LIBRARY: OFF_BY_ONE.replace("total", "add"), BENCH_FILE: BENCH.replace("total", "add")}
WITH_A_PARAMETER = {
    LIBRARY: "def total(items, start): return sum(items, start)",
    BENCH_FILE: BENCH.replace("],)", "], 1)"),
}
SHARED_REFERENCE = BENCH + "def reference(items): return total(items)\n"
# The base's files, the edit, and the status and rulings that they give.
CASES = {
    "new": ({}, {LIBRARY: SUM + LARGEST, BENCH_FILE: BOTH}, 0, {"total": "timed", "largest": "new, so not timed"}),
    "new, and crashes": (
        {},
        {LIBRARY: SUM + LARGEST.replace("max", "abs"), BENCH_FILE: BOTH},
        2,
        {"total": "timed", "largest": "works on neither side"},
    ),
    "a bench file that is not committed": (
        {BENCH_FILE: None},
        {BENCH_FILE: BENCH, LIBRARY: OFF_BY_ONE},
        1,
        {"total": "changed answer"},
    ),
    "renamed": ({}, RENAMED, 1, {"add": "new, so not timed", "total": "removed or renamed"}),
    "its file is removed": ({}, {BENCH_FILE: None}, 1, {"total": "removed or renamed"}),
    "its file is moved": (
        {BENCH_FILE: None, "bench/speed.py": BENCH},
        {BENCH_FILE: BENCH, "bench/speed.py": None},
        0,
        {"total": "timed"},
    ),
    "it gained a parameter": ({}, WITH_A_PARAMETER, 1, {"total": "the base cannot run it"}),
    "random": ({LIBRARY: body("return os.urandom(8)", top="import os")}, {}, 1, {"total": "cannot be compared"}),
    "an answer's fields are swapped": ({LIBRARY: RECORD}, {LIBRARY: SWAPPED}, 1, {"total": "changed answer"}),
    "and its arguments too": (
        {LIBRARY: RECORD},
        {LIBRARY: SWAPPED.replace("sum(items), max(items)", "max(items), sum(items)")},
        0,
        {"total": "timed"},
    ),
    "an answer lost a field": (
        {LIBRARY: RECORD},
        {LIBRARY: RECORD.replace(", max(items)", "").replace("most: int", "")},
        1,
        {"total": "changed answer"},
    ),
    "an answer's class has moved": (
        {LIBRARY: "from .a import *", "src/mylib/a.py": PLAIN_OBJECT},
        {LIBRARY: PLAIN_OBJECT, "src/mylib/a.py": None},
        0,
        {"total": "timed"},
    ),
    "an object with no == differs": (
        {LIBRARY: PLAIN_OBJECT},
        {LIBRARY: PLAIN_OBJECT.replace("sum(", "max(")},
        1,
        {"total": "changed answer"},
    ),
    "only its private attributes differ": (
        {LIBRARY: PLAIN_OBJECT},
        {LIBRARY: PLAIN_OBJECT.replace("= n, self", "= n, 0")},
        1,
        {"total": "cannot be compared"},
    ),
    "an input's constructor changed": (
        BOXED,
        {LIBRARY: BOX.replace("= items", "= items[1:]")},
        1,
        {"total": "changed answer"},
    ),
    "an input's attribute is renamed": (BOXED, {LIBRARY: BOX.replace("_items", "_held")}, 0, {"total": "timed"}),
    "an imported tolerance is loosened": (
        {LIBRARY: SUM + "TOLERANCE = 1e-9", BENCH_FILE: BENCH + "from mylib import TOLERANCE"},
        {LIBRARY: SUM + "TOLERANCE = 0.1"},
        1,
        {"speed": "changed tolerance", "total": "timed"},
    ),
    "crashes now": ({}, {LIBRARY: CRASHES}, 1, {"total": "crash"}),
    "cannot be imported now": ({}, {LIBRARY: "def ("}, 1, {"speed": "broken"}),
    "crashes on both sides": ({LIBRARY: CRASHES}, {}, 2, {"total": "works on neither side"}),
    "its bench file has a mistake": ({}, {BENCH_FILE: BENCH + "def ("}, 2, {"speed": "works on neither side"}),
    "the reference changed with it": (
        {BENCH_FILE: SHARED_REFERENCE},
        {LIBRARY: OFF_BY_ONE},
        1,
        {"total": "changed answer"},
    ),
    "a dict is reordered": (
        {LIBRARY: SUM + LARGEST + "ALL = {'a': total, 'b': largest}", BENCH_FILE: REGISTRY},
        {LIBRARY: SUM + LARGEST + "ALL = {'b': largest, 'a': total}"},
        0,
        {"a": "timed", "b": "timed"},
    ),
    "its sizes are imported": (
        {
            "benchmarks/common.py": "SIZES = (2, 4)",
            BENCH_FILE: BENCH.replace("SIZES = (2, 4)", "from common import SIZES"),
        },
        {LIBRARY: OFF_BY_ONE},
        1,
        {"total": "changed answer"},
    ),
    "the change is in a file beside it": (
        {"benchmarks/sums.py": SUM, BENCH_FILE: BENCH.replace("mylib", "sums")},
        {"benchmarks/sums.py": OFF_BY_ONE},
        1,
        {"total": "changed answer"},
    ),
}


@pytest.mark.parametrize(("base", "edit", "status", "rulings"), CASES.values(), ids=CASES)
def test_status(tmp_path, base, edit, status, rulings):
    project = Project(tmp_path, base)
    project.edit(edit)
    *found, output = project.gate()
    assert found == [status, rulings] and "mistake in the problem" not in output, output


@pytest.mark.parametrize(
    ("edit", "name", "status"),
    [
        ({LIBRARY: OFF_BY_ONE}, "speed", 0),
        ({LIBRARY: OFF_BY_ONE}, "totl", 1),
        (RENAMED, "total", 0),
        (WITH_A_PARAMETER, BENCH_FILE, 0),
        ({LIBRARY: body("return sum(items) + 1 // (4 - len(items))")}, "total", 1),
    ],
    ids=["by its job", "misspelt", "renamed", "by its file", "a changed answer, and then a crash"],
)
def test_accepting(tmp_path, edit, name, status):
    project = Project(tmp_path)
    project.edit(edit)
    found, _, output = project.gate("--accept", name)
    assert found == status and (name != "totl" or "did you mean total?" in output), output


# Each function as it is at the base and in the working tree, and what the gate says of it.
BEHAVIOUR = {
    "as_a_tuple": ("items[:]", "tuple(items)", "expected [], got ()"),
    "raises_if_empty": ("sum(items)", "items[0] * 0 + sum(items)", "at ([]): expected 0, got raised IndexError"),
    "raises_as_before": ("items[1]", "[*items][1]", None),
    "prints_the_time": ("print(time.time()) or 1", "print(time.time()) or 1", "not compared: the numbers in"),
    "fails_if_empty": ("items or os._exit(1)", "items or os._exit(1)", None),
    "is_stored_otherwise": ("Version(len(items))", "Version(len(items))", "not compared: how a Version is stored"),
    "and_differs": ("Version(len(items))", "Version(sum(items))", ".__str__(): "),
    "is_mended": ("sum(items) if items else None", "sum(items)", "it is mended where the base was wrong"),
    "is_mended_and_broken": ("sum(items) if items else None", "sum(items[:3])", "from the earlier version"),
    "has_a_reference": ("len(items)", "float(len(items))", "type float against int"),
}


VERSION = """
class Version:
    def __init__(self, number): self._held = number
    def __eq__(self, other): return self._held == other._held
    def __str__(self): return str(self._held)
"""


def test_behaviour(tmp_path):
    def library(side):
        functions = (f"def {name}(items): return {each[side]}\n" for name, each in BEHAVIOUR.items())
        return "import os, time\n" + VERSION.replace("_held", ("_held", "_kept")[side]) + "".join(functions)

    def bench_file(names, more=""):
        return f"import mylib\nSIZES = (4,)\nFUNCTIONS = [{', '.join(f'mylib.{n}' for n in names)}]\n{GENERATE}{more}"

    names = list(BEHAVIOUR)
    files = {
        LIBRARY: library(0),
        BENCH_FILE: bench_file(names[:7]),
        "benchmarks/examples.py": bench_file(names[7:9], "EXAMPLES = [(([],), 0)]"),
        "benchmarks/reference.py": bench_file(names[9:], "reference = len"),
    }
    (project := Project(tmp_path, files)).edit({LIBRARY: library(1)})
    rows = json.loads(project.run("gate", "--json", "--factor", 1000).stdout)["rulings"]
    timed = {row["function"] for row in rows if row["ratio"] and row["status"] == 0}
    assert timed == {"raises_as_before", "prints_the_time", "fails_if_empty", "is_stored_otherwise", "is_mended"}, rows
    for row in rows:
        words = BEHAVIOUR[row["function"]][2]
        assert words in row["reason"] if words else row["reason"] is None, row


def test_a_line_in_a_commit_accepts_a_change_until_it_is_merged(tmp_path):
    project = Project(tmp_path)
    git(project.folder, "checkout", "-qb", "topic")
    project.edit({LIBRARY: OFF_BY_ONE})
    commit_all(project.folder, "Count from one\n\nGate-Accept: total\n\nIt is meant.")
    found = json.loads(project.run("gate", "main", "--json").stdout)
    [row] = found["rulings"]
    assert (found["status"], row["accepted"], row["ruling"]) == (0, True, "changed answer")
    assert row["ratio"] > 0 and "expected 0, got 1" in row["reason"], "it is still run and shown"
    git(project.folder, "branch", "-f", "main")
    project.edit({LIBRARY: SUM})
    assert project.gate("main")[0] == 1


def test_base_means_the_merge_base(tmp_path):
    project = Project(tmp_path)
    fork = git(project.folder, "rev-parse", "HEAD")
    git(project.folder, "branch", "topic")
    project.edit({LIBRARY: OFF_BY_ONE})
    commit_all(project.folder)
    git(project.folder, "checkout", "-q", "topic")
    done = project.run("gate", "main", "--factor", 1000)
    assert done.returncode == 0 and f"`{fork[:7]}`, the merge base with main" in done.stdout


def test_only(tmp_path):
    project = Project(tmp_path, {LIBRARY: SUM + LARGEST, BENCH_FILE: BOTH})
    project.edit({LIBRARY: OFF_BY_ONE + LARGEST})
    assert project.gate("--only", "larg")[:2] == (0, {"largest": "timed"})
    status, _, output = project.gate("--only", "nonesuch")
    assert status == 2 and "matches no job" in output


@pytest.mark.parametrize(
    ("name", "text", "is_one"),
    [
        ("a.py", f"from common import FUNCTIONS, SIZES\n{GENERATE}", True),
        ("a.py", "from common import *\nFUNCTIONS = [sum]", True),
        ("deep/er/a.py", "from common import *\nFUNCTIONS = [sum]", True),
        ("a.py", f"if True:\n    SIZES = FUNCTIONS = ()\n{GENERATE}", True),
        ("a.py", f"FUNCTIONS = [sum]\n{GENERATE}", True),
        ("a.py", "SIZES = (1,)\nFUNCTIONS = [sum", True),
        ("a.py", f"SIZES = (1,)\nFUNCS = [sum]\n{GENERATE}", True),
        ("a.py", f"SIZES = (1,)\n{GENERATE}", False),
        ("test_a.py", f"FUNCTIONS = {{}}\nTEXT = '''\n{BENCH}'''", False),
        ("parser.py", "from os import *\nFUNCTIONS = {}\ndef generate(expression, dialect): pass", False),
        ("benchmarks/asv_suite.py", "FUNCTIONS = {}\nclass Suite: params = PROBLEM['SIZES']", False),
    ],
)
def test_what_looks_like_a_bench_file(tmp_path, name, text, is_one):
    write_files(tmp_path, {name: text, "common.py": f"SIZES = (1,)\n{GENERATE}"})
    assert looks_like_a_bench_file(tmp_path / name) == is_one


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_bench_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "a.py").write_text(f"# Caf\u00e9\n{BENCH}", encoding, newline="\r\n")
    assert looks_like_a_bench_file(tmp_path / "a.py")


@pytest.mark.parametrize(
    ("line", "meant"),
    [("TOLERENCE = 0.1", "TOLERANCE"), ("EXAMPLE = []", "EXAMPLES"), ("REFERENCE = sum", "reference")],
)
def test_a_misspelt_setting_is_refused(tmp_path, line, meant):
    (file := tmp_path / "a.py").write_text(BENCH + line)
    with pytest.raises(BadInput, match=f"line 6: .* did you mean {meant}"):
        require_known_settings(file)
    file.write_text(f"{BENCH}{line}\nprint({line.split()[0]})")
    require_known_settings(file)  # a name that the file uses is its own


def test_the_commands_refuse_a_misspelt_setting(tmp_path):
    project = Project(tmp_path, {"benchmarks/other.py": BENCH.replace("FUNCTIONS", "FUNCTION")})
    for command in (["gate"], ["history"], ["check", "benchmarks/other.py"]):
        done = project.run(*command)
        assert done.returncode == 2 and "did you mean FUNCTIONS" in done.stderr
