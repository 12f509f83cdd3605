"""The engines that go through every state. Each yields the states at distance 0, 1, 2, ..."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, Protocol

from attrs import define

from statespace.engines.layers import layers
from statespace.solvers.plan.rows import PLAIN_VISITS, Question, Row, Stage, Task, trial

HASHED_VISITS = 4_000_000  # past this, sorted layers on all cores beat a hash table on one


class Engine(Protocol):
    resumed_from: int | None  # how many layers were found saved

    def layers(self) -> Iterator[Collection[Any]]: ...

    def close(self) -> None: ...


@define
class _Unsaved:
    layers: Callable[[], Iterator[Collection[Any]]]
    resumed_from: int | None = None

    def close(self) -> None: ...


def _in_python(task: Task) -> Engine:
    return _Unsaved(partial(layers, task.model, task.budget, task.up_to_symmetry))


def _hashed(task: Task) -> Engine:
    from statespace.native import breadth_first

    return _Unsaved(partial(breadth_first.layers, task.rules(), task.budget))


def _in_memory(task: Task) -> Engine:
    from statespace.layers.threads import InMemory

    return InMemory(task.rules(), task.budget)


def _in_bitmap(task: Task) -> Engine:
    from statespace.layers.bitmap import InBitmap

    return InBitmap(task.rules(), task.budget)


def _on_disk(task: Task) -> Engine:
    from statespace.layers.disk import OnDisk

    game = " / ".join(str(task.model.start).splitlines())[:200]
    return OnDisk(task.rules(), task.budget, Path(task.workdir or ""), game)


def _on_cluster(task: Task) -> Engine:
    with task.budget.excused():
        from statespace.layers.cluster import OnCluster

    return OnCluster(task.rules(), task.budget, task.cluster or "local")


def _is_elsewhere(task: Task) -> str | None:
    is_here = task.workdir is None and task.cluster is None
    return None if is_here else "runs neither on disk nor on a cluster"


def _folds(task: Task) -> str | None:
    return "does not count up to symmetry" if task.up_to_symmetry else None


def _is_wide(task: Task) -> str | None:
    words = len(task.rules().start)
    return (
        f"needs packed states of one word, and this game takes {words} words" * (words > 1) or None
    )


def _has_no_bitmap(task: Task) -> str | None:
    fits = task.rules().fits_bitmap(task.budget.room())
    return None if fits else "needs rules with an index, and memory for a bit per number"


def _has_no_folder(task: Task) -> str | None:
    return "needs a folder for the layers" if task.workdir is None else None


BREADTH_FIRST = Row("breadth-first", _in_python, (_is_elsewhere,))
HASHED = Row("native-breadth-first", _hashed, (_folds, _is_elsewhere))
SORTED = Row("native-layers", _in_memory, (_folds, _is_wide))
BITMAP = Row("native-bitmap", _in_bitmap, (_folds, _is_elsewhere, _is_wide, _has_no_bitmap))
DISK = Row("native-disk", _on_disk, (_folds, _is_wide, _has_no_folder))
CLUSTER = Row("native-dask", _on_cluster, (_folds, _is_wide))


def _expected(task: Task) -> int:
    return (task.model.size or 0) if task.max_depth is None else 0


def _order(task: Task) -> Iterator[Stage[Engine]]:
    if _expected(task) <= PLAIN_VISITS and not task.up_to_symmetry:
        yield trial(BREADTH_FIRST, task)
    yield from _native_order(task)


def _native_order(task: Task) -> Iterator[Stage[Engine]]:
    row = SORTED if BITMAP.refusal(task) else BITMAP
    # Without a bitmap or reversible moves, every layer must be kept, and a hash table is better.
    layers_pay = (row is BITMAP or task.rules().reversible) and not row.refusal(task)
    if not layers_pay or _expected(task) <= HASHED_VISITS:
        yield Stage(HASHED, HASHED_VISITS if layers_pay else inf)
    yield Stage(row)


ROWS = BREADTH_FIRST, HASHED, SORTED, BITMAP, DISK, CLUSTER
LAYERS = Question(lambda _: ROWS, _order, _native_order, lambda _: BREADTH_FIRST)
"""Which states lie at each distance from the start?"""
