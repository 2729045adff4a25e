"""Find the numbers in the code under test, since an off-by-one shows only on an input that lands on one."""

import re
from collections.abc import Iterator
from functools import partial

from maskbench.checking.cases.case import spread
from maskbench.checking.ruling.sources import Sources
from maskbench.checking.ruling.trials import Trial
from maskbench.worker.numbers import finding_numbers

Used = tuple[str, float]  # the text of a line, and a number that it uses

_MOST_NUMBERS = 32  # each gets cases of its own
_CALLS_WATCHED, _LONGEST_WATCHED = 4, 0.01  # a call that is watched takes a few times as long
# In any of our languages. A power or a shift is read whole.
_LITERAL = re.compile(
    r"(?<![\w.])(?P<sign>-?)(?P<digits>0x[\da-f]{1,32}|\d[\d_']{0,38}(?:\.\d*)?(?:e[+-]?\d\d?)?)[ulf]*"
    r"(?:\s*(?P<operator><<|\*\*)\s*(?P<power>\d\d?)\b)?",
    re.IGNORECASE,
)
_COMPARES = re.compile(r"[<>]|[=!]=|\b(min|max|in)\b")


def numbers_used(trials: list[Trial], sources: Sources) -> tuple[list[float], list[float]]:
    """Return the numbers on the lines that have changed since the earlier version, and then the others.

    Those on a line that compares come first.
    """
    used = [each for trial in trials for each in _used_by(trial)]
    before = _used_by(sources.earlier.trial) if sources.earlier.trial else used
    changed = _numbers_of([each for each in (*used, *before) if (each in used) != (each in before)])
    for case in spread([each.case for each in trials[0].calls if each.case.source == "the reference"], _CALLS_WATCHED):
        used += sources.reference.watch_if_quick(case, finding_numbers, _LONGEST_WATCHED).seen or []
    return changed, [number for number in _numbers_of(used) if number not in changed]


def _numbers_of(used: list[Used]) -> list[float]:
    in_order = sorted(used, key=lambda each: not _COMPARES.search(each[0]))
    return list(dict.fromkeys(number for _, number in in_order))[:_MOST_NUMBERS]


def _used_by(trial: Trial) -> list[Used]:
    """Return the numbers in the entrant's text and, for Python, in whatever of the user's code its calls run."""
    entrant = trial.entrant
    used = list(_written_in(entrant.source))
    quick = [call.case for call in trial.calls if call.outcome.verdict == "ok" and call.outcome.cost < _LONGEST_WATCHED]
    for case in spread(quick, _CALLS_WATCHED) if entrant.in_python else ():
        probe = partial(finding_numbers, str(entrant.path))
        used += trial.worker.watch(case.args, probe, in_a_new_fork=False).seen or []
    return list(dict.fromkeys(used))


def _written_in(source: str) -> Iterator[Used]:
    for line in map(str.strip, source.splitlines()):
        for found in _LITERAL.finditer(line[:1000]):
            digits = re.sub("[_']", "", found["digits"].lower())
            number = int(digits, 16) if "x" in digits else int(digits) if digits.isdigit() else float(digits)
            if found["operator"] and abs(number) <= 10:
                number = (
                    number * 2 ** int(found["power"]) if found["operator"] == "<<" else number ** int(found["power"])
                )
            yield from ((line, each) for each in (number, -number)[: 1 + bool(found["sign"])])
