"""A problem that has been loaded for a run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from maskbench.comparing import Difference
from maskbench.contract import AnswerMap, Args, Claim, Problem
from maskbench.contract.values import ValueType
from maskbench.drawing.generators import least_size
from maskbench.drawing.recipes import Batch, Drawn, Recipe
from maskbench.problems.left_out import LeftOut, Varying
from maskbench.problems.right_answers import difference_of_typed
from maskbench.problems.same_calls import Compared
from maskbench.system.environment import Environment
from maskbench.transport.answers import readings_of
from maskbench.transport.records import CallRecord
from maskbench.transport.sealed import Sealed

if TYPE_CHECKING:
    from maskbench.entrants.entrant import Entrant

# How closely calls are compared. The gate is strict with the earlier version, and not with a reference.
Level = Literal["rivals", "strict", "gate"]
# A suite promises none, and those that it has are collected in a run that is not timed.
Answers = Literal["returned", "collected", "none"]


class LeftUnrun(NamedTuple):
    name: str
    reason: str
    is_broken: bool  # it is a module that cannot be imported; otherwise it is of a kind that is not ruled on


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
    # These are for a suite's benchmark, whose loader is the pickle of its SuiteModule.
    is_a_benchmark: bool = False
    timeout: float | None = None
    measures_only_memory: bool = False


@dataclass(frozen=True, kw_only=True)
class LoadedProblem(Problem):
    """Adds to what the author declared: where the problem came from, and how its code is reached in this run."""

    name: str = ""
    path: Path | None = None  # its file or folder
    folder: Path | None = None
    environment: Environment | None = None  # that its own code runs in
    reference_code: ReferenceCode | None = None
    reference_program: "Entrant | None" = None  # if the reference is a whole program
    checker: Callable[[str, str, str], Difference | None] | None = None  # of text: the input, an output and the answer
    functions: tuple[FunctionCode, ...] = ()
    draw: Callable[[Recipe], Drawn] | None = None  # runs `generate`
    draw_allowed: Callable[[list[Recipe]], Batch] | None = None  # many at once
    claims: Callable[[], Iterable[Claim]] = tuple
    answer_map: Callable[[], AnswerMap] | None = None

    job_names: tuple[str, ...] = ()  # all those in its file's JOBS
    functions_by_job: tuple[tuple[str, ...], ...] = ()  # their names, for each of those
    left_unrun: tuple[LeftUnrun, ...] = ()  # the parts of a suite that are not among its functions
    factor: float | None = None  # its own, for the gate
    has_named_inputs: bool = False  # each is then a workload of that name, and has the size 1
    answers: Answers = "returned"

    raises: tuple[str, ...] = ()  # the exceptions that are answers, by their classes' names
    level: Level = "rivals"
    threads: int | None = None  # for every library that a user's function calls; None leaves the user's own settings

    # A problem with no types has values that only its own process may open. worker/sealed_problem.py sets these.
    values_folder: Path | None = None  # for the large ones
    compare_calls: Callable[[Args, CallRecord, CallRecord, Varying], Compared] | None = None
    varying_values: Callable[[CallRecord, CallRecord], frozenset[str]] | None = None
    compare_inputs: Callable[[Sealed, Sealed], Difference | None] | None = None
    time_looks: Callable[[Args, Sealed], tuple[float, float]] | None = None
    input_as_code: Callable[[Args], str] | None = None

    @property
    def has_types(self) -> bool:
        """Return whether its values are of the value types, and so can be read from text and sent to any language."""
        return type(self.answer) is not ValueType

    @property
    def has_general_reference(self) -> bool:
        return self.reference_code is not None and self.reference_code.is_general

    @cached_property
    def least_size(self) -> int:
        """Return the least size that its generator can make."""
        return least_size(self.draw, self.first_workload.sizes[0]) if self.draw else 1

    def size_of(self, *args: Any) -> int:
        return 1 if self.has_named_inputs else super().size_of(*args)

    def order(self, *args: Any) -> Any:
        """Return a sort key that puts the smallest input first. Values with no types can be sorted only by size."""
        return super().order(*args) if self.has_types else self.size_of(*args)

    def difference(self, args: Args, got: Any, expected: Any) -> Difference | None:
        """Return None if the answer is right. Where either could be read in several ways, one that is right will do."""
        first = None
        for readings in product(readings_of(got), readings_of(expected)):
            if (found := self._difference_of_readings(args, *readings)) is None:
                return None
            first = first or found
        return first

    def is_right(self, args: Args, got: Any, expected: Any) -> bool:
        return self.difference(args, got, expected) is None

    def _difference_of_readings(self, args: Args, got: Any, expected: Any) -> Difference | None:
        if self.checker:
            return None if got == expected else self.checker(args[0], got, expected)
        if self.compare_calls is None:
            return difference_of_typed(self, args, got, expected)
        if got == expected and not (self.equal or (got.answer and got.answer.holds_the_projects)):
            return None
        key = (repr(args) if self.accepts or got.works_in_place or expected.works_in_place else "", got, expected)
        known = self._compared.setdefault(self.left_out.varying, {})
        if key not in known:  # asking the problem's process is slow, and a race repeats its answers
            known[key] = self.compare_calls(args, got, expected, self.left_out.varying)
        self.left_out.private |= known[key].private
        return known[key].difference

    @cached_property
    def left_out(self) -> LeftOut:
        return LeftOut()

    @cached_property
    def _compared(self) -> dict[Varying, dict[tuple[str, CallRecord, CallRecord], Compared]]:
        return {}


def loaded(declared: Problem) -> LoadedProblem:
    """Return the problem with nothing added to it yet."""
    return LoadedProblem(**{field.name: getattr(declared, field.name) for field in fields(declared)})
