"""Whether two values are the same. docs/python.md has the rules in one table."""

from typing import Any

from maskbench.comparing.tally import Counterparts, Difference, Rules, Tally
from maskbench.comparing.tolerance import Tolerance
from maskbench.comparing.walking import walk

__all__ = ["Difference", "Rules", "Tally", "Tolerance", "difference_between", "tally_of"]


def tally_of(got: Any, expected: Any, rules: Rules) -> Tally:
    """Compare two values, and return all that was found."""
    walk(Counterparts(got, expected), tally := Tally(rules))
    return tally


def difference_between(
    got: Any, expected: Any, tolerance: Tolerance | None = None, is_strict: bool = False
) -> Difference | None:
    """Return how two values differ, or None if they are the same."""
    return tally_of(got, expected, Rules(tolerance, is_strict)).difference()
