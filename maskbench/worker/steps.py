"""Count the Python that one call runs. A repeated call that runs less than the first has remembered something."""

import random
import sys
from collections.abc import Callable
from functools import cache
from types import FrameType
from typing import Any

from maskbench.contract import Args
from maskbench.protocol.outcome import Outcome, Steps
from maskbench.protocol.requests import Probe
from maskbench.system.blame import is_users_file
from maskbench.transport import arrivals
from maskbench.worker.probes import timed_and_traced

_MOST_STEPS = 100_000  # tracing is slow, and this many take about a tenth of a second


def counting_steps(own_file: str) -> Probe:
    """Return a probe that counts the steps in the user's code, and the calls of any Python function.

    The entrant's own file counts as the user's even if it is installed.
    """
    is_own = cache(lambda file: file == own_file or is_users_file(file))

    def probe(function: Callable[..., Any], args: Args) -> Outcome:
        own = library = 0

        def on_own_step(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal own
            own += 1
            if own > _MOST_STEPS:
                sys.settrace(None)
            return on_own_step

        def on_call(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal library
            library += 1
            if library > _MOST_STEPS:
                sys.settrace(None)
            return on_own_step if is_own(frame.f_code.co_filename) else None

        _seed()
        misses, lengths = _cache_misses(), list(map(len, arrivals.filled_containers))
        outcome = timed_and_traced(function, args, on_call)
        added = (len(each) - before for each, before in zip(arrivals.filled_containers, lengths, strict=False))
        outcome.steps = Steps(own + _cache_misses() - misses, library, max(added, default=0), len(lengths))
        return outcome

    return probe


def _seed() -> None:
    random.seed(0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(0)


def _cache_misses() -> int:
    """Return the misses of the entrant's caches, since one round a built-in function runs no line of Python."""
    return sum(each.cache_info().misses for each in arrivals.caches)
