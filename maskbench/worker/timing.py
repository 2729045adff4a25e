"""Time a call for the race: in a loop on one copy of its input, or one call at a time on new copies."""

import gc
import math
import pickle
from time import perf_counter
from typing import Any

from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Time
from maskbench.transport.pickling import dumps
from maskbench.transport.records import Raised
from maskbench.transport.sealing import unseal
from maskbench.worker import probes
from maskbench.worker.calling import Caller

_SHORT_SECONDS = 200e-6  # reading the CPU clocks takes a few microseconds, which would show in a shorter call
_MOST_IN_A_LOOP = 200_000  # enough to fill a turn of 2 ms with calls of 10 ns


class HeldInputs:
    """The inputs of one size. They are kept as pickles, so that each call can get a copy of its own."""

    def __init__(self, payloads: list[Any]) -> None:
        self._pickles = [dumps(payload) for payload in payloads]
        self.kept_copies: dict[int, Any] = {}  # by index, for an entrant that leaves them as they are
        self.loop_counts: dict[int, int] = {}  # by index: how many calls filled the last turn

    def __len__(self) -> int:
        return len(self._pickles)

    def payload(self, index: int) -> Any:
        return pickle.loads(self._pickles[index])

    def new_copy(self, index: int) -> Any:
        """Return arguments that no call has seen."""
        return unseal(self.payload(index))


def time_a_typical_call(caller: Caller, held: HeldInputs, request: Time) -> Outcome:
    """Return the time of one call, with the time to free its answer."""
    if request.reuses_input and caller.runner.is_bare_call:
        outcome, args = _time_in_a_loop(caller, held, request.index, request.seconds)
        count = held.loop_counts[request.index]
    else:
        outcome, args = _time_one_by_one(caller, held, request.index, request.seconds)
        count = 1
    last_answer = [outcome.answer]
    if request.sends_answer or outcome.verdict != "ok" or isinstance(outcome.answer, Raised):
        caller.packed(outcome, held.payload(request.index), args)
    else:
        outcome.answer = None
    if caller.runner.is_bare_call and outcome.cost > _SHORT_SECONDS:
        # A loop frees each answer but its last, so that one is charged here.
        freeing = probes.timed(last_answer.clear, ()).cpu_seconds / count
        outcome.seconds, outcome.cpu_seconds = outcome.seconds + freeing, outcome.cpu_seconds + freeing
    return outcome


def _has_returned(outcome: Outcome) -> bool:
    return outcome.verdict == "ok" and not isinstance(outcome.answer, Raised)


def _time_in_a_loop(caller: Caller, held: HeldInputs, index: int, seconds: float) -> tuple[Outcome, Any]:
    """Calibrate the loop until it fills at least half of the seconds. Return its mean call, and the arguments."""
    if index not in held.kept_copies:
        held.kept_copies[index] = unseal(held.payload(index), may_share=True)
    payload = held.payload(index)
    args, count = held.kept_copies[index], held.loop_counts.get(index, 1)
    gc.collect(1)
    while True:
        outcome = caller.call(payload, args, probes.repeated(count), is_timed=True)
        if not _has_returned(outcome) or 2 * count * outcome.seconds >= seconds or count == _MOST_IN_A_LOOP:
            held.loop_counts[index] = count
            return outcome, args
        count = math.ceil(min(100 * count, _MOST_IN_A_LOOP, seconds / max(outcome.seconds, 1e-9)))


def _time_one_by_one(caller: Caller, held: HeldInputs, index: int, seconds: float) -> tuple[Outcome, Any]:
    """Time calls on new copies until the seconds are spent. Return the median call, and the last arguments."""
    outcomes: list[Outcome] = []
    payload, held.kept_copies = held.payload(index), {}
    if not caller.runner.is_bare_call:
        gc.collect()  # what the last run of a file left behind
    end, probe, spent = perf_counter() + seconds, probes.timed, 0.0
    while not outcomes or (spent < seconds and perf_counter() < end):
        if outcomes:
            outcomes[-1].answer = None
        gc.collect(1)  # young objects only: a walk over every module would empty the processor's caches
        args = held.new_copy(index)
        outcomes.append(last := caller.call(payload, args, probe, is_timed=True))
        probe = probes.timed_lightly if last.is_one_thread and last.seconds < _SHORT_SECONDS else probes.timed
        if not _has_returned(last) or last.warmup:
            return last, args
        spent += last.seconds
    typical = sorted(outcomes, key=lambda outcome: outcome.cost)[len(outcomes) // 2]
    typical.answer = last.answer
    return typical, args
