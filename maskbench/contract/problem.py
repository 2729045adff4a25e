"""What a problem's author declares: data and pure functions. docs/adding-a-problem.md describes each part."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from maskbench.comparing import Tolerance
from maskbench.contract.values import Args, ListOf, Parameter, ValueType, as_lists
from maskbench.text.errors import BadInput

Growth = Literal["exponential", "power"]
Inputs = Callable[[], Iterable[Args]]
Read = TypeVar("Read")


def anything(*args: Any) -> bool:
    return True


def with_lengths(*args: Any) -> str:
    """Write each argument in turn, on its own line. A list is a line with its length, and then its items."""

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
    """How a judge runs a solution, and the inputs that it allows."""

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
    offers_pypy: bool = False
    quick_sizes: Sequence[int] = ()  # of the many generated cases: plain Python answers each in about a millisecond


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
    equal: Callable[[Any, Any], bool] | None = None  # (got, expected), in place of the usual rules, for a bench file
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

    @property
    def first_workload(self) -> Workload:
        return next(iter(self.workloads.values()))

    def validate(self, *args: Any) -> Args:
        if self.validator:
            return blaming_the_input(self.validator, *args)
        return tuple([p.type.validate(p.name, value) for p, value in zip(self.parameters, args, strict=True)])

    def as_arrays(self, *args: Any) -> Args:
        """Return the input for every backend but plain Python. The asv suite calls this at old commits too."""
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
        """Return the length of the first list or string, or else the first number."""
        if self.sizer:
            return self.sizer(*args)
        lengths = (len(value) for value in args if isinstance(value, list | str))
        return next(lengths, next((abs(value) for value in args if isinstance(value, int)), 1))

    def order(self, *args: Any) -> Any:
        """Return a sort key that puts the smallest input first."""
        if self.sort_key:
            return self.sort_key(*args)
        return tuple(p.type.order(value) for p, value in zip(self.parameters, args, strict=True))


def blaming_the_input(function: Callable[..., Read], *args: Any) -> Read:
    """Call a problem's own reader, and turn the plain ValueError that it refuses input with into BadInput."""
    try:
        return function(*args)
    except BadInput:
        raise
    except ValueError as error:
        raise BadInput(error) from None
