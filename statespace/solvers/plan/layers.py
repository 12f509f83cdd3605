"""The engines that go through every state. Each yields the states at distance 0, 1, 2, ..."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from attrs import define

from statespace.core.rules import AnyRules
from statespace.engines.breadth_first_layers import layers
from statespace.solvers.plan.rows import (
    PLAIN_VISITS,
    EngineRow,
    Question,
    Stage,
    Task,
    plain_stage,
    promised_by_rules,
)

if TYPE_CHECKING:
    from statespace.compiler.program import Program

# A hash table's turn before a bitmap or sorted layers. It is too short to be worth handing on.
HASHED_CHILDREN, INDICES_PER_CHILD = 1 << 20, 512
USUAL_MOVES = 6  # with more, a visit in plain Python takes longer, and so there are fewer
QUICKER_THAN_COMPILING = 1_000_000  # states, in plain Python, at the very most
BYTES_PER_STATE = 12  # in a hash table, about
ROOM_PER_VISIT = 400  # bytes; when a hash table has made so many visits, it may be a tenth full
INDICES_PER_VISIT = 512  # with more, a bitmap may be mostly empty
PROVED_CHILDREN = 1 << 28  # a bitmap goes through so many in about a second
FEW_MOVES = 8  # sorted layers hold all children of a layer at once


class Engine(Protocol):
    resumed_from: int | None  # how many layers were found saved
    unused_promises: frozenset[str]  # of those that its row names; the layers so far need none

    def layers(self) -> Iterator[Collection[Any]]: ...

    def close(self) -> None: ...


@define
class _Unsaved:
    layers: Callable[[], Iterator[Collection[Any]]]
    resumed_from: int | None = None
    unused_promises: frozenset[str] = frozenset()

    def close(self) -> None: ...


def _in_python(task: Task) -> Engine:
    return _Unsaved(partial(layers, task.model, task.budget, task.up_to_symmetry))


def _program(task: Task, rules: AnyRules | None = None) -> "Program":
    from statespace.compiler.program import Program

    return Program(rules or task.rules(), task.budget, up_to_symmetry=task.up_to_symmetry)


def _hashed(task: Task) -> Engine:
    from statespace.native import breadth_first

    only_counted = None if task.lists_states else task.max_depth
    return _Unsaved(partial(breadth_first.layers, _program(task), only_counted))


def _in_memory(task: Task) -> Engine:
    from statespace.layers.in_memory import SortedLayers
    from statespace.layers.steps import Steps

    return SortedLayers(Steps(_program(task)))


def _indexed(task: Task) -> AnyRules | None:
    """A class has no index of its own, but one may follow from its operators."""
    if task.model.packed:
        return task.rules()
    from statespace.compiler.analysis.dense_index import indexed_rules

    puzzle = task.factored(with_goals=False)
    return indexed_rules(puzzle, task.model.start) if puzzle else None


def _in_bitmap(task: Task) -> Engine:
    from statespace.layers.bitmap import BitmapLayers
    from statespace.layers.unsorted import UnsortedLayers

    rules = _indexed(task)
    assert rules
    if rules.state_at and rules.fits_bitmap(task.budget.room() * 3 // 4):
        return BitmapLayers(_program(task, rules), _may_go_bottom_up(rules))
    return UnsortedLayers(_program(task, rules))


def _may_go_bottom_up(rules: AnyRules) -> bool:
    """That rests on promises, since it skips children. So it is not done where a proof is quick."""
    is_large = rules.index_count * rules.max_moves > PROVED_CHILDREN
    return bool(rules.state_at and rules.reversible and (is_large or not rules.checked))


def _on_disk(task: Task) -> Engine:
    from statespace.layers.manifest import read_manifest
    from statespace.layers.resuming import identity_of, search_in

    folder = Path(task.workdir or "")
    saved = read_manifest(folder) if folder.is_dir() else None
    task.adopt(saved.get("layout") if saved else None)
    identity = identity_of(task.model, task.rules(), task.up_to_symmetry)
    return search_in(folder, _program(task), identity)


def _on_cluster(task: Task) -> Engine:
    with task.budget.off_the_clock():
        from statespace.layers.cluster import ClusterLayers

    return ClusterLayers(_program(task), task.cluster or "local")


def _on_gpu(task: Task) -> Engine:
    with task.budget.off_the_clock():
        from statespace.layers.cuda import bitmap, device, hashed
        from statespace.layers.steps import Steps

    found = device.Device(Steps(_program(task)))
    return (
        bitmap.DeviceBitmapLayers(found) if bitmap.fits(found) else hashed.DeviceHashLayers(found)
    )


def _is_a_class(task: Task) -> str | None:
    cause = "needs packed rules, since a class is compiled to a processor's code, with a heap"
    return None if task.model.packed else cause


def _is_elsewhere(task: Task) -> str | None:
    is_here = task.workdir is None and task.cluster is None
    return None if is_here else "runs neither on disk nor on a cluster"


def _has_no_bitmap(task: Task) -> str | None:
    if task.up_to_symmetry:
        return "does not count up to symmetry"
    fits = (rules := _indexed(task)) and rules.fits_bitmap(task.budget.room())
    return None if fits else "needs rules with an index, and memory for a bit per number"


def _has_no_folder(task: Task) -> str | None:
    return "needs a folder for the layers" if task.workdir is None else None


def _is_checked(task: Task) -> str | None:
    cause = "cannot check rules for overflow and indices out of range"
    advice = "once they are tested, give Rules checked=False"
    return f"{cause}; {advice}" if task.rules().checked else None


def _is_index_proved(rules: AnyRules) -> bool:
    """Checked rules have each index held against `state_at`, which proves both."""
    return bool(rules.state_at and rules.checked)


def _index_promises(task: Task) -> list[str]:
    is_needless = task.up_to_symmetry or _is_index_proved(task.rules())
    return list(promised_by_rules(*() if is_needless else ("index", "state_at"))(task))


def _bitmap_promises(task: Task) -> list[str]:
    if not task.model.packed:
        return []
    if _may_go_bottom_up(task.rules()):
        return list(promised_by_rules("index", "state_at", "reversible")(task))
    return _index_promises(task)


def _either_promises(task: Task) -> list[str]:
    return [*_index_promises(task), *_sorting_promises(task)]


_sorting_promises = promised_by_rules("reversible")  # so that all but two layers may be dropped
_compiled = partial(EngineRow[Engine], is_native=True)

BREADTH_FIRST = EngineRow("breadth-first", _in_python, (_is_elsewhere,), is_native=False)
HASHED = _compiled("native-breadth-first", _hashed, (_is_elsewhere,), assumes=promised_by_rules())
SORTED = _compiled("native-layers", _in_memory, assumes=_sorting_promises)
BITMAP = _compiled(
    "native-bitmap", _in_bitmap, (_is_elsewhere, _has_no_bitmap), assumes=_bitmap_promises
)
DISK = _compiled("native-disk", _on_disk, (_has_no_folder,), assumes=_either_promises)
CLUSTER = _compiled("native-dask", _on_cluster, assumes=_sorting_promises)
CUDA = _compiled(  # only when asked for
    "native-cuda", _on_gpu, (_is_elsewhere, _is_a_class, _is_checked), assumes=_either_promises
)


def _expected(task: Task) -> int:
    is_whole = task.max_depth is None and not task.up_to_symmetry
    return (task.model.size or 0) if is_whole else 0


def _order(task: Task) -> Iterator[Stage[Engine]]:
    if _expected(task) <= PLAIN_VISITS:
        moves = sum(1 for _ in task.model.start.moves())
        yield plain_stage(
            BREADTH_FIRST, task, PLAIN_VISITS * USUAL_MOVES // max(USUAL_MOVES, moves)
        )
    elif _expected(task) <= QUICKER_THAN_COMPILING:
        yield Stage(BREADTH_FIRST, visits=0, until_compiled=True)
    yield from _native_order(task)


def _native_order(task: Task) -> Iterator[Stage[Engine]]:
    rules = task.rules()
    is_narrow = len(rules.start) == 1 and rules.max_moves <= FEW_MOVES and not task.up_to_symmetry
    if rules.index and not BITMAP.refusal(task):
        row, children = BITMAP, max(HASHED_CHILDREN, rules.index_count // INDICES_PER_CHILD)
    elif rules.reversible and is_narrow:
        row, children = SORTED, HASHED_CHILDREN
    else:  # sorted layers are slower here, but where moves can be undone they keep only two
        hashed = Stage(HASHED, next_needs_less_memory=rules.reversible)
        if not (task.model.packed or task.up_to_symmetry or task.max_depth is not None):
            yield from _hashed_until_index_pays(task, hashed)
        else:
            yield hashed
        yield Stage(SORTED)
        return
    # A small bitmap costs less than loading a second engine, and a proved index is as safe.
    is_bitmap_as_good = row is BITMAP and children == HASHED_CHILDREN and _is_index_proved(rules)
    if not is_bitmap_as_good and _expected(task) <= (visits := children // max(1, rules.max_moves)):
        yield Stage(HASHED, visits)
    yield Stage(row)


def _hashed_until_index_pays(task: Task, hashed: Stage[Engine]) -> Iterator[Stage[Engine]]:
    """A derived index is slower than hashing, so it takes over only if memory would run out."""
    budget, room, first = task.budget, task.budget.room(), task.budget.visited

    @cache
    def indices() -> int:
        rules = _indexed(task)
        return rules.index_count if rules and rules.fits_bitmap(room * 3 // 4) else 0

    def goes_on() -> bool:
        is_sparse = indices() > INDICES_PER_VISIT * (budget.visited - first)
        return indices() * BYTES_PER_STATE < room or (is_sparse and 2 * budget.room() > room)

    yield hashed._replace(visits=room // ROOM_PER_VISIT, goes_on=goes_on)
    yield Stage(BITMAP)


ROWS = BREADTH_FIRST, HASHED, SORTED, BITMAP, DISK, CLUSTER, CUDA
LAYERS = Question(lambda _: ROWS, _order, _native_order, lambda _: BREADTH_FIRST)
"""Which states lie at each distance from the start?"""
