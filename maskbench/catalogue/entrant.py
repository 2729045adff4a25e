"""Something that can be checked and raced: one of our variants, or a user's file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from maskbench.catalogue.header import Header

Form = Literal["variant", "function", "program", "compiled function", "compiled program"]


@dataclass(frozen=True)
class Entrant:
    problem: str
    name: str
    path: Path
    source: str
    header: Header
    form: Form = "variant"
    entry: str = "solve"  # or Solution.method
    scratch: Path | None = None  # for a user's file: its executable, or the folder for its Numba cache
    fault: str | None = None  # why it cannot be loaded

    @property
    def own(self) -> bool:
        return self.form == "variant"

    @property
    def in_python(self) -> bool:
        """Whether its calls can be watched by Python's profiler."""
        return self.header.backend == "python" and not self.header.requires
