"""The engines that can fill a tablebase."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from statespace.compiler.words import narrowed, words_at
from statespace.core.arrays import AnyArray, IntArray, WordArray
from statespace.core.notes import note
from statespace.core.promises import goal_may_be_hidden
from statespace.core.protocols import S
from statespace.engines.dijkstra import costs_to_goals
from statespace.engines.retrograde import retrograde_analysis
from statespace.engines.support.exact_values import verify_symmetry
from statespace.engines.support.explorer import GraphExplorer
from statespace.engines.support.static_hash_index import (
    StaticHashIndex,
    bucket_of,
    buckets_for,
    column_of,
)
from statespace.engines.support.tablebase_entries import NO_ROUTE, storable
from statespace.solvers.plan.rows import EngineRow, Question, Stage, Task, plain_stage
from statespace.solvers.promises.keeping import MOST_VISITS, Promises
from statespace.solvers.tablebase.checkpoints import Checkpoint
from statespace.solvers.tablebase.digests import digest_keys
from statespace.solvers.tablebase.file import Facts

if TYPE_CHECKING:
    from statespace.compiler.program import Program


class Built(NamedTuple):
    """The arrays and the function go by a state's number."""

    facts: Facts
    hash_index: StaticHashIndex
    values: AnyArray  # -1 where a puzzle has no route
    distances: IntArray
    state: Callable[[int], object]


Columns = dict[str, AnyArray]
Builder = Callable[[], Built]


def retrograde_tables(checkpoint: Checkpoint) -> Question[Builder]:
    return tables(checkpoint, "retrograde", _plain, _native)


def tables(
    checkpoint: Checkpoint,
    name: str,
    in_python: Callable[[Task], Built],
    compiled: Callable[[Task, Checkpoint], Built],
) -> Question[Builder]:
    plain = EngineRow[Builder](name, lambda task: lambda: _verified(in_python(task), task))

    def build(task: Task) -> Builder:
        task.adopt(checkpoint.layout())
        return lambda: _verified(compiled(task, checkpoint), task)

    native = EngineRow[Builder](f"native-{name}", build, is_native=True)
    return Question(
        lambda _: [plain, native],
        lambda task: (
            [Stage(native)] if checkpoint.exists() else [plain_stage(plain, task), Stage(native)]
        ),
        lambda _: [Stage(native)],
        lambda _: plain,
    )


def _verified(built: Built, task: Task) -> Built:
    """Solve a small game again without symmetry. Raises `BrokenPromise` if that differs."""
    if built.facts["symmetric"] and len(built.values) < MOST_VISITS:
        Promises(task).confirm(lambda unaided: verify_symmetry(task.model, unaided.budget))
    return built


def _plain(task: Task) -> Built:
    model, budget = task.model, task.budget
    explorer = GraphExplorer(model, budget, task.up_to_symmetry)
    graph = explorer.explore(model.start)
    if model.two_players:
        fates = retrograde_analysis(explorer)
    else:
        fates = costs_to_goals(graph._replace(points=list(map(storable, graph.points))), budget)
        if task.up_to_symmetry and fates[0] == NO_ROUTE:
            raise goal_may_be_hidden()
    values = np.array([-1 if fate == NO_ROUTE else fate.value for fate in fates])
    values = narrowed(values) if values.dtype.kind == "i" else values.astype(np.float64)
    distances = narrowed(np.array([fate.distance for fate in fates]))
    moves = np.diff(np.asarray(graph.starts)).astype(np.uint8)
    columns = {"values": values, "distances": distances, "moves": moves}
    return digest_table(explorer, columns, values, distances, task)


def digest_table(
    explorer: GraphExplorer[S], columns: Columns, values: AnyArray, distances: IntArray, task: Task
) -> Built:
    """Index each row of the columns by the digest of its state."""
    states = explorer.states
    forms = list(map(task.model.canonical_form, states)) if task.up_to_symmetry else states
    keys, facts = digest_keys(forms, task.budget)
    count = buckets_for(len(keys))
    buckets = np.array([bucket_of(key, count) for key in keys])
    order = np.argsort(buckets, kind="stable")
    ordered: Columns = {
        "buckets": np.searchsorted(buckets[order], np.arange(count + 1)).astype(np.uint32),
        "keys": np.array(keys, np.int64)[order],
        **{name: column[order] for name, column in columns.items()},
    }
    index = StaticHashIndex({name: column_of(array) for name, array in ordered.items()})
    facts |= {"symmetric": task.up_to_symmetry}
    return Built(facts, index, values, distances, states.__getitem__)


def _native(task: Task, checkpoint: Checkpoint) -> Built:
    from statespace.compiler.program import Program
    from statespace.native.retrograde import RetrogradeAnalysis

    rules, budget = task.rules(), task.budget
    if task.up_to_symmetry and not rules.canonical:
        note("Symmetry is not used, since the compiled rules have no canonical.")
    program = (
        Program.with_symmetry(rules, budget) if task.up_to_symmetry else Program(rules, budget)
    )
    analysis = RetrogradeAnalysis(program)
    assert analysis.explorer
    with checkpoint.keeping(analysis.explorer.columns, program) as save_if_due:
        analysis.explore(save_if_due)
    states, values, distances, index = analysis.finish()
    if program.has_symmetry and not rules.score and values[0] < 0:
        raise goal_may_be_hidden()
    return packed_table(program, states, index, values, distances)


def packed_table(
    program: "Program",
    states: WordArray,
    index: StaticHashIndex,
    values: AnyArray,
    distances: IntArray,
) -> Built:
    rules, facts = program.rules, {"keys": "packed", "symmetric": program.has_symmetry}
    if rules.origin.layout is not None:
        facts |= {"keys": "layout", "layout": rules.origin.layout}
    words, unpack = partial(words_at, states, width=len(rules.start)), rules.unpack
    assert unpack
    return Built(facts, index, values, distances, lambda number: unpack(words(number)))
