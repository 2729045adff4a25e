"""The result of checking one entrant, as `maskbench check --json` prints it."""

import math
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from maskbench.text.wording import input_text, mismatch_text, value_text

Verdict = Literal[
    "ok",
    "wrong",
    "unverified",
    "not_checked",
    "timeout",
    "memory",
    "crash",
    "out_of_range",
    "broken",
    "not_installed",
    "unsupported",
]
# Of right answers.
Source = Literal["known answers", "the reference", "trusted variants", "the earlier version", "agreement"]
_MOST_SIZES_LISTED, _STRETCHES = 10, 7


class Finding(Struct):
    code: str
    message: str


class Slowest(Struct):
    """What `--search` found."""

    input: list[Any]
    expected: Any
    size: int
    seconds: float  # the time limit, if it timed out
    median_seconds: float  # of generated inputs of that size
    tries: int


class Evidence(Struct):
    """What a verdict rests on."""

    compared: int  # answers, with right ones
    sources: dict[Source, int]  # how many of those each gave
    largest_size: int | None  # of those inputs
    unverified_sizes: list[int]  # that it was run at, where no answer was compared
    expected_from: Source | None  # for the failure that is shown
    incomparable: int = 0  # answers that no rule could compare with the right one
    raised: int = 0  # of those compared, that were exceptions
    left_out: list[str] = []  # the parts of its calls that were not compared, each in a phrase
    by_size: dict[int, int] = {}  # how many answers were compared at each

    def counts_text(self) -> str:
        """Return the counts by size. Many sizes are put in a few stretches, but the largest stands alone."""
        *sizes, largest = self.by_size
        step = 1 if len(sizes) < _MOST_SIZES_LISTED else math.ceil(len(sizes) / _STRETCHES)
        stretches = [*(sizes[start : start + step] for start in range(0, len(sizes), step)), [largest]]
        return "; ".join(
            f"{each[0]:,}{f' to {each[-1]:,}' * (len(each) > 1)}: {sum(map(self.by_size.__getitem__, each)):,}"
            for each in stretches
        )

    def __str__(self) -> str:
        words = {source: "by agreement" if source == "agreement" else f"with {source}" for source in self.sources}
        sources = ", ".join(f"{count:,} {words[source]}" for source, count in self.sources.items())
        raised = f"; {self.raised:,} of them raised" if self.raised else ""
        sizes = f"; up to size {self.largest_size:,}" if self.largest_size is not None else ""
        return f"{sources}{sizes}{raised}" if self.compared else "nothing"


class CheckResult(Struct):
    problem: str
    name: str
    verdict: Verdict = "ok"
    input: list[Any] | None = None
    expected: Any = None
    got: Any = None
    diagnosis: list[Finding] = []
    cases: int = 0
    skipped: int = 0
    message: str | None = None  # the compiler's output, the traceback or the limit exceeded
    slowest: Slowest | UnsetType = UNSET
    passed: int | None = None  # of the cases; version 1 did not count them
    seconds: float | None = None  # of the slowest call that it finished
    form: Literal["function", "program"] | None = None  # of a user's file
    read_as: str | None = None  # the same in words
    evidence: Evidence | None = None  # versions 1 and 2 had none
    difference: str | None = None  # where inside them `got` differs from `expected`, and by how much
    input_code: str | None = None  # for a function: Python that leaves the whole input in `args`
    input_text: str | UnsetType = UNSET  # for a file: the whole input, as a program reads it or an argument a line
    input_file: str | UnsetType = UNSET  # that holds that text instead, if it is long
    case_text: str | UnsetType = UNSET  # at the strict level: the failing case, with its values as Python writes them

    @property
    def is_fault(self) -> bool:
        return self.verdict not in ("ok", "not_checked", "not_installed")

    def failure_text(self) -> str:
        return "; ".join(filter(None, (self.failed_case_text(), self.difference)))

    def failed_case_text(self) -> str:
        if self.input is None:
            return ""
        if self.case_text:
            return self.case_text
        place = f"at {input_text(self.input)}"
        if self.verdict != "wrong":
            return place if self.expected is None else f"{place}: expected {value_text(self.expected)}"
        if self.expected is None and not (self.evidence and self.evidence.expected_from):
            return f"{place}: got {value_text(self.got)}"
        if self.difference and self.expected == self.got:  # both are only described, and alike
            return place
        return f"{place}: {mismatch_text(self.expected, self.got)}"
