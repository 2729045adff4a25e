"""Load an entrant and call it. There is a runner for each kind of Runnable."""

from collections.abc import Callable
from typing import Any, NamedTuple

from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import Probe


class Runner(NamedTuple):
    """The functions that call one entrant, once it is loaded."""

    # Takes a payload, whether to run a file's top level again first, and the probe to make the call under.
    run: Callable[[Any, bool, Probe], Outcome]
    is_bare_call: bool = False  # the probe is given the entrant's own function, and the answer is as that returned it
    run_top_level: Callable[[], None] = lambda: None  # of a file, for the calls that share its state
    run_here: Callable[[Any], object] | None = None  # for its compiling, if `run` would do that in another process
