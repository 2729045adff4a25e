"""Decide the right answer to an input that is too large for the oracle."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

from maskbench import catalogue
from maskbench.catalogue.entrant import Entrant
from maskbench.contract import Args
from maskbench.worker.supervisor import Worker

_MOST_WITNESSES = 3


class Referee:
    """An answer stands when two different variants of ours give it and no other answer has as many."""

    def __init__(self, problem_name: str, limit: float) -> None:
        self._problem = catalogue.load_problem(problem_name)
        # Those that reach furthest come first, and of those the defaults, which need no compiling.
        panel = sorted(
            catalogue.variants(problem_name),
            key=lambda each: (-each.header.comfortable_size, each.name not in self._problem.defaults),
        )
        self._witnesses = [Worker(each, limit) for each in panel if not each.fault and catalogue.is_installed(each)]
        self._gave_up_at: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for witness in self._witnesses:
            witness.close()

    def settle(self, args: Args, answers: Mapping[Entrant, Any]) -> Any | None:
        """The answer that stands, asking variants that have not answered if need be. None if none does."""
        votes = {entrant.path: answer for entrant, answer in answers.items() if entrant.own}
        size, asked = self._problem.size_of(*args), 0
        for witness in self._witnesses:
            if _majority(votes) is not None or asked == _MOST_WITNESSES:
                break
            entrant = witness.entrant
            hopeless = size > 1.25 * entrant.header.comfortable_size or size >= self._gave_up_at.get(
                entrant.name, size + 1
            )
            if entrant.path in votes or hopeless:
                continue
            outcome = witness.check(args)
            asked += outcome.verdict in ("ok", "timeout")
            if outcome.verdict == "ok":
                votes[entrant.path] = outcome.answer
            elif outcome.verdict != "out_of_range":
                self._gave_up_at[entrant.name] = size
        return _majority(votes)


def _majority(votes: Mapping[Any, Any]) -> Any | None:
    (answer, first), (_, second), *_ = [*Counter(votes.values()).most_common(2), (None, 0), (None, 0)]
    return answer if first >= 2 and first > second else None
