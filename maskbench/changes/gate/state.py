"""What one run of the gate was asked for, and what it holds while it runs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from maskbench.changes import selection
from maskbench.changes.finding import FoundJob
from maskbench.sides.side import Side
from maskbench.system.checkout import is_checkout


class GateRequest(NamedTuple):
    """What the command line asks of the gate."""

    base: str
    files: list[Path]  # empty for every job in the repository
    factor: float
    only: list[str]
    accepted: list[str]
    copy: list[Path]


@dataclass
class Gate:
    request: GateRequest
    root: Path
    new: Side | None  # None if only our own variants are to be run, which are built in place
    old: Side
    accepted: set[str]
    choice: selection.Choice
    say: Callable[[str], None]
    notes: list[str] = field(default_factory=list)
    names_seen: set[str] = field(default_factory=set)
    started: set[tuple[Path, float]] = field(default_factory=set)  # the files whose start-up was ruled on, by factor
    costlier: int = 0  # how many functions have failed on a cost so far

    def is_selected(self, job: FoundJob, function: str) -> bool:
        self.names_seen |= selection.names_for(self.root, job, function)
        return self.choice.selects(job, function)

    def selects_any(self, job: FoundJob, functions: list[str]) -> bool:
        return any([self.is_selected(job, name) for name in functions])  # noqa: C419 (each name is noted)

    def is_accepted(self, job: FoundJob, function: str) -> bool:
        return not self.accepted.isdisjoint(selection.names_for(self.root, job, function))


def is_ours(root: Path, job: FoundJob) -> bool:
    return is_checkout(root) and job.path.parent == root / "impls"
