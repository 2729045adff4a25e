"""Every sentence that a report makes of its results is held to the flat rows of those results."""

import re
from itertools import combinations

import pytest
import synthetic
from conftest import FIXTURES, ROOT
from msgspec.structs import replace
from synthetic import doubling

from maskbench import Result, results
from maskbench.analysis.claims import rule_on
from maskbench.analysis.ranking import ratio_of
from maskbench.analysis.statistics import Ratio
from maskbench.report.findings import findings
from maskbench.report.rankings import ranking_table
from maskbench.report.story import steps_of

UNITS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1}
RATIO = r"([\d,.]+)× (slower|faster)"


def two_workloads(first, second, **options):
    record, other = (
        synthetic.problem({name: doubling(t) for name, t in times.items()}, **options) for times in (first, second)
    )
    record.workloads.append(replace(other.workloads[0], name="other"))
    return record


def opposed():
    record = two_workloads({"search": 0.01, "table": 1}, {"search": 3, "table": 1})
    record.story = ["table", "search"]
    record.claims = [results.Claim("A search wins.", "faster", "search", "table")]
    return record


RUNS = [*map(results.load, [*sorted(FIXTURES.glob("results-*.json")), ROOT / "reports"]), synthetic.run(opposed())]
EACH_PROBLEM = pytest.mark.parametrize(
    ("run", "problem"), [pytest.param(run, each, id=each.name) for run in RUNS for each in run.problems]
)


def timed_rows(run, problem, workload, size):
    wanted = (problem.name, workload or problem.workloads[0].name, size and int(size.replace(",", "")))
    rows = Result(replace(run, problems=[problem])).rows()
    return {
        row["name"]: row for row in rows if (row["problem"], row["workload"], row["size"]) == wanted and row["ratio"]
    }


def as_ratio(times, word):
    return float(times.replace(",", "")) ** (1 if word == "slower" else -1)


def assert_near(sentence, ratio, row, other):
    """The rows' ratios are each to the fastest, and so over other sets than the pair's own."""
    measured = row["ratio"] / other["ratio"]
    if interval := re.search(r"(slower|faster) \(([\d,.]+) to ([\d,.]+)\)", sentence):
        low, high = sorted(as_ratio(end, interval[1]) for end in interval.groups()[1:])
        assert low / 1.25 < measured < high * 1.25 and low <= ratio <= high
    else:
        assert ratio == pytest.approx(measured, rel=0.25)


@EACH_PROBLEM
def test_each_finding_is_true_of_the_workload_that_it_names(run, problem):
    found, firsts = findings(problem), set()
    plain = {each.name for each in problem.entrants if each.own and each.backend == "python" and not each.requires}
    for workload, sentence in zip(problem.workloads, found, strict=False):
        place = r"(?:On the (\w+) workload, at|At) \w+ = ([\d,]+)" if problem.size_name else r"On (.*?)(?: at (\d+))?"
        head = rf"{place}, (\S+) (is .*?|has the lowest time): (\S+) (\w+)"
        named, size, best, standing, time, unit = re.match(head, sentence).groups()
        assert named == (workload.name if len(problem.workloads) > 1 or not problem.size_name else None)
        rows = timed_rows(run, problem, named, size)
        first, *others = sorted(rows.values(), key=lambda row: (row["name"] != best, row["ratio"]))
        assert first["ratio"] == 1 and float(time) * UNITS[unit] == pytest.approx(first["seconds"], rel=0.01)
        assert standing != "is fastest" or others[0]["ratio"] > 1
        assert ("only" in standing) == (not others)
        for name, *ratio in re.findall(rf" is (\S+), {RATIO}", sentence):
            assert as_ratio(*ratio) == pytest.approx(rows[name]["ratio"], rel=0.01)
        firsts.add((best, min(plain & rows.keys(), key=lambda name: rows[name]["ratio"], default="")))
        if others and (in_plain := [rows[name]["ratio"] for name in plain & rows.keys()]):
            pattern = r"(?<=plain Python is )[^\s,]+|(?<=In plain Python, )\S+|\S+(?= is in plain Python)"
            [name] = re.findall(pattern, sentence)
            assert name in plain and rows[name]["ratio"] == pytest.approx(min(in_plain), rel=0.05)
        for name, smaller, *ratio in re.findall(rf"(\S+) gets furthest, and at (\S+) is {RATIO}", sentence):
            there = timed_rows(run, problem, named, smaller)
            assert name in plain and plain.isdisjoint(rows)
            assert_near(sentence.partition("furthest")[2], as_ratio(*ratio), there[name], there[best])
    assert len(found) >= len(problem.workloads)
    assert len(firsts) > 1 or "disagree" not in found[-1]


