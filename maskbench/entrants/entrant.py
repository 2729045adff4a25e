"""Something that can be checked and raced: a variant, a problem's reference, or a user's file or function."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from maskbench.catalogue.header import Header
from maskbench.contract import Args
from maskbench.entrants.policy import FUNCTION, Policy
from maskbench.entrants.runnables import Benchmark, PickledFunction, Runnable, Unrunnable
from maskbench.problems.loaded import FunctionCode, LoadedProblem
from maskbench.system.environment import Environment

Fill = Literal["pattern", "zero"]  # what a sanitized build leaves in memory that was never set
Special = Fill | Literal["samples", "counts"]  # a build that is not for timing: sanitized, or for a profile


class UsersFile(NamedTuple):
    """What its language found out about a user's file, and can still build from it."""

    form: Literal["function", "program"] | None = None
    read_as: str | None = None  # the form, in words
    toolchain: str = ""  # its name and version
    redirects_at: int | None = None  # a line at which a program always swaps its input or output for a file
    unset_arrays: str = ""  # those declared with no value, in words
    other_forms: Callable[[], Iterable["Entrant"]] | None = None
    built_for: Callable[[Special], "Entrant | None"] | None = None
    line_behind: Callable[[int, str], int | None] | None = None  # a closing brace's line, and the function called there


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    path: Path
    source: str
    header: Header
    policy: Policy
    runnable: Runnable
    file: UsersFile = UsersFile()  # noqa: RUF009 (it is a tuple)
    environment: Environment | None = None  # in place of the problem's
    own_input: Callable[[Args], Args] | None = None  # gives an input as that environment's own code makes it

    @property
    def identity(self) -> Hashable:
        """Return a key that is the same for one entered twice, and for copies of a file.

        These cannot verify each other.
        """
        return self.source if self.file.form and self.source else (self.path, self.runnable)

    @property
    def obstacle(self) -> Unrunnable | None:
        return self.runnable if isinstance(self.runnable, Unrunnable) else None

    @property
    def in_python(self) -> bool:
        """Return whether its calls can be watched by Python's profiler."""
        return self.header.backend == "python" and not self.header.requires

    def environment_for(self, problem: LoadedProblem) -> Environment | None:
        """Return where it runs. A solution file is no part of the problem's project, and runs where maskbench does."""
        return self.environment or (None if self.file.form else problem.environment)

    def owed_answer(self, problem: LoadedProblem, exact: Any, got: Any) -> Any:
        """Return the answer that this entrant should give.

        Where the judge has a modulus, a program owes the remainder, and a user's function may give either.
        """
        modulus = problem.judge.modulus
        if not modulus or not self.policy.is_judged or type(exact) is not int:
            return exact
        return exact % modulus if self.runnable.prints_answer or (type(got) is int and 0 <= got < modulus) else exact


def function_entrant(code: FunctionCode, runnable: Runnable | None = None) -> Entrant:
    runnable = runnable or (Benchmark(code.loader, code.name) if code.is_a_benchmark else PickledFunction(code.loader))
    return Entrant(code.name, code.path, code.source, Header(code.summary), FUNCTION, runnable)
