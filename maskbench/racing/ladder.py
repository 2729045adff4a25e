"""Take the entrants up one workload's sizes, verifying their answers and timing them once at each."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from maskbench.analysis import statistics
from maskbench.checking.cases.case import Case
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import passes
from maskbench.contract import Workload
from maskbench.drawing.recipes import Recipe
from maskbench.protocol.outcome import Outcome
from maskbench.racing.contest import LONG_CALL_SECONDS, Contest, shuffled
from maskbench.racing.remembering import (
    Observations,
    first_call,
    is_proved_pure,
    note_inspection,
    small_input,
    timing_after,
)
from maskbench.results import REACH_SECONDS, Cell, Settings
from maskbench.supervising.worker import Worker
from maskbench.system.tools import several_at_once
from maskbench.text.wording import duration, input_text
from maskbench.transport.answers import as_json_value

_CLIMB_SECONDS = 0.1  # past the ranked size, a default run drops whoever takes longer
_CALLS_AT_A_SIZE = 6  # on each input, that a budget should leave room for
_ROUNDS_SECONDS = 0.02  # for each entrant, at the ranked size or in a full run; elsewhere it has one round
_SLOW_SECONDS = 0.03
_LEAST_SECONDS_TO_PROJECT = 0.001


def climb(
    workload: Workload,
    observed: dict[Worker, Observations],
    sources: Sources,
    settings: Settings,
    end_by: float,
    longest_calls: Mapping[Worker, float],
    announce: Callable[[int], None],
) -> Iterator[Contest]:
    """Up to the ranked size, only a failure stops an entrant, or a time that projects past its longest call."""
    problem, workers, small = sources.problem, list(observed), small_input(sources.problem)
    times: dict[Worker, list[statistics.Point]] = {worker: [] for worker in workers}
    slow: list[Worker] = []
    for size in workload.full_sizes if settings.full else workload.sizes:
        announce(size)
        if not workers:
            continue
        inputs = workload.inputs(size)
        expected = {w: _expected(observed[w], times[w], size) for w in workers} if end_by < math.inf else {}
        if _CALLS_AT_A_SIZE * len(inputs) * sum(expected.values()) > end_by - time.monotonic():
            inputs = inputs[:1]
        is_inside_limits = all(problem.judge.allows(*args) for args in inputs)
        contest = Contest(sources, size, workload.ranked_size, inputs, is_inside_limits, small, observed)
        for worker in workers:
            contest.cells[worker] = cell = Cell(worker.entrant.name, size, "unverified")
            if (projected := _projected(times[worker], size)) > longest_calls[worker]:
                cell.status, cell.message = "too_slow", f"it projects to over {duration(projected)}"
        _leave_out_what_will_not_fit(contest, expected, end_by - time.monotonic())
        is_rough = size != workload.ranked_size and not settings.full
        _time_once(contest, settings, [worker for worker in slow if is_rough])
        yield contest
        budget = REACH_SECONDS if settings.full else _CLIMB_SECONDS
        timed = {worker: cell.slowest for worker, cell in contest.cells.items() if cell.samples}
        workers = [worker for worker in timed if size < workload.ranked_size or timed[worker] <= budget]
        slow = [each for each in workers if timed[each] > _SLOW_SECONDS and contest.cells[each].clock == "cpu"]
        for worker in workers:
            times[worker].append((size, timed[worker]))


def _projected(points: list[statistics.Point], size: int) -> float:
    """As a power of the size, which errs low for a time that grows exponentially."""
    fit = statistics.fit(points[-3:], "power")
    return fit.project(points[-1], size) if fit and points[-1][1] > _LEAST_SECONDS_TO_PROJECT else 0


def _expected(observed: Observations, points: list[statistics.Point], size: int) -> float:
    """From the two largest sizes that it has answered, up to this one, in the check or in the race."""
    checked = {call.case.recipe.size: call.outcome.cost for call in observed.checked if call.case.recipe}
    known = sorted((each, max(cost, 1e-9)) for each, cost in {**checked, **dict(points)}.items() if each <= size)[-2:]
    if len(known) < 2 or known[1][1] < _LEAST_SECONDS_TO_PROJECT:
        return known[-1][1] if known else 0
    power = math.log(known[1][1] / known[0][1]) / math.log(known[1][0] / known[0][0])
    return float(known[1][1] * (size / known[1][0]) ** min(max(power, 0), 2))


def _leave_out_what_will_not_fit(contest: Contest, expected: dict[Worker, float], seconds_left: float) -> None:
    """In the budget. The quickest come first, and a call that takes next to no time is always made."""
    for worker in sorted(expected, key=expected.__getitem__):
        seconds_left -= expected[worker]
        if seconds_left < 0 and expected[worker] > _SLOW_SECONDS:
            contest.cells[worker].status, contest.cells[worker].message = "too_slow", "the budget would not cover it"


def _time_once(contest: Contest, settings: Settings, side_by_side: list[Worker]) -> None:
    """Those that may run side by side are timed by CPU time, at a size that is only plotted."""
    trying = shuffled([worker for worker, cell in contest.cells.items() if cell.status == "unverified"])
    together = [worker for worker in trying if worker in side_by_side]
    first_calls = partial(_first_calls, contest)
    first = dict(zip(together, several_at_once(first_calls, together), strict=True))
    first |= {worker: first_calls(worker) for worker in trying if worker not in first}
    first = {worker: calls for worker, calls in first.items() if calls}
    if first and _settle_answers(contest, first, is_patient=settings.budget is None):
        _time_rivals_alike(contest, first)
        _time_the_pilot(contest, settings, first)
    for worker in trying:
        worker.forget(at_any_cost=False)


def _time_rivals_alike(contest: Contest, first: dict[Worker, list[Outcome]]) -> None:
    """A first call costs more than a repeated one. If that counts against one of the user's, it must against all."""
    remembering = [worker for worker in first if worker in contest.remembering]
    counts = any(w.entrant.policy.is_judged and first[w][0].cost < LONG_CALL_SECONDS for w in remembering)
    for worker in [each for each in first if not each.entrant.runnable.starts_afresh] if counts else remembering:
        contest.timings[worker], contest.cells[worker].by_first_calls = "first calls", True
        contest.cells[worker].remembers = worker in remembering