@EACH_PROBLEM
def test_each_step_of_a_story_is_progress_somewhere_and_says_where_it_is_not(run, problem):
    steps = list(steps_of(problem))
    for before, step in zip(steps, steps[1:], strict=False):  # noqa: RUF007
        assert any("a step back" not in gain.text for gain in step.gains)
        for gain in step.gains:
            workload, size, *ratio = re.match(rf"(?:(\w+), at|At) \w+ = ([\d,]+): .*?{RATIO}", gain.text).groups()
            rows = timed_rows(run, problem, workload, size)
            assert_near(gain.text, as_ratio(*ratio), rows[step.name], rows[before.name])
            assert gain.is_progress == (ratio[1] == "faster" and "too " not in gain.text)


@EACH_PROBLEM
def test_each_claim_of_speed_is_true_of_the_workloads_that_it_names(run, problem):
    for claim in (each for each in problem.claims if each.rule == "faster"):
        word, evidence = rule_on(claim, problem, run.settings.limit)
        for line in evidence.splitlines() if word != "not measured" else []:
            workload, size, *ratio = re.match(
                rf"(?:.*n the (\w+) workload.*?[:,] )?[Aa]t \w+ = ([\d,]+), .*?{RATIO}", line
            ).groups()
            assert bool(workload) == (len(problem.workloads) > 1)
            rows = timed_rows(run, problem, workload, size)
            assert_near(line, as_ratio(*ratio), rows[claim.subject], rows[claim.other])


def test_workloads_that_disagree_are_said_to():
    record = opposed()
    assert findings(record)[-1] == "The workloads disagree on the fastest and on the fastest in plain Python."
    assert rule_on(record.claims[0], record, synthetic.LIMIT).word == "depends on the workload"
    ahead, back = list(steps_of(record))[1].gains
    assert ahead.is_progress and not back.is_progress and "a step back" in back.text
    assert len(findings(two_workloads({"a": 1, "b": 1.001}, {"a": 1.001, "b": 1}))) == 2


@pytest.mark.parametrize(("seconds", "is_in_doubt"), [(1.001, True), (2, False)])
def test_the_fastest_in_plain_python_is_not_named_alone_on_no_evidence(seconds, is_in_doubt):
    record = synthetic.problem({"kernel": doubling(0.01), "a": doubling(1), "b": doubling(seconds)}, noise=0)
    record.entrants[0] = replace(record.entrants[0], backend="cython")
    [finding] = findings(record)
    assert ("The fastest in plain Python is a" in finding) != is_in_doubt
    assert finding.endswith("This run cannot tell it from b.") == is_in_doubt


def test_the_order_follows_the_ratios_though_the_machine_slowed_while_only_one_was_timed():
    record = synthetic.problem({"quicker": doubling(1), "slower": doubling(1.1)}, sizes=[20], noise=0)
    quicker, slower = record.workloads[0].cells
    del slower.samples[6:]
    for sample in quicker.samples[6:]:
        sample.cpu = sample.wall = [[2.0]]
    assert quicker.seconds > slower.seconds
    [finding] = findings(record)
    assert "quicker is fastest" in finding and "slower, 1.10× slower" in finding


def test_a_wide_interval_is_too_few_samples_and_is_given():
    record = synthetic.problem({"a": doubling(1), "b": doubling(1.86)}, sizes=[20], noise=0)
    for cell in record.workloads[0].cells:
        del cell.samples[2:]
    first, second = cell.samples
    first.cpu, second.cpu = [[1.86 * 1.2]], [[1.86 / 1.2]]
    [_, row] = ranking_table(synthetic.run(record), record, record.workloads[0]).rows
    for text in (row.cells[-1], *findings(record)):
        assert "1.86× slower (0.183 to 18.9): too few samples to tell" in text


@EACH_PROBLEM
def test_a_pair_has_one_ratio_whichever_comes_first(run, problem):
    for workload in problem.workloads:
        cells = [cell for cell in workload.cells if cell.size == workload.ranked_size and cell.status == "ok"]
        for a, b in combinations(cells, 2):
            assert ratio_of(a, b) == pytest.approx(ratio_of(b, a).inverse)


def test_every_plain_variant_that_cannot_be_told_apart_is_named():
    times = {"kernel": 0.01, "a": 1, "b": 1.001, "c": 1.002, "d": 2}
    record = synthetic.problem({name: doubling(each) for name, each in times.items()}, noise=0)
    record.entrants[0] = replace(record.entrants[0], backend="cython")
    assert findings(record)[0].endswith("This run cannot tell it from b or c.")


def test_an_interval_in_doubt_is_not_rounded_past_the_margin():
    assert Ratio(1.04, 1.017, 1.07, 9).as_found() == "1.04× slower (1.01 to 1.07): too close to call"
