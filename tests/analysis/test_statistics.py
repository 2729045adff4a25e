"""Synthetic results with known answers give the right fits, intervals and rulings, both ways."""

import math
import random

import pytest
import synthetic
from conftest import FIXTURES
from synthetic import LIMIT, doubling

from maskbench.analysis import statistics
from maskbench.analysis.claims import rule_on
from maskbench.analysis.ranking import ratio_of, standings
from maskbench.analysis.statistics import fit, trimmed_ratio
from maskbench.report.analyses import cold_table, gain_tables
from maskbench.report.rankings import baselines, clock_notes, ranking_table, slow_table
from maskbench.results import Cell, Claim, Sample, Work, load


def test_ratio_is_a_t_interval_on_logs():
    ratios = [2.0, 2.2 / 1.05, 1.9, 2.4 / 1.1]
    # From scipy.stats.ttest_1samp on the four log ratios.
    interval = pytest.approx((1.8566727, 2.2448246))
    assert statistics.ratio_over_rounds(ratios)[1:3] == interval
    assert statistics.ratio_over_sets([[0.1, each, 50] for each in ratios])[1:3] == interval


def cell(name, clock, wall, cpu, sets=range(3)):
    return Cell(name, 20, "ok", [Sample(number, [[wall]] * 8, [[cpu]] * 8) for number in sets], clock=clock)


def test_rounds_in_one_process_give_no_interval():
    assert ratio_of(cell("a", "cpu", 2, 2, [0, 5]), cell("b", "cpu", 1, 1)) == (2, 0, math.inf, 1)


def test_two_clocks_never_meet_in_one_ratio():
    record = synthetic.problem({"plain": doubling(1), "other": doubling(1), "threads": doubling(1)})
    cells = [cell("plain", "cpu", 2.0, 0.9), cell("other", "cpu", 2.2, 1.8), cell("threads", "wall", 1.0, 1.9)]
    record.workloads[0].cells = cells
    assert [ratio_of(cells[1], each).value for each in cells] == pytest.approx([2, 1, 2.2])
    rows = ranking_table(synthetic.run(record), record, record.workloads[0]).rows
    assert [(row.cells[0], *row.cells[2:4]) for row in rows] == [
        ("threads", "1.00 s", "wall"),
        ("plain", "2.00 s", "wall"),
        ("other", "2.20 s", "wall"),
    ], "the times agree with the ratios"
    assert ["too busy" in note for note in clock_notes(record)] == [False, True]
    assert not list(clock_notes(synthetic.problem({"a": doubling(1)})))


def test_a_time_out_past_the_judges_limits_proves_no_claim():
    record = synthetic.problem({"a": doubling(100), "b": doubling(0.5)})
    record.workloads[0].judged_up_to = 12
    assert rule_on(Claim("", "times_out", "a", "b"), record, LIMIT).word == "fails"
    assert "past the judge's limits" in ranking_table(synthetic.run(record), record, record.workloads[0]).caption


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (3, 3.182), (8, 2.306), (15, 2.131), (120, 1.980)])
def test_t_quantiles_match_the_printed_tables(freedom, t):
    assert statistics.t_quantile(freedom) == pytest.approx(t, abs=5e-4)


def test_intervals_cover_the_truth_about_95_times_in_100():
    rng = random.Random(1)
    ratios = [statistics.ratio_over_sets([[1.3 * rng.lognormvariate(0, 0.1)] for _ in range(6)]) for _ in range(1000)]
    fits = [
        statistics.fit([(n, 2**n * rng.lognormvariate(0, 0.2)) for n in range(6)], "exponential") for _ in range(1000)
    ]
    assert 930 < sum(each.low < 1.3 < each.high for each in ratios) < 970
    assert 930 < sum(each.estimate[1] < 2 < each.estimate[2] for each in fits) < 970


@pytest.mark.parametrize(("factor", "call"), [(1.3, "slower"), (1.015, "too close to call"), (0.7, "faster")])
def test_calls(factor, call):
    assert statistics.ratio_over_sets([[factor]] * 12).call == call
    assert statistics.ratio_over_sets([[factor] * 12]).call == "too close to call"


