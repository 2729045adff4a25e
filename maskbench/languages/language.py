"""What each language's file provides."""

import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.tools import run_tool
from maskbench.contract import Problem

DRIVERS = Path(__file__).with_name("drivers")
BUILD_SECONDS = 120

# A build for timing, or one with sanitizers and counting, whose unset variables hold a pattern or else zeros.
Purpose = Literal["timing", "pattern", "zero"]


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

    @property
    def entry(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


@dataclass
class Outline:
    """What a file defines."""

    functions: list[Function] = field(default_factory=list)
    main: str | None = None  # the entry of the whole program, if the file can be one
    mistakes: int = 0  # places that do not parse
    redirects_at: int | None = None  # a line that always swaps standard input or output for a file

    def function(self, problem: Problem, entrant: Entrant) -> Function:
        arity = len((entrant.other_method(problem) or problem).parameters)
        named = (each for each in self.functions if each.entry == entrant.entry and arity in each.arities)
        return next(named, Function(entrant.entry, range(0)))


class Language(NamedTuple):
    name: str  # in lower case, as a backend's is
    suffixes: tuple[str, ...]
    outline: Callable[[str], Outline]
    build: Callable[[Problem, Entrant], Entrant]  # fills in how to run it, or raises WillNotBuild
    build_sanitized: Callable[[Problem, Entrant, Purpose, bool], Entrant] | None = None  # and whether it counts calls


def find_tool(names: Sequence[str], to_install: str) -> str:
    if found := next(filter(None, map(shutil.which, names)), None):
        return str(Path(found).absolute())
    raise Unsupported(f"{names[0]} was not found: install {to_install}")


@cache
def version_of(*command: str) -> tuple[int, ...]:
    """The first number with a point in it that the command prints."""
    found = re.search(r"(\d+(\.\d+)+)", re.sub(r"^\S+ \(.*?\)", "", run_tool(command, BUILD_SECONDS)[1]))
    return tuple(map(int, found[1].split("."))) if found else ()


def toolchain_text(name: str, version: tuple[int, ...]) -> str:
    return f"{name} {'.'.join(map(str, version))}".strip()


def compile_with(entrant: Entrant, command: Sequence[str | Path], variables: Mapping[str, str] = {}) -> None:
    has_built, output = run_tool(command, BUILD_SECONDS, entrant.scratch, variables)
    if not has_built:
        output = output.replace(f"{entrant.scratch}/", "").replace(f"{DRIVERS}/", "")
        raise WillNotBuild("\n".join(line[:300] for line in output.splitlines()[:20]))
