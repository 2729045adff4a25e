"""Limits from control groups, on made-up trees of each version."""

import pytest
from conftest import write_files

from maskbench.contract import resources
from maskbench.system import capacity, cgroups

GIB = 1 << 30


def process_in(tmp_path, groups, mounts, files):
    lines = [
        f"1 1 0:1 {top} {tmp_path / at} rw shared:4 - {kind} none rw,{options}" for top, at, kind, options in mounts
    ]
    write_files(
        tmp_path, {"self/cgroup": groups, "self/mountinfo": "\n".join(["2 1 8:1 / / rw - ext4  rw", *lines]), **files}
    )
    return tmp_path / "self"


def test_version_2_takes_every_group_upwards(tmp_path):
    files = {
        "fs/slurm/job/step/memory.max": "max",
        "fs/slurm/job/step/cpu.max": "max 100000",
        "fs/slurm/job/memory.max": str(2 * GIB),
        "fs/slurm/job/memory.stat": "anon 100\nfile 999999\nshmem 20",
        "fs/slurm/cpu.max": "150000 100000",
        "fs/slurm/other/memory.max": "5",
        "fs/slurm/other/memory.stat": "anon 0",
    }
    process = process_in(tmp_path, "0::/slurm/job/step", [("/", "fs", "cgroup2", "nsdelegate")], files)
    assert (cgroups.memory_room(process), cgroups.cpu_quotas(process)) == ([2 * GIB - 120], [1.5])


def test_version_1_in_a_container_that_mounts_its_own_part(tmp_path):
    files = {
        "memory/inner/memory.limit_in_bytes": str(2**63 - 4096),
        "memory/inner/memory.stat": "total_rss 7",
        "memory/memory.limit_in_bytes": str(GIB),
        "memory/memory.stat": "rss 1\ntotal_rss 50",
        "cpu/inner/cpu.cfs_quota_us": "-1",
        "cpu/inner/cpu.cfs_period_us": "100000",
        "cpu/cpu.cfs_quota_us": "50000",
        "cpu/cpu.cfs_period_us": "100000",
    }
    groups = "5:memory:/docker/a/inner\n3:cpu,cpuacct:/docker/a/inner\n2:cpuset:/\n0::/"
    mounts = [("/docker/a", "memory", "cgroup", "memory"), ("/docker/a", "cpu", "cgroup", "cpu,cpuacct")]
    process = process_in(tmp_path, groups, mounts, files)
    assert (min(cgroups.memory_room(process)), cgroups.cpu_quotas(process)) == (GIB - 50, [0.5])


def test_a_system_with_no_groups(tmp_path):
    assert cgroups.memory_room(tmp_path) == cgroups.cpu_quotas(tmp_path) == []


def test_the_limits_are_obeyed(monkeypatch):
    monkeypatch.delenv("MASKBENCH_THREADS", raising=False)
    monkeypatch.setattr(cgroups, "cpu_quotas", lambda: [4.0, 0.5])
    monkeypatch.setattr(capacity, "_cores_paid_for", capacity._cores_paid_for.__wrapped__)
    monkeypatch.setattr(cgroups, "memory_room", lambda: [100 << 20])
    assert resources.thread_count() == 1
    with pytest.raises(resources.OutOfRange, match="100 MiB is available"):
        resources.require_memory(GIB)
