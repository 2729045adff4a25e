"""Find out whether this worker can be forked. A fork has none of its threads, and would wait for them for ever."""

import os
import sys
import warnings
from contextlib import suppress

from maskbench.system.usage import has_threads


def is_fork_safe() -> bool:
    """Return whether a fork is known to work as this process does."""
    if _numba_has_a_thread_pool():
        return False
    if has_threads(os.getpid()):
        _stop_threads_that_expect_a_fork()
    return not has_threads(os.getpid())


def _numba_has_a_thread_pool() -> bool:
    """Return whether Numba has compiled a parallel loop. From then on it aborts a fork, even with no thread started."""
    with suppress(KeyError, AttributeError, ValueError):
        return bool(sys.modules["numba"].threading_layer())
    return False


def _stop_threads_that_expect_a_fork() -> None:
    """Make a fork that ends at once. OpenBLAS stops its threads for any fork, and starts them again when needed."""
    with warnings.catch_warnings(action="ignore"):
        if (pid := os.fork()) == 0:
            os._exit(0)
    os.waitpid(pid, 0)