def test_fits_find_the_model_and_project():
    square = statistics.best_fit([(n, 1e-6 * n**2) for n in (10, 30, 100, 300)], "power")
    triple = statistics.best_fit([(n, 1e-6 * 3**n) for n in (4, 6, 8, 10)], "power")
    assert (square.model, square.estimate[0], square.project((300, 0.09), 1000)) == (
        "power",
        pytest.approx(2),
        pytest.approx(1),
    )
    assert (triple.model, triple.estimate[0]) == ("exponential", pytest.approx(3))
    assert statistics.fit([(1, 1), (2, 2)], "power") is None


def test_a_fit_leaves_out_the_cost_of_starting_a_process():
    points = [(n, 300e-6 + 1e-7 * 2**n) for n in range(2, 21, 2)]
    assert statistics.fit(statistics.above_overhead(points), "exponential").estimate[0] == pytest.approx(2, abs=0.06)


def test_slow_exponential_growth_is_given_as_a_doubling():
    fit = statistics.fit([(n, 2 ** (n / 50)) for n in (100, 200, 400)], "exponential")
    assert fit.describe("n") == "2× for each 50.0 (50.0 to 50.0) added to n"


@pytest.mark.parametrize(
    ("rule", "a", "b", "word"),
    [
        ("faster", doubling(0.1), doubling(0.2), "holds"),
        ("faster", doubling(0.2), doubling(0.1), "fails"),
        ("faster", doubling(0.1), doubling(0.101), "too close to call"),
        ("faster", doubling(0.1), doubling(1e9), "not measured"),
        ("times_out", doubling(100), doubling(0.5), "holds"),
        ("times_out", doubling(3), doubling(0.5), "holds"),
        ("times_out", doubling(1), doubling(0.5), "fails"),
        ("times_out", doubling(100), doubling(3), "fails"),
        ("times_out", doubling(2), doubling(0.5), "too close to call"),
        ("exponential", doubling(1), doubling(1), "holds"),
        ("exponential", lambda n: 1e-5 * n**3, doubling(1), "fails"),
        ("exponential", doubling(500), doubling(1), "not measured"),
    ],
)
def test_rulings_on_time(rule, a, b, word):
    assert rule_on(Claim("", rule, "a", "b"), synthetic.problem({"a": a, "b": b}), LIMIT).word == word


@pytest.mark.parametrize(("b", "passes"), [(lambda n: 0.02, True), (doubling(2), False), (lambda n: 1.0, False)])
def test_a_ruling_says_where_one_passes_the_other(b, passes):
    evidence = rule_on(Claim("", "faster", "a", "b"), synthetic.problem({"a": doubling(1), "b": b}), LIMIT).evidence
    assert evidence.endswith("b passes a between n = 14 and 16.") == ("passes" in evidence) == passes


@pytest.mark.parametrize(("a", "word"), [(60 << 20, "holds"), (20 << 20, "fails"), (41 << 20, "too close to call")])
def test_rulings_on_memory(a, word):
    record = synthetic.problem({"a": doubling(1), "b": doubling(1)}, memory={"a": a, "b": 40 << 20})
    assert rule_on(Claim("", "more_memory", "a", "b"), record, LIMIT).word == word


@pytest.mark.parametrize(
    ("work", "word"),
    [(Work(states=9, values={"m": 5}), "holds"), (Work(states=9, values={"m": 9}), "fails"), (None, "not measured")],
)
def test_rulings_on_states(work, word):
    record = synthetic.problem({"a": doubling(1)})
    record.entrants[0].work = work
    assert rule_on(Claim("", "argument_too_little", "a", "m"), record, LIMIT).word == word


def test_a_claim_on_an_unfinished_ladder_is_not_measured():
    record = synthetic.problem({"a": doubling(100), "b": doubling(0.5)}, sizes=(10, 12))
    assert rule_on(Claim("", "times_out", "a", "b"), record, LIMIT).word == "not measured"


