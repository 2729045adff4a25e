"""What a worker is told when it starts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from maskbench.contract.values import ValueType
from maskbench.entrants.entrant import Entrant


@dataclass(frozen=True)
class Setup:
    entrant: Entrant
    answer: ValueType
    problem_folder: Path | None
    values_folder: Path | None  # where values travel sealed
    is_in_a_side: bool


FORK = "fork"  # a request: a fork of the worker answers those that follow, until it is killed


class Surroundings(NamedTuple):
    """The harness's, as they are when a worker starts."""

    environment: dict[str, str]
    folder: str
    import_path: list[str] | None  # None keeps the launcher's


Measured = Literal["time", "change", "memory", "steps"]  # a change is one to its input
