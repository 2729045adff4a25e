"""What a worker is told when it starts."""

from dataclasses import dataclass
from pathlib import Path

from maskbench.contract.values import ValueType
from maskbench.entrants.entrant import Entrant


@dataclass(frozen=True)
class Setup:
    entrant: Entrant
    answer: ValueType
    problem_folder: Path | None
    spool: Path | None  # where values travel sealed
    is_in_a_side: bool
