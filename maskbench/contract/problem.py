"""A problem as a value: data and pure functions. docs/adding-a-problem.md describes each part."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, product
from pathlib import Path
from typing import Any, Literal, TypeVar

from maskbench.comparing import Difference, Tolerance, difference_between
from maskbench.contract.extras import AnswerMap, Claim
from maskbench.contract.values import Args, ListOf, Parameter, ValueType, as_lists
from maskbench.drawing.generators import least_size
from maskbench.drawing.recipes import Batch, Drawn, Recipe
from maskbench.reading.arguments import parse_arguments
from maskbench.reading.judge_input import looks_like_judge_input, read_judge_input
from maskbench.reading.lists import Note, ignore
from maskbench.system.environment import Environment
from maskbench.text.errors import BadInput
from maskbench.text.wording import value_text
from maskbench.transport.answers import Unreadable, are_equal, plain, readings_of

Growth = Literal["exponential", "power"]
Inputs = Callable[[], Iterable[Args]]
Read = TypeVar("Read")
_MOST_ITEMS_SHOWN = 15  # of a longer answer, the place of a difference is worth giving


def anything(*args: Any) -> bool:
    return True


def with_lengths(*args: Any) -> str:
    """Each argument in turn, on its own line. A list is a line with its length, and then its items."""

    def lines(value: Any) -> list[str]:
        if not isinstance(value, list):
            return [str(int(value) if isinstance(value, bool) else value)]
        items = [line for item in value for line in lines(item)]
        are_numbers = all(isinstance(item, int | float) for item in value)
        return [str(len(value)), *([" ".join(items)] if are_numbers else items)]

    return "".join(f"{line}\n" for value in args for line in lines(value))


@dataclass(frozen=True)
class Workload:
    """A ladder of sizes to race on. workloads.py gives these fields as a plain dict."""

    description: str
    inputs: Callable[[int], list[Args]]
    sizes: Sequence[int]
    full_sizes: Sequence[int]
    ranked_size: int
    in_asv: bool = True


def workloads_from(data: Mapping[str, Mapping[str, Any]]) -> dict[str, Workload]:
    return {name: Workload(**fields) for name, fields in data.items()}


@dataclass(frozen=True)
class Method:
    """A judge's method whose parameters are not the problem's, and how calls of it answer the problem."""

    name: str
    parameters: tuple[Parameter, ...]
    calls: Callable[..., list[Args]]  # from the problem's arguments
    combine: Callable[[list[Any]], Any]  # from the calls' answers
    allows: Callable[..., bool] = anything


@dataclass(frozen=True)
class Judge:
    """How a judge meets a solution, and the inputs that it allows."""

    allows: Callable[..., bool] = anything
    inputs: Inputs = tuple  # quick ones, run one after another in one process
    hardest: Inputs = tuple  # each run from fresh state
    as_stdin: Callable[..., str] = with_lengths
    method: str = "solve"  # of `class Solution`
    every_input: Inputs = tuple  # where they can be listed
    other_methods: tuple[Method, ...] = ()
    sound_memo: str | None = None  # the variant whose work a slow search is compared with
    most_calls: Callable[..., int] | None = None  # states times moves: no sound memo makes more calls
    modulus: int | None = None  # it wants the answer's remainder by this
    quick_sizes: Sequence[int] = ()  # of the many generated cases: plain Python answers each in about a millisecond


@dataclass(frozen=True)
class ReferenceCode:
    """What another process needs to run a problem's reference."""

    path: Path
    line: int
    source: str
    loader: bytes  # the pickle of a function that returns it
    is_general: bool  # it is meant for any input, and not just for `small_inputs`


@dataclass(frozen=True)
class FunctionCode:
    """What another process needs to run one of a problem's own functions."""

    name: str
    path: Path
    source: str
    summary: str
    loader: bytes  # the pickle of a function that returns it
    is_the_reference: bool = False


