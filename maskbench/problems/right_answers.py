"""Decide whether an answer is right by a problem's own rule, or else by the usual ones in comparing/."""

from typing import Any

from maskbench.comparing import Difference, difference_between
from maskbench.contract import Args, Problem
from maskbench.contract.values import ValueType
from maskbench.text.errors import BadInput
from maskbench.transport.answers import Unreadable, are_equal, plain

_MOST_ITEMS_SHOWN = 15  # of a longer answer, the place of a difference is worth giving


def difference_by_its_rules(problem: Problem, args: Args, got: Any, expected: Any) -> Difference | None:
    """Return how an answer differs from the expected one, or None if it is right. Neither may be sealed."""
    answer_type, accepts = problem.answer, problem.accepts
    if problem.equal:
        if (is_equal := problem.equal(got, expected)) is None:
            raise BadInput("equal returned None: it must return True or False, and not assert")
        return None if is_equal else Difference("equal(got, expected) is false", is_inside=True)
    is_typed = type(answer_type) is not ValueType
    if accepts and not is_typed:
        got, expected = plain(got, keep_objects=True), plain(expected, keep_objects=True)
    if (is_typed or accepts) and are_equal(got, expected):
        return None
    got = answer_type.with_floats(got)
    if accepts:  # it is asked only about an answer of the right type
        if answer_type.holds(got) and accepts(args, got, expected):
            return None
        is_long = is_typed and isinstance(expected, list) and len(expected) > _MOST_ITEMS_SHOWN
        return (difference_between(got, expected, 0.0) if is_long else None) or Difference("not accepted")
    if isinstance(got, Unreadable):
        return Difference(f"{got.text} is not {answer_type.annotation()}")
    is_exact = is_typed and not answer_type.has_floats
    return difference_between(got, answer_type.with_floats(expected), 0.0 if is_exact else problem.tolerance)