def test_ranking():
    curves = {"late": doubling(100), "slow": doubling(3), "best": doubling(0.1), "twin": doubling(0.101)}
    record = synthetic.problem(curves, noise=0)
    table = ranking_table(synthetic.run(record), record, record.workloads[0])
    assert [(*row.cells[:3], *row.cells[-2:]) for row in table.rows] == [
        ("best", "1×", "100 ms", "at least 20", ""),
        (
            "twin",
            "1.01× slower (1.01 to 1.01)",
            "101 ms",
            "at least 20",
            "against best it is 1.01× slower (1.01 to 1.01): too close to call",
        ),
        ("slow", "30.0× slower (30.0 to 30.0)", "3.00 s", "18", ""),
        ("late", "no ratio", "not reached", "12", "timeout at 16: more than 4 s"),
    ]


def test_one_that_was_not_tried_is_compared_at_the_largest_size_that_has_an_interval():
    record = synthetic.problem({"late": doubling(10), "best": doubling(0.1)}, noise=0)
    *_, finished, stop = (cell for cell in record.workloads[0].cells if cell.entrant == "late")
    stop.status = "too_slow"
    del finished.samples[1:]
    table = slow_table(record, record.workloads[0])
    assert "n = 16" in table.caption and table.rows[0].cells == ["late", "100× slower (100 to 100)", "625 ms"]


def test_pairs_and_cold_start():
    record = synthetic.problem({"plain": doubling(0.5), "jit": doubling(0.05), "smart": doubling(0.25)}, noise=0)
    plain, jit, smart = record.entrants
    jit.backend, jit.technique = "numba", "plain"
    plain.cold_seconds, smart.cold_seconds, jit.cold_seconds = 0.01, 0.01, 1.9
    field = standings(record, record.workloads[0])
    algorithm, compiler = ([row.cells[:2] for row in table.rows] for table in gain_tables(record, field, "plain"))
    assert algorithm == [["plain → smart", "2.00× faster (2.00 to 2.00)"]]
    assert compiler == [["plain → jit", "10.0× faster (10.0 to 10.0)"]]
    assert [row.cells[2] for row in cold_table(field, "plain").rows] == ["10", "-", "never"]


def test_a_trimmed_interval_holds_the_ratio_of_the_mean_times():
    rng = random.Random(0)

    def noisy(ratio):
        return ratio * rng.lognormvariate(0, 0.05) * rng.choice((1, 1, 1, 1, 1, 1, 1, 1, 2.5, 0.4))

    truth, found = 0.9 * 1.25 + 0.1 * 3, []
    for _ in range(1000):
        found.append(trimmed_ratio([[noisy(each) for _ in range(20)] for each in (1.25, 3)], (0.9, 0.1)))
    assert 940 <= sum(each.low <= truth <= each.high for each in found) <= 985
    assert sorted(each.high / each.low for each in found)[500] < 1.1


def test_no_growth_is_known_where_the_time_falls():
    assert not fit([(size, 0.937**size) for size in range(10, 15)], "exponential").is_known


@pytest.mark.parametrize("name", ["results-v1.json", "results-v2.json"])
def test_a_printed_ratio_agrees_with_the_printed_times(name):
    def seconds(text):
        figure, unit = text.replace(",", "").split()
        return float(figure) * {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1}[unit]

    run, compared = load(FIXTURES / name), 0
    for problem in run.problems:
        for workload in problem.workloads:
            usual = ranking_table(run, problem, workload)
            for other in (ranking_table(run, problem, workload, against) for against in baselines(problem)):
                assert other.size != usual.size or [row.cells[2] for row in other.rows] == [
                    row.cells[2] for row in usual.rows
                ]
            rows = [row.cells for row in usual.rows if row.cells[3] != "-"]
            base = next(seconds(time) for _, ratio, time, *_ in rows if ratio == "1×")
            for _, ratio, time, *_ in rows:
                times = float(ratio.partition("×")[0].replace(",", "")) ** (-1 if "faster" in ratio else 1)
                assert seconds(time) / base == pytest.approx(times, rel=0.015)
                compared += 1
    assert compared


def test_a_ratio_to_itself_is_exactly_one():
    assert statistics.trimmed_ratio([[1.0] * 6] * 10, [0.1] * 10).value == 1
