"""Problems and variants that are written as the docs of 1.2.0 teach."""

import json

import pytest
from released import copy_checkout, listings, maskbench, printed, printed_json, python, write

PAIRING = """
from functools import cache

def solve(left, right):
    @cache
    def least(used):
        free = [i for i in range(len(right)) if not used >> i & 1]
        return min(((left[used.bit_count()] ^ right[i]) + least(used | 1 << i) for i in free), default=0)
    return least(0)
"""
KNAPSACK = """
(count, limit), weights = map(int, input().split()), list(map(int, input().split()))
chosen = {0: []}
for index in reversed(range(count)):
    chosen |= {total + weights[index]: [*items, index] for total, items in chosen.items()}
print(*chosen[max(total for total in chosen if total <= limit)])
"""
STAIRS = "def solve(steps):\n    a = b = 1\n    for _ in range(steps):\n        a, b = b, a + b\n    return a\n"
BINOMIALS = "from math import comb\ndef solve(steps): return sum(comb(steps - k, k) for k in range(steps // 2 + 1))\n"
TIME_ONE_BENCHMARK = """
import sys
from asv_runner.discovery import get_benchmark_from_name
benchmark = get_benchmark_from_name("benchmarks", sys.argv[1])
assert not benchmark.do_setup(), "asv skipped it"
print(min(benchmark.do_run()["samples"]))
"""
GUARDED_STAIRS = """
from math import comb

from maskbench.contract.resources import OutOfRange, require_memory, thread_count


def solve(steps):
    require_memory(8 * steps * thread_count())
    if steps > 10_000:
        raise OutOfRange("too many steps")
    return sum(comb(steps - twos, twos) for twos in range(steps // 2 + 1))
"""
OPTIONAL_FILES = {
    "answer_map.py": "from maskbench.contract import AnswerMap\n"
    "answer_map = lambda: AnswerMap('x', 'y', 'a', 'b', ['10'])",
    "table.py": """
from maskbench.contract import Table

TABLE = Table(
    columns=("item", "odd"),
    largest=9,
    direct=lambda n: [item % 2 for item in range(n)],
    pieces=lambda n: [(item,) for item in range(n)],
    piece_bytes=lambda n: 1,
    compute=lambda n, piece: [piece[0] % 2],
    combine=lambda n, done: [done[(item,)][0] for item in range(n)],
    pieces_name="items",
)
""",
}
# Every field that the listings leave out. Its reference answers only its small inputs.
EVERY_FIELD = """
from maskbench.contract import Boolean, Integer, Judge, ListOf, Method, Parameter, Problem, Text, Workload

def rows(size):
    return [([[index % 3] * 2 for index in range(size)], "ab", True)]

def reference(grid, word, flag):
    assert len(grid) < 5
    return sum(map(sum, grid))

ROW = ListOf(Integer(low=0, high=9), longest=9, may_be_empty=False)
PROBLEM = Problem(
    title="Sums",
    statement="Add up the grid.",
    parameters=(
        Parameter("grid", ListOf(ROW, rectangular=True, square=False), aliases=("cells",)),
        Parameter("word", Text()),
        Parameter(name="flag", type=Boolean()),
    ),
    answer=Integer(),
    example=(([[1, 2]], "a", False), 3),
    other_format=lambda text: ([[7]], "a", True) if text.startswith("seven") else None,
    reference=reference,
    small_inputs=lambda: [*rows(2), *rows(3)],
    edge_cases=lambda: [(([[0]], "a", True), 0)],
    edge_name=lambda grid, word, flag: None,
    larger_inputs=lambda: rows(20),
    generate=lambda size, rng: ([[rng.randrange(10)] for _ in range(size)], "a", False),
    accepts=lambda args, got, expected: got == expected,
    defaults=("loop",),
    story=("loop", "vector"),
    size_name="rows",
    growth="power",
    counted_size=3,
    sizer=lambda grid, word, flag: len(grid),
    sort_key=lambda grid, word, flag: len(grid),
    workloads={
        "named": Workload(description="Rows.", inputs=rows, sizes=(3, 9), full_sizes=(3, 9), ranked_size=9,
                          in_asv=False),
        "placed": Workload("Rows again.", rows, (3, 9), (3, 9), 3),
    },
    judge=Judge(
        allows=lambda grid, word, flag: len(grid) <= 30,
        inputs=lambda: [*rows(2), *rows(9)],
        hardest=lambda: rows(30),
        every_input=lambda: [*rows(1), *rows(2)],
        as_stdin=lambda grid, word, flag: "\\n".join(" ".join(map(str, row)) for row in grid),
        method="gridSum",
        modulus=7,
        other_methods=(Method("rowSum", (Parameter("row", ROW),), lambda grid, *_: [(row,) for row in grid], sum),),
        sound_memo="loop",
        most_calls=lambda grid, word, flag: len(grid) + 1,
    ),
)
assert PROBLEM.reference is reference and PROBLEM.workloads["placed"].ranked_size == 3
"""


