"""Rule on one function against its earlier self. The table of statuses in docs/history.md is written out here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from maskbench.analysis.floors import Measure
from maskbench.analysis.ranking import standings
from maskbench.changes.costs import Cost, Timing, changed_costs, main_cost
from maskbench.changes.pairs import Pair, code_of_pair, race_pair, with_any_answer_right
from maskbench.checking.ruling.earlier import UNSTEADY
from maskbench.problems.loaded import LoadedProblem
from maskbench.results import EntrantResult, ProblemResult, WorkloadResult
from maskbench.results.verdicts import CheckResult, Evidence
from maskbench.text.errors import NothingToTime

# Only a change can be accepted. One that fails works at the base, and one that is unusable works on neither side.
Kind = Literal["passes", "changed", "fails", "unusable"]
_STATUSES: dict[Kind, int] = {"passes": 0, "changed": 1, "fails": 1, "unusable": 2}
_OUT_OF_RESOURCES = ("timeout", "too_slow", "memory")
_LONGEST_MESSAGE = 400


@dataclass(frozen=True)
class Ruling:
    kind: Kind
    words: str  # for the table
    reason: str = ""
    workload: str = ""
    timing: Timing | None = None
    evidence: Evidence | None = None
    is_accepted: bool = False
    measure: Measure | None = None
    input_code: str | None = None  # that makes the failing input
    at: tuple[str, int] | None = None  # the name of the workload that was timed, and the size

    @property
    def is_unchecked(self) -> bool:
        """Return whether it was timed with no answer compared, as only a job that promised none may be."""
        return self.timing is not None and self.evidence is not None and not self.evidence.compared

    @property
    def status(self) -> int:
        return 0 if self.is_accepted and self.kind == "changed" else _STATUSES[self.kind]


class Fault(NamedTuple):
    """How an entrant went wrong, in the check or in the race."""

    verdict: str
    text: str
    differs_from_the_base: bool = False  # and nothing says that the base is right


@dataclass(frozen=True)
class Matter:
    """What is to be ruled on."""

    problem: LoadedProblem
    pair: Pair
    factor: float
    is_listed_by_the_base: bool
    is_accepted: bool
    # The reference may have changed along with the function, so its word against the base is checked on that side.
    is_wrong_at_the_base: Callable[[], bool]
    takes_every_measure: bool = False  # or else only the time at the ranked size
    times_start_up: bool = True


def rule_on(matter: Matter) -> list[Ruling]:
    """Check and race the pair. Each workload that was timed has a ruling, or else one says why none was."""
    try:
        rulings = _rulings_on(matter)
    except NothingToTime as error:
        rulings = [Ruling("unusable", "works on neither side", str(error))]
    return [replace(each, is_accepted=matter.is_accepted and each.kind == "changed") for each in rulings]


def _rulings_on(matter: Matter) -> list[Ruling]:
    record = race_pair(matter.problem, matter.pair, matter.factor, matter.takes_every_measure, matter.times_start_up)
    ruling = _ruling_on_answers(matter, record)
    if ruling is None:
        return list(_rulings_on_costs(record, matter))
    check = record.entrants[0].check
    ruling = replace(ruling, input_code=check.input_code, evidence=check.evidence)
    return _after_accepting(matter, ruling) if ruling.kind == "changed" and matter.is_accepted else [ruling]


def _ruling_on_answers(matter: Matter, record: ProblemResult) -> Ruling | None:
    """Return None if both sides work and agree, so that their times decide."""
    new, old = record.entrants[0], record.entrants[1] if matter.pair.old else None
    evidence = new.check.evidence
    assert evidence
    new_fault = fault_of(matter.problem, record, new)
    old_fault = fault_of(matter.problem, record, old) if old else Fault("broken", "it has no such file")
    if matter.problem.answers == "collected" and (skipped := _ruling_if_skipped(new, old)):
        return skipped
    base_runs_it = old is not None and (
        old.check.cases > 1 or "the earlier version" in evidence.sources or not old_fault
    )
    is_new = not (matter.is_listed_by_the_base or base_runs_it)
    if new_fault and new_fault.differs_from_the_base:
        return Ruling("changed", "changed answer", new_fault.text)
    if new_fault and (old_fault is None or (is_new and new_fault.verdict == "wrong")):
        return Ruling("fails", new_fault.verdict, new_fault.text)
    if new_fault:
        return Ruling("unusable", "works on neither side", new_fault.text)
    if old_fault and old_fault.verdict == "wrong":
        if not matter.is_wrong_at_the_base():
            cause = "what decides the right answer has changed with it, and by that the base is"
            return Ruling("changed", "changed answer", f"{cause} {old_fault.text}")
        if not (evidence.incomparable or _is_timed(record, record.entrants[1])):
            return Ruling("passes", "mended, so not timed", f"the base was {old_fault.text}", evidence=evidence)
    elif old_fault and old_fault.verdict not in _OUT_OF_RESOURCES:
        if is_new:
            return Ruling(
                "passes", "new, so not timed", f"at the base: {old_fault.text}" if old else "", evidence=evidence
            )
        return Ruling("changed", "the base cannot run it", f"at the base: {old_fault.text}")
    if old and (cause := _why_remembered(record, new)) and not _why_remembered(record, old):
        return Ruling("changed", "first calls cannot be timed", cause)
    if old and matter.problem.answers == "collected" and evidence.incomparable and _has_an_answer(old):
        return Ruling("changed", "cannot be compared", new.check.message or "")
    if old and (evidence.incomparable or not evidence.compared) and matter.problem.answers == "returned":
        unsteady = old.check.message if old.check.verdict == "unverified" and not old.check.passed else None
        return Ruling("changed", "cannot be compared", (new.check.message if evidence.incomparable else unsteady) or "")
    return None


def _has_an_answer(benchmark: EntrantResult) -> bool:
    """Return whether a suite's benchmark gave one that is the same in every run."""
    evidence = benchmark.check.evidence
    return benchmark.check.message != UNSTEADY and not (evidence and evidence.incomparable)


