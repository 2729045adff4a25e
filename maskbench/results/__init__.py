"""The formats of results.json and history.json. docs/formats.md describes them.

A released field never changes its meaning. A new field needs a default, or a new version and a migration in `load`.
"""

from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from maskbench.contract import AnswerMap, Claim, Growth
from maskbench.results.verdicts import Checked
from maskbench.text.errors import BadInput
from maskbench.text.files import read_bytes, write_whole
from maskbench.worker.outcome import Work

VERSION = 1
MOST_RESULTS_BYTES = 64 << 20
REACH_SECONDS = 1.0  # a full run climbs until a call takes longer

Seconds = Annotated[float, Meta(gt=0, lt=1e9)]
Size = Annotated[int, Meta(gt=0)]
Status = Literal["ok", "wrong", "timeout", "memory", "crash", "out_of_range", "broken", "not_installed", "unverified"]


class Cell(Struct):
    """One entrant at one size."""

    entrant: str
    size: Size
    status: Status
    samples: list[Annotated[list[Seconds], Meta(min_length=1)]] = []  # by round, then by input
    memory: int | None = None
    message: str = ""

    @property
    def rounds(self) -> list[float]:
        return [fmean(sample) for sample in self.samples]

    @property
    def seconds(self) -> float:
        """The mean call."""
        return geometric_mean(self.rounds)

    @property
    def slowest(self) -> float:
        """The call on the hardest input."""
        return max(geometric_mean(times) for times in zip(*self.samples, strict=False))

    def __post_init__(self) -> None:
        if self.status == "ok" and not self.samples:
            raise BadInput("a finished cell has no samples")


class WorkloadResult(Struct):
    name: str
    description: str
    headline: Size
    cells: list[Cell] = []


class EntrantResult(Struct):
    name: str
    own: bool
    summary: str
    description: str
    technique: str
    backend: str
    time: str
    memory: str
    threads: int
    source: str
    check: Checked
    cold_seconds: float | None = None
    work: Work | None = None


class ProblemResult(Struct):
    name: str
    title: str
    statement: str
    size_name: str
    growth: Growth
    entrants: list[EntrantResult] = []
    workloads: list[WorkloadResult] = []
    claims: list[Claim] = []
    counted_input: str | None = None
    answer_map: AnswerMap | None = None
    helper_sources: dict[str, str] = {}


class Machine(Struct):
    processor: str
    cores: int
    memory: int
    system: str


class Settings(Struct, frozen=True):
    full: bool
    threads: int
    limit: Seconds  # for one call
    rounds: int


class Results(Struct, tag_field="format", tag="maskbench-results"):
    version: int
    started: str
    settings: Settings
    machine: Machine
    libraries: dict[str, str]
    commit: str | None
    dirty: bool | None
    complete: bool = False
    problems: list[ProblemResult] = []


class Change(Struct):
    """A step of 1.5 times or more between two commits, and what an interleaved rerun made of it."""

    before: str
    after: str
    ratio: float
    rerun_ratio: float | None
    confirmed: bool


class Series(Struct):
    machine: str
    environment: str
    problem: str
    variant: str
    workload: str
    seconds: dict[str, Seconds]  # by commit
    changes: list[Change] = []


class History(Struct, tag_field="format", tag="maskbench-history"):
    version: int
    commits: dict[str, str]  # subjects by hash, oldest first
    series: list[Series]


class _Envelope(Struct):
    format: Literal["maskbench-results", "maskbench-history"]
    version: Annotated[int, Meta(ge=1)]


def save(path: Path, record: Results | History) -> None:
    write_whole(path, msgspec.json.encode(record) + b"\n")


def load(path: Path) -> Results | History:
    path = path / "results.json" if path.is_dir() else path
    data = read_bytes(path, MOST_RESULTS_BYTES)
    try:
        version = msgspec.json.decode(data, type=_Envelope).version
        if version <= VERSION:
            record: Results | History = msgspec.json.decode(data, type=Results | History)
            return record
    except msgspec.ValidationError as error:
        raise BadInput(f"{path} is not a maskbench results file: {error}") from None
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise BadInput(f"{path} is cut short or damaged: {error}") from None
    raise BadInput(f"{path} is in format version {version}, and this maskbench reads up to {VERSION}: upgrade it")
