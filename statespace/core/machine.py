"""What this machine offers: cores, memory and a folder for caches."""

import os
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
# The files that hold a container's limit and its use, in cgroups version 2 and version 1.
MEMORY_FILES = [
    ("memory.max", "memory.current", "memory.stat", "inactive_file"),
    (
        "memory/memory.limit_in_bytes",
        "memory/memory.usage_in_bytes",
        "memory/memory.stat",
        "total_inactive_file",
    ),
]


def cores() -> int:
    """How many threads can run at once, container limits included."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = map(int, (CGROUP / "cpu.max").read_text().split())
        count = min(count or 1, -(-quota // period))
    return count or 1


def memory_used() -> int:
    """The bytes that this process holds."""
    import psutil

    return psutil.Process().memory_info().rss


def memory_free() -> int:
    """The bytes that this process could still take, container limits included."""
    import psutil

    free = psutil.virtual_memory().available
    for limit, used, statistics, reclaimable in MEMORY_FILES:
        with suppress(OSError, ValueError):
            left = int((CGROUP / limit).read_text()) - int((CGROUP / used).read_text())
            figures = dict(line.split() for line in (CGROUP / statistics).read_text().splitlines())
            free = min(free, left + int(figures.get(reclaimable, 0)))
    return free


def cache_folder() -> Path:
    """Where compiled code and tables are kept; `STATESPACE_CACHE` overrides it."""
    if folder := os.environ.get("STATESPACE_CACHE"):
        return Path(folder)
    import platformdirs

    return platformdirs.user_cache_path("statespace")


def size_text(size: float) -> str:
    """A number of bytes as people write it: `512 MB`, `1.5 GB`."""
    return f"{size / 2**30:.1f} GB" if size >= 2**30 else f"{size / 2**20:.0f} MB"
