"""The limits that Linux's control groups put on this process, as Docker, systemd and SLURM set them.

Any group from its own up to the root can hold the tightest. The libraries that read these look at one group only.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

PROCESS = Path("/proc/self")
_UNREADABLE = (OSError, ValueError, KeyError)  # not this version of cgroups, or no limit


def _groups(controller: str, process: Path) -> Iterator[Path]:
    """Yield the folders of this process's group and of those above it, in both versions."""
    with suppress(OSError):
        places: dict[str, Path] = {}  # by controller; version 2 has one group for all, under no name
        for line in (process / "cgroup").read_text(errors="replace").splitlines():
            _, names, place = line.split(":", 2)
            places |= dict.fromkeys(names.split(","), Path(place))
        for line in (process / "mountinfo").read_text(errors="replace").splitlines():
            _, _, _, top, mount, *_, kind, _, options = line.split(" ")
            has_controller = kind == "cgroup" and controller in options.split(",")
            own = places.get("") if kind == "cgroup2" else places.get(controller) if has_controller else None
            if own and own.is_relative_to(top):  # a container mounts only its own part of the tree
                below = own.relative_to(top)
                yield from (Path(mount, each) for each in (below, *below.parents))


def memory_room(process: Path = PROCESS) -> list[int]:
    """Return the bytes left in each group with a limit. Cached files count as room, since the system gives them up."""
    room = []
    for group in _groups("memory", process):
        for limit, used in (("memory.max", ("anon", "shmem")), ("memory.limit_in_bytes", ("total_rss", "total_shmem"))):
            with suppress(*_UNREADABLE):
                allowed = int((group / limit).read_text())
                counts = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
                room.append(allowed - sum(int(counts.get(key, 0)) for key in used))
    return room


def cpu_quotas(process: Path = PROCESS) -> list[float]:
    """Return how many cores each group's quota amounts to."""
    quotas = []
    for group in _groups("cpu", process):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(*_UNREADABLE):
                quota, period = (int(word) for file in files for word in (group / file).read_text().split())
                if quota > 0:
                    quotas.append(quota / period)
    return quotas
