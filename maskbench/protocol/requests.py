"""Everything that can be asked of a worker. It replies to each request with an Outcome.

A *payload* is one input in the form that the entrant takes, such as arguments, JSON or the text of standard input.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from maskbench.contract import Args
from maskbench.contract.values import ValueType
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.policy import Recursion
from maskbench.problems.loaded import Answers
from maskbench.protocol.handles import Handle
from maskbench.protocol.outcome import Outcome, Warmup

Probe = Callable[[Callable[..., Any], Args], Outcome]  # makes one call of a function, and watches it
Measured = Literal["time", "change", "memory", "steps"]  # a change is one to its input


class Surroundings(NamedTuple):
    """Asks the launcher for a new worker, which starts with these."""

    variables: dict[str, str] | None  # None keeps the launcher's, and so for the rest
    folder: str | None
    import_path: list[str] | None


class Limits(NamedTuple):
    """The first message to a new worker, which sets these for itself."""

    data_bytes: int
    recursion: Recursion


class Recording(NamedTuple):
    """How the calls of a function with no declared types are recorded."""

    values_folder: Path  # for large values
    raises: tuple[str, ...]  # the exceptions that are answers, by their classes' names
    takes_any_exception: bool
    is_strict: bool
    is_for_another_side: bool  # so that its values must make sense without the project's classes
    answers: Answers


@dataclass(frozen=True)
class Fork:
    """Have a fork of the worker answer the requests that follow, until that fork is killed.

    The answer is the fork's number, or None if a fork is not known to be safe.
    """


@dataclass(frozen=True)
class LoadProblem:
    """Run a problem's code. The answer is the problem, with a handle in place of each of its functions."""

    loader: bytes  # the pickle of a function that returns it
    place: str  # to blame, if an error has no line of its own
    values_folder: Path


@dataclass(frozen=True)
class CallHandle:
    """Call one of the problem's functions."""

    handle: Handle
    args: Args


@dataclass(frozen=True)
class LoadEntrant:
    """Import the entrant, or only the libraries of a solution file. The answer says whether it uses Numba."""

    entrant: Entrant
    answer_type: ValueType
    problem_folder: Path | None
    recording: Recording | None  # None if the problem has types

    @property
    def has_rivals(self) -> bool:
        """Return whether it is compared with other functions, and not with another version of itself."""
        return not (self.recording and self.recording.is_for_another_side)


@dataclass(frozen=True)
class Prepare:
    """Call this in a new worker, before anything of the entrant's is imported. A profiler may need that."""

    function: Callable[[], None]


@dataclass(frozen=True)
class ImportSuite:
    """Import one of a suite's modules, so that any of its benchmarks can be loaded."""

    module: bytes


@dataclass(frozen=True)
class BecomeLauncher:
    """Be a launcher from now on, whose workers inherit all that has been imported. The answer is whether it is one."""


@dataclass(frozen=True)
class TearDown:
    """Have a suite undo what it set up for the benchmark that is loaded."""


@dataclass(frozen=True)
class RunTopLevel:
    """Run a solution file's top level, for the calls that share its state."""


@dataclass(frozen=True)
class ImportInputTypes:
    """Import whatever this input is made of, so that no call is charged for that."""

    payload: Any


@dataclass(frozen=True)
class RepeatWarmup:
    """Do in the worker the imports and compiling that a call did in a fork, so that later forks inherit them."""

    warmup: Warmup
    payload: Any  # that it compiled for, if it did


@dataclass(frozen=True)
class Call:
    """Make one call, and send its answer."""

    payload: Any
    reruns_top_level: bool
    checks_purity: bool  # if the entrant's policy asks for that


@dataclass(frozen=True)
class Batch:
    """Make these calls in turn, until one fails or a short time is up. The answer is a list of their outcomes."""

    calls: list[Call]


@dataclass(frozen=True)
class Watch:
    """Make one call under a probe. Its answer is not sent."""

    payload: Any
    make_probe: Callable[[], Probe]


@dataclass(frozen=True)
class Hold:
    """Keep these inputs, so that the requests below can name each by its index."""

    payloads: list[Any]
    copies_state: bool = False  # each call of a suite's benchmark is then made on a new copy of what was set up


@dataclass(frozen=True)
class WarmUpJit:
    """Call the entrant on the held inputs for long enough that a JIT compiles what they use."""


@dataclass(frozen=True)
class TouchPages:
    """Touch a new fork's memory, which is slow the first time, so that the next call is not charged for that."""


@dataclass(frozen=True)
class Measure:
    """Make one call on a held input. Only one whose memory is measured sends its answer."""

    index: int
    what: Measured
    reuses_last_copy: bool = False  # of the input, as the call before left it


@dataclass(frozen=True)
class SeekMemories:
    """Count the steps of one call on a held input, and note the files that it reads. It spoils the fork for others."""

    index: int
    emptied: int | None = None  # the place of a container that the entrant brought filled, which is emptied first


@dataclass(frozen=True)
class Time:
    """Time a typical call on a held input, among as many as fill these seconds."""

    index: int
    seconds: float
    reuses_input: bool = False
    sends_answer: bool = True


EntrantRequest = (
    Prepare
    | RunTopLevel
    | ImportInputTypes
    | RepeatWarmup
    | Call
    | Batch
    | Watch
    | Hold
    | WarmUpJit
    | TouchPages
    | Measure
    | SeekMemories
    | Time
)
Request = Fork | LoadProblem | CallHandle | LoadEntrant | ImportSuite | BecomeLauncher | TearDown | EntrantRequest
