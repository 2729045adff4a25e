"""Keep count while two values are compared part by part, and say where they first differ."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, get_args

from maskbench.comparing.tolerance import Rounding, Tolerance
from maskbench.text.describing import described

_MOST_STEPS_SHOWN = 12


@dataclass(frozen=True)
class Difference:
    text: str  # such as: [3]["price"]: 1.5 against 1.25, and 17 more of 300 differ
    is_certain: bool = True  # or else they cannot be compared, and the text says why
    is_inside: bool = False  # it lies in a part of the answers, which their own texts may not show
    rounding: Rounding = "no"


class Counterparts(NamedTuple):
    """The parts of the two values that lie at one place."""

    got: Any
    expected: Any
    step: str = ""  # from the parent, such as [3] or .price
    parent: "Counterparts | None" = None
    largest: float = 0  # of the numbers in the list or array that holds these
    is_array: bool = False  # one of them was, or was part of one, so `largest` holds for its own items too
    doubt: str = ""  # why a difference in here would settle nothing

    def part(self, step: str, got: Any, expected: Any, largest: float = 0) -> "Counterparts":
        return Counterparts(got, expected, step, self, largest)

    @property
    def doubt_above(self) -> str:
        """Return why a difference here settles nothing, if it lies in a part of which that is so."""
        pair: Counterparts | None = self
        while pair and not pair.doubt:
            pair = pair.parent
        return pair.doubt if pair else ""

    @property
    def place(self) -> str:
        steps: list[str] = []
        pair: Counterparts | None = self
        while pair:
            steps += [pair.step] if pair.step else []
            pair = pair.parent
        steps.reverse()
        if len(steps) > _MOST_STEPS_SHOWN:
            steps[4:-4] = [f" ... {len(steps) - 8:,} more steps ... "]
        return "".join(steps)


class Tally:
    def __init__(self, tolerance: Tolerance | None) -> None:
        self.tolerance = tolerance
        self.items = self.differing = 0
        self._first: Difference | None = None
        self._doubt: Difference | None = None
        self._roundings: set[Rounding] = set()

    def note_same(self, count: int = 1) -> None:
        self.items += count

    def note_different(self, pair: Counterparts, text: str = "", count: int = 1, rounding: Rounding = "no") -> None:
        if self._first is None and (doubt := pair.doubt_above):
            return self.note_doubt(pair, doubt)
        self.items += count
        self.differing += count
        self._roundings.add(rounding)
        if self._first is None:
            said = text or f"{described(pair.got)} against {described(pair.expected)}"
            self._first = Difference(_at(pair, said), is_inside=bool(text or pair.place))

    def note_doubt(self, pair: Counterparts, cause: str) -> None:
        self._doubt = self._doubt or Difference(_at(pair, cause), is_certain=False)

    def difference(self) -> Difference | None:
        """Return what was found. A part that differs settles it, even if another cannot be compared."""
        if self._first is None:
            return self._doubt
        found = replace(self._first, rounding=next(each for each in get_args(Rounding) if each in self._roundings))
        if more := self.differing - 1:
            count = f"{more:,} more of {self.items:,} {'differs' if more == 1 else 'differ'}"
            return replace(found, text=f"{found.text}, and {count}", is_inside=True)
        return found


def _at(pair: Counterparts, text: str) -> str:
    return f"{place}: {text}" if (place := pair.place) else text
