"""The record of one call of a function with no declared types. It is that call's answer, wherever answers go.

worker/recording.py makes one, and problems/same_calls.py compares two.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from maskbench.transport.sealed import Sealed, bytes_in


@dataclass(frozen=True)
class Raised:
    """An exception, by the names of its classes. Each side of a gate has its own copy of a project's classes."""

    name: str
    bases: tuple[str, ...]  # that callers may catch it by, leaving out the project's own; a built-in class is its own
    listed_as: str  # the first class in `raises` that it is an instance of, and its nearest built-in one
    text: str = field(compare=False)  # its name and message
    traceback: str = field(compare=False)


class Change(NamedTuple):
    """The arguments of a call that may have changed them. A lone argument has no tuple round it."""

    before: Sealed
    after: Sealed


@dataclass(frozen=True)
class Effects:
    """What only the strict level compares."""

    printed: str
    warnings: frozenset[str]  # the names of their classes
    traits: frozenset[
        str
    ]  # a phrase for each thing that a copy of its answer would hide, such as "returns an iterator"


@dataclass(frozen=True)
class CallRecord:
    value: Sealed | None  # None if it raised
    raised: Raised | None = None
    change: Change | None = None
    is_strict: bool = False  # it is compared at the strict level with another that is
    effects: Effects | None = None  # None if they were not watched, as in a timed call; nor then is every change
    works_in_place: bool = False  # its function returns None on every input, so its arguments afterwards are its answer

    @property
    def returned_none(self) -> bool:
        return self.value is not None and self.value.shown is None

    @property
    def answer(self) -> Sealed | None:
        """Return what counts as its answer, or None if it raised. One that changed nothing in place gives None too."""
        return self.change.after if self.works_in_place and self.returned_none and self.change else self.value

    @property
    def shown(self) -> Any:
        """Return its answer as JSON."""
        return f"raised {self.raised.text}" if self.raised else self.answer and self.answer.shown

    @property
    def text(self) -> str:
        """Return its answer as Python writes it."""
        return f"raised {self.raised.text}" if self.raised else self.answer.text if self.answer else ""

    def reworded(self, change: Callable[[str], str]) -> "CallRecord":
        """Return the record with the change applied to its exception's words and its output."""
        raised, effects = self.raised, self.effects
        if raised:
            raised = replace(raised, text=change(raised.text), traceback=change(raised.traceback))
        if effects and effects.printed:
            effects = replace(effects, printed=change(effects.printed))
        return replace(self, raised=raised, effects=effects)


def raised_by(answer: Any) -> Raised | None:
    return answer.raised if isinstance(answer, CallRecord) else None


def bytes_in_answer(answer: Any) -> int:
    return bytes_in(answer.answer) if isinstance(answer, CallRecord) else 0


def class_name(kind: type) -> str:
    """Return the name that an exception's class is listed by in `raises`, in every process."""
    return f"{kind.__module__}.{kind.__qualname__}"
