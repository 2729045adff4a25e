"""What a comparison of calls leaves out, since it varies by itself or is private. Each such part is named."""

import re
from dataclasses import dataclass, replace
from typing import Any

from maskbench.transport.records import CallRecord, Effects

_NUMBER = re.compile(r"0x[0-9a-f]+|\d+(?:[.,]\d+)*(?:e[-+]?\d+)?", re.IGNORECASE)
_MOST_NAMED = 3


@dataclass(frozen=True)
class Varying:
    """What has been seen to differ between two runs of one function on one input."""

    lines: frozenset[str] = frozenset()  # whose numbers vary, such as a time in a log line; a # stands for each number
    all_output: bool = False
    warnings: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()  # among those that a suite's benchmark computes, such as a clock's reading
    hashes: frozenset[str] = frozenset()  # private attributes that differ from one interpreter to the next

    def after_seeing(self, first: Effects, second: Effects) -> "Varying":
        """Return what varies, given two more runs on one input."""
        found = replace(self, warnings=self.warnings | (first.warnings ^ second.warnings))
        ours, theirs = self.steady_lines(first), self.steady_lines(second)
        if list(map(_without_numbers, ours)) != list(map(_without_numbers, theirs)):
            return replace(found, all_output=True)
        pairs = zip(ours, theirs, strict=True)
        return replace(found, lines=self.lines | {_without_numbers(a) for a, b in pairs if a != b})

    def steady_lines(self, effects: Effects) -> list[str]:
        """Return the printed lines, without what varies in them."""
        lines = [] if self.all_output else effects.printed.splitlines(keepends=True)
        return [bare if (bare := _without_numbers(line)) in self.lines else line for line in lines]


def _without_numbers(line: str) -> str:
    return _NUMBER.sub("#", line)


def _effects_of(answer: Any) -> Effects | None:
    return answer.effects if isinstance(answer, CallRecord) else None


class LeftOut:
    """All that the comparisons of one check have left out so far."""

    def __init__(self) -> None:
        self.varying = Varying()
        self.private: set[str] = set()  # such as Graph._cache

    def note_two_runs(self, first: Any, second: Any) -> None:
        """Leave out from now on whatever differs in the output of these two answers to one input."""
        if (ours := _effects_of(first)) and (theirs := _effects_of(second)):
            self.varying = self.varying.after_seeing(ours, theirs)

    def note_varying_values(self, names: frozenset[str]) -> None:
        self.varying = replace(self.varying, values=self.varying.values | names)

    def note_varying_hashes(self, names: frozenset[str]) -> None:
        self.varying = replace(self.varying, hashes=self.varying.hashes | names)

    def note_a_passing_number(self, first: Any, second: Any, expected: Any) -> None:
        """Leave out a printed number that differed from the expected one once, and not again, as a time may."""
        ours, again, theirs = map(_effects_of, (first, second, expected))
        if ours and again and theirs and self.varying.steady_lines(again) == self.varying.steady_lines(theirs):
            self.varying = replace(self.varying, lines=self.varying.after_seeing(ours, again).lines)

    def names(self) -> list[str]:
        """Return a phrase for each part."""
        varying = self.varying
        printed = [
            f"the numbers in the printed line {line.strip()[:80]!r}, which vary" for line in sorted(varying.lines)
        ]
        return [
            *(["what it prints, which varies"] if varying.all_output else printed[:_MOST_NAMED]),
            *(f"{name}, which varies" for name in sorted(varying.values)[:_MOST_NAMED]),
            *(f"{name}, which depends on addresses in memory" for name in sorted(varying.hashes)[:_MOST_NAMED]),
            *(f"its {name}, which comes and goes" for name in sorted(varying.warnings)),
            *(f"{name}, which is private or cached" for name in sorted(self.private)[:_MOST_NAMED]),
        ]
