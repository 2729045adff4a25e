"""Let an entrant recurse as deep as the docs promise."""

import ctypes
import sys
import threading

DEEPEST_RECURSION = 50_000  # as docs/your-solution.md promises
_FRAMES_IN_USE = 200  # more than the worker's own code takes
_TESTED_VERSIONS = ((3, 12), (3, 13))  # the only ones that count calls through C; the workflow tests each
_C_CALLS_A_FRAME = 5  # functools.cache takes three
_INTEGERS_SEARCHED = 24  # the counts lie in the first 60 bytes of the thread's state


def allow_deep_recursion(through_c_too: bool) -> None:
    """Raise Python's limit. Lifting the one on calls through C reaches into CPython, and is only for judges' files."""
    counts_a_level = 2 if sys.version_info < (3, 12) else 1  # there, functools.cache counts as a frame of its own
    sys.setrecursionlimit(counts_a_level * DEEPEST_RECURSION + _FRAMES_IN_USE)
    if through_c_too and sys.implementation.name == "cpython" and sys.version_info[:2] in _TESTED_VERSIONS:
        _lift_the_limit_on_c_calls()
        threading.setprofile(_at_the_start_of_a_thread)


def measure_the_stack_again() -> None:
    """Have Python measure the stack again.

    From 3.14 it does that as it starts, and raises RecursionError at that size.
    """
    if measure_again := getattr(ctypes.pythonapi, "_Py_InitializeRecursionLimits", None):
        measure_again(_thread_state())


def _thread_state() -> "ctypes._Pointer[ctypes.c_int]":
    ctypes.pythonapi.PyThreadState_Get.restype = ctypes.POINTER(ctypes.c_int)
    state: ctypes._Pointer[ctypes.c_int] = ctypes.pythonapi.PyThreadState_Get()
    return state


def _lift_the_limit_on_c_calls() -> None:
    """Raise this thread's limit on calls through C, which with functools.cache allows as few as 500 levels.

    No function sets it. In the thread's state the count follows Python's own limit, which shows where it lies.
    """
    state, limit = _thread_state(), sys.getrecursionlimit()
    for place in range(1, _INTEGERS_SEARCHED):
        frames_left, most_frames, c_calls_left = state[place - 1 : place + 2]
        if most_frames == limit and limit - _FRAMES_IN_USE < frames_left <= limit and 0 < c_calls_left <= 10_000:
            state[place + 1] = _C_CALLS_A_FRAME * DEEPEST_RECURSION
            return


def _at_the_start_of_a_thread(*_: object) -> None:
    sys.setprofile(None)
    _lift_the_limit_on_c_calls()
