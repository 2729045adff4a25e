"""What comes back from a worker."""

import re
import signal
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from maskbench.system.platforms import COUNTS_SLEEPS
from maskbench.transport.answers import NotSent

if TYPE_CHECKING:  # a worker starts sooner without the stored formats
    from maskbench.results.verdicts import Verdict

_CLOCK_READING_SECONDS = 20e-6  # the most that reading the CPU clocks adds to a call
_OWN_SHARE = 0.9  # of a call's time that its own thread must have worked; the rest allows for a library's idle helpers
_OUT_OF_MEMORY = re.compile("std::bad_alloc|OutOfMemoryError|out of memory")


@dataclass
class Work:
    """What a search did, seen from outside."""

    calls: int = 0
    states: int = 0  # distinct
    expansions: int = 0  # calls that went on to further calls
    expanded_states: int = 0
    values: dict[str, int] = field(default_factory=dict)  # distinct ones, by argument
    finished: bool = True
    function: str = ""  # its name
    has_steady_results: bool = True  # each state always gave the same


class Steps(NamedTuple):
    """How much Python ran in one call. Unlike its time, this is the same on a busy machine."""

    own: int  # lines of the user's code
    library: int  # calls of any function in Python, which shows the work of libraries
    added_to_a_memo: int  # the most entries that it added to one container that arrived filled
    filled_containers: int  # that it brought with it


class Warmup(NamedTuple):
    """What a call did that a worker should do once for all its forks, so that no later call is charged for it."""

    imports: tuple[tuple[str, str], ...] = ()  # each module's name and file
    has_compiled: bool = False
    lazy_depth: int | None = None  # of the deepest part of its answer that had put off its work


@dataclass
class Outcome:
    verdict: "Verdict" = "ok"
    answer: Any = None
    seconds: float = 0.0  # by the wall clock
    cpu_seconds: float = 0.0  # of all its threads
    queued_seconds: float = 0.0  # that it waited for a core
    is_by_wall_alone: bool = False  # it was too short for the CPU clock to be read
    is_one_thread: bool = True  # and it waited for nothing, so its CPU time is its whole cost
    memory: int | None = None
    message: str = ""
    place: str = ""  # the file and line at which it failed, where that is known
    errors: str = ""  # the end of what was written to standard error meanwhile
    faults: dict[str, str] = field(default_factory=dict)  # broken rules of purity, by code
    work: Work | None = None
    paging_seconds: float = 0.0  # the most that its first touches of memory can have taken
    steps: Steps | None = None
    input_change: Literal["content", "caches"] | None = None  # the first if a repeated call needs a new copy
    files: frozenset[str] = frozenset()  # that a checked call wrote, or that one whose memories were sought only read
    lazy_parts: frozenset[str] = frozenset()  # phrases for what its answer did that was put off
    warmup: Warmup | None = None
    seen: Any = None  # by a probe that profiles

    @property
    def can_be_compared(self) -> bool:
        return self.verdict == "ok" and not isinstance(self.answer, NotSent)

    @property
    def cost(self) -> float:
        """Return its time, as far as possible without what other processes took from it."""
        return self.cpu_seconds if self.is_one_thread else self.seconds

    @property
    def own_seconds(self) -> float:
        """Return its wall time without its wait for a core. Unlike CPU time, that counts sleep, and threads once."""
        return max(self.seconds - self.queued_seconds, 1e-9)

    def reword(self, change: Callable[[str], str]) -> None:
        """Apply the change to all that it says of a failure."""
        self.message, self.place = change(self.message), change(self.place)


def clocked(wall: float, cpu: float, own_cpu: float, sleeps: float, queued: float) -> Outcome:
    """Return an outcome with these times.

    The last three are of the calling thread: its CPU time, how often it slept, and its wait for a core.
    """
    if cpu - wall < _CLOCK_READING_SECONDS:
        cpu = min(cpu, wall)  # the CPU clock is read outside the wall clock, and is slower to read
    may_have_slept = sleeps or not COUNTS_SLEEPS
    is_one_thread = own_cpu > 0 and own_cpu >= _OWN_SHARE * max(cpu, wall - queued if may_have_slept else 0)
    return Outcome(seconds=wall, cpu_seconds=cpu, queued_seconds=queued, is_one_thread=is_one_thread)


def timed_out(limit: float, place: str = "") -> Outcome:
    return Outcome("timeout", message=f"no answer within {limit:g} s", place=place)


def garbled() -> Outcome:
    cause = "It may have overwritten memory, run off the end of a function, or written to a file that it did not open."
    return Outcome("crash", message=f"its reply cannot be read. {cause}")


def ended_by(status: int, errors: str) -> Outcome:
    """Return the outcome of a process that ended with this status and this standard error."""
    if _OUT_OF_MEMORY.search(errors) or status == -signal.SIGKILL:  # the system kills so when memory runs out
        return Outcome("memory", message="it ran out of memory")
    names = {-each.value: each.name for each in signal.Signals}
    cause = f"was ended by {names.get(status, f'signal {-status}')}" if status < 0 else f"exited with status {status}"
    if status in (-signal.SIGSEGV, -signal.SIGBUS):
        cause += " (a bad memory access, or recursion too deep for the stack)"
    return Outcome("crash", message=f"it {cause}\n{errors}".strip())


def with_standard_error(outcome: Outcome) -> Outcome:
    """Return a crash with what its own process wrote about it added to the message."""
    start = max(outcome.errors.rfind(words) for words in ("panic: ", "fatal error: ", "FATAL ERROR: ", "panicked at"))
    words = outcome.errors[start:][:600] if start >= 0 else outcome.errors[-600:]
    if _OUT_OF_MEMORY.search(words):
        return ended_by(0, words)
    own_lines = takewhile(lambda line: not line.startswith("main.main"), words.strip().splitlines()[:8])  # Go's driver
    return replace(outcome, message="\n".join([outcome.message, *filter(None, own_lines)]))


class ForkEnded(NamedTuple):
    status: int
    has_left_processes: bool


def last_line(outcome: Outcome) -> str:
    """Return the line that names the cause. A traceback ends with that, and any other message starts with it."""
    lines = outcome.message.splitlines() or [outcome.verdict]
    return lines[0] if outcome.message.startswith("it ") else lines[-1]
