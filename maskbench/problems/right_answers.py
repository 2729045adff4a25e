"""Decide whether an answer is right by a problem's own rule, or else by the usual ones in comparing/."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from maskbench.comparing import Difference, difference_between
from maskbench.contract import Args, Problem
from maskbench.text.errors import BadInput
from maskbench.transport.answers import Unreadable, are_equal

_MOST_ITEMS_SHOWN = 15  # of a longer answer, the place of a difference is worth giving


def difference_by_equal(equal: Callable[[Any, Any], bool], got: Any, expected: Any) -> Difference | None:
    if (is_equal := equal(got, expected)) is None:
        raise BadInput("equal returned None: it must return True or False, and not assert")
    return None if is_equal else Difference("equal(got, expected) is false", is_inside=True)


def difference_of_typed(problem: Problem, args: Args, got: Any, expected: Any) -> Difference | None:
    """Return how an answer of the problem's own type differs from the expected one, or None if it is right."""
    answer_type, accepts = problem.answer, problem.accepts
    if problem.equal:
        return difference_by_equal(problem.equal, got, expected)
    if are_equal(got, expected):
        return None
    got = answer_type.with_floats(got)
    if accepts:  # it is asked only about an answer of the right type
        if answer_type.holds(got) and accepts(args, got, expected):
            return None
        is_long = isinstance(expected, list) and len(expected) > _MOST_ITEMS_SHOWN
        return (difference_between(got, expected, 0.0) if is_long else None) or Difference("not accepted")
    if isinstance(got, Unreadable):
        return Difference(f"{got.text} is not {answer_type.annotation()}")
    tolerance = problem.tolerance if answer_type.has_floats else 0.0
    found = difference_between(got, answer_type.with_floats(expected), tolerance)
    return found if answer_type.has_floats or not found else replace(found, gap=None)
