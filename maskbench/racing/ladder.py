"""Take the entrants up one workload's sizes, verifying their answers and timing them once at each."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice

from maskbench.analysis.climbing import Climb, projected_seconds
from maskbench.checking.cases.case import Case
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import passes
from maskbench.checking.ruling.wording import shown_input, tolerance_advice
from maskbench.contract import Args, Workload
from maskbench.drawing.recipes import Recipe
from maskbench.effort import Effort
from maskbench.protocol.outcome import Outcome
from maskbench.racing.contest import MOST_ROUNDS, Contest, shuffled
from maskbench.racing.false_times import look_for_memory_outside, look_for_remembered_parts, look_for_work_put_off
from maskbench.racing.remembering import (
    LONG_CALL_SECONDS,
    Methods,
    Observations,
    choose_methods,
    first_call,
    is_proved_pure,
)
from maskbench.results import Cell
from maskbench.supervising.worker import Worker
from maskbench.system.tools import several_at_once
from maskbench.text.errors import NothingToTime
from maskbench.text.wording import duration
from maskbench.transport.records import raised_by

_CALLS_AT_A_SIZE = 6  # on each input: its first call, those that choose its timing, and the fewest sets
_MOST_INPUTS_TRIED = 30  # at one size; if four in five raise, all of these do once in a thousand sizes
_PILOT_SECONDS = 0.02  # for each entrant; ten turns, whose median is steady enough to say who is in doubt
_SLOW_SECONDS = 0.03  # a call this long outweighs the requests around it, so leaving it out saves real time


def climb(
    workload: Workload,
    observed: dict[Worker, Observations],
    sources: Sources,
    effort: Effort,
    end_by: float,
    longest_calls: Mapping[Worker, float],
    announce: Callable[[int], None],
) -> Iterator[Contest]:
    """Yield the contest at each size, once it has its pilot.

    Up to the ranked size, an entrant stops only at a failure, or where its time projects past its longest call.
    """
    problem = sources.problem
    climbs = {worker: Climb(longest_calls[worker]) for worker in observed}
    side_by_side: list[Worker] = []
    for size in workload.full_sizes if effort.is_full else workload.sizes:
        announce(size)
        if not (climbing := {worker: each for worker, each in climbs.items() if not each.has_stopped}):
            continue
        inputs = workload.inputs(size)
        expected = {w: _expected_seconds(observed[w], climbs[w], size) for w in climbing} if end_by < math.inf else {}
        if _CALLS_AT_A_SIZE * len(inputs) * sum(expected.values()) > end_by - time.monotonic():
            inputs = inputs[:1]
        is_inside_limits = all(problem.judge.allows(*args) for args in inputs)
        contest = Contest(sources, size, workload.ranked_size, inputs, is_inside_limits, observed)
        for worker, each in climbing.items():
            contest.cells[worker] = cell = Cell(worker.entrant.name, size, "unverified")
            if len(each.points) > 1 and not each.may_try(size):
                cell.status, cell.message = "too_slow", f"it projects to over {duration(each.projected(size))}"
        _leave_out_what_will_not_fit(contest, expected, end_by - time.monotonic())
        is_only_plotted = size != workload.ranked_size and not effort.is_full
        _time_once(contest, effort, side_by_side if is_only_plotted else [])
        yield contest
        side_by_side = []
        for worker, cell in contest.cells.items():
            if not cell.samples or (size >= workload.ranked_size and cell.slowest > effort.climbing_seconds):
                climbs[worker].stop()
                continue
            climbs[worker].record(size, cell.slowest)
            if _may_share_the_machine(worker, cell):
                side_by_side.append(worker)


def _may_share_the_machine(worker: Worker, cell: Cell) -> bool:
    """Return whether its first calls at the next size may be made beside another entrant's.

    A slow one saves the most. A pure one's short first call gives only its answer and memory, and is timed again alone.
    """
    is_pure_on_one_thread = is_proved_pure(worker) and not worker.entrant.header.threaded
    return cell.clock == "cpu" and (cell.slowest > _SLOW_SECONDS or is_pure_on_one_thread)


def _expected_seconds(observed: Observations, climbed: Climb, size: int) -> float:
    """Return the likely time of one call at this size, from the entrant's calls in the check and in the race."""
    checked = {call.case.recipe.size: call.outcome.cost for call in observed.trial.calls if call.case.recipe}
    return projected_seconds((checked | climbed.slowest).items(), size)


