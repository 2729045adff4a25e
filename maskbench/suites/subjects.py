"""What the two kinds of suite share: a benchmark that has been set up, its answer, and the job that lists them."""

import io
import pickle
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from maskbench.loading.short_form import build_problem
from maskbench.loading.signatures import untyped_signature
from maskbench.problems.loaded import FunctionCode, LeftUnrun, LoadedProblem
from maskbench.suites.streams import written_to
from maskbench.transport.pickling import dumps

_MOST_ITEMS = 1000  # of an iterator, which the benchmark may have left unfinished because it never ends


class Collected(NamedTuple):
    answer: Any  # None if it has none
    spoils_its_state: bool  # so that a second call would not do the same work


class Subject(NamedTuple):
    """A benchmark whose set-up has been run."""

    call: "partial[Any]"  # as its own tool would time it
    suite: Path  # the file or folder that holds the suite's own code
    collect: Callable[[], Collected]  # the same work, for its answer


Use = Callable[[Subject], None]
SetUp = Callable[[str, Use], None]  # sets up the benchmark of this name, hands it on, and tears it down afterwards


@dataclass(frozen=True)
class SuiteModule:
    """One file of a suite."""

    top: Path  # of the checkout to find it in

    def load(self, then: Callable[[SetUp], None]) -> None:
        """Import it as its own tool would. Its benchmarks can be set up until `then` returns."""
        raise NotImplementedError


def suite_problem(name: str, functions: Iterable[FunctionCode], left_unrun: Iterable[LeftUnrun]) -> LoadedProblem:
    """Return the job for a suite. Its benchmarks make their own inputs, so it has one input, which is empty."""
    problem = build_problem(name, {"INPUTS": {"": ()}}, untyped_signature(lambda: None))
    return replace(problem, name=name, functions=tuple(functions), left_unrun=tuple(left_unrun), answers="collected")


def seed_generators() -> None:
    """Seed the global generators, so that a set-up which draws from them makes the same data on both sides."""
    random.seed(0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(0)
    elif _SeedsNumPy not in sys.meta_path:
        sys.meta_path.insert(0, _SeedsNumPy)


class _SeedsNumPy:
    """Seeds NumPy's generator when that is imported. To import it ourselves would slow every fork of any suite."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "numpy.random" or not (spec := PathFinder.find_spec(name, path)) or not spec.loader:
            return None
        run_module = spec.loader.exec_module

        def run_and_seed(module: ModuleType) -> None:
            run_module(module)
            module.seed(0)

        vars(spec.loader)["exec_module"] = run_and_seed
        return spec


def to_keep(value: Any) -> Any:
    """Return the value in a form that can be compared on another side, or None if it has none.

    Of one that cannot be copied, such as a console with a lock, that is what was written to its streams in memory.
    """
    with suppress(Exception):
        if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
            value = list(islice(value, _MOST_ITEMS))
        if not isinstance(value, io.IOBase):
            pickle.loads(dumps(value))
            return value
    return written_to(value) or None