@dataclass(frozen=True, kw_only=True)
class Problem:
    title: str
    parameters: tuple[Parameter, ...]
    answer: ValueType
    workloads: Mapping[str, Workload]
    statement: str = ""
    example: tuple[Args, Any] | None = None  # arguments and their answer, to show people
    defaults: tuple[str, ...] = ()  # the variants that `solve` uses, fastest first
    story: tuple[str, ...] = ()  # the variants that the report steps through, from the first that one would write
    judge: Judge = field(default_factory=Judge)

    reference: Callable[..., Any] | None = None  # slow, and plainly right
    accepts: Callable[[Args, Any, Any], bool] | None = None  # (args, got, expected), where several answers are right
    tolerance: Tolerance | None = None  # for floats
    small_inputs: Inputs = tuple  # the reference answers these
    edge_cases: Callable[[], Iterable[tuple[Args, Any]]] = tuple
    edge_name: Callable[..., str | None] | None = None
    larger_inputs: Inputs = tuple  # the variants must agree on these
    generate: Callable[[int, random.Random], Args] | None = None  # the arguments for one call, at a size

    size_name: str = "size"
    growth: Growth = "power"  # a variant that fits an exponential better is still shown so
    counted_size: int | None = None  # where the Python searches' calls are counted

    other_format: Callable[[str], Args | None] | None = None  # reads a file format of its own, or declines with None

    # Each of these replaces what the method of the like name does with the types alone.
    validator: Callable[..., Args] | None = None
    parser: Callable[[str], Args] | None = None
    array_converter: Callable[..., Args] | None = None
    sizer: Callable[..., int] | None = None
    sort_key: Callable[..., Any] | None = None

    # The catalogue fills these in.
    name: str = ""
    path: Path | None = None  # its file or folder
    folder: Path | None = None
    reference_code: ReferenceCode | None = None
    functions: tuple[FunctionCode, ...] = ()
    environment: Environment | None = None  # that its own code runs in
    draw: Callable[[Recipe], Drawn] | None = None  # runs `generate`
    draw_allowed: Callable[[list[Recipe]], Batch] | None = None  # many at once
    claims: Callable[[], Iterable[Claim]] = tuple
    answer_map: Callable[[], AnswerMap] | None = None

    # Only for a problem with no types, whose values are any that Python has, and travel sealed.
    equal: Callable[[Any, Any], bool] | None = None  # (got, expected), in place of the usual rules
    values_folder: Path | None = None  # the folder for large values
    sealed_difference: Callable[[Args, Any, Any], Difference | None] | None = None
    sealed_as_code: Callable[[Args], str] | None = None

    @property
    def first_workload(self) -> Workload:
        return next(iter(self.workloads.values()))

    @cached_property
    def least_size(self) -> int:
        """That its generator can make."""
        return least_size(self.draw, self.first_workload.sizes[0]) if self.draw else 1

    @property
    def has_general_reference(self) -> bool:
        return self.reference_code is not None and self.reference_code.is_general

    def validate(self, *args: Any) -> Args:
        if self.validator:
            return _blaming_the_input(self.validator, *args)
        return tuple([p.type.validate(p.name, value) for p, value in zip(self.parameters, args, strict=True)])

    def parse(self, text: str, note: Note = ignore) -> Args:
        if self.parser:
            return self.validate(*_blaming_the_input(self.parser, text))
        if self.other_format and (args := _blaming_the_input(self.other_format, text)) is not None:
            return self.validate(*args)
        notes: list[str] = []
        try:
            args = self.validate(*parse_arguments(self.parameters, text, notes.append))
        except BadInput as error:
            if (args := self.parse_judge_input(text)) is None:
                if not looks_like_judge_input(self.parameters, text):
                    raise
                doubt = "if this is the judge's input, a count is wrong or a value is out of range"
                raise BadInput(f"{error.cause}; {doubt}", error.line) from None
            notes.clear()  # they are about a reading that was not taken
            notes += self._doubts_about_lines(text, args)
        finally:
            for each in notes:
                note(each)
        return args

    def _doubts_about_lines(self, text: str, args: Args) -> list[str]:
        """A judge's input is read word by word. Its lines may be joined or split, but not cut elsewhere."""
        theirs, usual = (
            set(accumulate(len(line.split()) for line in each.strip().splitlines()))
            for each in (text, self.judge.as_stdin(*args))
        )
        values = (f"{p.name} = {value_text(as_lists(v), 40)}" for p, v in zip(self.parameters, args, strict=True))
        reading = f"read as the judge's input, it gives {', '.join(values)}"
        if not (theirs <= usual or usual <= theirs):
            raise BadInput(f"{reading}, but its lines are cut elsewhere: write each list in brackets, with no count")
        return [] if theirs == usual else [f"{reading[0].upper()}{reading[1:]}."]

    def parse_judge_input(self, text: str) -> Args | None:
        """The arguments from which `as_stdin` would write this text, if they can be found."""
        args = read_judge_input(self.parameters, text, self.judge.as_stdin)
        return None if args is None else self.validate(*args)

    def as_arrays(self, *args: Any) -> Args:
        """The input for every backend but plain Python. The asv suite calls this at old commits too."""
        if self.array_converter:
            return self.array_converter(*map(as_lists, args))
        return tuple([p.type.as_array(value) for p, value in zip(self.parameters, args, strict=True)])

    def for_python(self, args: Args) -> Args:
        if not self._has_tuples:
            return args
        return tuple([p.type.for_python(value) for p, value in zip(self.parameters, args, strict=True)])

    @cached_property
    def _has_tuples(self) -> bool:
        return any(isinstance(p.type, ListOf) and p.type.has_tuples for p in self.parameters)

    def size_of(self, *args: Any) -> int:
        """The length of the first list or string, or else the first number."""
        if self.sizer:
            return self.sizer(*args)
        lengths = (len(value) for value in args if isinstance(value, list | str))
        return next(lengths, next((abs(value) for value in args if isinstance(value, int)), 1))

    def order(self, *args: Any) -> Any:
        """A sort key that puts the smallest input first."""
        if self.sort_key:
            return self.sort_key(*args)
        if self.values_folder:
            return self.size_of(*args)
        return tuple(p.type.order(value) for p, value in zip(self.parameters, args, strict=True))

    def difference(self, args: Args, got: Any, expected: Any) -> Difference | None:
        """None if the answer is right. Where either could be read in several ways, one that is right will do."""
        first, compare = None, self._sealed_difference if self.sealed_difference else self._difference
        for pair in product(readings_of(got), readings_of(expected)):
            if (found := compare(args, *pair)) is None:
                return None
            first = first or found
        return first

    def _sealed_difference(self, args: Args, got: Any, expected: Any) -> Difference | None:
        assert self.sealed_difference
        if (key := (repr(args) if self.accepts else "", got.digest, expected.digest)) not in self._compared:
            self._compared[key] = self.sealed_difference(args, got, expected)
        return self._compared[key]

    @cached_property
    def _compared(self) -> dict[tuple[str, str, str], Difference | None]:
        return {}

    def _difference(self, args: Args, got: Any, expected: Any) -> Difference | None:
        if self.equal:
            if (is_equal := self.equal(got, expected)) is None:
                raise BadInput("equal returned None: it must return True or False, and not assert")
            return None if is_equal else Difference("equal(got, expected) is false", is_inside=True)
        is_typed = type(self.answer) is not ValueType
        if self.accepts and not is_typed:
            got, expected = plain(got, keep_objects=True), plain(expected, keep_objects=True)
        if (is_typed or self.accepts) and are_equal(got, expected):
            return None
        got = self.answer.with_floats(got)
        if self.accepts:  # it is asked only about an answer of the right type
            if self.answer.holds(got) and self.accepts(args, got, expected):
                return None
            is_long = is_typed and isinstance(expected, list) and len(expected) > _MOST_ITEMS_SHOWN
            return (difference_between(got, expected, 0.0) if is_long else None) or Difference("not accepted")
        if isinstance(got, Unreadable):
            return Difference(f"{got.text} is not {self.answer.annotation()}")
        is_exact = is_typed and not self.answer.has_floats
        return difference_between(got, self.answer.with_floats(expected), 0.0 if is_exact else self.tolerance)

    def is_right(self, args: Args, got: Any, expected: Any) -> bool:
        return self.difference(args, got, expected) is None


def _blaming_the_input(function: Callable[..., Read], *args: Any) -> Read:
    """A problem's own reader refuses input with a plain ValueError."""
    try:
        return function(*args)
    except BadInput:
        raise
    except ValueError as error:
        raise BadInput(error) from None