def header(backend="python"):
    fields = f"Technique: any\nBackend: {backend}\nTime: O(n)\nMemory: O(1)\nComfortable size: 1000"
    return f'"""An example.\n\n{fields}\n"""\n'


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, dict(each.removeprefix("# ").split("\n", 1) for each in listings("adding-a-problem.md")))
    return tmp_path


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path)


def verdicts(*args, cwd):
    done = maskbench("check", *args, "--json", cwd=cwd)
    assert done.stdout, done.stderr
    return {row["name"]: row["verdict"] for row in json.loads(done.stdout)}


def test_one_file(folder):
    write(folder, {"right.py": PAIRING, "wrong.py": "def solve(a, b): return sum(x ^ y for x, y in zip(a, b))"})
    assert verdicts("pairing.py", "right.py", "wrong.py", cwd=folder) == {"right.py": "ok", "wrong.py": "wrong"}


def test_one_file_with_every_optional_part(folder):
    write(folder, {"program.py": KNAPSACK, "nothing.py": "def solve(weights, limit): return []"})
    assert printed("solve", "knapsack.py", "[5,3,4]", 7, cwd=folder) == "[1, 2]\n"
    assert verdicts("knapsack.py", "program.py", "nothing.py", cwd=folder) == {
        "program.py": "ok",
        "nothing.py": "wrong",
    }
    assert verdicts("knapsack.py", cwd=folder) == {"reference": "ok"}


def test_a_folder_with_variants(folder):
    printed("init", "choosing", cwd=folder)
    (folder / "choosing/variants/cython_two_sums.pyx").unlink()
    found = verdicts("./choosing", cwd=folder)
    assert "reference" in found and len(found) == 4 and set(found.values()) == {"ok"}


def test_the_long_form(folder):
    printed("new", "./stairs", "loop", cwd=folder)
    files = {
        "stairs/variants/loop.py": header() + STAIRS,
        "stairs/variants/binomials.py": header() + BINOMIALS,
        "mine.py": STAIRS,
        "narrow.py": STAIRS.replace("return a", "return a % 10**9"),
    }
    write(folder, files)
    assert printed("solve", "./stairs", 10, cwd=folder) == "89\n"
    assert verdicts("./stairs", cwd=folder) == {"binomials": "ok", "loop": "ok"}
    assert verdicts("./stairs", "mine.py", "narrow.py", cwd=folder) == {"mine.py": "ok", "narrow.py": "wrong"}


def test_the_long_form_with_every_field(folder):
    vector = "def solve(grid, word, flag):\n    assert grid.dtype == 'uint8'\n    return int(grid.sum())"
    files = {
        "sums/problem.py": EVERY_FIELD,
        "sums/claims.py": "from maskbench.contract import Claim\nCLAIMS = [Claim('Won.', 'faster', 'vector', 'loop')]",
        "sums/explain.py": "def explain(grid, word, flag, *, solve):\n    yield f'is {solve(grid, word, flag)}'",
        "sums/variants/loop.py": header() + "def solve(grid, word, flag): return sum(map(sum, grid))",
        "sums/variants/vector.py": header("numpy") + vector,
        "by_row.py": "class Solution:\n    def rowSum(self, row): return sum(row)",
        "program.py": "print(sum(map(int, open(0).read().split())) % 7)",
    }
    write(folder, files)
    assert printed("solve", "./sums", "--explain", stdin="seven", cwd=folder) == "7\nis 7\n"
    printed("new", "./sums", "starter", "--backend", "cython", cwd=folder)
    assert "const uint8_t[:, ::1] grid" in (folder / "sums/variants/starter.pyx").read_text()
    (folder / "sums/variants/starter.pyx").unlink()
    printed("run", "./sums", "by_row.py", "program.py", "--out", "out", cwd=folder)
    rows = json.loads(printed("report", "out", "--json", cwd=folder))
    assert len(rows) == 16 and {row["status"] for row in rows} == {"ok"}
    assert "Won." in (folder / "out/index.html").read_text()


def seconds_in_asv(name, checkout):
    done = python("-c", TIME_ONE_BENCHMARK, name, cwd=checkout)
    assert done.returncode == 0, done.stderr
    return float(done.stdout)


