"""What a bench file declares: jobs, and the arguments of their calls. docs/history.md describes each part."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from random import Random
from typing import Any

from maskbench.comparing import Tolerance

Function = Callable[..., Any]
Functions = Iterable[Function] | Mapping[str, Function]
Inputs = Mapping[str, Any] | Sequence[Any]
Raises = type[BaseException] | tuple[type[BaseException], ...]


class Keywords(dict[str, Any]):
    """The keyword arguments of a call. They travel as its last argument."""


class Arguments(tuple[Any, ...]):
    """One call's arguments, as `args` makes them."""


def args(*positional: Any, **keywords: Any) -> Arguments:
    """Return one call's arguments, with keywords, for `inputs` or for a generator to return."""
    return Arguments((*positional, Keywords(keywords)) if keywords else positional)


def split_keywords(arguments: tuple[Any, ...]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    if arguments and type(arguments[-1]) is Keywords:
        return arguments[:-1], dict(arguments[-1])
    return arguments, {}


@dataclass(frozen=True)
class Job:
    """Functions that do the same work, with their inputs: either `generate` and `sizes`, or `inputs`.

    `factor` is the slowdown that the gate allows it. `check=False` says that it has no answer, and is only timed.
    The rest are as for `compare`.
    """

    functions: Function | Functions
    _: KW_ONLY
    generate: Callable[[int, Random], Any] | None = None
    sizes: Sequence[int] | None = None
    inputs: Inputs | None = None
    reference: Function | None = None
    accepts: Callable[[tuple[Any, ...], Any, Any], bool] | None = None
    equal: Callable[[Any, Any], bool] | None = None
    tolerance: Tolerance | None = None
    raises: Raises = ()
    strict: bool = False
    factor: float | None = None
    check: bool = True
