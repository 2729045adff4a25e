"""Compare the records of two calls, at the level of rivals or strictly. docs/python.md has the two in one table.

It opens their values, so it runs only in the problem's own process.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

from maskbench.comparing import Difference, Rules, Tally, tally_of
from maskbench.contract import Args, Problem
from maskbench.problems.left_out import Varying
from maskbench.problems.right_answers import difference_by_equal
from maskbench.system.blame import error_text
from maskbench.text.describing import described
from maskbench.transport.records import CallRecord, Change, Effects, Raised
from maskbench.transport.sealed import Layouts
from maskbench.transport.sealing import unseal


class Compared(NamedTuple):
    difference: Difference | None
    private: frozenset[str] = frozenset()  # the private and cached attributes that differ, and are only named


def compare_calls(problem: Problem, args: Args, got: CallRecord, expected: CallRecord, varying: Varying) -> Compared:
    """Return how two calls on these arguments differ. A part that differs settles it, even if another is in doubt."""
    rules = Rules(problem.tolerance, is_strict=got.is_strict and expected.is_strict, left_out=varying.hashes)
    try:
        parts = [_of_answers(problem, args, got, expected, rules, varying)]
        if got.effects and expected.effects:
            if not (_is_in_place(got) and _is_in_place(expected)):
                parts.append(_of_arguments(got.change, expected.change, rules._replace(are_arguments=True)))
            parts.append(Compared(_of_effects(got.effects, expected.effects, varying)))
    except _CannotOpen as error:
        return Compared(Difference(f"an answer cannot be opened here ({error})", is_certain=False))
    found = max((each.difference for each in parts if each.difference), key=lambda each: each.is_certain, default=None)
    return Compared(found, frozenset().union(*(each.private for each in parts)))


def varying_values(first: CallRecord, second: CallRecord) -> frozenset[str]:
    """Return the names of the values that differ between two runs of a benchmark, unless none would be left."""
    if first.answer and second.answer:
        with suppress(_CannotOpen):
            ours, theirs = (_opened(each.portable or each) for each in (first.answer, second.answer))
            if type(ours) is type(theirs) is dict and ours.keys() == theirs.keys():
                rules = Rules(is_strict=True)
                names = frozenset(name for name in ours if tally_of(ours[name], theirs[name], rules).difference())
                return names if len(names) < len(ours) and all(type(name) is str for name in names) else frozenset()
    return frozenset()


def _is_in_place(record: CallRecord) -> bool:
    return record.works_in_place and record.returned_none


def _of_answers(
    problem: Problem, args: Args, got: CallRecord, expected: CallRecord, rules: Rules, varying: Varying
) -> Compared:
    if got.raised or expected.raised:
        return Compared(_of_exceptions(got.raised, expected.raised, rules))
    if rules.is_strict and got.returned_none != expected.returned_none:
        return Compared(Difference("only one returns None", is_inside=got.works_in_place or expected.works_in_place))
    ours, theirs = got.answer, expected.answer
    assert ours and theirs
    if ours.shown is None and theirs.shown is None:
        return Compared(None)
    if _is_in_place(got) and not got.change:
        ours = _arguments_as_given(args, expected)
    elif _is_in_place(expected) and not expected.change:
        theirs = _arguments_as_given(args, got)
    if problem.equal:
        return Compared(difference_by_equal(problem.equal, _opened(ours), _opened(theirs)))
    if problem.accepts:
        is_identical = _tally(ours, theirs, Rules(0.0, is_strict=True)).difference() is None
        is_right = is_identical or problem.accepts(_opened(args), _opened(ours), _opened(theirs))
        return Compared(None if is_right else Difference("not accepted"))
    tally = _tally(ours, theirs, rules, varying.values)
    return Compared(tally.difference(), frozenset(tally.private))


def _arguments_as_given(args: Args, other: CallRecord) -> Any:
    """Return the answer of a function that works in place, and left these arguments as they were."""
    return other.change.before if other.change else _Lone(args) if len(args) == 1 else args


class _Lone(NamedTuple):
    """Stands for the only argument of a call."""

    args: Args


def _of_exceptions(got: Raised | None, expected: Raised | None, rules: Rules) -> Difference | None:
    if got is None or expected is None:
        return Difference("only one raises")
    if not rules.is_strict:
        return None if got.listed_as == expected.listed_as else Difference("they raise different exceptions")
    if got.name != expected.name:
        return Difference("they raise different exceptions")
    if got.bases != expected.bases:
        bases = f"{', '.join(got.bases)} against {', '.join(expected.bases)}"
        return Difference(f"the base classes of {got.name} are {bases}", is_inside=True)
    return None


def _of_arguments(got: Change | None, expected: Change | None, rules: Rules) -> Compared:
    """Compare the arguments afterwards. Each side of a gate may have made its own, so each is first held to its own."""
    own, their = (change and _tally(change.after, change.before, rules) for change in (got, expected))
    private = (own.private if own else set()) ^ (their.private if their else set())
    ours_differ, theirs_differ = own and own.difference(), their and their.difference()
    found = None
    if got and expected and bool(ours_differ) == bool(theirs_differ):
        between = _tally(got.after, expected.after, rules)
        found, private = between.difference() if ours_differ else None, between.private
    elif ours_differ:
        found = ours_differ
    elif expected and theirs_differ:
        found = _tally(expected.before, expected.after, rules).difference()
    changes = "changes its arguments" if not theirs_differ else "leaves its arguments as they were"
    opening = "its arguments afterwards" if ours_differ and theirs_differ else f"only this one {changes}"
    return Compared(found and replace(found, text=f"{opening}: {found.text}", is_inside=True), frozenset(private))


def _of_effects(got: Effects, expected: Effects, varying: Varying) -> Difference | None:
    if traits := got.traits ^ expected.traits:
        return _only_one(min(traits) in got.traits, min(traits))
    for ours, theirs in zip_longest(varying.steady_lines(got), varying.steady_lines(expected)):
        if ours != theirs:
            shown = (described(line) if line else "nothing" for line in (ours, theirs))
            return Difference(f"it prints {' against '.join(shown)}", is_inside=True)
    if warnings := (got.warnings ^ expected.warnings) - varying.warnings:
        return _only_one(min(warnings) in got.warnings, f"gives a {min(warnings)}")
    return None


def _only_one(is_ours: bool, does: str) -> Difference:
    return Difference(f"only {'this' if is_ours else 'the expected'} one {does}", is_inside=True)


class _CannotOpen(Exception):
    pass


def _opened(value: Any) -> Any:
    try:
        return unseal(value.args, may_share=True)[0] if isinstance(value, _Lone) else unseal(value, may_share=True)
    except (OSError, MemoryError):
        raise
    except Exception as error:  # such as a class that only an old commit has
        raise _CannotOpen(error_text(error)) from None


def _tally(got: Any, expected: Any, rules: Rules, left_out: frozenset[str] = frozenset()) -> Tally:
    """Compare two sealed values, without these keys if they are dicts.

    Those from two sides are compared by state, since this side's classes may read the other's objects wrongly. Only
    where a class has an == of its own, and still has the same attributes, are they opened so that it can be asked.
    If it has other attributes, its text and its properties decide. If it keeps a hash that is good only in its own
    process, those can show a difference, and only its state can show that there is none.
    """

    def opened(sealed: Any) -> Any:
        if type(value := _opened(sealed)) is dict and left_out:
            return {key: each for key, each in value.items() if key not in left_out}
        return value

    if not (getattr(got, "portable", None) and getattr(expected, "portable", None)):
        return tally_of(opened(got), opened(expected), rules)
    by_state = tally_of(opened(got.portable), opened(expected.portable), rules)
    found = by_state.difference()
    if found is None or found.within != "equality":
        return by_state
    have_changed = _have_changed(got.layouts, expected.layouts)
    if not (have_changed or rules.left_out):
        with suppress(_CannotOpen):
            as_objects = tally_of(opened(got), opened(expected), rules)
            as_objects.hashes |= by_state.hashes
            by_equality = as_objects.difference()
            decides = by_equality is None or (by_equality.is_certain and not found.is_certain)
            return as_objects if decides else by_state
    rules = rules._replace(goes_by_what_is_visible=True)
    by_sight = tally_of(opened(got.portable), opened(expected.portable), rules)
    return by_sight if have_changed or not rules.left_out or by_sight.difference() else by_state


def _have_changed(ours: Layouts, theirs: Layouts) -> bool:
    """Return whether a class that both answers use has other attributes in one than in the other."""
    shared = {name for name, _ in ours} & {name for name, _ in theirs}
    return any(name in shared for name, _ in ours ^ theirs)
