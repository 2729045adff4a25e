"""The format of results.json."""

import math
from statistics import fmean, geometric_mean, median
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from maskbench.results.profiles import Profile
from maskbench.results.verdicts import CheckResult, Verdict

REACH_SECONDS = 1.0  # a full run climbs until a call takes longer

Growth = Literal["exponential", "power"]
Seconds = Annotated[float, Meta(gt=0, lt=1e9)]
Size = Annotated[int, Meta(gt=0)]
# A cell that is too slow was not tried, since it projects past the time that the race would give it.
# One whose time would be false has none: it knew its input from outside the race, or its answer put off work.
FalseTime = Literal["remembered", "unfinished"]
Status = Literal[Verdict, "too_slow", FalseTime]
Clock = Literal["cpu", "wall"]
Rounds = list[Annotated[list[Seconds], Meta(min_length=1)]]  # by round, then by input


class Sample(Struct):
    """The times from one process."""

    set: int  # samples with one number were taken side by side, round for round
    wall: Annotated[Rounds, Meta(min_length=1)]
    cpu: Rounds = []  # version 1 had none
    is_pilot: bool = False  # it decided how many more were taken; versions 1 and 2 did not say

    def times(self, clock: Clock) -> Rounds:
        return self.cpu if clock == "cpu" else self.wall

    def rounds(self, clock: Clock) -> list[float]:
        """Return the mean call of each round."""
        return [fmean(calls) for calls in self.times(clock)]


class Cell(Struct):
    """One entrant at one size."""

    entrant: str
    size: Size
    status: Status
    samples: list[Sample] = []
    memory: int | None = None
    message: str = ""
    clock: Clock = "wall"  # CPU time, if it used one thread and waited for nothing
    fault: bool = False
    by_first_calls: bool = False  # each in a new fork, since it or a rival remembers its work
    remembers: bool = False
    is_by_wall_alone: bool = (
        False  # its calls were too short for the CPU clock to be read, so both times are wall times
    )

    def seconds_by(self, clock: Clock) -> float:
        """Return the time of a typical call."""
        if not self.samples[0].cpu:
            return geometric_mean(self.samples[0].rounds(clock))  # as version 1 showed it
        # A report asks this many thousand times, and `geometric_mean` is slow to count its values.
        return math.exp(fmean([math.log(median(sample.rounds(clock))) for sample in self.samples]))

    @property
    def seconds(self) -> float:
        return self.seconds_by(self.clock)

    @property
    def slowest(self) -> float:
        """Return the time of a call on the hardest input."""
        rounds = (calls for sample in self.samples for calls in sample.times(self.clock))
        return max(geometric_mean(times) for times in zip(*rounds, strict=False))

    def __post_init__(self) -> None:
        if self.status == "ok" and not self.samples:
            raise ValueError("a finished cell has no samples")
        if not all(sample.times(self.clock) for sample in self.samples):
            raise ValueError("a cell that is ranked by CPU time has samples without it")


class WorkloadResult(Struct):
    name: str
    description: str
    ranked_size: Size = field(name="headline")
    cells: list[Cell] = []
    judged_up_to: int | None = None  # the largest size, of those climbed, up to which the judge allows the inputs
    repeated: list[Cell] = []  # the same call again, at the sizes where that is timed apart from first calls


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
    check: CheckResult
    cold_seconds: float | None = None
    work: Work | None = None
    requires: str = ""  # the outside library that it calls
    warnings: list[str] = []  # why its times may mislead; up to version 3 such times were ranked
    profile: Profile | None = None
    startup_seconds: float | None = None  # of a function: importing, compiling and answering the least input
    changes_input: bool = False  # beside giving its answer, and not as its rivals do


class Threads(Struct):
    """How many threads the libraries were given that users' functions call."""

    count: int | None  # for every library alike; None if the user's own settings stood
    cores: int  # that they could use
    variables: dict[str, str] = {}  # the user's own settings


class ProblemResult(Struct):
    name: str
    title: str
    statement: str
    size_name: str  # empty if its inputs are named: each is then a workload, whose cells have the size 1
    growth: Growth
    entrants: list[EntrantResult] = []
    workloads: list[WorkloadResult] = []
    claims: list[Claim] = []
    counted_input: str | None = None
    answer_map: AnswerMap | None = None
    helper_sources: dict[str, str] = {}
    others_load: float | None = None  # the share of the cores that other processes took during the sets
    example: str = ""  # a small call and its answer
    story: list[str] = []  # variants, from the first that one would write to the fastest
    threads: Threads | None = None  # if users' functions raced
    start_ups: list[Cell] = []  # in a gate, which times start-up in sets

    def at(self, size: int, sign: str = " = ") -> str:
        """Return the words that say which size it is, to follow others. Named inputs have none."""
        return f" at {self.size_name}{sign}{size:,}" if self.size_name else ""

    def caption(self, workload: WorkloadResult, size: int) -> str:
        return f"{workload.name},{self.at(size)}" if self.size_name else workload.name


class Machine(Struct):
    processor: str
    cores: int
    memory: int
    system: str


class Settings(Struct, frozen=True):
    full: bool
    threads: int
    limit: Seconds  # for one call
    rounds: int  # the most in one process
    sets: int  # the most sets of fresh processes
    budget: float | None = None  # in seconds, for the whole run
    longest_call: float | None = None  # in a survey: a variant is not tried where it projects to more seconds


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
