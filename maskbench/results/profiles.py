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

    @property
    def steps(self) -> int | None:
        """How many lines it runs in all."""
        return sum(line.runs or 0 for line in self.lines) or None

    @property
    def listing(self) -> list[Line]:
        """In the order of the source. The file with the hottest line comes first."""
        files = list(dict.fromkeys(line.file for line in (*self.lines, *self.context)))
        return sorted((*self.lines, *self.context), key=lambda line: (files.index(line.file), line.number))
