"""Limits that a container or a batch system sets, in a mock of its control groups."""

import pytest

from statespace.core import machine

MB = 1 << 20


@pytest.fixture
def groups(tmp_path, monkeypatch):
    def write(membership, files):
        (tmp_path / "own").write_text(membership)
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")

    monkeypatch.setattr(machine, "CGROUP", tmp_path)
    monkeypatch.setattr(machine, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    return write


@pytest.mark.parametrize("limit", ["memory.max", "memory.high"])
def test_an_outer_group_of_version_2_sets_the_limits(groups, limit):
    job = {limit: 90 * MB, "memory.current": 30 * MB, "memory.stat": f"inactive_file {5 * MB}"}
    files = {f"job/{name}": content for name, content in job.items()}
    files |= {"job/cpu.max": "250000 100000", "job/step/cpu.max": "max 100000"}
    groups("0::/job/step\n", files | {"job/step/memory.max": "max"})
    assert (machine.memory_free(), machine.cores()) == (65 * MB, 3)


def test_groups_of_version_1_set_the_limits(groups):
    files = {
        "memory/job/memory.limit_in_bytes": 90 * MB,
        "memory/job/memory.usage_in_bytes": 30 * MB,
        "memory/job/memory.stat": "total_inactive_file 0",
        "cpu,cpuacct/cpu.cfs_quota_us": -1,
        "cpu,cpuacct/cpu.cfs_period_us": 100000,
        "cpu,cpuacct/job/cpu.cfs_quota_us": 400000,
        "cpu,cpuacct/job/cpu.cfs_period_us": 100000,
    }
    groups("4:memory:/job\n3:cpu,cpuacct:/job\n", files)
    assert (machine.memory_free(), machine.cores()) == (60 * MB, 4)
