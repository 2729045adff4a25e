"""Share the check's time among the streams of cases, so that every size gets a real part of it.

A stream is a fixed list. Where time does not allow it all, one of a few fixed lengths is taken from its start.
"""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from statistics import fmean

from maskbench.analysis.climbing import projected_seconds
from maskbench.checking.cases.case import Case
from maskbench.checking.cases.streams import Stream, streams_by_size, streams_toward
from maskbench.checking.ruling.agreement import settle_trials
from maskbench.checking.ruling.boundaries import numbers_used
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import Trial, run_more_cases
from maskbench.effort import Sampling
from maskbench.system.tools import several_at_once
from maskbench.text.errors import ProblemError
from maskbench.transport.answers import UNKNOWN
from maskbench.transport.records import bytes_in_answer
from maskbench.transport.sealed import bytes_in
from maskbench.transport.sealing import identity_of

_FIRST_STEP, _MOST_GROWTH = 2, 8  # a stream's cost is learnt from a few cases before it is trusted for many
_AT_A_TIME = 250  # as many as a worker takes in one batch
_SECONDS_AT_A_TIME = 1.0  # far below the limit on the problem's own code
_OVERRUN = 2  # times its share, after which a step that was misjudged is broken off
_SECONDS_A_CASE, _SECONDS_A_BYTE = 1e-4, 5e-9  # for carrying an input and its answer
_SECONDS_A_PROCESS = 4e-3  # for starting a whole program, which its own time leaves out
_MOST_BYTES = 1 << 28  # of one stream's inputs and answers, since a large one stays on disk
_MOST_REMEMBERED = 1_000_000  # inputs, to tell a new one by
_ROUNDS_ON_A_CHANGED_LINE = 4


@dataclass
class _Progress:
    """How far one stream has been taken."""

    stream: Stream
    taken: int = 0
    seconds_each: float = 0  # in its last step
    seconds_of_the_reference: float = 0
    stored_bytes: int = 0
    is_used_up: bool = False  # it gives nothing new, or nothing that can be verified


class _Sampler:
    """Holds a group of entrants to the same cases. One that fails leaves the group."""

    def __init__(self, trials: list[Trial], sources: Sources, end_by: float) -> None:
        self.trials, self.sources, self.problem, self.end_by = trials, sources, sources.problem, end_by
        self.spent = 0.0
        self._seen = {hash(identity_of(call.case.args)) for call in trials[0].calls}
        self._listed_seconds = [_mean_seconds_by_size(trial) for trial in trials]
        self._has_rivals = len({trial.entrant.identity for trial in trials}) > 1

    def share_out(self, streams: list[_Progress], seconds: float, has_lengths: bool = True) -> None:
        """Give each stream its share of these seconds, and of whatever those before it have left."""
        end, due = self.spent + seconds, [each for each in streams if not each.is_used_up]
        due = [each for each in due if not has_lengths or each.taken < each.stream.length]
        for place, progress in enumerate(due):
            share = (end - self.spent) * progress.stream.weight / sum(each.stream.weight for each in due[place:])
            self._advance(progress, self.spent + share, progress.stream.length if has_lengths else math.inf)

    def _advance(self, progress: _Progress, end: float, length: float) -> None:
        start = self.spent
        while self.trials and not progress.is_used_up and time.monotonic() < self.end_by:
            each = progress.seconds_each or self._expected_seconds(progress.stream.largest_size)
            affordable = progress.taken + max(0, end - self.spent) / each
            stop = min(affordable, max(_FIRST_STEP, _MOST_GROWTH * progress.taken))
            stop = int(stop) if length == math.inf else int(min(length, _rounded_down(int(stop))))
            if stop <= progress.taken:
                return
            taken, spent = progress.taken, self.spent
            while progress.taken < stop and self.trials and not progress.is_used_up:
                count = min(stop - progress.taken, _AT_A_TIME, math.ceil(_SECONDS_AT_A_TIME / each))
                self._take(progress, count, end - start)
                if self.spent - start > _OVERRUN * (end - start) or time.monotonic() > self.end_by:
                    break
            progress.seconds_each = (self.spent - spent) / (progress.taken - taken)

    def _expected_seconds(self, size: int) -> float:
        own = sum(projected_seconds(points.items(), size) for points in self._listed_seconds)
        return (
            _SECONDS_A_CASE + own + (self.sources.reference.expected_seconds(size) if self._needs_the_reference else 0)
        )

    @property
    def _needs_the_reference(self) -> bool:
        return not (self._has_rivals or self.sources.has_more_than_a_reference)

    def _take(self, progress: _Progress, count: int, share: float) -> None:
        """Hold the group to the stream's next cases. `share` is the seconds that the stream has."""
        indices, progress.taken = range(progress.taken, progress.taken + count), progress.taken + count
        self.spent += count * _SECONDS_A_CASE
        try:
            cases = list(self._answered(progress, self._new_cases(progress.stream, indices), share))
        except ProblemError as error:
            for trial in self.trials:
                trial.notes += (
                    [note] if (note := f"Some further cases were left out: {error}") not in trial.notes[-1:] else []
                )
            progress.is_used_up = True
            return
        cases = [case for case in cases if self._has_rivals or case.expected is not UNKNOWN]
        parts = hold_to(self.trials, cases, self.sources, _OVERRUN * share)
        stored = sum(bytes_in(call.case.args) + bytes_in_answer(call.outcome.answer) for call in parts[0].calls)
        progress.stored_bytes += stored
        progress.is_used_up = progress.stored_bytes > _MOST_BYTES or (count > _MOST_GROWTH and not cases)
        for trial, part in zip(self.trials, parts, strict=True):
            overhead = _SECONDS_A_PROCESS if trial.entrant.runnable.prints_answer else _SECONDS_A_CASE
            self.spent += part.spent + overhead * len(cases) + _SECONDS_A_BYTE * stored
            part.calls = [call for call in part.calls if call.passed]
            trial.sampled += part.compared
            trial.failure = part.failure
        self.trials = [trial for trial in self.trials if not trial.failure]

    def _new_cases(self, stream: Stream, indices: Iterable[int]) -> list[Case]:
        assert self.problem.draw_allowed
        recipes, cases = [stream.recipe_at(index) for index in indices], []
        batch = self.problem.draw_allowed(recipes)
        self.spent += 2 * batch.cpu_seconds  # an input takes about as long to convert and send as to make
        for recipe, drawn in zip(recipes, batch.drawn, strict=True):
            if drawn and (key := hash(identity_of(drawn.args))) not in self._seen:
                self._seen.update([key] if len(self._seen) < _MOST_REMEMBERED else ())
                cases.append(Case(drawn.args, recipe=recipe, is_further=True))
        return cases

    def _answered(self, progress: _Progress, cases: list[Case], share: float) -> Iterator[Case]:
        """Yield the cases with their answers. Where others can decide, the reference gets only half of the time."""
        most = _OVERRUN * share if self._needs_the_reference else share / 2
        most -= self.sources.reference.expected_seconds(progress.stream.largest_size)
        start = progress.seconds_of_the_reference * (not self._needs_the_reference)
        cases = [replace(case, is_for_the_reference=start < most) for case in cases]
        self.sources.expect(cases)
        for case in cases:
            asked = replace(case, is_for_the_reference=start < most)
            [answered] = self.sources.with_answers([asked], self.trials[0].entrant)
            self.spent += answered.source_seconds
            start += answered.source_seconds if answered.source in ("the reference", None) else 0
            yield replace(answered, is_for_the_reference=False)
        progress.seconds_of_the_reference = start


