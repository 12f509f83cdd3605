"""What this machine offers: cores, memory and a folder for caches."""

import os
import re
from contextlib import suppress
from itertools import product
from pathlib import Path

from statespace.core.errors import InputError

IS_WINDOWS = os.name == "nt"
UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}
CGROUP, OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
# The files that hold a group's limit and its use, in cgroups version 2 and version 1.
MEMORY_FILES = [
    ("memory.max", "memory.current", "inactive_file"),
    ("memory.high", "memory.current", "inactive_file"),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
]
CPU_FILES = [["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]]


def cores() -> int:
    """How many threads can run at once, container limits included."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for group, names in product(_groups("cpu"), CPU_FILES):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((group / name).read_text() for name in names).split())
            if quota > 0:
                count = min(count or 1, -(-quota // period))
    return count or 1


def _groups(controller: str) -> list[Path]:
    """The folders of this process's control groups, and of all around them: each may set limits."""
    found = {CGROUP, CGROUP / controller}
    with suppress(OSError, ValueError):
        for _, controllers, path in (line.split(":", 2) for line in OWN_GROUPS.read_text().split()):
            if not controllers or controller in controllers.split(","):
                inner = Path(path.lstrip("/"))
                found |= {CGROUP / controllers / group for group in (inner, *inner.parents)}
    return sorted(found)


def memory_used() -> int:
    """The bytes that this process holds."""
    import psutil

    return psutil.Process().memory_info().rss


def memory_free() -> int:
    """The bytes that this process could still take, container limits included."""
    import psutil

    free = psutil.virtual_memory().available
    for group, (limit, used, reclaimable) in product(_groups("memory"), MEMORY_FILES):
        with suppress(OSError, ValueError):
            left = int((group / limit).read_text()) - int((group / used).read_text())
            figures = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
            free = min(free, left + int(figures.get(reclaimable, 0)))
    return free


def cache_folder() -> Path:
    """Where compiled code and tables are kept; `STATESPACE_CACHE` overrides it."""
    if folder := os.environ.get("STATESPACE_CACHE"):
        return Path(folder)
    import platformdirs

    return platformdirs.user_cache_path("statespace")


def size_in_bytes(text: str) -> int:
    """A limit on memory as people write it. Under a megabyte, its unit has been left out."""
    match = re.fullmatch(r"(\d{1,18}\.?\d*)\s*([KMGT]?)(?:I?B)?", text.strip().upper())
    if not match or (size := int(float(match[1]) * UNITS[match[2]])) < UNITS["M"]:
        raise InputError(f"`memory` takes a size such as 512M or 8G, not {text!r}.")
    return size


def size_text(size: float) -> str:
    """A number of bytes as people write it: `512 MB`, `1.5 GB`."""
    return f"{size / 2**30:.1f} GB" if size >= 2**30 else f"{size / 2**20:.0f} MB"