def _leave_out_what_will_not_fit(contest: Contest, expected: dict[Worker, float], seconds_left: float) -> None:
    """Mark as too slow those that the budget will not cover, starting from the slowest.

    A quick call is always made.
    """
    for worker in sorted(expected, key=expected.__getitem__):
        seconds_left -= expected[worker]
        if seconds_left < 0 and expected[worker] > _SLOW_SECONDS:
            contest.cells[worker].status, contest.cells[worker].message = "too_slow", "the budget would not cover it"


def _time_once(contest: Contest, effort: Effort, side_by_side: list[Worker]) -> None:
    """Get each entrant's answers at this size, settle which are right, and time the pilot.

    Those in `side_by_side` make their first calls at once, which saves time where CPU time is only to be plotted.
    """
    trying, spare = _still_trying(contest), _spare_inputs(contest)
    first = _right_first_calls(contest, effort, side_by_side)
    while any(raised_by(call.answer) for calls in first.values() for call in calls):
        _drop_inputs_that_raise(contest, first, spare)
        first = _right_first_calls(contest, effort, side_by_side)
    if first:
        for worker, calls in first.items():
            look_for_memory_outside(contest, worker, calls[0])
            look_for_remembered_parts(contest, worker, calls[0])
        if contest.problem.level != "gate":
            look_for_work_put_off(contest, first)
        _time_rivals_alike(contest, first, effort)
        _time_the_pilot(contest, effort, first)
        _time_repeated_calls(contest, first)
    for worker in trying:
        worker.process.end_fork()


def _still_trying(contest: Contest) -> list[Worker]:
    return shuffled([worker for worker, cell in contest.cells.items() if cell.status == "unverified"])


def _right_first_calls(contest: Contest, effort: Effort, side_by_side: list[Worker]) -> dict[Worker, list[Outcome]]:
    """Return each entrant's first call on each input. One that fails or is wrong is stopped, and left out."""
    trying, first_calls = _still_trying(contest), partial(_first_calls, contest)
    together = [worker for worker in trying if worker in side_by_side]
    first = dict(zip(together, several_at_once(first_calls, together), strict=True))
    first |= {worker: first_calls(worker) for worker in trying if worker not in first}
    first = {worker: calls for worker, calls in first.items() if calls}
    _settle_answers(contest, first, is_patient=effort.budget is None)
    return {
        worker: calls
        for worker, calls in first.items()
        if all(contest.accept(worker, index, call) for index, call in enumerate(calls))
    }


def _spare_inputs(contest: Contest) -> Iterator[Args]:
    """Yield more of the generator's inputs, for when all of the usual ones raise."""
    draw, seeds = contest.problem.draw, range(len(contest.inputs), _MOST_INPUTS_TRIED)
    yield from (draw(Recipe(contest.size, seed)).args for seed in seeds) if draw else ()


def _drop_inputs_that_raise(contest: Contest, first: dict[Worker, list[Outcome]], spare: Iterator[Args]) -> None:
    """Keep the inputs on which nobody raised, or else take spare ones. With none left, those who raised are stopped."""
    raised = {worker: [raised_by(call.answer) for call in calls] for worker, calls in first.items()}
    kept = [args for index, args in enumerate(contest.inputs) if not any(each[index] for each in raised.values())]
    contest.cases = []
    if inputs := kept or list(islice(spare, len(contest.inputs))):
        contest.inputs = inputs
        return
    errors = {worker: error for worker, each in raised.items() if (error := next(filter(None, each), None))}
    if len(errors) == len(contest.cells):
        error = next(iter(errors.values()))
        raise NothingToTime(f"at size {contest.size:,}, every input makes every function raise: {error.text}")
    for worker, error in errors.items():
        contest.stop(worker, Outcome("crash", message=f"it raises on every input of this size\n{error.traceback}"))


def _time_rivals_alike(contest: Contest, first: dict[Worker, list[Outcome]], effort: Effort) -> None:
    """Time by first calls each entrant that remembers, and its rivals too if it is the user's and its call is short.

    A first call costs more than a repeated one, and that overhead must not count against one entrant alone. A gate
    times a function's short calls in both ways, whatever it remembers.
    """
    remembering = [worker for worker in first if _remembers(contest.methods[worker])]
    short = [
        worker for worker in first if worker.entrant.policy.is_judged and first[worker][0].cost < LONG_CALL_SECONDS
    ]
    takes_both = effort.factor is not None and contest.problem.answers != "collected"  # a suite has hundreds to time
    overhead_shows = any(w in remembering or (takes_both and w.entrant.policy.has_three_times) for w in short)
    has_functions = any(worker.entrant.policy.has_three_times for worker in remembering)
    contest.has_fresh_inputs = has_functions and contest.unseen.fresh() is not None
    everyone = [worker for worker in first if not worker.entrant.runnable.starts_afresh]
    cannot_repeat = any(
        w.entrant.policy.has_three_times and contest.methods[w].repeated == "first calls" for w in first
    )
    are_two_versions = contest.problem.level == "gate" and bool(remembering)
    for worker in everyone if overhead_shows or has_functions or cannot_repeat or are_two_versions else remembering:
        contest.cells[worker].by_first_calls, contest.cells[worker].remembers = True, worker in remembering


