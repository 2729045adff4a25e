"""Rule on a claim from saved results."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from maskbench.analysis import statistics
from maskbench.analysis.crossovers import crossovers_of
from maskbench.analysis.ranking import Standing, compare, ratio_from, standings
from maskbench.results import Claim, ProblemResult, WorkloadResult
from maskbench.text.wording import duration, format_bytes, number

JUDGE_SECONDS = 2.0
_MEMORY_MARGIN = 1.1
_MEMORY_RESOLUTION = 1 << 20

Word = Literal[
    "holds", "fails", "too close to call", "too few samples to tell", "depends on the workload", "not measured"
]


class ClaimRuling(NamedTuple):
    word: Word
    evidence: str


class _ClaimEvidence(NamedTuple):
    claim: Claim
    problem: ProblemResult
    workload: WorkloadResult
    limit: float
    subject: Standing
    other: Standing | None


_MISSING = ClaimRuling("not measured", "This run lacks the measurements that the rule needs.")


def rule_text(claim: Claim) -> str:
    a, b = claim.subject, claim.other
    return {
        "faster": f"the whole interval of {b} over {a} lies above {statistics.MARGIN}",
        "more_memory": f"{a} peaks over {_MEMORY_MARGIN - 1:.0%} and {format_bytes(_MEMORY_RESOLUTION)} above {b}",
        "times_out": f"inside the judge's limits, a call of {a} needs over {JUDGE_SECONDS:g} s and none of {b} does",
        "exponential": f"for {a}, an exponential fits better than a power, with its factor's interval above 1",
        "argument_too_little": f"{a} meets more distinct states than distinct values of {b}",
    }[claim.rule]


def rule_on(claim: Claim, problem: ProblemResult, limit: float) -> ClaimRuling:
    """Rule on a claim, on the workload that it names or else the first.

    Any other on which it comes out the other way is added.
    """
    rulings = {each.name: _rule_on_workload(claim, problem, each, limit) for each in problem.workloads}
    name = claim.workload or next(iter(rulings), "")
    word, evidence = rulings.get(name, _MISSING)
    if word == "not measured" or len(rulings) == 1 or claim.rule == "argument_too_little":  # which has its own input
        return ClaimRuling(word, evidence)
    contrary = {other: each for other, each in rulings.items() if {each.word, word} == {"holds", "fails"}}
    sentences = [f"On the {name} workload, {_continuing(evidence)}"]
    sentences += [
        f"But on the {other} workload it {each.word}: {_continuing(each.evidence)}" for other, each in contrary.items()
    ]
    return ClaimRuling("depends on the workload" if contrary and not claim.workload else word, "\n".join(sentences))


def _continuing(evidence: str) -> str:
    return re.sub("^(At|From) ", lambda start: start[0].lower(), evidence)


def _rule_on_workload(claim: Claim, problem: ProblemResult, workload: WorkloadResult, limit: float) -> ClaimRuling:
    field = {each.entrant.name: each for each in standings(problem, workload)}
    if claim.subject not in field:
        return _MISSING
    case = _ClaimEvidence(claim, problem, workload, limit, field[claim.subject], field.get(claim.other))
    return _RULES[claim.rule](case)


def _faster(case: _ClaimEvidence) -> ClaimRuling:
    if not case.other or not (compared := compare(case.other, case.subject)):
        return _MISSING
    size, ratio = compared
    evidence = f"{case.claim.subject} is {ratio.inverse.in_words()} than {case.claim.other}"
    evidence = f"At {case.problem.size_name} = {size:,}, {evidence}.{_crossing(case.problem, case.subject, case.other)}"
    return ClaimRuling(ratio.doubt or ("holds" if ratio.call == "slower" else "fails"), evidence)


def _crossing(problem: ProblemResult, first: Standing, second: Standing) -> str:
    """Say where one overtakes the other for good."""
    found = list(crossovers_of(first, second))
    return f" {found[-1].describe(problem.size_name)}" if len(found) % 2 else ""


def _more_memory(case: _ClaimEvidence) -> ClaimRuling:
    if not case.other or not (compared := compare(case.subject, case.other)):
        return _MISSING
    size = compared[0]
    a, b = case.subject.cells[size].memory, case.other.cells[size].memory
    if a is None or b is None:
        return _MISSING
    apart = abs(a - b) > _MEMORY_RESOLUTION and max(a, b) > _MEMORY_MARGIN * min(a, b)
    evidence = f"{case.claim.subject} takes {format_bytes(a)} and {case.claim.other} {format_bytes(b)}"
    word: Word = "too close to call" if not apart else "holds" if a > b else "fails"
    return ClaimRuling(word, f"At {case.problem.size_name} = {size:,}, {evidence}.")


def _against_the_judge(case: _ClaimEvidence, standing: Standing, largest: int) -> tuple[Word, str]:
    """Say whether it times out by the largest size that is both ranked and inside the judge's limits."""
    name, size_name = standing.entrant.name, case.problem.size_name
    cells = [cell for cell in standing.finished if cell.size <= largest]
    if (stop := standing.stop) and stop.status == "timeout" and stop.size <= largest and case.limit >= JUDGE_SECONDS:
        return "holds", f"{name} needs more than {case.limit:g} s at {size_name} = {stop.size}"
    if not cells:
        return "not measured", ""
    worst = max(cells, key=lambda cell: cell.slowest)
    shares = [[max(calls) / JUDGE_SECONDS for calls in sample.times(worst.clock)] for sample in worst.samples]
    ratio = ratio_from(worst, shares)
    evidence = f"the slowest call of {name} takes {duration(worst.slowest)}, at {size_name} = {worst.size}"
    if ratio.call == "slower":
        return "holds", evidence
    if not standing.timed(largest):
        return "not measured", ""
    return ratio.doubt or "fails", evidence


