"""Who decides that an answer is right, and what follows from a failure. No process is started."""

from itertools import count

import pytest
from fakes import YOURS, echo_problem

from maskbench.checking.check import Options, check
from maskbench.contract import Judge, OutOfRange
from maskbench.entrants.policy import EARLIER_VARIANT, VARIANT
from maskbench.text.errors import ProblemError

# The reference answers up to 3, and the judge allows up to 20.
LARGER = {"larger_inputs": lambda: [(8,), (30,)]}


def verdicts(entrants, **changes):
    results = check(echo_problem(**changes), entrants, Options(limit=1))
    return [(each.verdict, each.input, each.evidence.expected_from) for each in results]


def variant(machine, name, function, policy=VARIANT):
    return machine.entrant(name, function, policy, comfortable_size=99)


def test_the_reference_outweighs_any_majority(machine):
    entrants = [variant(machine, name, lambda n: min(n, 2)) for name in "ab"] + [variant(machine, "c", abs)]
    assert verdicts(entrants) == [("wrong", [3], "the reference")] * 2 + [("ok", None, None)]


def test_past_the_reference_most_variants_decide(machine):
    entrants = [variant(machine, name, abs) for name in "ab"] + [variant(machine, "c", lambda n: min(n, 7))]
    assert verdicts(entrants, **LARGER) == [("ok", None, None)] * 2 + [("wrong", [8], "trusted variants")]


def test_two_that_differ_are_both_wrong(machine):
    entrants = [variant(machine, "a", abs), variant(machine, "b", lambda n: min(n, 7))]
    assert verdicts(entrants, **LARGER) == [("wrong", [8], None)] * 2


@pytest.mark.parametrize(
    ("earlier", "ruling"),
    [(lambda n: min(n, 7), ("wrong", [8], "the earlier version")), (lambda n: min(n, 2), ("ok", None, None))],
    ids=["trusted", "found wrong"],
)
def test_the_earlier_version_decides_unless_it_is_wrong(machine, earlier, ruling):
    entrants = [variant(machine, "new", abs), variant(machine, "old", earlier, EARLIER_VARIANT)]
    assert verdicts(entrants, **LARGER)[0] == ruling


@pytest.mark.parametrize(("refused", "verdict"), [(8, "out_of_range"), (30, "ok")])
def test_a_variant_may_refuse_only_past_the_judges_limits(machine, refused, verdict):
    def refusing(n):
        if n == refused:
            raise OutOfRange("too large")
        return n

    assert verdicts([variant(machine, "a", refusing)], **LARGER)[0][0] == verdict


@pytest.mark.parametrize(("seconds", "verdict"), [(0.99, "ok"), (1.01, "timeout")])
def test_the_limit_is_for_one_call(machine, seconds, verdict):
    assert verdicts([machine.entrant("a.py", machine.taking(lambda n: seconds), YOURS)])[0][0] == verdict


def test_an_answer_that_nothing_knows_verifies_nothing(machine):
    judge = Judge(inputs=lambda: [(8,), (9,)])
    assert verdicts([machine.entrant("a.py", abs, YOURS)], judge=judge) == [("unverified", None, None)]


def test_nobody_is_blamed_on_the_word_of_an_unsteady_reference(machine):
    calls = count()
    machine.functions["reference"] = lambda n: n + (next(calls) == 1)
    with pytest.raises(ProblemError, match="gives two answers"):
        verdicts([variant(machine, "a", abs)])
