"""Something that can be checked and raced: a variant, a problem's reference, or a user's file or function."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from maskbench.catalogue.header import Header
from maskbench.catalogue.policy import VARIANT, Policy
from maskbench.contract import Args, Method, Problem

Form = Literal["variant", "function", "callable", "program"]
Layout = Literal["as the problem writes it", "a value on each line", "all on one line"]


@dataclass(frozen=True)
class Entrant:
    name: str
    path: Path
    source: str
    header: Header
    policy: Policy = VARIANT
    form: Form = "variant"
    entry: str = "solve"  # or Solution.method
    scratch: Path | None = None  # a folder for whatever a user's file builds or caches
    layout: Layout = "as the problem writes it"  # of a program's input
    alternatives: tuple["Entrant", ...] = ()  # other ways to read a user's file, not yet built
    compiler: tuple[str, ...] = ()  # with the flags that the file needed
    toolchain: str = ""  # its name and version
    command: tuple[str, ...] = ()  # runs whatever is not Python in the worker itself
    sanitized: "Entrant | None" = None  # the same file under the sanitizers, if that was built alongside
    has_jit: bool = False  # it stays running, and forgets the file's state when asked
    pickled: bytes | None = None  # a function that was passed to `compare`
    checkout: Path | None = None  # another commit's tree, whose own maskbench builds and imports this variant
    fault: str | None = None  # why it cannot be loaded
    is_supported: bool = True  # or else the fault is that a language or a toolchain is missing

    @property
    def identity(self) -> tuple[Path, str]:
        """The same for one entered twice, which cannot verify itself."""
        return self.path, self.name if self.pickled else self.entry

    @property
    def in_python(self) -> bool:
        """Whether its calls can be watched by Python's profiler."""
        return self.header.backend == "python" and not self.header.requires and not self.command

    @property
    def takes_arrays(self) -> bool:
        return self.form == "variant" and self.header.backend != "python"

    @property
    def is_program(self) -> bool:
        return self.form == "program"

    def other_method(self, problem: Problem) -> Method | None:
        """The judge's method that it has, if that does not take the problem's own arguments."""
        name = self.entry.rpartition(".")[2]
        return next((method for method in problem.judge.other_methods if method.name == name), None)

    def is_meant_for(self, problem: Problem, args: Args) -> bool:
        method = self.other_method(problem)
        return method is None or method.allows(*args)

    def owed_answer(self, problem: Problem, exact: Any, got: Any) -> Any:
        """Where the judge has a modulus, a program owes the remainder, and a user's function may give either."""
        modulus = problem.judge.modulus
        if not modulus or not self.policy.is_judged or type(exact) is not int:
            return exact
        return exact % modulus if self.is_program or (type(got) is int and 0 <= got < modulus) else exact
