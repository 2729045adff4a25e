"""Look for the input on which an entrant is slowest, by changing the generator's random choices."""

import random
import time
from contextlib import suppress
from dataclasses import replace
from itertools import count
from statistics import median
from typing import NamedTuple

from maskbench.checking.cases.case import Case
from maskbench.checking.explaining.smaller import smaller_failure
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import Call, Trial, cost_of, passes
from maskbench.drawing.generators import changed_a_little
from maskbench.drawing.recipes import ALL_STYLES, Drawn, Recipe, Style
from maskbench.protocol.outcome import Outcome
from maskbench.results.verdicts import Finding, Slowest
from maskbench.text.errors import ProblemError
from maskbench.text.wording import duration, input_text
from maskbench.transport.answers import as_json_value

_SECONDS_A_TRY = 0.002  # charged beside the call, for sending it
_TYPICAL: tuple[Style, ...] = ("uniform",)
_FIRST_STYLES = 5 * _TYPICAL + ALL_STYLES[:0:-1]  # these may take several times as long
_OVERRUN = 2  # times the usual seconds, so that each of the first styles gets its try
_SURVEYED = 80  # new inputs, before any is changed; every other one is typical
_LEAST_VARIATION = 4  # times the median; a survey that finds nothing slower than this ends the search
# An input is named if it takes both this long and this many times the median, which noise cannot do.
_SLOW_SECONDS, _SLOW_FACTOR = 0.25, 100
_KEPT = 8  # of the slowest inputs, so that the search climbs several hills at once
_RETIMINGS, _MOST_SECONDS_RETIMED = 2, 0.005  # a call this short can be slow by chance, and is cheap to repeat
_NEW_SHARE = 0.3  # of the tries are new inputs, so that the search is not stuck on one hill


class _Timed(NamedTuple):
    seconds: float
    case: Case
    drawn: Drawn
    outcome: Outcome


class _Search:
    def __init__(self, trial: Trial, sources: Sources, reference_seconds: float) -> None:
        self.worker, self.problem, self.sources = trial.worker, trial.problem, sources
        self.reference_seconds = reference_seconds  # that are left, after which only the other sources are asked
        self.size = min(self.problem.first_workload.ranked_size, trial.entrant.header.comfortable_size or 2**63)
        self.typical: list[float] = []
        self.kept: list[_Timed] = []  # the slowest first
        self.tries, self.spent, self.has_failed = 0, 0.0, False
        self.rng = random.Random(0)

    def exceeds_the_median(self, factor: float, least_seconds: float = 0) -> bool:
        return bool(self.typical) and self.kept[0].seconds > max(least_seconds, factor * median(self.typical))

    def try_one(self, seed: int) -> None:
        recipe = self._recipe(seed)
        if (timed := self._time(recipe)) is None:
            return
        self.tries += 1
        self.typical += [timed.seconds] if recipe.style == "uniform" and seed < _SURVEYED else []
        self.kept = sorted([*self.kept, timed], key=lambda each: -each.seconds)[:_KEPT]
        asked = replace(timed.case, is_for_the_reference=self.reference_seconds > 0)
        [case] = self.sources.with_answers([asked], self.worker.entrant)
        self.reference_seconds -= case.source_seconds
        if passes(self.problem, self.worker.entrant, case, timed.outcome) is False:
            self.kept, self.has_failed = [timed], True

    def _recipe(self, seed: int) -> Recipe:
        rng = self.rng
        if seed < _SURVEYED or not self.kept or rng.random() < _NEW_SHARE:
            style = (
                _FIRST_STYLES[seed] if seed < len(_FIRST_STYLES) else rng.choice(ALL_STYLES) if seed % 2 else "uniform"
            )
            return Recipe(self.size, seed, style, is_recorded=True)
        parent = self.kept[min(rng.randrange(len(self.kept)), rng.randrange(len(self.kept)))]
        return Recipe(self.size, seed, choices=changed_a_little(parent.drawn, rng), is_recorded=True)

    def _time(self, recipe: Recipe) -> _Timed | None:
        assert self.problem.draw_allowed
        [drawn], seconds = self.problem.draw_allowed([recipe])
        self.spent += seconds
        if not (drawn and self.worker.entrant.runnable.is_meant_for(self.problem, drawn.args)):
            return None
        timings = [self._call(drawn)]
        to_beat = self.kept[-1].seconds if self.kept else 0
        while len(timings) <= _RETIMINGS and to_beat < min(seconds for seconds, _ in timings) < _MOST_SECONDS_RETIMED:
            timings.append(self._call(drawn))  # a short call may have been slow by chance
        seconds, outcome = min(timings, key=lambda timing: (timing[1].verdict == "ok", timing[0]))
        return _Timed(
            seconds, Case(drawn.args, fresh=True, recipe=recipe._replace(choices=drawn.choices)), drawn, outcome
        )

    def _call(self, drawn: Drawn) -> tuple[float, Outcome]:
        outcome = self.worker.check(drawn.args, fresh=True, in_a_new_fork=False)
        self.spent += cost_of(outcome, self.worker) + _SECONDS_A_TRY * (1 + self.worker.entrant.runnable.starts_afresh)
        return cost_of(outcome, self.worker), outcome


