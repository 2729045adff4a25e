"""A problem with a negative argument, a list of strings and several right list answers, through every stage."""

from functools import partial

import pytest
from conftest import plant, variant_text

from maskbench import results
from maskbench.checking.cases.files import read_cases
from maskbench.checking.check import Options, check
from maskbench.effort import effort_of
from maskbench.entrants.variants import variants
from maskbench.languages import open_solutions
from maskbench.loading.problem_files import load_path
from maskbench.racing.race import race
from maskbench.report import write_report

PROBLEM = """
from maskbench.contract import Integer, Judge, ListOf, Parameter, Problem, Text, Workload

def words(size):
    return [['', 'a"b', 'x\\\\y', 'zzzz'][i * i % 7 % 4] + str(i % 3) for i in range(size)]

def by_length(shift, words):
    return [i + shift for i in sorted(range(len(words)), key=lambda i: len(words[i]))]

def accepts(args, got, expected):
    shift, words = args
    lengths = lambda order: [len(words[i - shift]) for i in order]
    return sorted(got) == sorted(expected) and lengths(got) == lengths(expected)

PROBLEM = Problem(
    title="Shortest first",
    parameters=(Parameter("shift", Integer()), Parameter("words", ListOf(Text()))),
    answer=ListOf(Integer()),
    reference=by_length,
    accepts=accepts,
    small_inputs=lambda: [(-size, words(size)) for size in range(9)],
    larger_inputs=lambda: [(-3, words(600))],
    workloads={"plain": Workload("Short words.", lambda size: [(-3, words(size))], (10, 600), (10, 600), 600)},
    defaults=("stable",),
    judge=Judge(inputs=lambda: [(-size, words(size)) for size in range(9)], hardest=lambda: [(-3, words(600))]),
)
"""
STABLE = "order = [i + shift for i in sorted(range(len(words)), key=lambda i: len(words[i]))]"
BACKWARDS = "order = [i + shift for i in sorted(range(len(words)), key=lambda i: (len(words[i]), -i))]"
SPOILT = f"{STABLE}\n  order[499:500] = [-999] * (len(order) > 499)"
CPP = """
vector<long long> solve(long long shift, const vector<string>& words) {
    vector<long long> order(words.size());
    iota(order.begin(), order.end(), shift);
    ranges::sort(order, {}, [&](long long i) { return words[i - shift].size(); });
    return order;
}
"""


def solve_text(body):
    return f"def solve(shift, words):\n  {body}\n  return order\n"


@pytest.fixture
def problem(tmp_path):
    (tmp_path / "problem.py").write_text(PROBLEM)
    for name, body in (("stable", STABLE), ("backwards", BACKWARDS), ("spoilt", SPOILT)):
        plant(tmp_path, variant_text(solve_text(body), size=600), name)
    return load_path(tmp_path)


def test_check_race_results_and_report(problem, tmp_path):
    files = {
        "mine.cpp": CPP,
        "program.py": f"shift, _, *words = open(0).read().split()\nshift = int(shift)\n{BACKWARDS}\nprint(*order)",
        "spoilt.py": solve_text(SPOILT),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with open_solutions(problem, [tmp_path / name for name in files]) as solutions:
        save = partial(results.save, tmp_path / "results.json")
        race([(problem, variants(problem) + solutions)], effort_of("usual"), save, print)
    run = results.load(tmp_path / "results.json")
    [record] = run.problems
    ranked = {cell.entrant for cell in record.workloads[0].cells if (cell.size, cell.status) == (600, "ok")}
    assert ranked == {"stable", "backwards", "mine.cpp", "program.py"}
    wrong = [entrant.check for entrant in record.entrants if entrant.name.startswith("spoilt")]
    assert [(each.verdict, each.input[0], len(each.got), each.got[499]) for each in wrong] == [
        ("wrong", -3, 600, -999)
    ] * 2
    assert "[499]: -999 against" in write_report([run], None, tmp_path).read_text()


def test_known_cases_allow_any_right_answer(problem, tmp_path):
    (tmp_path / "cases.csv").write_text('shift,words,expected\n-1,"[""bb"",""a"",""c""]","[0,1,-1]"\n')
    checked = check(problem, variants(problem), Options(known=read_cases(problem, tmp_path / "cases.csv")))
    assert [(each.verdict, each.cases) for each in checked] == [("ok", 1)] * 3
