"""Find which of the user's compiled files an address in this process lies in."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from importlib.machinery import ExtensionFileLoader
from typing import Any, NamedTuple

from maskbench.contract import Args
from maskbench.profiling.in_worker import numba_lines
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Probe
from maskbench.system.blame import is_users_file


class Address(NamedTuple):
    file: str  # an extension module, or an object file of Numba's
    offset: int


class CompiledCode(NamedTuple):
    has_numba: bool
    has_extensions: bool  # of the user's own


class _Loaded(ctypes.Structure):
    """What `dladdr` says of an address."""

    _fields_ = (("file", ctypes.c_char_p), ("base", ctypes.c_size_t), ("_symbol", ctypes.c_size_t * 2))


def _own_extensions() -> set[str]:
    specs = (getattr(module, "__dict__", {}).get("__spec__") for module in sys.modules.copy().values())
    files = (spec.origin for spec in specs if spec and isinstance(spec.loader, ExtensionFileLoader))
    return set(filter(is_users_file, files))


def seeing_compiled_code() -> Probe:
    """Return a probe that makes no call, and sees what kinds of compiled code have been imported."""

    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        return Outcome(answer=[None], seen=CompiledCode("numba" in sys.modules, bool(_own_extensions())))

    return probe


def address_finder() -> Callable[[int], Address | None]:
    """Return a function that places an address in the user's own code, and gives None for any other."""
    extensions, objects = cache(_own_extensions), cache(numba_lines.loaded_objects)

    @cache
    def find(address: int) -> Address | None:
        if ctypes.pythonapi.dladdr(ctypes.c_void_p(address), ctypes.byref(loaded := _Loaded())):
            file = loaded.file.decode(errors="surrogateescape")
            return Address(file, address - loaded.base) if file in extensions() else None
        return next((Address(file, address - span.start) for file, span in objects().items() if address in span), None)

    return find
