"""The one builder of a Problem from a generator and sizes, whether they come from a file or from `compare`."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from random import Random
from typing import Any

from maskbench.comparing.tolerance import checked_tolerance
from maskbench.contract import Args, Judge, Workload
from maskbench.contract.jobs import Arguments
from maskbench.contract.values import as_lists
from maskbench.drawing.generators import draw
from maskbench.drawing.recipes import Recipe
from maskbench.loading.signatures import Signature
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.blame import blaming_the_problem, place_of
from maskbench.text.errors import BadInput, ProblemError
from maskbench.text.wording import excerpt
from maskbench.transport.records import class_name

INPUTS_AT_EACH_SIZE = 3
MOST_SIZES = 100
_PARAMETERS = {"generate": ("size", "rng"), "accepts": ("args", "got", "expected"), "equal": ("got", "expected")}


def build_problem(
    title: str, parts: Mapping[str, Any], signature: Signature, place_of_part: Callable[[str], str] = lambda name: ""
) -> LoadedProblem:
    """Build a problem from parts that are named as in a problem's file. It needs `generate` and SIZES, or INPUTS."""
    has_named_inputs = parts.get("INPUTS") is not None
    if has_named_inputs != (parts.get("generate") is None) or (has_named_inputs and parts.get("SIZES") is not None):
        raise ProblemError("give either generate and sizes, or inputs", place_of_part("INPUTS"))
    if len(rules := [name for name in ("TOLERANCE", "equal", "accepts") if parts.get(name) is not None]) > 1:
        raise ProblemError(f"give only one of {' and '.join(rules)}", place_of_part(rules[0]))
    for name, wanted in {**_PARAMETERS, "as_stdin": [p.name for p in signature.parameters]}.items():
        if parts.get(name) is not None:
            _require_parameters(name, parts[name], wanted, place_of_part(name))
    examples = _examples(parts.get("EXAMPLES", ()), signature, place_of_part("EXAMPLES"))
    if has_named_inputs:
        generate, workloads = None, _named_workloads(parts["INPUTS"], signature, place_of_part("INPUTS"))
    else:
        generate = partial(_generate_arguments, parts["generate"], place_of(parts["generate"]), signature)
        workloads = _generated_workloads(generate, checked_sizes("SIZES", parts.get("SIZES"), place_of_part("SIZES")))
    return LoadedProblem(
        title=title,
        statement=" ".join((parts.get("__doc__") or "").split()),
        parameters=signature.parameters,
        answer=signature.answer,
        workloads=workloads,
        has_named_inputs=has_named_inputs,
        size_name="" if has_named_inputs else "size",
        reference=parts.get("reference"),
        accepts=parts.get("accepts"),
        equal=parts.get("equal"),
        tolerance=checked_tolerance("TOLERANCE", parts.get("TOLERANCE"), place_of_part("TOLERANCE")),
        raises=checked_raises("RAISES", parts.get("RAISES"), place_of_part("RAISES")),
        example=next(iter(examples), None),
        edge_cases=lambda: examples,
        generate=generate,
        draw=partial(draw, generate) if generate else None,
        judge=Judge(as_stdin=partial(_as_text, parts["as_stdin"])) if parts.get("as_stdin") else Judge(),
    )


def _generated_workloads(generate: Callable[[int, Random], Args], sizes: tuple[int, ...]) -> dict[str, Workload]:
    def inputs(size: int) -> list[Args]:
        return [draw(generate, Recipe(size, seed)).args for seed in range(INPUTS_AT_EACH_SIZE)]

    description = f"{INPUTS_AT_EACH_SIZE} seeded inputs from the generator at each size."
    return {"generated": Workload(description, inputs, sizes, sizes, sizes[-1])}


def _named_workloads(inputs: Any, signature: Signature, place: str) -> dict[str, Workload]:
    """Return a workload for each input. Those in a list are named by their places, from 1."""
    if isinstance(inputs, list | tuple) and not isinstance(inputs, Arguments):
        inputs = {f"input {number}": each for number, each in enumerate(inputs, 1)}
    if not (isinstance(inputs, Mapping) and inputs):
        wanted = "a dict by name or a list, with the arguments of one call in each item"
        raise ProblemError(f"inputs must be {wanted}, not {excerpt(inputs)}", place)
    workloads = {}
    for name, given in inputs.items():
        try:
            workloads[str(name)] = named_workload(signature.as_arguments(given))
        except BadInput as error:
            raise ProblemError(f"the input {name} is {excerpt(given)}, but {error}", place) from None
    return workloads


def named_workload(args: Args) -> Workload:
    return Workload("", lambda size: [args], (1,), (1,), 1)


def _require_parameters(name: str, function: Any, wanted: Sequence[str], usual_place: str) -> None:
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


def checked_raises(name: str, given: Any, place: str = "") -> tuple[str, ...]:
    """Return the names of the classes that were given, as one class or a tuple of them."""
    classes = () if given is None else given if isinstance(given, tuple | list) else (given,)
    if not all(isinstance(each, type) and issubclass(each, BaseException) for each in classes):
        raise ProblemError(f"{name} must be a class of exception or a tuple of them, not {excerpt(given)}", place)
    return tuple(map(class_name, classes))


def _generate_arguments(generate: Any, place: str, signature: Signature, size: int, rng: Random) -> Args:
    with blaming_the_problem(f"at size {size}, generate", place):
        made = generate(size, rng)
    try:
        return signature.as_arguments(made)
    except BadInput as error:
        cause = f"at size {size}, generate returned {excerpt(made)}, but {error}"
        raise ProblemError(cause, place) from None


def _examples(listed: Any, signature: Signature, place: str) -> list[tuple[Args, Any]]:
    if not isinstance(listed, list | tuple) or not all(isinstance(p, list | tuple) and len(p) == 2 for p in listed):
        raise ProblemError("EXAMPLES must be a list of pairs: the arguments, and the answer", place)
    try:
        return [(signature.as_arguments(args), signature.answer.validate("the answer", got)) for args, got in listed]
    except BadInput as error:
        raise ProblemError(f"in EXAMPLES, {error}", place) from None


def _as_text(as_stdin: Callable[..., Any], *args: Any) -> str:
    text = as_stdin(*args)
    if not isinstance(text, str):
        raise ProblemError(f"as_stdin must return a string, not {excerpt(text)}", place_of(as_stdin))
    return text
