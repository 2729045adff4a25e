"""Stand-ins for the values of a problem that has no types. transport/sealing.py makes and opens them.

Such a value may be huge, or run the user's code when it is opened or compared. So the harness passes it on unopened.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from maskbench.drawing.recipes import Recipe

Origin = Recipe | int | str  # of an input: its recipe, its place in EXAMPLES, or its name
Layouts = frozenset[tuple[str, tuple[str, ...]]]  # each class's name, with the names of its attributes in order


@dataclass(frozen=True)
class Sealed:
    digest: str
    shown: Any = field(compare=False, repr=False)  # as JSON if it is small and plain, and otherwise in a few words
    text: str = field(compare=False, repr=False)  # as Python writes it, cut short if it is long
    stored: bytes | Path = field(compare=False, repr=False)  # its pickle, or the file that holds a large one
    lengths: tuple[int, ...] = field(compare=False, repr=False)  # of the pickle, and of each array that follows it
    holds_the_projects: bool = field(default=False, compare=False, repr=False)  # objects, classes or functions
    # Of an answer in a side: the same without the project's classes.
    portable: "Sealed | None" = field(default=None, repr=False)
    layouts: Layouts = field(default=frozenset(), compare=False, repr=False)


class SealedArgs(tuple[Any, ...]):
    """All the arguments of a call, sealed together since they may share parts. Its items are how they are shown."""

    sealed: Sealed
    # How another side can make its own. None if they hold nothing of the project's.
    origin: Origin | None = None
    seed = 0  # for the global random generators, before each call

    def __new__(cls, sealed: Sealed) -> Self:
        made = super().__new__(cls, sealed.shown)
        made.sealed = sealed
        return made

    def __getnewargs__(self) -> tuple[Sealed]:
        return (self.sealed,)

    def __repr__(self) -> str:
        return repr(self.sealed)


def bytes_in(value: Any) -> int:
    """Return the size of a sealed value, or 0 for any other."""
    sealed = value.sealed if isinstance(value, SealedArgs) else value
    return sum(sealed.lengths) if isinstance(sealed, Sealed) else 0
