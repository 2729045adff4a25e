"""Compare interchangeable implementations of an algorithm.

The names in __all__ are the whole public Python interface. Each is imported when it is first used.
"""

import importlib
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from maskbench.api.comparisons import assert_agree, compare
    from maskbench.api.result import Comparison, Result, load
    from maskbench.contract.jobs import Job, args
    from maskbench.contract.resources import OutOfRange
    from maskbench.solving import solver

if sys.platform == "win32":
    raise ImportError(
        "maskbench needs Linux or macOS. On Windows, use WSL: https://learn.microsoft.com/windows/wsl/install"
    )

__all__ = [
    "Comparison",
    "Job",
    "OutOfRange",
    "Result",
    "__version__",
    "args",
    "assert_agree",
    "compare",
    "load",
    "solver",
]
__version__ = "2.0.0"

_MODULES = {
    "Job": "contract.jobs",
    "args": "contract.jobs",
    "OutOfRange": "contract.resources",
    "solver": "solving",
    "compare": "api.comparisons",
    "assert_agree": "api.comparisons",
    "Comparison": "api.result",
    "Result": "api.result",
    "load": "api.result",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'maskbench' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"maskbench.{_MODULES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
