"""Each judge's cases catch the known-wrong solutions that are kept beside its problem."""

import re

import pytest
from conftest import checked_by_name

from maskbench.catalogue.problems import problem_names
from maskbench.checking.cases.choosing import Cases
from maskbench.checking.ruling.sources import open_sources
from maskbench.checking.ruling.trials import try_cases
from maskbench.languages import open_solutions
from maskbench.loading.problem_files import load_problem
from maskbench.supervising.worker import Worker

SECONDS = 30
# A sound memo in plain Python answers these sizes at once, so a search that goes on here does so by its mistake.
QUICK_SIZE = {"tsp": 12, "matchings": 16}


def searches_too_long(problem, solution, cases):
    """Calls are counted, and not timed, so that a faster machine finds the same."""
    counting = re.sub(r"(\n    def .*:\n)", r"\1        next(calls_left)\n", solution.source)
    exec(counting, names := {})
    for case in (case for case in cases if case.size(problem) <= QUICK_SIZE[problem.name]):
        names["calls_left"] = iter(range(2 * problem.judge.most_calls(*case.args)))
        try:
            names["solve"](*case.args)
        except (StopIteration, RuntimeError):  # a generator turns the first into the second
            return next(names["calls_left"], None) is None
    return False


@pytest.mark.parametrize("name", problem_names())
def test_judge_catches_the_known_mistakes(name):
    problem = load_problem(name)
    with open_sources(problem, 120) as sources, open_solutions(problem, [problem.folder / "wrong"]) as solutions:
        cases = list(sources.with_answers(Cases(problem).for_policy(solutions[0].policy), solutions[0]))
        for solution in solutions:
            verdict = re.search(r"Verdict: (\w+)", solution.source)[1]
            if verdict == "timeout":
                assert searches_too_long(problem, solution, cases), solution.name
                continue
            with Worker(problem, solution, SECONDS) as worker:
                # A program is started for each case, so it gets only the hardest.
                trial = try_cases(worker, [case for case in cases if case.fresh or solution.runnable.keeps_state])
            assert trial.verdict == verdict, solution.name


def test_a_judges_modulus_is_owed_by_programs_and_allowed_to_functions(tmp_path):
    forgetful = load_problem("matchings").folder / "wrong/forgotten_modulus.py"
    (tmp_path / "program.py").write_text(forgetful.read_text().replace("ways[-1])", "ways[-1] % (10**9 + 7))"))
    function = "import math\ndef solve(matrix):\n    return math.factorial(len(matrix))"
    for name, ending in (("exact", ""), ("reduced", " % (10**9 + 7)"), ("other", " % 998244353")):
        (tmp_path / f"{name}.py").write_text(function + ending)
    (cases := tmp_path / "cases").mkdir()
    (cases / "1.in").write_text("13\n" + ("1 " * 13 + "\n") * 13)
    (cases / "1.out").write_text("227020758\n")  # 13! modulo 10^9 + 7
    rows = checked_by_name("matchings", forgetful, *tmp_path.glob("*.py"), "--cases", cases, "--variants", "ryser")
    assert {name for name, row in rows.items() if row["verdict"] != "ok"} == {"other.py", forgetful.name}
    assert rows[forgetful.name]["codes"] == ["missing_modulus"]
