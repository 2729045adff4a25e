"""After a failure on floats, find the least tolerance that passes every case, and not only the one that is shown."""

import time
from collections.abc import Iterator
from functools import reduce
from itertools import chain, permutations

from maskbench.checking.cases.case import Case
from maskbench.checking.ruling.sampling import streams_for
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import Trial
from maskbench.checking.ruling.wording import tolerance_advice
from maskbench.comparing import Difference
from maskbench.comparing.tolerance import FloatGap
from maskbench.effort import Sampling
from maskbench.transport.answers import UNKNOWN

_SECONDS = 5.0  # for one entrant, whose owner is waiting for a failure that is known already


def add_the_least_tolerance(
    trial: Trial, trials: list[Trial], cases: list[Case], sources: Sources, sampling: Sampling
) -> None:
    """Add a note to a trial that failed on nothing but floats."""
    problem, failure = trial.problem, trial.failure
    if problem.answers == "collected":  # a suite has nowhere to set one
        return
    if not (failure and trial.verdict == "wrong" and (not problem.has_types or problem.answer.has_floats)):
        return
    rivals = [each for each in trials if each is not trial and each.failure and each.failure.case is failure.case]
    if not (first := list(_differences_on(failure.case, trial, rivals, sources))) or not all(d.gap for d in first):
        return
    gaps = [each.gap for each in first if each.gap]
    deadline, passes = time.monotonic() + _SECONDS, "every case"
    for case in chain(_with_the_timed_inputs(cases, sources), _sampled([trial, *rivals], sources, sampling)):
        found = list(_differences_on(case, trial, rivals, sources))
        if time.monotonic() > deadline or not all(each.gap for each in found):
            passes = "this input and some others"
            break
        gaps += [each.gap for each in found if each.gap]
    trial.notes.append(tolerance_advice(problem, reduce(FloatGap.joined, gaps), passes))


def _with_the_timed_inputs(cases: list[Case], sources: Sources) -> Iterator[Case]:
    yield from cases
    for workload in sources.problem.workloads.values() if not sources.problem.has_types else ():
        yield from (sources.case_for(args, size) for size in workload.sizes for args in workload.inputs(size))


def _sampled(trials: list[Trial], sources: Sources, sampling: Sampling) -> Iterator[Case]:
    draw_allowed = sources.problem.draw_allowed
    for stream in streams_for(trials, sources, sampling) if draw_allowed else ():
        for recipe in map(stream.recipe_at, range(stream.length)):
            if draw_allowed and (drawn := draw_allowed([recipe]).drawn[0]):
                yield Case(drawn.args, recipe=recipe, is_further=True)


def _differences_on(case: Case, trial: Trial, rivals: list[Trial], sources: Sources) -> Iterator[Difference]:
    """Yield how the entrant differs from the right answer or, where none is known, how it and its rivals differ."""
    [case] = sources.with_answers([case], trial.entrant)
    asked = [trial] if case.expected is not UNKNOWN else [trial, *rivals]
    outcomes = [each.worker.check(case.args, stdin=case.stdin) for each in asked]
    if not all(each.can_be_compared for each in outcomes):
        return
    answers = [each.answer for each in outcomes]
    pairs = [(answers[0], each) for each in (case.expected, case.earlier) if each is not UNKNOWN]
    pairs += permutations(answers, 2)
    differences = (trial.problem.difference(case.args, *pair) for pair in pairs)
    yield from (each for each in differences if each and each.is_certain)
