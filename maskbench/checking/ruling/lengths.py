"""Choose which of a few fixed lists of cases an entrant gets. Its CPU time decides, and not the machine's load."""

import time
from collections.abc import Generator, Iterator

from maskbench.checking.cases.case import Case, spread
from maskbench.checking.cases.further import FurtherCases
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import Trial
from maskbench.effort import Effort

_FURTHER_SECONDS = 24  # that they may be expected to take
_OVERRUN = 3  # times that, after which it turns out to have been too slow
_MOST_FOR_A_PROGRAM = 3000  # each takes a few milliseconds to start
_FEWEST_CASES = 12  # spread over the sizes; at a judge's limit for each, they take about as long as the further cases


def cases_to_run(
    trial: Trial,
    listed: list[Case],
    further: FurtherCases,
    sources: Sources,
    quick_seconds: float,
    effort: Effort,
    end_by: float,
) -> Iterator[Case]:
    """Yield the quick cases, the further ones and the hardest.

    Each is chosen when the trial has run those before it.
    """
    quick, hardest = ([case for case in listed if case.fresh == wanted] for wanted in (False, True))
    has_run_all = yield from _quick_cases(trial, quick, sources, quick_seconds)
    if has_run_all and trial.entrant.policy.is_probed:
        yield from _further_cases(trial, further, effort, end_by)
    yield from sources.with_answers(hardest, trial.entrant)


def _quick_cases(trial: Trial, cases: list[Case], sources: Sources, seconds: float) -> Generator[Case, None, bool]:
    """Yield the quick cases, or a fixed few once the seconds are spent. Return whether all were run."""
    few, has_run_all = {case.key for case in spread(cases, _FEWEST_CASES)}, True
    if trial.entrant.policy.is_probed:
        sources.expect(cases)
        trial.worker.batches.expect([case.args for case in cases if _is_meant(trial, case)])
    for case in cases:
        if trial.spent > seconds and case.key not in few:
            has_run_all = False
            trial.skipped.append(case)
        else:
            yield from sources.with_answers([case], trial.entrant)
    if not has_run_all:
        _discount(trial, [case for case in cases if case.key not in few])
        trial.notes.append(f"It is too slow for all {len(cases):,} small cases, so it is held to a fixed {len(few)}.")
    return has_run_all


def _further_cases(trial: Trial, further: FurtherCases, effort: Effort, end_by: float) -> Iterator[Case]:
    """Yield the shortest list of further cases, and then as long a one as its time on those allows."""
    fewest, middling, most = effort.further_cases
    most = min(most, _MOST_FOR_A_PROGRAM) if trial.entrant.runnable.prints_answer else most
    calls_before, spent_before = len(trial.calls), trial.spent

    def between(start: int, stop: int) -> Generator[Case, None, bool]:
        for batch in further.in_batches(start, stop):
            meant = [case for case in batch if _is_meant(trial, case)]
            trial.worker.batches.expect([case.args for case in meant])
            for case in meant:
                if trial.spent - spent_before > _OVERRUN * _FURTHER_SECONDS or time.monotonic() > end_by:
                    return False
                yield case
        return True

    count = fewest if (yield from between(0, fewest)) else 0
    each = (trial.spent - spent_before) / max(1, len(trial.calls) - calls_before) + further.seconds_each
    wanted = max((longer for longer in (middling, most) if longer * each <= _FURTHER_SECONDS), default=0)
    if count and wanted and (yield from between(fewest, wanted)):
        count = wanted
    _discount(trial, further.cases[count:])
    if count < most and (time.monotonic() > end_by or further.between(count, count + 1)):
        cause = "The budget is too small" if time.monotonic() > end_by else "It or the problem's own code is too slow"
        trial.notes.append(f"{cause} for all {most:,} further cases, so it is held to the first {count:,}.")
    elif further.why_short:
        trial.notes.append(f"The further cases end after {len(further.cases):,}: {further.why_short}")


def _is_meant(trial: Trial, case: Case) -> bool:
    return trial.entrant.runnable.is_meant_for(trial.problem, case.args)


def _discount(trial: Trial, cases: list[Case]) -> None:
    """Take these cases out of the trial's count, which must not depend on its speed. A failure on one still stands."""
    keys = {case.key for case in cases}
    trial.skipped += [call.case for call in trial.calls if call.case.key in keys and call.passed is not False]
    trial.calls = [call for call in trial.calls if call.case.key not in keys or call.passed is False]