def test_adding_a_variant(checkout):
    printed("new", "popcount", "cython_clear_lowest", "--backend", "cython", cwd=checkout)
    path = checkout / "impls/popcount/variants/cython_clear_lowest.pyx"
    assert path.exists()
    path.write_text(*listings("adding-a-variant.md", "cython"))
    found = verdicts("popcount", cwd=checkout)
    assert found["cython_clear_lowest"] == "ok" and set(found.values()) == {"ok"}
    field = "cython_clear_lowest,clear_lowest,cython_instruction"
    assert "cython_clear_lowest" in printed("run", "popcount", "--variants", field, cwd=checkout)
    assert len(list(checkout.glob("reports/runs/*/index.html"))) == 1
    assert seconds_in_asv("popcount.cython_clear_lowest.time_dense", checkout) > 0


def test_adding_a_problem(checkout, tmp_path):
    variants = checkout / "impls/stairs/variants"
    variants.mkdir(parents=True)
    write(
        checkout / "impls", dict(each.removeprefix("# ").split("\n", 1) for each in listings("adding-a-problem.md")[2:])
    )
    printed("new", "stairs", "loop", cwd=checkout)
    (variants / "loop.py").write_text(header() + STAIRS)
    (variants / "binomials.py").write_text(header() + GUARDED_STAIRS)
    assert printed("solve", "stairs", 10, cwd=checkout) == "89\n"
    refused = maskbench("solve", "stairs", 20_000, "--variant", "binomials", cwd=checkout)
    assert refused.returncode == 2 and "too many steps" in refused.stderr
    assert seconds_in_asv("stairs.binomials.time_plain", checkout) > 0

    (tmp_path / "mine.py").write_text(STAIRS)
    out = tmp_path / "out"
    run = ("run", "stairs", "--variants", "loop,loop", "--with", tmp_path / "mine.py", "--threads", 1, "--out", out)
    ranking = printed(*run, cwd=checkout)
    assert "loop#2" in ranking and "mine.py" in ranking
    assert all((out / name).exists() for name in ("results.json", "README.md", "index.html", "plots"))
    assert json.loads((out / "results.json").read_text())["format"] == "maskbench-results"
    assert maskbench(*run, cwd=checkout).returncode == 2
    assert "binomials" in printed("run", "stairs", "--full", "--out", out, "--force", cwd=checkout)


def test_a_table_a_map_and_the_helpers_for_masks(folder):
    loop = "from maskbench.contract.masks import has_bit\n" + STAIRS
    write(folder / "stairs", {**OPTIONAL_FILES, "variants/loop.py": header() + loop})
    table = printed_json("table", "./stairs", 2, "--format", "json", "--checkpoint", "kept", cwd=folder)
    assert table == [{"item": 0, "odd": 0}, {"item": 1, "odd": 1}]
    printed("run", "./stairs", "--out", "out", cwd=folder)
    assert "Map of answers" in (folder / "out/index.html").read_text()


def test_floats_evidence_and_variants_that_take_lists(tmp_path):
    header = "Technique: any\nBackend: numpy\nTime: O(n)\nMemory: O(1)\nComfortable size: 9\nTakes: lists"
    files = {
        "mean/problem.py": "SIZES = (2, 4)\nTOLERANCE = 1e-3\n"
        "def reference(items: list[int]) -> float: return sum(items) / len(items)\n"
        "def generate(size, rng): return ([rng.randint(1, 9) for _ in range(size)],)",
        "mean/variants/near.py": f'"""Near enough.\n\n{header}\n"""\n'
        "def solve(items):\n    assert type(items) is list\n    return 1.0001 * sum(items) / len(items)",
    }
    write(tmp_path, files)
    rows = {row["name"]: row for row in json.loads(printed("check", "./mean", "--json", cwd=tmp_path))}
    evidence = rows["near"]["evidence"]
    assert evidence["sources"] == {"the reference": evidence["compared"]} and rows["near"]["difference"] is None
    assert (evidence["largest_size"], evidence["unverified_sizes"], evidence["expected_from"]) == (4, [], None)


def test_a_problem_is_drafted_and_programs_race_on_known_cases(tmp_path):
    files = {"tests/1.in": "4\n", "tests/1.out": "8\n", "tests/2.in": "50\n", "tests/2.out": "100\n"}
    write(tmp_path, {**files, "double.py": "print(2 * int(input()))", "typed.py": "def f(n: int) -> int: return n"})
    for name, source in (("from_cases.py", "tests"), ("from_solution.py", "typed.py")):
        printed("init", name, "--from", source, cwd=tmp_path)
        assert "def reference(" in (tmp_path / name).read_text()
    done = maskbench("run", "--cases", "tests", "double.py", "--budget", 3, cwd=tmp_path)
    assert done.returncode == 0 and "double.py" in done.stdout, done.stderr
