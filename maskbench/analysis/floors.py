"""The measures that a gate rules on, and the least change in each that counts. docs/history.md has their source."""

from typing import Literal

from maskbench.results import Cell

Measure = Literal["repeated", "first", "start-up", "memory"]
FLOORS: dict[Measure, float] = {"repeated": 0.2e-6, "first": 50e-6, "start-up": 0.005, "memory": 2 << 20}


def measure_of(cell: Cell) -> Measure:
    return "first" if cell.by_first_calls else "repeated"


def has_more_memory(after: int | None, before: int | None, factor: float) -> bool:
    if after is None or before is None:
        return False
    return after > factor * before and after - before > FLOORS["memory"]
