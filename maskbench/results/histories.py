"""The format of history.json."""

from msgspec import Struct

from maskbench.results.profiles import AddedCost
from maskbench.results.races import Seconds


class Change(Struct):
    """A step between two commits, and what an interleaved rerun made of it."""

    before: str
    after: str
    ratio: float
    rerun_ratio: float | None
    confirmed: bool
    lines: list[AddedCost] = []  # that account for a step up


class Series(Struct):
    machine: str
    environment: str
    problem: str
    variant: str
    workload: str
    seconds: dict[str, Seconds]  # by commit
    changes: list[Change] = []
    size: int | None = None
    gaps: dict[str, str] = {}  # by commit: why it has no time
    accepted: dict[str, str] = {}  # by commit: a change that a Gate-Accept line said was meant

    @property
    def label(self) -> str:
        return f"{self.problem} {self.variant}" + f" ({self.workload})" * bool(self.workload)


class History(Struct, tag_field="format", tag="maskbench-history"):
    version: int
    commits: dict[str, str]  # subjects by hash, oldest first
    series: list[Series]
    dates: dict[str, str] = {}  # by hash
