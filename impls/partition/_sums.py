"""Which sums the last few values of a list can make. The tables grow only as fast as the search that asks works."""

from collections.abc import Container, Sequence
from itertools import accumulate

Counts = Sequence[tuple[int, int]]  # each value, with how many there are of it
_BITS_FOR_A_STEP, _SUMS_FOR_A_STEP = 4000, 10  # that take as long to tabulate as one step of the search does
_BYTES_FOR_A_SUM = 80  # in a set


class _Bits:
    """A bit for each sum. They are kept as bytes, since shifting a long number copies it."""

    def __init__(self, bits: int, most: int) -> None:
        self._bytes = bits.to_bytes(most // 8 + 1, "little")

    def __contains__(self, total: object) -> bool:
        return isinstance(total, int) and bool(self._bytes[total >> 3] >> (total & 7) & 1)


class Sums:
    """The sums up to `most`. A search that goes through the first values and looks up the rest meets in the middle."""

    def __init__(self, values: Counts, most: int, most_bytes: int) -> None:
        self._values, self._most, self._bytes_left = values, most, most_bytes
        self._totals = list(accumulate((value * count for value, count in reversed(values)), initial=0))[::-1]
        self._newest: set[int] | int = {0}
        self._tables: dict[int, Container[int]] = {len(values): {0}}  # by the place that they start from
        self._first, self._credit = len(values), 0

    def may_make(self, place: int, needed: int) -> bool:
        """Return whether the values from a place on may add up to this. With no table, their total decides."""
        return needed in self._tables[place] if place >= self._first else needed <= self._totals[place]

    def earn_a_step(self) -> int:
        """Add the next table if the search has worked as long as that takes, and return the steps that it took."""
        self._credit += 1
        if not self._first:
            return 0
        value, count = self._values[self._first - 1]
        count = min(count, self._most // value)
        sums = len(self._newest) * (count + 1) if isinstance(self._newest, set) else self._most
        is_sparse = sums * _BITS_FOR_A_STEP < self._most * _SUMS_FOR_A_STEP
        steps = 1 + (sums // _SUMS_FOR_A_STEP if is_sparse else self._most // _BITS_FOR_A_STEP)
        size = sums * _BYTES_FOR_A_SUM if is_sparse else self._most // 8
        if self._credit < steps or size > self._bytes_left:
            return 0
        self._first, self._credit, self._bytes_left = self._first - 1, 0, self._bytes_left - size
        self._tables[self._first] = self._as_a_set(value, count) if is_sparse else self._as_bits(value, count)
        return steps

    def _as_a_set(self, value: int, count: int) -> set[int]:
        assert isinstance(self._newest, set)
        added = range(value, value * count + 1, value)
        self._newest = self._newest | {
            total + each for each in added for total in self._newest if total + each <= self._most
        }
        return self._newest

    def _as_bits(self, value: int, count: int) -> _Bits:
        if isinstance(self._newest, set):
            packed = bytearray(self._most // 8 + 1)
            for total in self._newest:
                packed[total >> 3] |= 1 << (total & 7)
            self._newest = int.from_bytes(packed, "little")
        within = (2 << self._most) - 1
        for bit in range(count.bit_length()):  # 1, 2, 4 and so on copies, and then the rest, make every count
            self._newest |= self._newest << value * min(1 << bit, count + 1 - (1 << bit)) & within
        return _Bits(self._newest, self._most)