def _remembers(methods: Methods) -> bool:
    return methods.first == "first calls" != methods.repeated


def _time_repeated_calls(contest: Contest, first: dict[Worker, list[Outcome]]) -> None:
    """Give the functions' repeated calls a pilot of their own, if the first calls were timed in another way."""
    functions = [worker for worker in first if worker.entrant.policy.has_three_times and contest.cells[worker].samples]
    if all(contest.method_for(worker) == contest.methods[worker].repeated for worker in functions):
        return
    if any(contest.methods[worker].repeated == "first calls" for worker in functions):
        return
    repeated = contest.time_repeats_apart(functions)
    repeated.time_rounds(dict.fromkeys(functions, 1), 0)
    for worker, cell in repeated.cells.items():
        cell.status = contest.cells[worker].status if cell.samples else cell.status


def _time_the_pilot(contest: Contest, effort: Effort, first: dict[Worker, list[Outcome]]) -> None:
    """Give each entrant its first sample, and mark its cell ok if its answers were verified.

    Long first calls serve as the sample themselves. Shorter ones are timed again, for several rounds where it matters.
    """
    deserves_rounds = (effort.is_full or contest.size == contest.ranked_size) and not effort.budget
    rounds = {}
    for worker, calls in first.items():
        cost = sum(call.cost for call in calls)
        were_all_first = worker.process.can_fork or not contest.cells[worker].remembers
        if cost > LONG_CALL_SECONDS * len(calls) and were_all_first and not contest.has_fresh_inputs:
            contest.record(worker, 0, [calls])
        else:
            rounds[worker] = contest.rounds_within(_PILOT_SECONDS if deserves_rounds else 0, cost, MOST_ROUNDS)
    contest.time_rounds(rounds, 0)
    for worker, calls in first.items():
        verified = (passes(contest.problem, worker.entrant, *pair) for pair in zip(contest.cases, calls, strict=True))
        if contest.cells[worker].samples and (contest.problem.answers != "returned" or all(verified)):
            contest.cells[worker].status = "ok"


def _first_calls(contest: Contest, worker: Worker) -> list[Outcome]:
    """Call the entrant once on each input, for its answers and its memory. If it fails, stop it and return nothing."""
    calls: list[Outcome] = []
    outcome, observed = contest.hold(worker), contest.observed[worker]
    while outcome.verdict == "ok" and len(calls) < len(contest.inputs):
        is_warmed = observed.warm_up is not None
        outcome = first_call(worker, len(calls), "memory", is_warmed, not (calls and is_proved_pure(worker)))
        if outcome.verdict == "ok" and not calls:
            contest.methods[worker] = choose_methods(outcome, worker, observed)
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


def _settle_answers(contest: Contest, first: dict[Worker, list[Outcome]], is_patient: bool) -> None:
    """Find the right answer to each input.

    If answers differ and nothing can say which is right, those who gave them are stopped and taken out of `first`.
    """
    if contest.problem.answers != "returned":
        contest.cases = [Case(args) for args in contest.inputs]
        return
    for index, args in enumerate(contest.inputs):
        while first:
            outcomes = {worker.entrant: calls[index] for worker, calls in first.items()}
            asked = contest.sources.case_for(args, contest.size)
            case, disagreement, _, gap = contest.sources.settle(asked, outcomes, is_patient)
            if not disagreement:
                contest.cases.append(case)
                break
            evidence = f"at {shown_input(contest.problem, args)} the answers differ: {disagreement}"
            evidence += f". {tolerance_advice(contest.problem, gap)}" if gap else ""
            # A file that is past its judge's limits casts no doubt on the others.
            for worker in [each for each in first if contest.is_excused(each)] or list(first):
                contest.stop(worker, Outcome("wrong", message=evidence))
                del first[worker]
