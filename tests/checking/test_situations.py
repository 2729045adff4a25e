"""A variant, a user's file and a function get the same verdict in the same situation."""

import pytest
from conftest import checked_by_name, cli, plant, refusal, variant_text, write_files

from maskbench.api.comparisons import _conditions, _prepared
from maskbench.checking.check import Options, check
from maskbench.entrants.variants import variants
from maskbench.languages import open_solutions
from maskbench.loading.problem_files import load_path
from maskbench.text.errors import ProblemError

PROBLEM = """
from maskbench.contract import Integer, Judge, Parameter, Problem, Workload
{reference}
PROBLEM = Problem(
    title="Double",
    parameters=(Parameter("n", Integer()),),
    answer=Integer(),
    workloads={{"plain": Workload("One number.", lambda n: [(n,)], (6,), (6,), 6)}},
    {fields}
)
"""
RIGHT, WRONG = "return 2 * n", "return 2 * min(n, 3)"
FLAKY = "import itertools\n  return 2 * n + next(vars(itertools).setdefault('calls', itertools.count())) % 5 // 4"
# The reference, the entrants, and then the verdict of each, with the source of its evidence and its failing input.
SITUATIONS = {
    "right": (RIGHT, [RIGHT], [("ok", "the reference", None)]),
    "a wrong answer": (RIGHT, [WRONG, RIGHT], [("wrong", "the reference", [4]), ("ok", "the reference", None)]),
    "the same wrong answer twice": (RIGHT, [WRONG, WRONG], [("wrong", "the reference", [4])] * 2),
    "no reference": (None, [RIGHT, "return n + n"], [("ok", "agreement", None)] * 2),
    "no reference, and they differ": (None, [RIGHT, WRONG], [("wrong", "agreement", [4])] * 2),
    "a lone entrant": (None, [RIGHT], [("unverified", None, None)]),
    "a time-out": (
        RIGHT,
        [f"__import__('scripted_clock').spend(9 * (n > 3))\n  {RIGHT}"],
        [("timeout", "the reference", [4])],
    ),
    "a crash": (RIGHT, [f"assert n < 4\n  {RIGHT}"], [("crash", "the reference", [4])]),
    "a crash, with no reference": (None, [f"assert n < 4\n  {RIGHT}"], [("crash", None, [4])]),
    "a flaky reference": (FLAKY, [RIGHT], "reference gives two answers"),
}


def text_of(body, name="solve"):
    return f"def {name}(n):\n  {body}\n"


def function_of(body):
    exec(text_of(body), names := {})
    return names["solve"]


def problem_in(folder, reference):
    fields = "generate=lambda size, rng: (size,)," + " reference=reference," * bool(reference)
    write_files(
        folder,
        {"problem.py": PROBLEM.format(reference=text_of(reference, "reference") if reference else "", fields=fields)},
    )
    return load_path(folder)


def as_variants(folder, reference, bodies):
    for number, body in enumerate(bodies):
        plant(folder, variant_text(text_of(body)), f"entrant{number}")
    problem = problem_in(folder, reference)
    return check(problem, variants(problem), Options(0.5))


def as_files(folder, reference, bodies):
    write_files(folder, {f"yours/{number}.py": text_of(body) for number, body in enumerate(bodies)})
    with open_solutions(problem := problem_in(folder, reference), [folder / "yours"]) as entrants:
        return check(problem, entrants, Options(0.5))


def as_functions(folder, reference, bodies):
    functions, reference = [*map(function_of, bodies)], reference and function_of(reference)
    inputs = {"generate": lambda size, rng: size, "SIZES": [6]}
    job, entrants = _prepared(functions, inputs, reference, {}, _conditions(0.5, (), False, None))
    with job.opened() as problem:
        return check(problem, entrants, Options(0.5))


@pytest.mark.parametrize("checked", [as_variants, as_files, as_functions])
@pytest.mark.parametrize("situation", SITUATIONS)
def test_situation(tmp_path, checked, situation):
    reference, bodies, expected = SITUATIONS[situation]
    if isinstance(expected, str):
        with pytest.raises(ProblemError, match=expected):
            checked(tmp_path, reference, bodies)
        return
    if checked is as_variants:  # the policy's one difference here: variants that agree are trusted as such
        expected = [(v, "trusted variants" if source == "agreement" else source, args) for v, source, args in expected]
    found = checked(tmp_path, reference, bodies)
    assert [(each.verdict, next(iter(each.evidence.sources), None), each.input) for each in found] == expected


