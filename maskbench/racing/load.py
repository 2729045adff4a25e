"""The clocks that the sets are scheduled by, and how much of the machine other processes take meanwhile."""

import os
import time

import psutil

from maskbench.system.capacity import usable_cores
from maskbench.system.platforms import COUNTS_ENDED_CHILDREN
from maskbench.system.usage import usage_of

_LEAST_SECONDS_TO_TELL = 0.5  # the system counts in ticks of 10 ms, so this gives a share to about 2%


class Clocks:
    """Reads this machine. The scheduler's tests pass one of their own."""

    def __init__(self) -> None:
        self._start = self._read_cores()

    def now(self) -> float:
        return time.monotonic()

    def own_cpu_seconds(self) -> float:
        """Return the CPU time of this process and its workers, running or ended."""
        return usage_of(os.getpid()).cpu_seconds

    def others_share(self) -> float | None:
        """Return the share of our cores that other processes have used since this was made, if that can be told."""
        passed, others = (now - before for now, before in zip(self._read_cores(), self._start, strict=True))
        return round(max(0, others / passed), 2) if passed > _LEAST_SECONDS_TO_TELL and COUNTS_ENDED_CHILDREN else None

    def _read_cores(self) -> tuple[float, float]:
        """Return the seconds that have passed on our cores, and those of them that other processes used."""
        usable = usable_cores()
        cores = [times for core, times in enumerate(psutil.cpu_times(percpu=True)) if core in usable]
        passed = sum(map(sum, cores))
        idle = sum(times.idle + getattr(times, "iowait", 0) for times in cores)
        return passed, passed - idle - self.own_cpu_seconds()