def _time_the_pilot(contest: Contest, settings: Settings, first: dict[Worker, list[Outcome]]) -> None:
    is_worth_more = (settings.full or contest.size == contest.ranked_size) and not settings.budget
    seconds = _ROUNDS_SECONDS if is_worth_more else 0
    rounds = {}
    for worker, calls in first.items():
        if not all(contest.accept(worker, index, call) for index, call in enumerate(calls)):
            continue
        cost = sum(call.cost for call in calls)
        were_all_first = worker.can_fork or worker not in contest.remembering
        if cost > LONG_CALL_SECONDS * len(calls) and were_all_first:
            contest.record(worker, 0, [calls])
        else:
            rounds[worker] = contest.rounds_within(seconds, cost, settings.rounds)
    contest.time_rounds(rounds, 0)
    for worker, calls in first.items():
        verified = (passes(contest.problem, worker.entrant, *pair) for pair in zip(contest.cases, calls, strict=True))
        if contest.cells[worker].samples and all(verified):
            contest.cells[worker].status = "ok"


def _first_calls(contest: Contest, worker: Worker) -> list[Outcome]:
    """These take its memory and its answers, and warm it up. Empty if it fails."""
    calls: list[Outcome] = []
    outcome, observed = contest.hold(worker), contest.observed[worker]
    while outcome.verdict == "ok" and len(calls) < len(contest.inputs):
        is_warmed = observed.warms_up and not worker.entrant.runnable.starts_afresh
        outcome = first_call(worker, len(calls), "memory", is_warmed, not (calls and is_proved_pure(worker)))
        if outcome.verdict == "ok" and not calls:
            contest.timings[worker], remembers = timing_after(outcome, worker, observed, contest.inputs[0])
            contest.remembering |= {worker} if remembers else set()
            note_inspection(worker, observed, contest.size, outcome)
        calls.append(outcome)
    if outcome.verdict == "ok":
        contest.cells[worker].memory = max((call.memory for call in calls if call.memory is not None), default=None)
        return calls
    if worker.entrant.policy.decides:
        args = contest.inputs[max(0, len(calls) - 1)]
        contest.sources.reference.note_failure(Case(args, recipe=Recipe(contest.size)), outcome)
        outcome.verdict = "memory" if outcome.verdict == "crash" else outcome.verdict  # its stack ran out
    contest.stop(worker, outcome)
    return []


def _settle_answers(contest: Contest, first: dict[Worker, list[Outcome]], is_patient: bool) -> bool:
    """Fills in what is expected. If nothing can say who is right, those who differ are stopped and leave `first`."""
    for index, args in enumerate(contest.inputs):
        while first:
            outcomes = {worker.entrant: calls[index] for worker, calls in first.items()}
            asked = contest.sources.case_for(args, contest.size)
            case, disagreement, _ = contest.sources.settle(asked, outcomes, is_patient)
            if not disagreement:
                contest.cases.append(case)
                break
            evidence = f"at {input_text(as_json_value(args), 60)} the answers differ: {disagreement}"
            # A file that is past its judge's limits casts no doubt on the others.
            for worker in [each for each in first if contest.is_excused(each)] or list(first):
                contest.stop(worker, Outcome("wrong", message=evidence))
                del first[worker]
    return bool(first)
