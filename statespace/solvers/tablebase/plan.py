"""The engines that can fill a tablebase."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from statespace.compiler.words import narrowed, words_at
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.identity import Identity
from statespace.core.notes import note
from statespace.core.record import Words
from statespace.engines.retrograde import game_fates, puzzle_fates
from statespace.engines.support.numbering import Numbering
from statespace.engines.support.static_hash_index import (
    StaticHashIndex,
    bucket_of,
    buckets_for,
    column_of,
)
from statespace.engines.support.tablebase_entries import NO_ROUTE
from statespace.solvers.plan.rows import Question, Row, Stage, Task, plain_stage
from statespace.solvers.tablebase.checkpoints import Checkpoint
from statespace.solvers.tablebase.digests import digest
from statespace.solvers.tablebase.file import Facts

if TYPE_CHECKING:
    from statespace.compiler.program import Program


class Built(NamedTuple):
    """The arrays and the two functions go by a state's number."""

    facts: Facts
    shelf: StaticHashIndex
    values: NDArray[Any]  # -1 where a puzzle has no route
    distances: NDArray[Any]
    state: Callable[[int], object]
    words: Callable[[int], Words] | None


Builder = Callable[[], Built]


class Lopsided(Exception):
    """A puzzle's `canonical` may have been written for counting, with no thought of the goal."""


def retrograde_tables(draft: Checkpoint) -> Question[Builder]:
    return tables(draft, "retrograde", _plain, _native)


def tables(
    draft: Checkpoint,
    name: str,
    in_python: Callable[[Task], Built],
    compiled: Callable[[Task, Checkpoint], Built],
) -> Question[Builder]:
    plain = Row[Builder](name, lambda task: partial(in_python, task))
    layouts = [draft.layout()]  # for the first build only, since a later one needs wider words

    def build(task: Task) -> Builder:
        if layouts:
            task.adopt(layouts.pop())
        return partial(compiled, task, draft)

    native = Row[Builder](f"native-{name}", build)
    return Question(
        lambda _: [plain, native],
        lambda task: (
            [Stage(native)] if draft.exists() else [plain_stage(plain, task), Stage(native)]
        ),
        lambda _: [Stage(native)],
        lambda _: plain,
    )


def _plain(task: Task) -> Built:
    model = task.model
    graph = Numbering(model, model.start, task.budget, task.up_to_symmetry, known={})
    graph.explore()
    fates = game_fates(graph) if model.two_players else puzzle_fates(graph)
    if task.up_to_symmetry and not model.two_players:
        _check_symmetry(graph.confuses_goals, fates[0] != NO_ROUTE)
    values = np.array([-1 if fate == NO_ROUTE else fate.value for fate in fates])
    values = narrowed(values) if values.dtype.kind == "i" else values.astype(np.float64)
    distances = narrowed(np.array([fate.distance for fate in fates]))
    moves = np.diff(graph.starts).astype(np.uint8)
    columns = {"values": values, "distances": distances, "moves": moves}
    shelf = digest_shelf(graph.numbers, columns, task.budget)
    facts = {"keys": "digest", "symmetric": task.up_to_symmetry}
    return Built(facts, shelf, values, distances, graph.states.__getitem__, None)


def digest_shelf(
    identities: Iterable[Hashable], columns: dict[str, NDArray[Any]], budget: Budget
) -> StaticHashIndex:
    """File each row of the columns under the digest of its state."""
    keys = []
    for identity in identities:
        budget.tick(0)
        keys.append(digest(identity[0] if isinstance(identity, Identity) else identity))
    if len(set(keys)) < len(keys):
        raise InputError("some states differ in no attribute, so they cannot be stored apart.")

    count = buckets_for(len(keys))
    buckets = np.array([bucket_of(key, count) for key in keys])
    order = np.argsort(buckets, kind="stable")
    shelved = {
        "buckets": np.searchsorted(buckets[order], np.arange(count + 1)).astype(np.uint32),
        "keys": np.array(keys, np.int64)[order],
        **{name: column[order] for name, column in columns.items()},
    }
    return StaticHashIndex({name: column_of(array) for name, array in shelved.items()})


def _native(task: Task, draft: Checkpoint) -> Built:
    from statespace.compiler.program import Program
    from statespace.native.retrograde import Analysis

    rules, budget = task.rules(), task.budget
    if task.up_to_symmetry and not rules.canonical:
        note("Symmetry is not used, since the compiled rules have no canonical.")
    program = Program.folding(rules, budget) if task.up_to_symmetry else Program(rules, budget)
    analysis = Analysis(program)
    assert analysis.explorer
    with draft.keeping(analysis.explorer.columns, program) as save_if_due:
        analysis.explore(save_if_due)
    states, values, distances, shelf = analysis.finish()
    if program.folds and not rules.score:
        _check_symmetry(analysis.confuses_goals, values[0] >= 0)
    return packed_table(program, states, shelf, values, distances)


def packed_table(
    program: "Program",
    states: NDArray[Any],
    shelf: StaticHashIndex,
    values: NDArray[Any],
    distances: NDArray[Any],
) -> Built:
    rules, facts = program.rules, {"keys": "packed", "symmetric": program.folds}
    if rules.origin.layout is not None:
        facts |= {"keys": "layout", "layout": rules.origin.layout}
    words, unpack = partial(words_at, states, width=len(rules.start)), rules.unpack
    assert unpack
    return Built(facts, shelf, values, distances, lambda number: unpack(words(number)), words)


def _check_symmetry(confuses_goals: bool, finds_goal: bool) -> None:
    """Folding can hide the only goal behind a twin, so it is no proof that there is none."""
    if confuses_goals or not finds_goal:
        raise Lopsided
