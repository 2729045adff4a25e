"""Carry the caller's settings to a worker: those that live in its process, and that a new one would not have."""

import gc
import locale
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

Setting = Callable[[], object]  # applies one

_USUAL_ERRORS = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}
_USUAL_PRINTING = {"precision": 8, "suppress": False, "threshold": 1000, "linewidth": 75, "legacy": False}
_USUAL_BITS = 53


def current_settings(with_threads: bool) -> list[Setting]:
    """Return the settings that can change what a function answers, or how long it takes.

    A library's are listed only if they were changed, so that no worker imports a library for nothing.
    """
    return [*_of_python(), *_of_libraries(), *(_of_thread_pools() if with_threads else ())]


def _of_python() -> Iterator[Setting]:
    yield partial(sys.setrecursionlimit, sys.getrecursionlimit())
    yield partial(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
    yield partial(locale.setlocale, locale.LC_ALL, locale.setlocale(locale.LC_ALL))
    yield partial(gc.set_threshold, *gc.get_threshold())
    yield gc.enable if gc.isenabled() else gc.disable
    if decimal := sys.modules.get("decimal"):
        yield partial(decimal.setcontext, decimal.getcontext().copy())


def _of_libraries() -> Iterator[Setting]:
    if np := sys.modules.get("numpy"):
        if np.geterr() != _USUAL_ERRORS and not np.geterrcall():
            yield partial(np.seterr, **np.geterr())
        if not _USUAL_PRINTING.items() <= (printing := np.get_printoptions()).items():
            yield partial(np.set_printoptions, **printing)
    if config := sys.modules.get("pandas._config.config"):
        for name in config._registered_options.keys() - config._deprecated_options.keys():
            # How a notebook shows a frame is none of a function's business, and may hold that notebook's objects.
            is_shown = name.startswith(("display.", "styler.", "plotting."))
            if not is_shown and (value := config.get_option(name)) != config._registered_options[name].defval:
                yield partial(_call, "pandas", "set_option", name, value)
    if (mpmath := sys.modules.get("mpmath")) and mpmath.mp.prec != _USUAL_BITS:
        yield partial(_set_mpmath_bits, mpmath.mp.prec)
    if (jax := sys.modules.get("jax")) and jax.config.jax_enable_x64:
        yield _enable_64_bits_in_jax


def _of_thread_pools() -> Iterator[Setting]:
    if numba := sys.modules.get("numba"):
        with suppress(ValueError):  # its threads have not been started, so their number was never set
            if numba.threading_layer() and numba.get_num_threads() != numba.config.NUMBA_NUM_THREADS:
                yield partial(_call, "numba", "set_num_threads", numba.get_num_threads())
    if torch := sys.modules.get("torch"):
        yield partial(_if_loaded, "torch", "set_num_threads", torch.get_num_threads())
    if threadpoolctl := sys.modules.get("threadpoolctl"):
        limits = {pool["prefix"]: pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
        yield partial(_call, "threadpoolctl", "threadpool_limits", limits)


def _call(module: str, function: str, *args: Any) -> None:
    getattr(__import__(module), function)(*args)


def _if_loaded(module: str, function: str, *args: Any) -> None:
    if module in sys.modules:
        _call(module, function, *args)


def _set_mpmath_bits(bits: int) -> None:
    __import__("mpmath").mp.prec = bits


def _enable_64_bits_in_jax() -> None:
    __import__("jax").config.update("jax_enable_x64", True)
