"""What a short problem's functions take and give: the types that its reference states, or else any values."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, get_type_hints

from maskbench.contract import Args, Parameter
from maskbench.contract.jobs import Arguments
from maskbench.contract.values import ListOf, ValueType, as_lists
from maskbench.loading.annotations import type_from
from maskbench.system.blame import blaming_the_problem
from maskbench.text.errors import BadInput, ProblemError
from maskbench.transport.bounds import MOST_DEPTH, excess_in


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    answer: ValueType
    as_arguments: Callable[[Any], Args]  # of what a generator returns; a lone argument may lack the tuple round it


def typed_signature(reference: Any, place: str) -> Signature:
    with blaming_the_problem("reading the annotations of reference", place):
        hints, signature = get_type_hints(reference), inspect.signature(reference)

    def type_of(name: str, what: str) -> ValueType:
        if name not in hints:
            raise ProblemError(f"{what} of reference has no annotation, such as int or list[int]", place)
        if (kind := type_from(hints[name])) is None:
            wanted = "int, float, bool, str, or a list or tuple of those such as list[int]"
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
    return Signature(parameters, type_of("return", "the result"), partial(_typed_arguments, parameters))


def _typed_arguments(parameters: tuple[Parameter, ...], made: Any) -> Args:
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


def untyped_signature(function: Any) -> Signature:
    return Signature((), ValueType(), partial(_untyped_arguments, _arity(function)))


def _arity(function: Any) -> range | None:
    """Return how many arguments the function can take, where that can be seen."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    positional = [each for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    if any(each.kind is each.VAR_POSITIONAL for each in parameters):
        return None
    return range(sum(each.default is each.empty for each in positional), len(positional) + 1)


def _untyped_arguments(arity: range | None, made: Any) -> Args:
    if isinstance(made, Arguments):
        return tuple(made)
    takes_one = arity is None or 1 in arity
    is_one_record = hasattr(made, "_fields") and arity == range(1, 2)
    is_several = (isinstance(made, tuple) and not is_one_record) or (isinstance(made, list) and not takes_one)
    args = tuple(made) if is_several else (made,)
    if arity is not None and len(args) not in arity:
        count = f"{arity.start} {'argument' if arity.start == 1 else 'arguments'}"
        advice = ". To pass a tuple as one, return (that_tuple,)" if takes_one else ""
        raise BadInput(f"the functions take {count}{advice}")
    return args