def _ruling_if_skipped(new: EntrantResult, old: EntrantResult | None) -> Ruling | None:
    is_skipped, was_skipped = (each is None or each.check.verdict == "out_of_range" for each in (new, old))
    if is_skipped:
        why_now = f"the base runs it, and now {new.check.message}"
        return Ruling("passes", "skipped") if was_skipped else Ruling("changed", "skipped now", why_now)
    return Ruling("passes", "skipped at the base, so not timed") if was_skipped and not new.check.is_fault else None


def _is_timed(record: ProblemResult, entrant: EntrantResult) -> bool:
    fields = (standings(record, workload) for workload in record.workloads)
    return any(each.ranked for field in fields for each in field if each.entrant is entrant)


def _after_accepting(matter: Matter, ruling: Ruling) -> list[Ruling]:
    """Go on where the changed answer stopped the check, since accepting excuses no failure. Then time it."""
    alone = race_pair(matter.problem, Pair(matter.pair.new, None), matter.factor)
    if fault := fault_of(matter.problem, alone, alone.entrants[0]):
        return [Ruling("fails", fault.verdict, fault.text)]
    if ruling.words == "the base cannot run it":
        return [ruling]
    record = race_pair(with_any_answer_right(matter.problem), matter.pair, matter.factor)
    if fault := fault_of(matter.problem, record, record.entrants[0]):
        return [Ruling("fails", fault.verdict, fault.text)]
    timed = [each for each in _rulings_on_costs(record, replace(matter, takes_every_measure=False)) if each.timing]
    return [replace(ruling, workload=each.workload, timing=each.timing, measure=each.measure) for each in timed] or [
        ruling
    ]


def fault_of(problem: LoadedProblem, record: ProblemResult, entrant: EntrantResult) -> Fault | None:
    check = entrant.check
    if check.verdict not in ("ok", "unverified", "not_checked"):
        decider = check.evidence and check.evidence.expected_from
        return Fault(check.verdict, _failure_text(check), check.verdict == "wrong" and decider == "the earlier version")
    cells = (cell for workload in record.workloads for cell in workload.cells if cell.entrant == entrant.name)
    for cell in (*cells, *(cell for cell in record.start_ups if cell.entrant == entrant.name)):
        if cell.status not in ("ok", "unverified", "remembered"):
            text = f"{cell.status}{record.at(cell.size, ' ')}: {_end_of(cell.message)}"
            return Fault(cell.status, text, cell.status == "wrong" and problem.reference_code is None)
    return None


