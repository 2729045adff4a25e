"""Send a worker many quick calls in one message, since a round trip takes longer than most of them."""

from collections.abc import Callable
from contextlib import suppress
from itertools import dropwhile, islice
from typing import Any

from maskbench.contract import Args, OutOfRange
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Batch, Call
from maskbench.supervising.entrant_process import EntrantProcess
from maskbench.system.tools import raise_if_out_of_room

_MOST_SECONDS = 1  # a batch that hangs is made again call by call, so it should cost little
_MOST_CALLS = 250  # past which the round trip is a negligible share


class Batches:
    def __init__(self, process: EntrantProcess, payload_for: Callable[[Args], Any]) -> None:
        self._process, self._payload_for = process, payload_for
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
            self._send(list(islice(from_here, _MOST_CALLS)), limit, checks_purity)
        return self._answered.pop(id(args), (args, None))[1]

    def _send(self, inputs: list[Args], limit: float, checks_purity: bool) -> None:
        calls = []
        with suppress(OutOfRange):  # the batch ends before an input that the entrant cannot take
            for args in inputs:
                calls.append(Call(self._payload_for(args), reruns_top_level=False, checks_purity=checks_purity))
        if not calls:
            return
        batch = self._process.ask(min(limit, _MOST_SECONDS), Batch(calls))
        if batch.verdict != "ok":
            self._coming = {}  # which call ended the process cannot be told, so each is made again alone
            self.crash = batch.message if batch.verdict == "crash" else self.crash
            return
        batch.answer[-1].errors = batch.errors
        raise_if_out_of_room(" ".join(each.message for each in batch.answer if each.verdict == "crash"))
        for args, outcome in zip(inputs, batch.answer, strict=False):
            self._answered[id(args)] = self._coming.pop(id(args)), outcome
