"""Build a tablebase."""

import errno
import os
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import evolve

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.results import Tabulation
from statespace.engines.support.static_hash_index import StaticHashIndex
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.tablebase.digests import data_digest, source_digest
from statespace.solvers.tablebase.file import Facts, write_file
from statespace.solvers.tablebase.reading import Foreign, Tablebase, kind_of


def build_tablebase(
    start: object,
    path: str | PathLike[str],
    *,
    up_to_symmetry: bool = True,
    engine: str = "auto",
    budget: Budget | None = None,
) -> Tabulation:
    """Decide every state that can be reached from `start`, and write them to a file.

    With `up_to_symmetry`, states that `canonical` joins are stored once. A compiled build that is
    stopped or killed leaves a folder beside the file, and the same call goes on from there.

    >>> from tempfile import TemporaryDirectory
    >>> from games import sliding
    >>> with TemporaryDirectory() as folder:
    ...     built = build_tablebase(sliding.start(grid="2x2"), f"{folder}/tiles.tb")
    >>> built.states, built.longest
    (12, 6)
    """
    from statespace.solvers.tablebase.census import census, samples
    from statespace.solvers.tablebase.chance import chance_census, chance_tables
    from statespace.solvers.tablebase.checkpoints import Checkpoint
    from statespace.solvers.tablebase.plan import Builder, Lopsided, retrograde_tables

    model: Model[Any] = Model.of(start)
    budget, path = budget or Budget(), Path(path)
    _refuse_early(model, path)
    facts = {"kind": kind_of(model), "data": data_digest(model), "source": source_digest(model)}
    draft = Checkpoint(path, facts)
    task = Task(model, budget, up_to_symmetry=up_to_symmetry and model.canonical is not None)
    tables, count = (chance_tables, chance_census) if model.odds else (retrograde_tables, census)
    question, runner = tables(draft), Runner[Builder]("retrograde")
    question.check(task, engine)
    with budget.question(), budget.attempt():
        try:
            built = runner.run(task, question.stages(task, engine), lambda build: build())
        except Lopsided:
            note("Symmetry is not used, since canonical may join a goal with a state that is none.")
            task, runner = evolve(task, up_to_symmetry=False), Runner(runner.name)
            built = runner.run(task, question.stages(task, engine), lambda build: build())
        budget.report("Writing")
        whole_facts = facts | built.facts | {"samples": samples(built)}
        unsure = {"source": None} if draft.was_resumed else {}  # an imported file may have changed
        _try_out(path, whole_facts | unsure, built.shelf, model)
        counts = count(built, model.two_players)
        write_file(path, whole_facts, built.shelf)
        draft.discard()
        return counts(symmetric=built.facts["symmetric"], **budget.effort(runner.name))
    return Tabulation(**budget.effort(runner.name))


def _try_out(path: Path, facts: Facts, shelf: StaticHashIndex, model: Model[Any]) -> None:
    """A table that would be refused on opening is not written."""
    try:
        Tablebase.unwritten(path, facts, shelf, model)
    except Foreign as problem:
        why = "equal states differ in some attribute, or the rules are not repeatable"
        if facts["symmetric"]:
            why += ", or canonical joins unlike states or a phase lacks it; try without symmetry"
        raise InputError(f"no tablebase can be made: {problem.cause}. Either {why}.") from None


def _refuse_early(model: Model[Any], path: Path) -> None:
    if not (model.score or model.solved):
        raise InputError(f"{type(model.start).__name__} needs score(move) for a game, or solved().")
    folder = path.resolve().parent
    for is_wrong, code in (
        (path.is_dir(), errno.EISDIR),
        (not folder.is_dir(), errno.ENOENT),
        (not os.access(folder, os.W_OK), errno.EACCES),
    ):
        if is_wrong:
            raise OSError(code, os.strerror(code), str(path))
