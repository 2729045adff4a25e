"""Every variant in the catalogue, held to the same check as `maskbench check`."""

import ast
import re
from dataclasses import replace

import pytest

from maskbench.catalogue.problems import problem_names
from maskbench.checking.check import Options, check
from maskbench.entrants.variants import variant, variants
from maskbench.loading.problem_files import load_problem, optional_part
from maskbench.system.checkout import BUILT_IN

EVERY_VARIANT = [(problem, each) for problem in map(load_problem, problem_names()) for each in variants(problem)]
each_variant = pytest.mark.parametrize(("problem", "entrant"), EVERY_VARIANT, ids=lambda each: each.name)


@pytest.mark.parametrize("sizes", ["small", pytest.param("all", marks=pytest.mark.slow)])
@pytest.mark.parametrize("problem", [*map(load_problem, problem_names())], ids=lambda each: each.name)
def test_variants_conform(problem, sizes):
    entrants = variants(problem)
    if sizes == "small":  # and without the optional packages, which are slow to import
        problem = replace(problem, larger_inputs=tuple, edge_cases=tuple)
        entrants = [each for each in entrants if not each.header.requires]
    results = [each for each in check(problem, entrants, Options(120)) if each.verdict != "not_installed"]
    faults = [each for each in results if each.verdict != "ok" or not each.cases]
    assert results and not faults, [
        f"{f.name} {f.verdict} {f.failure_text()} {f.message or f.diagnosis}" for f in faults
    ]


@each_variant
def test_variant_calls_no_other_variant(problem, entrant):
    assert not re.search(
        r"^\s*(from|c?import) (\.(?!\.)|\S*variants|maskbench(?!\.contract))", entrant.source, re.MULTILINE
    )


@pytest.mark.parametrize("name", problem_names())
def test_problem_is_consistent(name):
    problem = load_problem(name)
    assert all(variant(load_problem(name), each).header.backend != "numba" for each in problem.defaults)
    assert all(problem.judge.allows(*args) for args in (*problem.judge.inputs(), *problem.judge.hardest()))
    for workload in problem.workloads.values():
        assert workload.ranked_size in set(workload.sizes) & set(workload.full_sizes)
        size = workload.sizes[0]
        assert {problem.size_of(*args) for args in workload.inputs(size)} == {size}
    names = {each.name for each in variants(load_problem(name))}
    assert names >= set(problem.story)
    assert all(claim.subject in names for claim in optional_part(problem, "claims", "CLAIMS") or [])
    imports = ast.walk(ast.parse((problem.folder / "workloads.py").read_text()))
    assert not [
        node for node in imports if isinstance(node, ast.ImportFrom) and (node.level or "maskbench" in node.module)
    ]


def test_harness_names_no_problem():
    names = "|".join(name.replace("-", ".") for name in problem_names())
    for folder in ("maskbench", "benchmarks"):
        for file in (BUILT_IN.parent / folder).rglob("*.py"):
            assert not re.search(rf"(?<!\.)\b({names})\b", file.read_text(), re.IGNORECASE), file