@pytest.mark.parametrize(
    "judge", ["", "judge=Judge(inputs=lambda: [(2,), (4,)]),", "judge=Judge(inputs=lambda: [(40,)]),"]
)
def test_a_long_form_reference_verifies_files(tmp_path, judge):
    fields = f"reference=lambda n: 2 * n, small_inputs=lambda: [(n,) for n in range(6)], {judge}"
    files = {"a.py": text_of(WRONG), "b.py": text_of(WRONG), "right.py": text_of(RIGHT)}
    write_files(tmp_path, {"double.py": PROBLEM.format(reference="", fields=fields), **files})
    rows = checked_by_name("double.py", *files, cwd=tmp_path).values()
    assert [(row["verdict"], row["evidence"]["expected_from"]) for row in rows] == [
        *[("wrong", "the reference")] * 2,
        ("ok", None),
    ]


def test_the_evidence_names_each_source(tmp_path):
    fields = (
        "reference=lambda n: 2 * n, small_inputs=lambda: [(1,), (2,)], edge_cases=lambda: [((0,), 0)],"
        "defaults=('add',), judge=Judge(inputs=lambda: [(n,) for n in range(7)]),"
    )
    write_files(tmp_path, {"problem.py": PROBLEM.format(reference="", fields=fields), "mine.py": text_of(RIGHT)})
    plant(tmp_path, variant_text(text_of("return n + n")), "add")
    assert checked_by_name(".", "mine.py", cwd=tmp_path)["mine.py"]["evidence"] == {
        "compared": 7,
        "sources": {"known answers": 1, "the reference": 2, "trusted variants": 4},
        "largest_size": 6,
        "unverified_sizes": [],
        "expected_from": None,
        "incomparable": 0,
        "raised": 0,
        "left_out": [],
        "by_size": {str(size): 1 for size in range(7)},
    }
    shown = "1 with known answers, 2 with the reference, 4 with trusted variants; up to size 6"
    assert shown in cli("check", ".", "mine.py", cwd=tmp_path).stdout


def test_a_problem_with_no_cases_verifies_nothing(tmp_path):
    write_files(tmp_path, {"double.py": PROBLEM.format(reference="", fields=""), "mine.py": text_of(RIGHT)})
    row = checked_by_name("double.py", "mine.py", cwd=tmp_path)["mine.py"]
    assert (row["verdict"], row["message"]) == ("unverified", "It met no case, so nothing was compared.")


def test_a_reference_that_differs_between_processes_gets_status_2(tmp_path):
    problem = "import os\nSIZES = (2,)\ndef reference(n: int) -> int: return os.getpid()\ngenerate = lambda n, rng: n"
    write_files(tmp_path, {"pid.py": problem, "mine.py": text_of(RIGHT)})
    for files in (["mine.py"], []):
        assert "pid.py, line 3: on (1), reference gives two answers" in refusal("check", "pid.py", *files, cwd=tmp_path)


SHORT_SIGHTED = """
SIZES = (5, 30)
def reference(items: list[int]) -> int:
    from maskbench import OutOfRange
    if len(items) > {reach}: raise OutOfRange("too long")
    return sum(items)
def generate(size, rng): return [rng.randrange(1000) for _ in range(size)]
"""


def test_a_copy_of_a_file_does_not_verify_it(tmp_path):
    cut = "def solve(items): return sum(items[:20])"
    write_files(tmp_path, {"total.py": SHORT_SIGHTED.format(reach=10), "a.py": cut, "b.py": cut})
    for row in checked_by_name("total.py", "a.py", "b.py", cwd=tmp_path).values():
        assert row["evidence"]["largest_size"] == 10 and 30 in row["evidence"]["unverified_sizes"]


def test_the_search_rules_on_every_answer(tmp_path):
    rare = "def solve(items): return sum(items) + (len(items) == 30 and sum(items) % 20 == 7)"
    write_files(tmp_path, {"total.py": SHORT_SIGHTED.format(reach=30), "rare.py": rare})
    assert checked_by_name("total.py", "rare.py", "--search", 60, cwd=tmp_path)["rare.py"]["verdict"] == "wrong"
