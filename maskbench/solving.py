"""Call a variant in this process."""

import inspect
import pickle
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from maskbench.compiling.stale import refresh_variant
from maskbench.contract import ListOf, OutOfRange
from maskbench.contract.values import as_lists
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.runnables import Variant
from maskbench.entrants.variants import variant as find_variant
from maskbench.loading.problem_files import load_problem, optional_part
from maskbench.loading.variant_modules import import_variant
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.blame import blaming_the_problem, place_text
from maskbench.text.errors import BadInput


def _taking_valid_input(problem: LoadedProblem, entrant: Entrant) -> Callable[..., Any]:
    """Return the entrant's function, behind whatever turns validated arguments into the form that it takes."""
    if entrant.obstacle:
        raise BadInput(f"{entrant.name} cannot run: {entrant.obstacle.reason}")
    if not isinstance(variant := entrant.runnable, Variant):
        if not entrant.policy.decides:
            return pickle.loads(entrant.runnable.loader)()  # type: ignore[attr-defined,no-any-return]
        assert problem.reference
        reference = blaming_the_problem("reference", place_text(entrant.path))(problem.reference)
        return lambda *args: reference(*problem.for_python(tuple(map(as_lists, args))))
    refresh_variant(variant.path)
    solve: Callable[..., Any] = import_variant(variant).solve
    if not variant.takes_arrays:
        return lambda *args: solve(*problem.for_python(tuple(map(as_lists, args))))
    if entrant.name in problem.defaults:
        return (lambda *args: solve(*problem.as_arrays(*args))) if _has_arrays(problem) else solve
    # Only a default must take a read-only array. Numba's signatures and Cython's views can refuse one.
    return lambda *args: solve(*map(_writeable, problem.as_arrays(*args)))


def _has_arrays(problem: LoadedProblem) -> bool:
    lists = (p.type for p in problem.parameters if isinstance(p.type, ListOf))
    return bool(problem.array_converter) or any(each.dtype() for each in lists)


def _writeable(value: Any) -> Any:
    return value.copy() if hasattr(value, "flags") and not value.flags.writeable else value


def solver(problem: str, variant: str | None = None) -> Callable[..., Any]:
    """Return a function that validates its input, as lists or arrays, and returns the exact answer.

    With no variant, it tries the problem's defaults, fastest first, until one accepts. It raises ValueError for bad
    input, and OutOfRange, a kind of ValueError, for an answer that it cannot give exactly or within memory.
    """
    return solver_for(load_problem(problem), variant)


def solver_for(
    problem: LoadedProblem, variant: str | None = None, say: Callable[[str], None] | None = None
) -> Callable[..., Any]:
    """Return the solver. A default that is not installed is named to `say` in its turn, or else in a refusal."""
    defaults = problem.defaults or (["reference"] if problem.has_general_reference else [])
    entrants = [find_variant(problem, each) for each in (defaults if variant is None else [variant])]
    if not entrants:
        raise BadInput(f"{problem.name} has no default variant: name one")
    signature = inspect.Signature(
        [inspect.Parameter(p.name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for p in problem.parameters]
    )
    load = cache(lambda index: _taking_valid_input(problem, entrants[index]))
    load(0)

    def solve(*args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != len(problem.parameters):
            args = signature.bind(*args, **kwargs).args
        args = problem.validate(*args)
        refusal = advice = ""
        for index in range(len(entrants)):
            if index and (obstacle := entrants[index].obstacle):
                advice = f"{entrants[index].name} would be tried next, but {obstacle.reason}"
                if say:
                    say(advice)
                continue
            try:
                return load(index)(*args)
            except OutOfRange as error:
                refusal = refusal or str(error)
            except MemoryError:
                refusal = refusal or "there is not enough memory"
        raise OutOfRange(f"{refusal}; {advice}" if advice and not say else refusal)

    solve.__doc__ = problem.statement
    solve.__signature__ = signature  # type: ignore[attr-defined]
    return solve


def explainer_for(problem: LoadedProblem) -> Callable[..., Iterable[str]]:
    """Return the function in explain.py. One that has a parameter named `solve` is given the default solver."""
    explain: Callable[..., Iterable[str]] | None = optional_part(problem, "explain", "explain")
    if explain is None:
        raise BadInput(f"{problem.name} has no --explain")
    return partial(explain, solve=solver_for(problem)) if "solve" in inspect.signature(explain).parameters else explain
