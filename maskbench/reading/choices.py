"""The places at which a text can be read in two ways. It is read once in each, and nothing is guessed."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Choice(NamedTuple):
    """Each is a phrase."""

    usual: str
    other: str
    advice: str  # how to write it so that only one is possible


@dataclass
class Choices:
    """What one reading of a text met. It takes the usual way at every choice but the one that it is told."""

    other_at: Choice | None = None
    met: list[Choice] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # sentences on what was dropped, and could be nothing else

    def takes_the_other(self, choice: Choice) -> bool:
        self.met.append(choice)
        return choice == self.other_at
