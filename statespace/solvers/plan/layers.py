"""The engines that go through every state. Each yields the states at distance 0, 1, 2, ..."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from attrs import define

from statespace.core.notes import one_line
from statespace.engines.layers import layers
from statespace.solvers.plan.rows import PLAIN_VISITS, Question, Row, Stage, Task, plain_stage

if TYPE_CHECKING:
    from statespace.compiler.program import Program

# A hash table's turn before a bitmap or sorted layers. It is too short to be worth handing on.
HASHED_CHILDREN, INDICES_PER_CHILD = 1 << 20, 512
USUAL_MOVES = 6  # with more, a visit in plain Python takes longer, and so there are fewer
FEW_MOVES = 8  # sorted layers hold all children of a layer at once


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


def _program(task: Task) -> "Program":
    from statespace.compiler.program import Program

    return Program(task.rules(), task.budget, fold=task.up_to_symmetry)


def _hashed(task: Task) -> Engine:
    from statespace.native import breadth_first

    return _Unsaved(partial(breadth_first.layers, _program(task)))


def _in_memory(task: Task) -> Engine:
    from statespace.layers.steps import Steps
    from statespace.layers.threads import InMemory

    return InMemory(Steps(_program(task)))


def _in_bitmap(task: Task) -> Engine:
    from statespace.layers.bitmap import InBitmaps
    from statespace.layers.sieved import Sieved

    rules = task.rules()
    fits_three = rules.fits_bitmap(task.budget.room() * 3 // 4)
    return (InBitmaps if rules.state_at and fits_three else Sieved)(_program(task))


def _on_disk(task: Task) -> Engine:
    from statespace.layers.disk import OnDisk
    from statespace.layers.identity import foreign
    from statespace.layers.manifest import read_manifest

    folder, game = Path(task.workdir or ""), one_line(task.model.start)[:200]
    saved = read_manifest(folder) if folder.is_dir() and not task.model.packed else None
    if saved and not task.adopt(saved.get("layout")):
        raise foreign(folder, saved)
    return OnDisk(_program(task), folder, game)


def _on_cluster(task: Task) -> Engine:
    with task.budget.excused():
        from statespace.layers.cluster import OnCluster

    return OnCluster(_program(task), task.cluster or "local")


def _on_card(task: Task) -> Engine:
    with task.budget.excused():
        from statespace.layers.cuda import bitmap, card, hashed
        from statespace.layers.steps import Steps

    found = card.Card(Steps(_program(task)))
    return bitmap.SievedOnCard(found) if bitmap.fits(found) else hashed.HashedOnCard(found)


def _is_a_class(task: Task) -> str | None:
    cause = "needs packed rules, since a class is compiled to a processor's code, with a heap"
    return None if task.model.packed else cause


def _is_elsewhere(task: Task) -> str | None:
    is_here = task.workdir is None and task.cluster is None
    return None if is_here else "runs neither on disk nor on a cluster"


def _has_no_bitmap(task: Task) -> str | None:
    if task.up_to_symmetry:
        return "does not count up to symmetry"
    fits = task.rules().fits_bitmap(task.budget.room())
    return None if fits else "needs rules with an index, and memory for a bit per number"


def _has_no_folder(task: Task) -> str | None:
    return "needs a folder for the layers" if task.workdir is None else None


BREADTH_FIRST = Row("breadth-first", _in_python, (_is_elsewhere,))
HASHED = Row("native-breadth-first", _hashed, (_is_elsewhere,))
SORTED = Row("native-layers", _in_memory)
BITMAP = Row("native-bitmap", _in_bitmap, (_is_elsewhere, _has_no_bitmap))
DISK = Row("native-disk", _on_disk, (_has_no_folder,))
CLUSTER = Row("native-dask", _on_cluster)
CUDA = Row("native-cuda", _on_card, (_is_elsewhere, _is_a_class))  # only when asked for


def _expected(task: Task) -> int:
    is_whole = task.max_depth is None and not task.up_to_symmetry
    return (task.model.size or 0) if is_whole else 0


def _order(task: Task) -> Iterator[Stage[Engine]]:
    if _expected(task) <= PLAIN_VISITS:
        moves = sum(1 for _ in task.model.start.moves())
        yield plain_stage(
            BREADTH_FIRST, task, PLAIN_VISITS * USUAL_MOVES // max(USUAL_MOVES, moves)
        )
    yield from _native_order(task)


def _native_order(task: Task) -> Iterator[Stage[Engine]]:
    rules = task.rules()
    is_narrow = len(rules.start) == 1 and rules.max_moves <= FEW_MOVES and not task.up_to_symmetry
    if not BITMAP.refusal(task):
        row, children = BITMAP, max(HASHED_CHILDREN, rules.index_count // INDICES_PER_CHILD)
    elif rules.reversible and is_narrow:
        row, children = SORTED, HASHED_CHILDREN
    else:  # sorted layers are slower here, but where moves can be undone they keep only two
        yield from (Stage(HASHED, next_needs_less_memory=rules.reversible), Stage(SORTED))
        return
    if _expected(task) <= (visits := children // max(1, rules.max_moves)):
        yield Stage(HASHED, visits)
    yield Stage(row)


ROWS = BREADTH_FIRST, HASHED, SORTED, BITMAP, DISK, CLUSTER, CUDA
LAYERS = Question(lambda _: ROWS, _order, _native_order, lambda _: BREADTH_FIRST)
"""Which states lie at each distance from the start?"""