def search_for_slowest(trial: Trial, sources: Sources, usual_seconds: float, asked_seconds: float = 0) -> None:
    """Search the ranked size for the entrant's slowest input.

    It fails if it times out, crashes or is wrong on what is found. With no seconds asked for, it is short.
    """
    if trial.problem.draw_allowed is None:
        return
    search = _Search(trial, sources, reference_seconds=max(asked_seconds, usual_seconds))
    end = time.monotonic() + asked_seconds
    for seed in count():
        try:
            search.try_one(seed)
        except ProblemError:  # the generator or the reference hangs, on choices that chance would never make
            search.spent += trial.worker.limit
        if search.has_failed or (
            time.monotonic() > end if asked_seconds else _is_over(search, seed + 1, usual_seconds)
        ):
            break
    if search.kept:
        _rule_on_the_slowest(trial, search, is_asked=bool(asked_seconds))


def _is_over(search: _Search, drawn: int, seconds: float) -> bool:
    if search.exceeds_the_median(_SLOW_FACTOR, _SLOW_SECONDS):
        return search.spent > seconds + search.worker.limit / 2  # it may be on the way to a time-out
    if drawn == _SURVEYED and not search.exceeds_the_median(_LEAST_VARIATION):
        return True
    is_steady = search.tries > 1 and search.kept[-1].seconds > max(_SLOW_SECONDS, search.kept[0].seconds / 2)
    return search.spent > seconds * (_OVERRUN if drawn < len(_FIRST_STYLES) and not is_steady else 1)


def _rule_on_the_slowest(trial: Trial, search: _Search, is_asked: bool) -> None:
    worker, sources, slowest = trial.worker, search.sources, search.kept[0]
    is_slow = search.exceeds_the_median(_SLOW_FACTOR, _SLOW_SECONDS) and slowest.outcome.verdict in ("ok", "timeout")
    case = slowest.case
    if is_asked or is_slow or search.has_failed:
        with suppress(ProblemError):
            case = sources.settle(case, {worker.entrant: slowest.outcome}).case
    if passes(trial.problem, worker.entrant, case, slowest.outcome) is False:
        sources.reference.confirm_deterministic(case, worker.entrant, slowest.outcome)
        trial.failure = Call(case, slowest.outcome)
        if trial.verdict in ("wrong", "crash"):
            trial.failure = smaller_failure(worker, trial.failure, sources)
    shown, typical = as_json_value(case.args), median(search.typical or [slowest.seconds])
    if is_slow:
        took = f"{'over ' * (trial.verdict == 'timeout')}{duration(slowest.seconds)}"
        message = f"It takes {took} on {input_text(shown, 200)}, and its median at that size is {duration(typical)}."
        trial.findings.append(Finding("slow_input", message))
    if (is_asked or is_slow) and slowest.outcome.verdict in ("ok", "timeout"):
        expected = as_json_value(case.expected)
        trial.slowest_input = Slowest(shown, expected, search.size, slowest.seconds, typical, search.tries)