def _rounded_down(count: int) -> int:
    """Return the count with only its two highest bits, so that a little noise in the times seldom changes it."""
    lower_bits = max(0, count.bit_length() - 2)
    return count >> lower_bits << lower_bits


def _mean_seconds_by_size(trial: Trial) -> dict[int, float]:
    by_size: dict[int, list[float]] = {}
    for call in trial.calls:
        by_size.setdefault(call.case.size(trial.problem), []).append(call.outcome.cost)
    return {size: fmean(seconds) for size, seconds in by_size.items()}


def hold_to(trials: list[Trial], cases: list[Case], sources: Sources, seconds: float) -> list[Trial]:
    """Return a new trial of each entrant on these cases, which is ruled on. It ends once it has taken the seconds."""

    def run(trial: Trial) -> Trial:
        while True:
            part, runnable = Trial(trial.worker), trial.entrant.runnable
            part.worker.batches.expect([case.args for case in cases if runnable.is_meant_for(trial.problem, case.args)])
            run_more_cases(part, takewhile(lambda _, part=part: part.spent <= seconds, cases))  # type: ignore[misc]
            if not (part.failure and part.verdict == "wrong") or sources.confirm(part.failure, part.worker):
                return part

    parts = several_at_once(run, trials)
    settle_trials(sources, parts)
    return parts


def streams_for(trials: list[Trial], sources: Sources, sampling: Sampling) -> list[Stream]:
    problem, (changed, others) = sources.problem, numbers_used(trials, sources)
    return [
        *streams_toward(problem, changed, _ROUNDS_ON_A_CHANGED_LINE),
        *streams_toward(problem, others, 1 + 2 * problem.has_types),
        *streams_by_size(problem, sampling),
    ]


def sample(trials: list[Trial], sources: Sources, sampling: Sampling, end_by: float, budget_seconds: float) -> None:
    """Hold these entrants to the streams, and then to more of them until the budget's seconds have passed."""
    budget_end = time.monotonic() + budget_seconds
    sampler, streams = _Sampler(trials, sources, end_by), [*map(_Progress, streams_for(trials, sources, sampling))]
    for _ in range(2):  # the second time, those that were cut short share what is left
        sampler.share_out(streams, sampling.seconds - sampler.spent)
    sampler.end_by, taken = budget_end, -1
    while time.monotonic() < budget_end and taken < (taken := sum(each.taken for each in streams)):
        sampler.share_out(streams, max(sampling.seconds, (budget_end - time.monotonic()) / 2), has_lengths=False)