def _failure_text(check: CheckResult) -> str:
    decider = check.evidence and check.evidence.expected_from
    expected = "the second value" if " against " in (check.difference or "") else "the expected answer"
    details = (
        check.failure_text(),
        f"{expected} is from {decider}" if decider and check.verdict == "wrong" else "",
        *(finding.message for finding in check.diagnosis),
        _end_of(check.message or ""),
    )
    return f"{check.verdict}{' ' if check.input is not None else ': '}{'; '.join(filter(None, details))}"


def _end_of(message: str) -> str:
    """Return the last lines of a long message, where a traceback has its cause. A long last line keeps its start."""
    lines = [line for line in message.splitlines() if line.strip(" ^~")]
    while len(lines) > 1 and sum(map(len, lines)) > _LONGEST_MESSAGE:
        del lines[0]
    return "\n".join(lines)[: 2 * _LONGEST_MESSAGE]


def _rulings_on_costs(record: ProblemResult, matter: Matter) -> Iterator[Ruling]:
    """Yield a ruling for each measure that changed, or one for a workload in which none did.

    Named inputs may be many, so where none changed the one that came nearest stands for them all.
    """
    if not record.workloads:
        raise NothingToTime("every input makes it raise")
    code, changed, others = code_of_pair(matter.problem, matter.pair), list[Ruling](), list[Ruling]()
    only_memory = code is not None and code.measures_only_memory
    for workload in record.workloads:
        costs = list(changed_costs(record, workload, matter.factor)) if matter.takes_every_measure else []
        costs = [cost for cost in costs if cost.measure == "memory" or not only_memory]
        changed += [_ruling_on_a_cost(cost, matter.factor) for cost in costs]
        if not costs:
            main = _ruling_at_the_ranked_size(record, workload, matter)
            if only_memory and main.timing:
                main = replace(main, kind="passes", words="no clear change", reason="", measure="memory")
            (others if main.kind == "passes" and main.timing and not record.size_name else changed).append(main)
    remarks = list(_remarks(record))
    for ruling in changed or [max(others, key=lambda each: each.timing.ratio.value if each.timing else 0)]:
        reason = "; ".join(filter(None, (ruling.reason, *remarks)))
        yield replace(ruling, reason=reason, evidence=record.entrants[0].check.evidence)
        remarks = []


def _remarks(record: ProblemResult) -> Iterator[str]:
    """Yield what a ruling on times leaves out: an example that the base got wrong, and the parts not compared."""
    new, old = (each.check for each in record.entrants)
    if old.verdict == "wrong":
        yield f"it is mended where the base was {_failure_text(old)}"
    if new.verdict == "not_checked" and old.message == UNSTEADY:
        yield "it is not checked, since its answer varies at the base"
    if new.evidence and new.evidence.left_out:
        yield f"not compared: {'; '.join(new.evidence.left_out)}"
    if cause := _why_remembered(record, record.entrants[1]):
        yield f"first calls were not timed, since at the base {cause}"


def _why_remembered(record: ProblemResult, entrant: EntrantResult) -> str:
    cells = (cell for each in record.workloads for cell in each.cells if cell.entrant == entrant.name)
    return next((cell.message for cell in cells if cell.status == "remembered"), "")


def _ruling_at_the_ranked_size(record: ProblemResult, workload: WorkloadResult, matter: Matter) -> Ruling:
    if cost := main_cost(record, workload, matter.factor, matter.problem.answers == "collected"):
        return _ruling_on_a_cost(cost, matter.factor)
    field = {each.entrant.name: each for each in standings(record, workload)}
    new, old = (field[each.name] for each in record.entrants)
    if (new.ranked or new.unverified) and old.stop and old.stop.status in _OUT_OF_RESOURCES:
        stopped = f"at the base: {old.stop.status}{record.at(old.stop.size, ' ')}"
        return Ruling("passes", "answers now", stopped, workload.name)
    return Ruling("changed", "cannot be compared", "its answers at the timed size could not be compared", workload.name)


def _ruling_on_a_cost(cost: Cost, factor: float) -> Ruling:
    ruling = Ruling("passes", cost.words, "", cost.label, cost.timing, measure=cost.measure, at=cost.at)
    reasons = {
        "too slow": f"it takes over {factor:g} times as long",
        "probably too slow": f"it seems to take over {factor:g} times as long, and more timing did not show otherwise",
        "more memory": f"it takes over {factor:g} times as much memory",
    }
    return replace(ruling, kind="changed", reason=reasons[cost.words]) if cost.words in reasons else ruling
