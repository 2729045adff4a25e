"""What the race makes of entrants that are close, slow or wrong. No process is started, and no time passes."""

from dataclasses import replace
from itertools import count

import pytest
from fakes import YOURS, echo_problem

from maskbench import Result
from maskbench.effort import PRESETS
from maskbench.racing.race import found_fault, race
from maskbench.report.findings import findings
from maskbench.report.notes import survey_note


def echo(n):
    return n


def raced(entrants, sizes=(5, 10), ranked_size=10, preset="usual", **effort):
    results = race([(echo_problem(sizes, ranked_size), entrants)], replace(PRESETS[preset], **effort))
    return results, {(cell.entrant, cell.size): cell for cell in results.problems[0].workloads[0].cells}


def steady(machine, **seconds):
    return [machine.entrant(name, machine.taking(lambda n, each=each: each)) for name, each in seconds.items()]


def echoes(machine, names):
    return [machine.entrant(name, echo) for name in names]


def test_close_entrants_get_more_sets_than_distant_ones(machine):
    results, cells = raced(steady(machine, a=0.002, b=0.0022, far=0.02))
    assert len(cells["a", 10].samples) == len(cells["b", 10].samples) >= 8
    assert (len(cells["far", 10].samples), len(cells["a", 5].samples)) == (3, 1)
    assert machine.forks["a"] > len(cells["a", 10].samples)
    assert Result(results).versus("b", "a").ruling == "slower" and not found_fault(results)


def test_a_busy_machine_gets_about_twice_the_sets(machine):
    quiet = len(raced(steady(machine, a=0.05, b=0.055))[1]["a", 10].samples)
    machine.others_load = 0.9
    busy = len(raced(steady(machine, a=0.05, b=0.055))[1]["a", 10].samples)
    assert busy == pytest.approx(2 * quiet, abs=4) and quiet > 14


def test_the_extra_sets_end_when_their_seconds_are_spent(machine):
    _, cells = raced(steady(machine, a=1.0, b=1.1), most_seconds=10)
    assert len(cells["a", 10].samples) == 3 + 5, "five rounds of 2.1 s are the first to pass 10 s"


def test_a_pilot_that_is_far_off_does_not_settle_the_order(machine):
    """The machine is three times as slow for the first call at the ranked size."""
    calls = count()
    unlucky = machine.taking(lambda n: 0.066 * (n == 10) * (3 if n == 10 and next(calls) == 0 else 1))
    results, cells = raced([*steady(machine, steady=0.06), machine.entrant("unlucky", unlucky)])
    assert cells["unlucky", 10].samples[0].cpu == [[pytest.approx(0.198)]]
    found = Result(results).versus("unlucky", "steady")
    assert (found.ruling, found.ratio) == ("slower", pytest.approx(1.1, rel=0.01))


def test_a_wrong_answer_has_no_time(machine):
    results, cells = raced([*echoes(machine, "ab"), machine.entrant("wrong", lambda n: min(n, 9))])
    assert (cells["wrong", 10].status, cells["wrong", 10].samples, cells["a", 10].status) == ("wrong", [], "ok")
    assert found_fault(results)


def test_the_only_two_that_reach_a_size_disagree(machine):
    results, cells = raced([*echoes(machine, "a"), machine.entrant("b", lambda n: min(n, 9))])
    assert [cells[name, 10].status for name in "ab"] == ["wrong", "wrong"] and found_fault(results)
    assert "a gives 10" in cells["a", 10].message and "b gives 9" in cells["a", 10].message


def test_a_lone_answer_is_unverified(machine):
    results, cells = raced(echoes(machine, "a"))
    assert cells["a", 10].status == "unverified" and cells["a", 10].samples and not found_fault(results)


@pytest.mark.parametrize("good_calls", [1, 20])
@pytest.mark.parametrize("status", ["timeout", "wrong", "crash"])
def test_a_failure_in_a_later_round_or_set(machine, good_calls, status):
    calls = count(1)

    def late(n):
        has_turned = n == 10 and next(calls) > good_calls
        machine.spend(99 if has_turned and status == "timeout" else 0.001)
        return n // (status != "crash") * (status != "wrong") if has_turned else n

    results, cells = raced([*steady(machine, a=0.001, b=0.001), machine.entrant("late.py", late, YOURS)])
    assert (cells["late.py", 10].status, cells["late.py", 10].samples) == (status, []) and found_fault(results)
    assert f"late.py  {status} in the race" in str(Result(results))


@pytest.mark.parametrize("others", ["a", "ab"])
@pytest.mark.parametrize(("wrong_from", "status"), [(20, "wrong"), (21, "out_of_range")])
def test_a_users_file_is_at_fault_only_inside_the_judges_limits(machine, others, wrong_from, status):
    narrow = machine.entrant("narrow.py", lambda n: n % wrong_from, YOURS)
    results, cells = raced([*echoes(machine, others), narrow], sizes=(5, wrong_from), ranked_size=wrong_from)
    assert cells["narrow.py", wrong_from].status == status and found_fault(results) == (status == "wrong")
    assert results.problems[0].workloads[0].judged_up_to == (20 if status == "wrong" else 5)


def test_a_hopeless_size_is_tried_only_for_users_files(machine):
    steep = machine.taking(lambda n: n**4 / 1e6)
    entrants = [*echoes(machine, "a"), machine.entrant("steep", steep), machine.entrant("steep.py", steep, YOURS)]
    results, cells = raced(entrants, (6, 8, 10, 100), 100, call_limit=0.5, most_seconds=0)
    assert [cells[name, 100].status for name in ("steep", "steep.py")] == ["too_slow", "timeout"]
    assert len(cells["steep", 10].samples) == 3, "it is compared where it finished"
    assert "not reached" in str(Result(results))


def test_a_survey_skips_a_slow_call_and_compares_plain_python_at_its_largest_quick_size(machine):
    entrants = [
        machine.entrant("slow", machine.taking(lambda n: n**3 / 1e5)),
        machine.entrant("slowest", machine.taking(lambda n: n**5 / 1e5)),
        *(machine.entrant(name, echo, requires="json") for name in ("library", "other_library")),
    ]
    results, cells = raced(entrants, (4, 5, 6, 20, 40), 40, "survey")
    assert (cells["slow", 40].status, cells["slowest", 20].status) == ("too_slow", "too_slow")
    assert "slow gets furthest, and at 20 is" in findings(results.problems[0])[0]
    assert "over 0.25 s a call" in survey_note(results)
