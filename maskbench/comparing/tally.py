"""Keep count while two values are compared part by part, and say where they first differ."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from maskbench.comparing.tolerance import FloatGap, Tolerance
from maskbench.text.describing import described_apart

_MOST_STEPS_SHOWN = 12
# What a part lies in: an object that is compared by its state, or one of those whose own == was not asked.
Within = Literal["", "state", "equality"]


class Rules(NamedTuple):
    tolerance: Tolerance | None = None
    is_strict: bool = False  # types, dtypes and the order of keys count too
    are_arguments: bool = False  # so that what is private in them is only named
    goes_by_what_is_visible: bool = False  # for an object with an == that cannot be asked
    left_out: frozenset[str] = frozenset()  # private attributes, such as Style._hash


@dataclass(frozen=True)
class Difference:
    text: str  # such as: [3]["price"]: 1.5 against 1.25, and 17 more of 300 differ
    is_certain: bool = True  # or else they cannot be compared, and the text says why
    is_inside: bool = False  # it lies in a part of the answers, which their own texts may not show
    gap: FloatGap | None = None  # if nothing but floats differ
    within: Within = ""
    hashes: frozenset[str] = frozenset()  # the private attributes that differ, and could each be a hash or an address


class Counterparts(NamedTuple):
    """The parts of the two values that lie at one place."""

    got: Any
    expected: Any
    step: str = ""  # from the parent, such as [3] or .price
    parent: "Counterparts | None" = None
    largest: float = 0  # of the numbers in the list or array that holds these
    is_array: bool = False  # one of them was, or was part of one, so `largest` holds for its own items too
    within: Within = ""
    private: str = ""  # the outermost private attribute that it lies in, such as Graph._cache

    def part(self, step: str, got: Any, expected: Any, largest: float = 0, is_array: bool = False) -> "Counterparts":
        return Counterparts(got, expected, step, self, largest, is_array, self.within, self.private)

    def inside(self, within: Within) -> "Counterparts":
        return self if self.within == "equality" else self._replace(within=within)

    def as_private(self, attribute: str) -> "Counterparts":
        return self._replace(private=self.private or attribute)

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


class Entered:
    """The pairs of containers that a comparison has gone into, which guards against cycles."""

    def __init__(self) -> None:
        self.pairs: dict[tuple[int, int, bool], Counterparts] = {}  # holding each keeps its ids from being reused
        self.failed_tries = 0  # at matching one member of a set with another

    def is_new(self, pair: Counterparts) -> bool:
        """Enter the pair, and return whether it had not been. One that was met as private counts again as public."""
        return self.pairs.setdefault((id(pair.got), id(pair.expected), bool(pair.private)), pair) is pair

    def go_back_to(self, count: int) -> None:
        while len(self.pairs) > count:
            self.pairs.popitem()


class Tally:
    """What has been found so far. One with an `outer` is for trying whether two parts match."""

    def __init__(self, rules: Rules, outer: "Tally | None" = None) -> None:
        self.rules = rules
        self.items = self.differing = 0
        self.private: set[str] = set()  # the private and cached attributes that differ, and are only named
        self.cached: set[str] = set()  # those of them that are cached properties
        self.hashes: set[str] = set()  # as in a Difference
        self.entered: Entered = Entered() if outer is None else outer.entered
        self._first: Difference | None = None
        self._doubt: Difference | None = None
        self._gap: FloatGap | None = None

    def note_same(self, count: int = 1) -> None:
        self.items += int(count)

    def note_different(self, pair: Counterparts, text: str = "", count: int = 1, gap: FloatGap | None = None) -> None:
        if pair.private:
            is_the_first = self._doubt is None and not self.rules.are_arguments  # only that one is put in words
            said = f": {text or described_apart(pair.got, pair.expected)}" if is_the_first else ""
            return self.note_doubt(pair, f"only the private attribute {pair.private} differs{said}")
        self.items += count
        self.differing += count
        self._gap = gap if self._first is None else self._gap and gap and self._gap.joined(gap)
        if self._first is None:
            said = text or described_apart(pair.got, pair.expected)
            self._first = Difference(_at(pair, said), is_inside=bool(text or pair.place), within=pair.within)

    def note_doubt(self, pair: Counterparts, cause: str) -> None:
        if pair.private and self.rules.are_arguments:
            self.private.add(pair.private)
        elif self._doubt is None:
            self._doubt = Difference(_at(pair, cause), is_certain=False, within=pair.within)

    def difference(self) -> Difference | None:
        """Return what was found. A part that differs settles it, even if another cannot be compared."""
        if self._first is None:
            return self._doubt and replace(self._doubt, hashes=frozenset(self.hashes))
        found = replace(self._first, gap=self._gap, hashes=frozenset(self.hashes))
        if more := self.differing - 1:
            count = f"{more:,} more of {self.items:,} {'differs' if more == 1 else 'differ'}"
            return replace(found, text=f"{found.text}, and {count}", is_inside=True)
        return found


def _at(pair: Counterparts, text: str) -> str:
    return f"{place}: {text}" if (place := pair.place) else text
