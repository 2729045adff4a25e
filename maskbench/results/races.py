"""The format of results.json."""

from statistics import fmean, geometric_mean
from typing import Annotated, Literal

from msgspec import Meta, Struct

from maskbench.results.verdicts import Checked

REACH_SECONDS = 1.0  # a full run climbs until a call takes longer

Growth = Literal["exponential", "power"]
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

    @property
    def is_fault(self) -> bool:
        return self.status in ("wrong", "crash") and not self.message.startswith("Past the judge's limits")

    def __post_init__(self) -> None:
        if self.status == "ok" and not self.samples:
            raise ValueError("a finished cell has no samples")


class WorkloadResult(Struct):
    name: str
    description: str
    headline: Size
    cells: list[Cell] = []


class Work(Struct):
    """What a search did on one input."""

    calls: int = 0
    states: int = 0  # distinct
    expansions: int = 0  # calls that went on to further calls
    expanded_states: int = 0
    values: dict[str, int] = {}  # distinct ones, by argument
    finished: bool = True


class Claim(Struct):
    text: str
    rule: Literal["faster", "more_memory", "times_out", "exponential", "argument_too_little"]
    subject: str
    other: str = ""
    workload: str = ""


class AnswerMap(Struct, omit_defaults=True):
    x_name: str
    y_name: str
    yes: str
    no: str
    rows: list[str] = []
    title: str = "Map of answers"
    blank: str = ""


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
