"""Where an entrant's time goes, as it is stored and as `maskbench why --json` prints it."""

from msgspec import Struct


class Line(Struct, frozen=True):
    file: str
    number: int
    text: str
    share: float  # of the time, from 0 to 1
    runs: int | None  # in one call; None if they could not be counted


class Profile(Struct):
    name: str
    size: int | None = None  # None if it finished no input
    seconds: float | None = None  # of one call, when it is not watched
    lines: list[Line] = []  # that ran, the largest share first
    context: list[Line] = []  # the lines around those, which did not run
    findings: list[str] = []  # sentences
    samples: int = 0  # that the shares rest on
    memory: int | None = None
    input: str | None = None  # its name, if it has one in place of a size
    workload: str | None = None  # its name, if the problem has several
    callers: list[Line] = []  # that lead to the first line, outermost first; their shares include what they call

    @property
    def steps(self) -> int | None:
        """Return how many lines it runs in all."""
        return sum(line.runs or 0 for line in self.lines) or None

    @property
    def listing(self) -> list[Line]:
        """Return the lines in the order of the source. The file with the hottest line comes first."""
        files = list(dict.fromkeys(line.file for line in (*self.lines, *self.context)))
        return sorted((*self.lines, *self.context), key=lambda line: (files.index(line.file), line.number))


class AddedCost(Struct, frozen=True):
    """A line that accounts for some of what a change added to a time, or to the peak of memory."""

    file: str  # from the top of the repository
    number: int
    text: str
    added: float  # seconds or bytes
    share: float  # of all that was added
    is_changed: bool
    runs_before: int | None  # in one call; None if they were not counted
    runs_after: int | None
    cause: str  # a phrase, such as "it runs 3 times as often"
