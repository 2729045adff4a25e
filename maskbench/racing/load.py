"""How much of the machine other processes take while a race is timed."""

import os

import psutil

from maskbench.system.capacity import usable_cores
from maskbench.system.platforms import COUNTS_ENDED_CHILDREN
from maskbench.system.usage import usage_of


def own_cpu_seconds() -> float:
    """Of this process and its workers, running or ended."""
    return usage_of(os.getpid()).cpu_seconds


class LoadWatch:
    def __init__(self) -> None:
        self._start = self._read()

    @staticmethod
    def _read() -> tuple[float, float]:
        """The seconds that have passed on our cores, and those of them that others used."""
        usable = usable_cores()
        cores = [times for core, times in enumerate(psutil.cpu_times(percpu=True)) if core in usable]
        passed = sum(map(sum, cores))
        idle = sum(times.idle + getattr(times, "iowait", 0) for times in cores)
        return passed, passed - idle - own_cpu_seconds()

    def others_share(self) -> float | None:
        """None if too little time has passed to tell, or our own share cannot be known."""
        passed, others = (now - before for now, before in zip(self._read(), self._start, strict=True))
        return round(max(0, others / passed), 2) if passed > 0.5 and COUNTS_ENDED_CHILDREN else None
