"""Call a variant in this process."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from maskbench import catalogue
from maskbench.catalogue.build import refresh_variant
from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.packages import import_from
from maskbench.contract import Args, Problem
from maskbench.contract.resources import OutOfRange
from maskbench.text.errors import BadInput


def import_variant(entrant: Entrant) -> Any:
    """The variant's module, which must be built already."""
    return import_from(entrant.path.parent.parent, f"variants.{entrant.path.stem}")


def native_form(problem: Problem, entrant: Entrant, args: Args) -> Args:
    return problem.as_arrays(*args) if entrant.own and entrant.header.backend != "python" else args


def _load(entrant: Entrant) -> Callable[..., int]:
    if entrant.fault:
        raise BadInput(entrant.fault)
    if not catalogue.is_installed(entrant):
        raise BadInput(f"{entrant.name} needs a package that is not installed: pip install {entrant.header.requires}")
    refresh_variant(entrant.path)
    solve: Callable[..., int] = import_variant(entrant).solve
    return solve


def solver(problem: str, variant: str | None = None) -> Callable[..., int]:
    """A function that validates its input, as lists or arrays, and returns the exact answer.

    With no variant, it tries the problem's defaults, fastest first, until one accepts. It raises ValueError for bad
    input, and OutOfRange, a kind of ValueError, for an answer that it cannot give exactly or within memory.
    """
    name = catalogue.problem_name(problem)
    contract = catalogue.load_problem(name)
    entrants = [catalogue.variant(name, each) for each in (contract.defaults if variant is None else [variant])]
    signature = inspect.Signature(
        [inspect.Parameter(p.name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for p in contract.parameters]
    )
    load = cache(lambda index: _load(entrants[index]))
    load(0)

    def solve(*args: Any, **kwargs: Any) -> int:
        if kwargs or len(args) != len(contract.parameters):
            args = signature.bind(*args, **kwargs).args
        args = contract.validate(*args)
        for index, entrant in enumerate(entrants):
            try:
                return load(index)(*native_form(contract, entrant, args))
            except OutOfRange as error:
                refusal = str(error)
            except MemoryError:
                refusal = "there is not enough memory"
        raise OutOfRange(refusal)

    solve.__doc__ = contract.statement
    solve.__signature__ = signature  # type: ignore[attr-defined]
    return solve
