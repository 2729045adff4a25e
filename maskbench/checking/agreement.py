"""Decide the right answer to an input that is too large for the oracle."""

from collections.abc import Mapping
from typing import Any, Self

from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.variants import is_installed, variants
from maskbench.checking.trials import Trial
from maskbench.contract import Args, Problem
from maskbench.contract.answers import UNKNOWN
from maskbench.worker.outcome import Outcome
from maskbench.worker.supervisor import Worker

_MOST_WITNESSES = 3
_REACH_PAST_COMFORT = 1.25  # a variant is asked about sizes up to this many times its comfortable one


class Referee:
    """An answer stands when at least two different variants give it, and they are most of those that answered."""

    def __init__(self, problem: Problem, limit: float) -> None:
        self.problem = problem
        # Those that reach furthest come first, and of those the defaults, which need no compiling.
        panel = sorted(
            variants(problem), key=lambda each: (-each.header.comfortable_size, each.name not in problem.defaults)
        )
        usable = (each for each in panel if not each.fault and is_installed(each))
        self._witnesses = {each.name: Worker(problem, each, limit) for each in usable}
        self._gave_up_at: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for witness in self._witnesses.values():
            witness.close()

    def trusted_answer(self, args: Args) -> Any:
        """The answer that `maskbench solve` would give, or UNKNOWN."""
        for name in self.problem.defaults:
            if name in self._witnesses and (outcome := self._witnesses[name].answer(args)).verdict == "ok":
                return outcome.answer
        return UNKNOWN

    def settle(self, args: Args, answers: Mapping[Entrant, Any]) -> Any:
        """The answer that stands, asking variants that have not answered if need be. UNKNOWN if none does."""
        votes = {entrant.path: answer for entrant, answer in answers.items() if entrant.policy.verifies_others}
        size, asked = self.problem.size_of(*args), 0
        for name, witness in self._witnesses.items():
            if asked == _MOST_WITNESSES or self._majority(args, list(votes.values())) is not UNKNOWN:
                break
            is_too_large = size > _REACH_PAST_COMFORT * witness.entrant.header.comfortable_size
            if witness.entrant.path in votes or is_too_large or size >= self._gave_up_at.get(name, size + 1):
                continue
            outcome = witness.answer(args)
            asked += outcome.verdict in ("ok", "timeout")
            if outcome.verdict == "ok":
                votes[witness.entrant.path] = outcome.answer
            elif outcome.verdict != "out_of_range":
                self._gave_up_at[name] = size
        return self._majority(args, list(votes.values()))

    def _majority(self, args: Args, votes: list[Any]) -> Any:
        for candidate in filter(self.problem.answer.holds, votes):
            agreeing = sum(self.problem.is_right(args, vote, candidate) for vote in votes)
            if agreeing >= 2 and 2 * agreeing > len(votes):
                return candidate
        return UNKNOWN


def settle_trials(referee: Referee, trials: list[Trial]) -> None:
    """Rule on the answers that nothing was known about. The trials must have met the same cases."""
    is_right = referee.problem.is_right
    # Largest first, so that the last failure recorded is the smallest.
    for index in sorted({index for trial in trials for index in trial.unsettled}, reverse=True):
        answered = [trial for trial in trials if index in trial.unsettled]
        case, first = answered[0].unsettled[index]
        answers = {trial.entrant: trial.unsettled[index][1] for trial in answered}
        agreed = referee.settle(case.args, answers)
        is_disputed = not all(is_right(case.args, answer, first) for answer in answers.values())
        for trial in answered:
            answer = answers[trial.entrant]
            if agreed is not UNKNOWN:
                if not is_right(case.args, answer, agreed):
                    trial.fail(case._replace(expected=agreed), Outcome(answer=answer))
            elif is_disputed:
                trial.fail(case, Outcome(answer=answer, message="the variants disagree, with no majority"))
            else:
                trial.result.cases -= 1
                trial.result.skipped += 1
