"""Send a worker many quick calls in one message, since a round trip takes longer than most of them."""

from collections.abc import Callable
from contextlib import suppress
from itertools import dropwhile, islice
from typing import Any

from maskbench.contract import Args, OutOfRange
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Batch, Call
from maskbench.supervising.entrant_process import EntrantProcess
from maskbench.system.tools import raise_if_out_of_room, several_at_once

_MOST_SECONDS = 1  # a batch that hangs is made again call by call, so it should cost little
_FEWEST_TO_DEAL = 32  # fewer would not repay starting another process
_MOST_CALLS = 250  # past which the round trip is a negligible share


class Batches:
    """The calls are dealt out among the processes, which work at once. Each starts only when it is first needed."""

    def __init__(self, processes: list[EntrantProcess], payload_for: Callable[[Args], Any]) -> None:
        self._processes, self._payload_for = processes, payload_for
        self._coming: dict[int, Args] = {}  # by id, in order
        self._answered: dict[int, tuple[Args, Outcome]] = {}  # holding the input keeps its id from being reused
        self.crash = ""  # the message of a batch that crashed

    def expect(self, inputs: list[Args]) -> None:
        """Say that these very objects will be asked about next, in this order."""
        self._coming, self._answered = {id(args): args for args in inputs}, {}

    def outcome_of(self, args: Args, limit: float, checks_purity: bool) -> Outcome | None:
        """Return the outcome of an expected call, or None if it must be made alone."""
        if id(args) in self._coming:
            from_here = dropwhile(lambda each: each is not args, self._coming.values())
            inputs = list(islice(from_here, _MOST_CALLS))
            count = len(self._processes) if len(inputs) >= _FEWEST_TO_DEAL else 1

            def send_a_share(place: int) -> None:
                self._send(self._processes[place], inputs[place::count], limit, checks_purity)

            several_at_once(send_a_share, range(count))
        return self._answered.pop(id(args), (args, None))[1]

    def _send(self, process: EntrantProcess, inputs: list[Args], limit: float, checks_purity: bool) -> None:
        calls = []
        with suppress(OutOfRange):  # the batch ends before an input that the entrant cannot take
            for args in inputs:
                calls.append(Call(self._payload_for(args), reruns_top_level=False, checks_purity=checks_purity))
        if not calls:
            return
        batch = process.ask(min(limit, _MOST_SECONDS), Batch(calls))
        if batch.verdict != "ok":
            self._coming = {}  # which call ended the process cannot be told, so each is made again alone
            self.crash = batch.message if batch.verdict == "crash" else self.crash
            return
        batch.answer[-1].errors = batch.errors
        raise_if_out_of_room(" ".join(each.message for each in batch.answer if each.verdict == "crash"))
        for args, outcome in zip(inputs, batch.answer, strict=False):
            self._coming.pop(id(args), None)
            self._answered[id(args)] = args, outcome
