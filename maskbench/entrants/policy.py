"""How each kind of entrant is treated. The stages read these fields, and nothing else about its kind."""

from dataclasses import dataclass, replace
from typing import Literal

# A judge's is deep through functools.cache too, on every version of Python.
Recursion = Literal["the user's", "deep", "a judge's"]


@dataclass(frozen=True)
class Policy:
    shown_as_yours: bool
    decides: bool  # its answer is the right one, and its failure is a mistake in the problem
    verifies_others: bool  # two that agree outweigh any other entrant
    must_be_pure: bool  # exact answer types, the input unchanged, and no state kept
    # It is taken to keep no state, so repeated calls stand for first ones. Two versions of one entrant agree in this.
    is_timed_as_pure: bool
    # It gets the judge's cases and not the problem's own. Past the judge's limits it may fail in any way.
    is_judged: bool
    is_diagnosed: bool  # further runs look for the cause of a failure, and for faults that its answers hide
    is_probed: bool  # it gets thousands of further cases, and slow inputs are looked for
    races_when_slow: bool  # after a time-out, real or projected: its owner came to see how far it gets
    is_earlier: bool  # another entrant's earlier version, whose answers that one is held to unless it is found wrong
    recursion: Recursion
    has_the_users_threads: bool  # or else BLAS and OpenMP get one
    has_three_times: bool  # start-up, first and repeated; of any other entrant only the first call is ranked
    memory: int | None  # None: half of what is available
    load_seconds: float | None  # None: as for a call


VARIANT = Policy(
    shown_as_yours=False,
    decides=False,
    verifies_others=True,
    must_be_pure=True,
    is_timed_as_pure=True,
    is_judged=False,
    is_diagnosed=False,
    is_probed=False,
    races_when_slow=False,
    is_earlier=False,
    recursion="deep",
    has_the_users_threads=False,
    has_three_times=False,
    memory=None,
    load_seconds=120,  # Numba may compile as it loads
)
# It may share the new one's mistakes, so it is asked only after the trusted variants.
EARLIER_VARIANT = replace(VARIANT, verifies_others=False, must_be_pure=False, is_earlier=True)
SOLUTION = Policy(
    shown_as_yours=True,
    decides=False,
    verifies_others=False,
    must_be_pure=False,
    is_timed_as_pure=False,
    is_judged=True,
    is_diagnosed=True,
    is_probed=True,
    races_when_slow=True,
    is_earlier=False,
    recursion="a judge's",
    has_the_users_threads=False,
    has_three_times=False,
    memory=1 << 30,
    load_seconds=None,
)
# Passed to `compare`, where no judge sets limits and the result is wanted within seconds.
FUNCTION = replace(
    SOLUTION,
    is_probed=False,
    recursion="the user's",
    has_the_users_threads=True,
    has_three_times=True,
    memory=None,
    load_seconds=120,
)
EARLIER_FUNCTION = replace(FUNCTION, shown_as_yours=False, is_diagnosed=False, is_earlier=True)
REFERENCE = replace(FUNCTION, shown_as_yours=False, decides=True, is_diagnosed=False, races_when_slow=False)
# The brute force of a problem with types, which is written as a contest's solution is.
TYPED_REFERENCE = replace(REFERENCE, recursion="deep", has_the_users_threads=False, has_three_times=False)
