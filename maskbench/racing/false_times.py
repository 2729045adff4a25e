"""Make an entrant's first calls true where its memory may come from outside the race, or else withhold its rank."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from maskbench.contract import Args
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Measured, SeekMemories
from maskbench.racing.contest import Contest
from maskbench.racing.remembering import COLD_SECONDS, LONG_CALL_SECONDS, LONGEST_COUNTED_SECONDS, does_less
from maskbench.racing.unseen import remembers_input, remembers_unseen
from maskbench.supervising.worker import Worker
from maskbench.text.wording import duration
from maskbench.transport.records import CallRecord

_MOST_CONTAINERS_EMPTIED = 8  # each costs a fork and a call
_TIMES_THE_CALL = 3  # that a look at an answer must take, before it counts as work that was put off


def look_for_memory_outside(contest: Contest, worker: Worker, first: Outcome) -> None:
    """Try an entrant on unseen inputs, if its first call on a timed one was quick and no slower than a repeat.

    One that remembers those may have known the timed input already, from a filled memo or a cache on disk.
    """
    policy, observed, methods = worker.entrant.policy, contest.observed[worker], contest.methods[worker]
    is_ranked = contest.size == contest.ranked_size
    if not policy.is_judged or methods.first == "first calls" or first.cost > 5 * LONG_CALL_SECONDS:
        return
    if not (policy.has_three_times or (is_ranked and first.cost < LONG_CALL_SECONDS)):
        return
    fresh = contest.unseen.fresh()
    if fresh is None and not (is_ranked and first.cost < LONG_CALL_SECONDS):
        return
    is_counted = first.cost < LONGEST_COUNTED_SECONDS and not worker.entrant.runnable.starts_afresh
    what: Measured = "steps" if is_counted else "time"
    unseen: Iterator[Args] = chain([fresh], iter(contest.unseen.fresh, None)) if fresh else contest.unseen.neighbours()
    if remembers_unseen(worker, observed, chain(contest.inputs[:1], unseen), what):
        worker.process.forget()
        is_made_true = policy.has_three_times and contest.unseen.fresh() is not None
        if is_made_true or remembers_input(worker, observed, contest.inputs[:1], what):
            contest.methods[worker] = methods._replace(first="first calls")
        else:
            cause = "it knew the timed input already, from a memo that was filled before or a cache on disk"
            advice = "clear that, or have generate use its rng" if policy.has_three_times else "remove that"
            observed.false_time = "remembered", f"{cause}: {advice}"
    contest.hold(worker)


def look_for_remembered_parts(contest: Contest, worker: Worker, first: Outcome) -> None:
    """Withhold the rank of a function that already knows the parts of an input, which no fresh input would change.

    Such a function reads a file that it wrote in the check, or refills a container of its own when that is emptied.
    """
    observed = contest.observed[worker]
    if not worker.entrant.policy.has_three_times or contest.size != contest.ranked_size or observed.false_time:
        return
    written = {path for call in observed.trial.calls for path in call.outcome.files}
    if not (written or (observed.filled_containers and first.cost < LONG_CALL_SECONDS)):
        return
    worker.hold([contest.unseen.fresh() or contest.inputs[0]])
    usual = _in_a_new_fork(worker, SeekMemories(0))
    if read := sorted(usual.files & written):
        cause = f"it finds its work in a cache on disk, such as {Path(read[0]).name}"
        observed.false_time = "remembered", f"{cause}: race it without that"
    for place in range(min(observed.filled_containers, _MOST_CONTAINERS_EMPTIED)):
        emptied = _in_a_new_fork(worker, SeekMemories(0, place)).steps
        if emptied and usual.steps and does_less(emptied, usual.steps):
            observed.note_steps(emptied, worker.ask(SeekMemories(0)).steps or emptied)
    worker.process.forget()
    contest.hold(worker)


def _in_a_new_fork(worker: Worker, request: SeekMemories) -> Outcome:
    worker.process.forget()
    return worker.ask(request)


def look_for_work_put_off(contest: Contest, first: dict[Worker, list[Outcome]]) -> None:
    """Withhold the rank of an entrant whose answer does its work when it is compared, after the clock has stopped.

    That shows as a first look that is far slower than the call, and than a second look or a look at a rival's answer.
    """
    time_looks, looks = contest.problem.time_looks, {}
    for worker, (call, *_) in first.items():
        answer = call.answer.answer if isinstance(call.answer, CallRecord) else None
        if time_looks and answer and answer.holds_the_projects and call.cost < LONG_CALL_SECONDS:
            looks[worker] = time_looks(contest.inputs[0], answer)
    least = min((seconds for pair in looks.values() for seconds in pair), default=0)
    for worker, (first_look, _) in looks.items():
        if first_look > COLD_SECONDS + _TIMES_THE_CALL * max(first[worker][0].cost, least):
            cause = f"its answer puts off {duration(first_look)} of work until it is compared"
            contest.observed[worker].false_time = "unfinished", f"{cause}: return the finished values"


def withhold_false_times(contests: list[Contest]) -> None:
    """Take away every time of an entrant that is known to have a false one. Its answers stay checked."""
    for contest in contests:
        for worker, cell in contest.cells.items():
            if (false_time := contest.observed[worker].false_time) and cell.samples:
                cell.status, cell.message = false_time
                cell.samples, cell.memory = [], None