def _times_out(case: _ClaimEvidence) -> ClaimRuling:
    if not case.other:
        return _MISSING
    workload = case.workload
    largest = (
        workload.ranked_size if workload.judged_up_to is None else min(workload.ranked_size, workload.judged_up_to)
    )
    (slow, first), (sound, second) = (_against_the_judge(case, each, largest) for each in (case.subject, case.other))
    if "not measured" in (slow, sound):
        return _MISSING
    word: Word = "fails" if slow == "fails" or sound == "holds" else sound if slow == "holds" else slow
    return ClaimRuling("holds" if (slow, sound) == ("holds", "fails") else word, f"{first}; {second}.")


def _exponential(case: _ClaimEvidence) -> ClaimRuling:
    points = statistics.above_overhead(case.subject.points)
    exponential, power = statistics.fit(points, "exponential"), statistics.fit(points, "power")
    if len(points) < 4 or not exponential or not power:
        return _MISSING
    word: Word = "holds" if exponential.is_growing else "too close to call"
    if power.residual <= exponential.residual or exponential.estimate[2] < 1:
        word = "fails"
    return ClaimRuling(
        word,
        f"From {points[0][0]} to {points[-1][0]}, {case.claim.subject} grows "
        f"{exponential.describe(case.problem.size_name)}. Squared error in log time: "
        f"{number(exponential.residual)} for the exponential, {number(power.residual)} for a power.",
    )


def _argument_too_little(case: _ClaimEvidence) -> ClaimRuling:
    work = case.subject.entrant.work
    if not work or case.claim.other not in work.values:
        return _MISSING
    values = work.values[case.claim.other]
    evidence = (
        f"At {case.problem.counted_input}, {case.claim.subject} meets {work.states:,} distinct states and "
        f"{values:,} distinct values of {case.claim.other}"
    )
    if work.states > values:
        return ClaimRuling("holds", f"{evidence}.")
    return ClaimRuling("fails", f"{evidence}, which therefore fixes the state alone.")


_RULES: dict[str, Callable[[_ClaimEvidence], ClaimRuling]] = {
    "faster": _faster,
    "more_memory": _more_memory,
    "times_out": _times_out,
    "exponential": _exponential,
    "argument_too_little": _argument_too_little,
}
