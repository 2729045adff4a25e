"""What every source of right answers is asked."""

from dataclasses import dataclass, field
from typing import Any

from maskbench.checking.cases.case import Case
from maskbench.entrants.entrant import Entrant


@dataclass
class Question:
    case: Case
    answers: dict[Entrant, Any] = field(default_factory=dict)  # so far; a variant that is asked adds its own
    is_patient: bool = False  # the reference may take its whole time limit
    seconds: float = 0  # that the sources have taken on it

    @property
    def votes(self) -> dict[Entrant, Any]:
        """Return the answers, with one for an entrant that was entered twice."""
        return dict({entrant.identity: (entrant, answer) for entrant, answer in self.answers.items()}.values())
