"""Whether two answers are the same. docs/python.md has the rules in one table."""

from typing import Any

from maskbench.comparing.tally import Counterparts, Difference, Tally
from maskbench.comparing.tolerance import Tolerance
from maskbench.comparing.walking import walk

__all__ = ["Difference", "Tolerance", "difference_between"]


def difference_between(got: Any, expected: Any, tolerance: Tolerance | None = None) -> Difference | None:
    """Return how two answers differ, or None if they are the same."""
    tally = Tally(tolerance)
    walk(Counterparts(got, expected), tally)
    return tally.difference()
