"""`compare` and `assert_agree`: make a problem and entrants of plain functions, for the one check and race."""

import inspect
import pickle
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from maskbench.api.memos import filled_memos
from maskbench.api.result import Result
from maskbench.catalogue.blame import definition_of
from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.header import Header
from maskbench.catalogue.policy import FUNCTION
from maskbench.catalogue.problems import with_drawing
from maskbench.catalogue.short_form import (
    checked_generator,
    checked_sizes,
    generated_workloads,
    place_of,
    require_parameters,
)
from maskbench.checking.check import DEFAULT_LIMIT, Options, check
from maskbench.contract import Args, Problem
from maskbench.contract.problem import Reference
from maskbench.contract.values import ValueType
from maskbench.racing.race import race, settings_for
from maskbench.report.terminal import verdict_text
from maskbench.text.errors import BadInput
from maskbench.worker.pickling import dumps_with_code
from maskbench.worker.problem_code import supervised

Function = Callable[..., Any]
Functions = Iterable[Function] | Mapping[str, Function]
Generator = Callable[[int, Random], Any]
Accepts = Callable[[tuple[Any, ...], Any, Any], bool]


def compare(
    functions: Functions,
    *,
    generate: Generator,
    sizes: Sequence[int],
    reference: Function | None = None,
    accepts: Accepts | None = None,
    timeout: float = DEFAULT_LIMIT,
) -> Result:
    """Check the functions, then race those that pass. The last of the sizes is ranked.

    `functions` is a list, or a dict by name. `generate(size, rng)` returns a tuple of arguments, for any size from 1
    up. `reference` decides what is right as far as it finishes; past that, or without it, the functions must agree.
    `accepts(args, got, expected)` replaces equality. `timeout` is for one call, in seconds.

    A function that fails is listed in the result with its input. A mistake in the other arguments raises ValueError.
    """
    functions = _by_name(functions)
    for name, function in functions.items():
        for memo in filled_memos(function):
            message = f"{name} keeps answers in {memo}, which is already filled, so its times will be too short"
            warnings.warn(f"{message}: clear {memo} first", stacklevel=2)
    with _field(functions, generate, sizes, reference, accepts, timeout) as (problem, entrants):
        settings = settings_for(full=False, limit=timeout)
        return Result(race([(problem, entrants)], settings))


def assert_agree(
    functions: Functions,
    *,
    generate: Generator,
    sizes: Sequence[int],
    reference: Function | None = None,
    accepts: Accepts | None = None,
    timeout: float = DEFAULT_LIMIT,
) -> None:
    """Check the functions as `compare` does, with no race. Raises AssertionError with a small failing input."""
    __tracebackhide__ = True  # pytest then shows the caller's line
    with _field(functions, generate, sizes, reference, accepts, timeout) as (problem, entrants):
        if len(entrants) == 1 and reference is None:
            raise BadInput("one function has nothing to agree with: add another, or a reference")
        faults = [each for each in check(problem, entrants, Options(timeout)) if each.is_fault]
    if faults:
        raise AssertionError("\n".join(verdict_text(each).removeprefix(each.problem).lstrip() for each in faults))


@contextmanager
def _field(
    functions: Functions,
    generate: Generator,
    sizes: Sequence[int],
    reference: Function | None,
    accepts: Accepts | None,
    timeout: float,
) -> Iterator[tuple[Problem, list[Entrant]]]:
    named = _by_name(functions)
    if not timeout > 0:
        raise BadInput(f"timeout must be above 0, not {timeout}")
    require_parameters("generate", generate, ("size", "rng"))
    if accepts is not None:
        require_parameters("accepts", accepts, ("args", "got", "expected"))
    entrants = [_entrant(name, function) for name, function in named.items()]
    arity = _arity(reference or next(iter(named.values())))
    loader = partial(_problem, generate, checked_sizes("sizes", sizes), accepts, arity)
    pickled = _pickled("generate or accepts", loader, generate, accepts)
    with supervised(pickled, place_of(generate), max(timeout, DEFAULT_LIMIT)) as problem:
        if reference is not None:
            found = Reference(*definition_of(reference), _pickled("reference", reference, reference))
            problem = replace(problem, reference=found)
        yield problem, entrants


def _by_name(functions: Functions) -> dict[str, Function]:
    """Functions that share a name, as lambdas do, are numbered."""
    if isinstance(functions, Mapping):
        named = {str(name): function for name, function in functions.items()}
    else:
        named, times = {}, Counter[str]()
        for function in [functions] if callable(functions) else functions:
            name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
            times[name] += 1
            named[name if times[name] == 1 else f"{name}#{times[name]}"] = function
    if not named or not all(map(callable, named.values())):
        raise BadInput("functions must be a list of functions, or a dict of them by name")
    return named


def _pickled(name: str, value: Any, *functions: Any) -> bytes:
    try:
        return dumps_with_code(value, *functions)
    except (pickle.PicklingError, TypeError) as error:
        raise BadInput(
            f"{name} cannot be sent to another process, since it uses something that cannot be pickled: {error}"
        ) from None


def _entrant(name: str, function: Function) -> Entrant:
    try:
        source = textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):
        source = ""
    header = Header((inspect.getdoc(function) or "Your function.").partition("\n")[0])
    path, pickled = definition_of(function)[0], _pickled(name, function, function)
    return Entrant(name, path, source, header, FUNCTION, "callable", pickled=pickled)


def _arity(function: Function) -> range | None:
    """How many arguments it can take, where that can be seen."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    positional = [each for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    if any(each.kind is each.VAR_POSITIONAL for each in parameters):
        return None
    return range(sum(each.default is each.empty for each in positional), len(positional) + 1)


def _as_arguments(arity: range | None, made: Any) -> Args:
    """A lone argument may come without a tuple round it."""
    is_several = isinstance(made, tuple) or (isinstance(made, list) and arity is not None and 1 not in arity)
    args = tuple(made) if is_several else (made,)
    if arity is not None and len(args) not in arity:
        raise BadInput(f"the functions take {arity.start} {'argument' if arity.start == 1 else 'arguments'}")
    return args


def _problem(generate: Generator, sizes: tuple[int, ...], accepts: Accepts | None, arity: range | None) -> Problem:
    generate = checked_generator(generate, partial(_as_arguments, arity))
    problem = Problem(
        name="functions",
        title="Your functions",
        parameters=(),
        answer=ValueType(),
        workloads=generated_workloads(generate, sizes),
        generate=generate,
        accepts=accepts,
    )
    return with_drawing(problem)
