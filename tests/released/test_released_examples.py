"""Variants and problems written as the docs of version 1.0.0 taught. examples/ holds those docs' own listings."""

import json
import shutil

import pytest
from released import HERE, copy_checkout, maskbench, printed, printed_json, python

TIME_ONE_BENCHMARK = """
import sys
from asv_runner.discovery import get_benchmark_from_name
benchmark = get_benchmark_from_name("benchmarks", sys.argv[1])
assert not benchmark.do_setup(), "asv skipped it"
print(min(benchmark.do_run()["samples"]))
"""
STAIRS = "def solve(steps):\n    a = b = 1\n    for _ in range(steps):\n        a, b = b, a + b\n    return a\n"
GUARDED_STAIRS = """
from math import comb

from impls.resources import OutOfRange, require_memory, thread_count


def solve(steps):
    require_memory(8 * steps * thread_count())
    if steps > 10_000:
        raise OutOfRange("too many steps")
    return sum(comb(steps - twos, twos) for twos in range(steps // 2 + 1))
"""
# What the worked example leaves out: a list, arrays, claims and the other optional files.
ODD_ITEMS = {
    "workloads.py": """
def as_arrays(items):
    import numpy as np

    return (np.array(items, np.int16),)


WORKLOADS = {
    "plain": {
        "description": "0, 1, 2 and so on.",
        "inputs": lambda n: [(list(range(n)),)],
        "sizes": (10, 100),
        "full_sizes": (10, 100),
        "headline": 100,
    }
}
""",
    "problem.py": """
from impls.contract import Args, Judge, Parameter, Problem, Workload
from impls.odd_items.workloads import WORKLOADS, as_arrays
from impls.reading import after_name, as_list, fields, natural, parse_natural

ITEMS = Parameter("items", "vector<int>", ("nums",), ("list[int]", "NDArray[np.int16]", "const int16_t[::1]"))


def parse(text) -> Args:
    line, text = after_name(text, ITEMS)
    return ([parse_natural("an item", token) for _, token in fields(text, line)],)


PROBLEM = Problem(
    title="Odd items",
    statement="How many items are odd?",
    parameters=(ITEMS,),
    answer_type=int,
    validate=lambda items: ([natural("an item", item) for item in as_list("items", items)],),
    parse=parse,
    oracle=lambda items: len([item for item in items if item % 2]),
    small_inputs=lambda: [([a, b],) for a in range(3) for b in range(3)],
    edge_cases=lambda: [(([],), 0)],
    edge_name=lambda items: None,
    larger_inputs=lambda: [(list(range(50)),)],
    size_name="items",
    size_of=len,
    growth="power",
    workloads={name: Workload(**fields) for name, fields in WORKLOADS.items()},
    defaults=("vector",),
    judge=Judge(
        allows=lambda items: True,
        inputs=lambda: [([1, 2, 3],), ([4],)],
        hardest=lambda: [(list(range(100)),)],
        as_stdin=lambda items: " ".join(map(str, items)),
        per_item=("isOdd", 1000),
    ),
    order=lambda items: (len(items), items),
    as_arrays=as_arrays,
)
""",
    "claims.py": "from impls.contract import Claim\nCLAIMS = (Claim('Arrays win.', 'faster', 'vector', 'loop'),)",
    "explain.py": "def explain(items):\n    yield f'of {len(items)} items'",
    "answer_map.py": "from impls.contract import AnswerMap\nanswer_map = lambda: AnswerMap('x', 'y', 'a', 'b', ['10'])",
    "table.py": """
from impls.contract import Table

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


def header(backend="python"):
    return (
        f'"""An example.\n\nTechnique: any\nBackend: {backend}\nTime: O(n)\nMemory: O(1)\nComfortable size: 1000\n"""\n'
    )


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path)


def verdicts(*args, cwd):
    return {row["name"]: row["verdict"] for row in json.loads(maskbench("check", *args, "--json", cwd=cwd).stdout)}


def seconds_in_asv(name, checkout):
    done = python("-c", TIME_ONE_BENCHMARK, name, cwd=checkout)
    assert done.returncode == 0, done.stderr
    return float(done.stdout)


def test_adding_a_variant(checkout):
    printed("new", "popcount", "cython_clear_lowest", "--backend", "cython", cwd=checkout)
    path = checkout / "impls/popcount/variants/cython_clear_lowest.pyx"
    assert path.exists()
    shutil.copy(HERE / "examples/cython_clear_lowest.pyx.txt", path)
    found = verdicts("popcount", cwd=checkout)
    assert found["cython_clear_lowest"] == "ok" and set(found.values()) == {"ok"}
    field = "cython_clear_lowest,clear_lowest,cython_instruction"
    assert "cython_clear_lowest" in printed("run", "popcount", "--variants", field, cwd=checkout)
    assert len(list(checkout.glob("reports/runs/*/index.html"))) == 1
    assert seconds_in_asv("popcount.cython_clear_lowest.time_dense", checkout) > 0


def test_adding_a_problem(checkout, tmp_path):
    variants = checkout / "impls/stairs/variants"
    variants.mkdir(parents=True)
    for name in ("workloads.py", "problem.py"):
        shutil.copy(HERE / f"examples/stairs-{name}.txt", variants.parent / name)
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


def test_a_problem_with_every_optional_part(checkout, tmp_path):
    folder = checkout / "impls/odd_items"
    (folder / "variants").mkdir(parents=True)
    for name, text in ODD_ITEMS.items():
        (folder / name).write_text(text)
    loop = "from impls.masks import has_bit\ndef solve(items): return sum(has_bit(item, 0) for item in items)"
    vector = "def solve(items):\n    assert items.dtype == 'int16'\n    return int((items % 2).sum())"
    (folder / "variants/loop.py").write_text(header() + loop)
    (folder / "variants/vector.py").write_text(header("numpy") + vector)
    assert printed("solve", "odd-items", "--explain", stdin="nums = 1 2 3", cwd=checkout) == "2\nof 3 items\n"
    table = printed_json("table", "odd-items", 2, "--format", "json", "--checkpoint", tmp_path / "kept", cwd=checkout)
    assert table == [{"item": 0, "odd": 0}, {"item": 1, "odd": 1}]
    printed("new", "odd-items", "starter", "--backend", "cython", cwd=checkout)
    assert "const int16_t[::1] items" in (folder / "variants/starter.pyx").read_text()
    (folder / "variants/starter.pyx").unlink()

    (tmp_path / "each.py").write_text("class Solution:\n    def isOdd(self, n): return n % 2")
    (tmp_path / "all.cpp").write_text("int solve(vector<int>& v) { int c = 0; for (int x : v) c += x % 2; return c; }")
    assert set(verdicts("odd-items", tmp_path / "each.py", tmp_path / "all.cpp", cwd=checkout).values()) == {"ok"}
    printed("run", "odd-items", "--out", tmp_path / "out", cwd=checkout)
    assert "Arrays win" in (tmp_path / "out/index.html").read_text()
