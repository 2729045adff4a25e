"""Inputs that no entrant has seen, in this run or another. They defeat or expose a memory from outside the race."""

import random
from collections.abc import Iterator
from itertools import count, islice, pairwise

from maskbench.contract import Args
from maskbench.drawing.recipes import Recipe
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.requests import Measure, Measured
from maskbench.racing.remembering import CONFIRMATIONS, Observations, does_less, first_call, is_far_slower
from maskbench.supervising.worker import Worker
from maskbench.text.errors import ProblemError
from maskbench.transport.sealing import identity_of

_SEED_BITS = 62
_SHARE_ABOVE = 16  # a neighbouring size is larger by up to this part of it, which even an exponential time survives
_MOST_SECONDS_FOR_A_FILE = 1.0  # a judge's generator may make a far harder input than the timed one


class UnseenInputs:
    """Draws inputs of one size with seeds that are new in every run."""

    def __init__(self, problem: LoadedProblem, size: int, seen: list[Args]) -> None:
        self._problem, self._size = problem, size
        self._seen = set(map(identity_of, seen))
        self._is_exhausted = problem.draw is None

    def fresh(self) -> Args | None:
        """Return a new input. Once the generator has repeated itself, as one that ignores its rng does, return None."""
        args = None if self._is_exhausted else self._drawn(self._size)
        if args is None or (identity := identity_of(args)) in self._seen:
            self._is_exhausted = True
            return None
        self._seen.add(identity)
        return args

    def neighbours(self) -> Iterator[Args]:
        """Yield inputs of the sizes a little above, in rising order, which a memo of subproblems does not hold."""
        above = self._size + 1 + random.SystemRandom().randint(0, self._size // _SHARE_ABOVE)
        for size in count(above):
            if (args := self._drawn(size)) is None or identity_of(args) in self._seen:
                return
            yield args

    def _drawn(self, size: int) -> Args | None:
        try:
            seed = random.SystemRandom().getrandbits(_SEED_BITS)
            args = self._problem.draw(Recipe(size, seed)).args if self._problem.draw else None
        except ProblemError:
            return None
        return args if args is not None and self._problem.judge.allows(*args) else None


def remembers_unseen(worker: Worker, observed: Observations, inputs: Iterator[Args], what: Measured) -> bool:
    """Return whether it does less the second time, on each of several inputs that follow the first of these.

    Each is answered in a new fork after the one before it, so that what is set up just once does not count.
    """
    limit = worker.limit
    worker.limit = limit if worker.entrant.policy.has_three_times else min(limit, _MOST_SECONDS_FOR_A_FILE)
    try:
        for number, (before, args) in enumerate(islice(pairwise(inputs), CONFIRMATIONS), 1):
            if not remembers_input(worker, observed, [args, before], what):
                return False
            if number == CONFIRMATIONS:
                return True
        return False
    finally:
        worker.limit = limit


def remembers_input(worker: Worker, observed: Observations, inputs: list[Args], what: Measured) -> bool:
    """Return whether a second call on the first of these inputs does less. Any other is answered beforehand."""
    if worker.hold(inputs).verdict != "ok":
        return False
    if (first := first_call(worker, 0, what, is_warmed=len(inputs) > 1)).verdict != "ok":
        return False
    again = worker.ask(Measure(0, what))
    if first.steps and again.steps:
        observed.note_steps(first.steps, again.steps)
        return does_less(first.steps, again.steps) or is_far_slower(first, again)
    return is_far_slower(first, again)
