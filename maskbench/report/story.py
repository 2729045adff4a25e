"""The story of a speed-up: a few variants in turn, with what each step buys and the lines that change."""

import difflib
import re
from collections.abc import Iterator
from itertools import pairwise

from maskbench.analysis.ranking import Standing, compare, standings, times_at
from maskbench.analysis.statistics import Ratio
from maskbench.report.document import DiffLine, Gain, Step
from maskbench.results import EntrantResult, ProblemResult
from maskbench.text.wording import duration

_MOST_STEPS = 5
_LEAST_GAIN = 1.5  # of a step that the problem did not list
_LEAST_LIKENESS = 0.3  # below this, the lines that differ are just both files in turn
_MOST_LINES = 300
_DOCSTRING = re.compile(r'\A(?:\s*#.*\n)*\s*r?"""(?s:.*?)"""\s*')
_PREAMBLE = re.compile(r"^(from \S+ c?import .*|c?import .*|#include .*|#pragma once)\n", re.MULTILINE)


def cast_of(problem: ProblemResult) -> list[EntrantResult]:
    """Return the timed variants of the problem's own story, or else the clearest steps from slowest to fastest."""
    field = standings(problem, problem.workloads[0]) if problem.workloads else []
    timed = {
        each.entrant.name: each
        for each in field
        if each.entrant.own and (each.ranked or each.timed_out) and each.finished
    }
    cast = [timed[name] for name in problem.story if name in timed]
    if len(cast := _without_steps_back(problem, cast)) < 2:
        cast = _thinned([each for each in reversed(timed.values()) if not each.entrant.requires])
    return [each.entrant for each in cast] if len(cast) > 1 else []


def _without_steps_back(problem: ProblemResult, cast: list[Standing]) -> list[Standing]:
    """Leave out each step that is faster on no workload and slower on one, since it is no part of a speed-up."""
    kept = cast[:1]
    for each in cast[1:]:
        calls = {ratio.call for *_, ratio in gains(problem, kept[-1].entrant.name, each.entrant.name)}
        kept += [each] if "faster" in calls or "slower" not in calls else []
    return kept


def _thinned(cast: list[Standing]) -> list[Standing]:
    def gain_at(place: int) -> float:
        compared = compare(cast[place - 1], cast[place])
        return compared[1].value if compared else 1

    while len(cast) > 2:
        weakest = min(range(1, len(cast)), key=gain_at)
        if len(cast) <= _MOST_STEPS and gain_at(weakest) >= _LEAST_GAIN:
            break
        del cast[min(weakest, len(cast) - 2)]  # the fastest stays
    return cast


def gains(problem: ProblemResult, before: str, after: str) -> Iterator[tuple[str, int, Ratio]]:
    """Yield each workload on which they can be compared, with the size and the time after over the time before."""
    for workload in problem.workloads:
        field = {each.entrant.name: each for each in standings(problem, workload)}
        if compared := compare(field[after], field[before]):
            yield workload.name, *compared


def steps_of(problem: ProblemResult) -> Iterator[Step]:
    cast = cast_of(problem)
    for first in cast[:1]:
        code = [DiffLine(" ", line) for line in _lines(first.source)]
        yield Step(first.name, _about(first), [], "The code", code, _named_by(problem, first))
    for before, after in pairwise(cast):
        bought = []
        for workload, size, ratio in gains(problem, before.name, after.name):
            field = standings(problem, next(each for each in problem.workloads if each.name == workload))
            there = times_at(field, size)
            times = f"from {duration(there[before.name])} to {duration(there[after.name])}"
            where = f"{workload}, at" if len(problem.workloads) > 1 else "At"
            verdict = f"a step back, {ratio.as_found()}" if ratio.call == "slower" else ratio.as_found()
            bought.append(Gain(f"{where} {problem.size_name} = {size:,}: {times}, {verdict}", ratio.call == "faster"))
        named = [before.name, *_named_by(problem, after)]
        yield Step(after.name, _about(after), bought, *_changes(problem, before, after), named)


def _named_by(problem: ProblemResult, entrant: EntrantResult) -> list[str]:
    """Return its own name, and those of the variants that its description compares it with."""
    words = re.findall(r"\w+_\w+", _about(entrant))
    return [each.name for each in problem.entrants if each is entrant or each.name in words]


def _about(entrant: EntrantResult) -> str:
    return f"{entrant.summary} {entrant.description}".strip()


def _lines(source: str) -> list[str]:
    """Return the source's lines, without the header, the imports and the blank ones."""
    return [line for line in _PREAMBLE.sub("", _DOCSTRING.sub("", source)).splitlines() if line.strip()][:_MOST_LINES]


def _changes(problem: ProblemResult, before: EntrantResult, after: EntrantResult) -> tuple[str, list[DiffLine]]:
    kernel = _kernel_behind(after.source, problem.helper_sources)
    if kernel and not _kernel_behind(before.source, problem.helper_sources):
        return f"Written anew in C++, starting with {kernel}", [
            DiffLine("+", line) for line in _lines(problem.helper_sources[kernel])
        ]
    old, new = _lines(before.source), _lines(after.source)
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    if matcher.ratio() < _LEAST_LIKENESS:
        return "Written anew", [DiffLine("+", line) for line in new]
    changes: list[DiffLine] = []
    for group in matcher.get_grouped_opcodes(1):
        changes += [DiffLine("…", "")] if changes else []
        for tag, old_start, old_end, new_start, new_end in group:
            changes += [DiffLine(" " if tag == "equal" else "-", line) for line in old[old_start:old_end]]
            changes += [DiffLine("+", line) for line in new[new_start:new_end] if tag != "equal"]
    return f"What changes from {before.name}", changes


def _kernel_behind(source: str, helpers: dict[str, str]) -> str | None:
    """Return the first C++ file that a variant hands its work to, directly or through a Cython module."""
    for module in re.findall(r"^from \.\.(_\w+) import", source, re.MULTILINE):
        source += helpers.get(f"{module}.pyx", "")
    named = re.findall(r'extern from "(?:\.\./)?(\w+\.hpp)"', source)
    return next((name for name in named if name in helpers), None)
