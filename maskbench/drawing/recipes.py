"""Run a problem's generator on random choices that are recorded, so that they can be replayed and changed.

Whatever the choices are, the input is one that the generator could have made. The idea is Hypothesis's.
"""

from typing import Literal, NamedTuple, get_args

from maskbench.contract.values import Args

Style = Literal[
    "uniform", "small", "extreme", "narrow", "few", "sparse", "dense", "repeating", "rising", "falling", "mixed"
]
ALL_STYLES: tuple[Style, ...] = get_args(Style)
STYLES = ALL_STYLES[:4]  # these leave floats uniform, and so make no input on which rounding decides the answer


class Recipe(NamedTuple):
    """All that decides one generated input. The choices are used first, and the seed and style decide the rest."""

    size: int
    seed: int = 0
    style: Style = "uniform"
    choices: tuple[int, ...] = ()
    toward: tuple[float, ...] = ()  # values that the generator is steered to, wherever it could have chosen one
    is_recorded: bool = False  # its choices are wanted back, which is slow for a large input


class Drawn(NamedTuple):
    args: Args
    choices: tuple[int, ...]
    bounds: tuple[int, ...]  # each choice is below its bound


class Batch(NamedTuple):
    drawn: list[Drawn | None]  # None where the judge does not allow the input, or the generator failed
    cpu_seconds: float
