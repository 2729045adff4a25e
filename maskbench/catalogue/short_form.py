"""Make a Problem of a reference, a generator and sizes, whether they come from a file or from `compare`."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, get_type_hints

from maskbench.catalogue.blame import blaming_the_problem, definition_of, place_text
from maskbench.contract import Args, Judge, Parameter, Problem, Workload
from maskbench.contract.annotations import type_from
from maskbench.contract.drawing import Recipe, draw
from maskbench.contract.problem import Reference
from maskbench.contract.sizes import MOST_DEPTH, excess_in
from maskbench.contract.values import ListOf, ValueType, as_lists
from maskbench.text.errors import BadInput, ProblemError
from maskbench.text.wording import excerpt

INPUTS_AT_EACH_SIZE = 3
MOST_SIZES = 100
_REQUIRED = ("reference", "generate", "SIZES")
_ARITIES = {"generate": ("size", "rng"), "accepts": ("args", "got", "expected")}


def place_of(function: Any) -> str:
    return place_text(*definition_of(function))


def require_parameters(name: str, function: Any, wanted: Sequence[str], usual_place: str = "") -> None:
    try:
        inspect.signature(function).bind(*wanted)
    except TypeError:
        place = place_of(function) if callable(function) else usual_place
        raise ProblemError(f"{name} must be a function of ({', '.join(wanted)})", place) from None
    except ValueError:
        pass  # a built-in function, whose parameters cannot be seen


def checked_sizes(name: str, sizes: Any, place: str = "") -> tuple[int, ...]:
    listed = as_lists(sizes)
    found = tuple(listed[: MOST_SIZES + 1]) if isinstance(listed, list | tuple | range) else ()
    are_whole = bool(found) and all(type(size) is int for size in found)
    if not are_whole or len(found) > MOST_SIZES or any(a >= b for a, b in pairwise((0, *found))):
        wanted = f"1 to {MOST_SIZES} rising whole numbers from 1 up, such as (4, 8, 12)"
        raise ProblemError(f"{name} must be {wanted}, not {excerpt(sizes)}", place)
    return found


def generated_workloads(generate: Callable[[int, Random], Args], sizes: tuple[int, ...]) -> dict[str, Workload]:
    def inputs(size: int) -> list[Args]:
        return [draw(generate, Recipe(size, seed)).args for seed in range(INPUTS_AT_EACH_SIZE)]

    description = f"{INPUTS_AT_EACH_SIZE} seeded inputs from the generator at each size."
    return {"generated": Workload(description, inputs, sizes, sizes, sizes[-1])}


def checked_generator(generate: Any, as_arguments: Callable[[Any], Args]) -> Callable[[int, Random], Args]:
    def generate_arguments(size: int, rng: Random) -> Args:
        with blaming_the_problem(f"at size {size}, generate", place_of(generate)):
            made = generate(size, rng)
        try:
            return as_arguments(made)
        except BadInput as error:
            cause = f"at size {size}, generate returned {excerpt(made)}, but {error}"
            raise ProblemError(cause, place_of(generate)) from None

    return generate_arguments


def problem_from_module(module: ModuleType, path: Path, source: str) -> Problem:
    def place_of_name(name: str) -> str:
        found = re.search(rf"^(def )?{name}\b", source, re.MULTILINE)
        return place_text(path, source.count("\n", 0, found.start()) + 1 if found else None)

    parts = vars(module)
    if missing := [name for name in _REQUIRED if name not in parts]:
        raise ProblemError(f"it lacks {' and '.join(missing)}; `maskbench init` writes a starter", place_text(path))
    parameters, answer = _signature(parts["reference"], place_of_name("reference"))
    for name, wanted in {**_ARITIES, "as_stdin": [p.name for p in parameters]}.items():
        if name in parts:
            require_parameters(name, parts[name], wanted, place_of_name(name))
    generate = checked_generator(parts["generate"], partial(_as_arguments, parameters))
    examples = _examples(parts.get("EXAMPLES", ()), parameters, answer, place_of_name("EXAMPLES"))
    title, _, statement = inspect.cleandoc(module.__doc__ or "").partition("\n\n")
    problem = Problem(
        title=path.parent.name if path.name == "problem.py" else path.stem,
        statement=" ".join(f"{title} {statement}".split()),
        parameters=parameters,
        answer=answer,
        workloads=generated_workloads(generate, checked_sizes("SIZES", parts["SIZES"], place_of_name("SIZES"))),
        oracle=parts["reference"],
        accepts=parts.get("accepts"),
        example=next(iter(examples), None),
        edge_cases=lambda: examples,
        generate=generate,
        reference=Reference(path, definition_of(parts["reference"])[1]),
    )
    if "as_stdin" not in parts:
        return problem
    return replace(problem, judge=Judge(as_stdin=partial(_as_text, parts["as_stdin"])))


def _signature(reference: Any, place: str) -> tuple[tuple[Parameter, ...], ValueType]:
    with blaming_the_problem("reading the annotations of reference", place):
        hints, signature = get_type_hints(reference), inspect.signature(reference)

    def type_of(name: str, what: str) -> ValueType:
        if name not in hints:
            raise ProblemError(f"{what} of reference has no annotation, such as int or list[int]", place)
        if (kind := type_from(hints[name])) is None:
            wanted = "int, bool, str, or a list of those such as list[int]"
            raise ProblemError(
                f"{what} of reference must be {wanted}, not {inspect.formatannotation(hints[name])}", place
            )
        if isinstance(kind, ListOf) and kind.depth >= MOST_DEPTH:
            raise ProblemError(f"{what} of reference must be nested less than {MOST_DEPTH} deep", place)
        return kind

    # One with a default is the reference's own business, as a memo or a starting depth is.
    names = [name for name, each in signature.parameters.items() if each.default is each.empty]
    if not names:
        raise ProblemError("reference takes no arguments", place)
    parameters = tuple(Parameter(name, type_of(name, f"the parameter {name}")) for name in names)
    return parameters, type_of("return", "the result")


def _as_arguments(parameters: tuple[Parameter, ...], made: Any) -> Args:
    """A lone argument may come without a tuple round it."""
    is_wrapped = isinstance(made, tuple) and len(made) == 1
    values = (made,) if len(parameters) == 1 and not is_wrapped else made
    if not isinstance(values, tuple | list) or len(values) != len(parameters):
        raise BadInput(f"reference takes {len(parameters)} arguments ({', '.join(p.name for p in parameters)})")
    if excess := excess_in(values):
        raise BadInput(f"the arguments may not have {excess}")
    try:
        return tuple(as_lists(p.type.validate(p.name, value)) for p, value in zip(parameters, values, strict=True))
    except BadInput:
        if len(parameters) == 1 and isinstance(made, tuple) and len(made) > 1:
            raise BadInput(f"that is {len(made)} arguments, and reference takes 1 ({parameters[0].name})") from None
        raise


def _examples(listed: Any, parameters: tuple[Parameter, ...], answer: ValueType, place: str) -> list[tuple[Args, Any]]:
    if not isinstance(listed, list | tuple) or not all(isinstance(p, list | tuple) and len(p) == 2 for p in listed):
        raise ProblemError("EXAMPLES must be a list of pairs: the arguments, and the answer", place)
    try:
        return [(_as_arguments(parameters, args), answer.validate("the answer", result)) for args, result in listed]
    except BadInput as error:
        raise ProblemError(f"in EXAMPLES, {error}", place) from None


def _as_text(as_stdin: Callable[..., Any], *args: Any) -> str:
    text = as_stdin(*args)
    if not isinstance(text, str):
        raise ProblemError(f"as_stdin must return a string, not {excerpt(text)}", place_of(as_stdin))
    return text
