"""Stand for a problem's functions in maskbench's process, while they stay in the problem's own."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

from maskbench.contract import Judge, Method, Problem, Workload
from maskbench.contract.problem import anything, with_lengths

_DEFAULTS = (tuple, anything, with_lengths)  # these are our own, and are recognised by their identity
_SHOWN_AS = {
    "draw": "generate",
    "draw_allowed": "generate",
    "inputs": "making the inputs",
    "compare_calls": "comparing two answers",
    "varying_values": "comparing two answers",
    "time_looks": "comparing two answers",
    "compare_inputs": "comparing two inputs",
}


@dataclass(frozen=True)
class Handle:
    """Names one of the functions that a problem's process keeps."""

    index: int
    field: str  # that held it

    @property
    def shown_name(self) -> str:
        """Return what the problem's author would call it."""
        return _SHOWN_AS.get(self.field, self.field)


def swap_functions(value: Any, swap: Callable[[str, Any], Any], field: str = "") -> Any:
    """Return a copy of a problem in which `swap(field, function)` stands for each function or handle."""
    if isinstance(value, Problem | Judge | Method | Workload):
        return replace(value, **{f.name: swap_functions(getattr(value, f.name), swap, f.name) for f in fields(value)})
    if isinstance(value, dict):
        return {key: swap_functions(item, swap) for key, item in value.items()}
    if type(value) is tuple:
        return tuple(swap_functions(item, swap) for item in value)
    is_swapped = isinstance(value, Handle) or (callable(value) and value not in _DEFAULTS)
    return swap(field, value) if is_swapped else value
