"""What each language's file provides."""

import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from maskbench.contract import Parameter
from maskbench.entrants.entrant import Special
from maskbench.entrants.runnables import ExternalFunction, ExternalProgram, Runnable
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.tools import run_tool

DRIVERS = Path(__file__).with_name("drivers")
BUILD_SECONDS = 120

Purpose = Literal["timing"] | Special


class WillNotBuild(Exception):
    """The message holds the compiler's output."""


class Unsupported(WillNotBuild):
    """The message names what to install."""


class Function(NamedTuple):
    name: str
    arities: range  # how many of a problem's arguments it can take
    owner: str = ""  # its class
    returns_a_value: bool = True
    is_helper: bool = False  # private, or used by another function that is not main
    types: tuple[str, ...] = ()  # of its parameters and then its result, where a driver must spell them
    declared: tuple[tuple[str, str], ...] = ()  # each parameter's name and type as written, and then "return" and its

    @property
    def entry(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


@dataclass(frozen=True)
class Form:
    """One way that a user's file could be meant: as one of its functions, or as a whole program."""

    path: Path
    source: str
    language: str
    scratch: Path  # a folder for whatever is built
    is_program: bool = True
    entry: str = ""  # the function, or the program's main where its language needs that
    parameters: tuple[Parameter, ...] = ()  # of the function
    separator: str | None = None  # between the values that a program reads
    command: tuple[str, ...] = ()  # the user's own, or else the compiler with the flags that the file needed

    def run_by(self, *command: str, has_jit: bool = False) -> Runnable:
        """Return how to run it in an empty folder.

        As on a judge, it finds no input.txt and overwrites no output.txt.
        """
        if self.is_program:
            return ExternalProgram(self.separator, command=command, folder=self.scratch, has_jit=has_jit)
        return ExternalFunction(self.entry, command=command, folder=self.scratch, has_jit=has_jit)


class Built(NamedTuple):
    form: Form  # with whatever building it found out
    runnable: Runnable
    toolchain: str = ""


@dataclass
class Outline:
    """What a file defines."""

    functions: list[Function] = field(default_factory=list)
    main: str | None = None  # the entry of the whole program, if the file can be one
    mistakes: int = 0  # places that do not parse
    redirects_at: int | None = None  # a line that always swaps standard input or output for a file

    def function(self, form: Form) -> Function:
        named = (each for each in self.functions if each.entry == form.entry and len(form.parameters) in each.arities)
        return next(named, Function(form.entry, range(0)))


class Language(NamedTuple):
    name: str  # in lower case, as a backend's is
    suffixes: tuple[str, ...]
    outline: Callable[[str], Outline]
    build: Callable[[LoadedProblem, Form], Built]  # or it raises WillNotBuild
    build_special: Callable[[LoadedProblem, Form, Purpose, bool], Built] | None = None  # and whether it counts calls
    build_plain: Callable[[Form], tuple[str, ...]] | None = None  # with no driver; it returns the command to run


def find_tool(names: Sequence[str], to_install: str) -> str:
    if found := next(filter(None, map(shutil.which, names)), None):
        return str(Path(found).absolute())
    raise Unsupported(f"{names[0]} was not found: install {to_install}")


@cache
def version_of(*command: str) -> tuple[int, ...]:
    """Return the first number with a point in it that the command prints."""
    found = re.search(r"(\d+(\.\d+)+)", re.sub(r"^\S+ \(.*?\)", "", run_tool(command, BUILD_SECONDS)[1]))
    return tuple(map(int, found[1].split("."))) if found else ()


def toolchain_text(name: str, version: tuple[int, ...]) -> str:
    return f"{name} {'.'.join(map(str, version))}".strip()


def compile_with(form: Form, command: Sequence[str | Path], variables: Mapping[str, str] = {}) -> None:
    has_built, output = run_tool(command, BUILD_SECONDS, form.scratch, variables)
    if not has_built:
        output = output.replace(f"{form.scratch}/", "").replace(f"{DRIVERS}/", "")
        raise WillNotBuild("\n".join(line[:300] for line in output.splitlines()[:20]))
