"""Build a tablebase."""

from itertools import cycle, islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve
from more_itertools import unique_everseen

from statespace.core.arguments import checking_arguments
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.promises import BrokenPromise
from statespace.core.random_walk import random_walks
from statespace.core.results import Tabulation
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.promises.equality import auditing_equality
from statespace.solvers.retracing import retracing
from statespace.solvers.tablebase.digests import class_fingerprint, data_digest, rules_fingerprint
from statespace.solvers.tablebase.file import Facts, check_replaceable, write_file
from statespace.solvers.tablebase.reading import OtherRules, Tablebase, kind_of, promises_of

if TYPE_CHECKING:
    from statespace.solvers.tablebase.plan import Built

SAMPLED, WALK = 400, 8  # states, and the length of a walk among them


@checking_arguments
@auditing_equality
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
    from statespace.solvers.tablebase.census import census
    from statespace.solvers.tablebase.chance import chance_census, chance_tables
    from statespace.solvers.tablebase.checkpoints import Checkpoint
    from statespace.solvers.tablebase.plan import Builder, retrograde_tables

    model: Model[Any] = Model.of(start)
    budget, path = budget or Budget(), Path(path)
    if not (model.score or model.solved):
        raise InputError(f"{type(model.start).__name__} needs score(move) for a game, or solved().")
    check_replaceable(path)
    facts = {"kind": kind_of(model), "data": data_digest(model)} | _fingerprints(model)
    checkpoint = Checkpoint(path, facts)
    tables, count = (chance_tables, chance_census) if model.odds else (retrograde_tables, census)
    question, runner = tables(checkpoint), Runner[Builder]("retrograde")
    task = Task(model, budget, up_to_symmetry=up_to_symmetry and model.canonical is not None)
    question.check(task, engine)
    with retracing(model.start), budget.question(), budget.attempt():
        try:
            built = runner.run(task, question.stages(task, engine), lambda build: build())
            if not (flaw := _phase_without_symmetry(built, model)):
                _check_sample(path, facts | built.facts, built, model)
        except BrokenPromise as broken:
            flaw = f"canonical is in doubt: {broken.evidence}"
        if flaw:
            note(f"Symmetry is not used, since {flaw}.")
            task, runner = evolve(task, up_to_symmetry=False), Runner(runner.name)
            built = runner.run(task, question.stages(task, engine), lambda build: build())
            _check_sample(path, facts | built.facts, built, model)
        budget.report("Writing")
        facts = facts | built.facts
        counts = count(built, model.two_players)
        write_file(path, facts, built.hash_index)
        checkpoint.discard()
        assumes = promises_of(facts, model)
        return counts(symmetric=facts["symmetric"], assumes=assumes, **budget.effort(runner.name))
    return Tabulation(**budget.effort(runner.name))


def _fingerprints(model: Model[Any]) -> Facts:
    """Those of the start and of a state of each later class, since a question may begin at any.

    They are taken before the search, which may fill a memo that a fresh process will not have.
    """
    rules, classes = [rules_fingerprint(model)], [class_fingerprint(model.start)]
    walk = random_walks([model.start], WALK) if rules[0] else ()
    for state in islice(unique_everseen(walk, type), 1, None):
        rules.append(rules_fingerprint(Model.of(state)))
        classes.append(class_fingerprint(state))
    return {"rules": list(filter(None, rules)), "classes": list(filter(None, classes))}


def _phase_without_symmetry(built: "Built", model: Model[Any]) -> str | None:
    """The children of a state's mirror image would be missing from such a table."""
    if built.facts["symmetric"] and built.facts["keys"] == "digest":  # compiled rules have all
        for state in map(built.state, range(len(built.values))):
            if not model.like(state).canonical:
                return f"{type(state).__name__} has no canonical"
    return None


def _check_sample(path: Path, facts: Facts, built: "Built", model: Model[Any]) -> None:
    """A table is not written if some states show that it cannot be read back."""
    count = len(built.values)
    starts = [built.state(number) for number in range(0, count, count * WALK // SAMPLED + 1)]
    try:
        table = Tablebase.unverified(path, facts, built.hash_index, model)
        for state in islice(random_walks(cycle(starts), WALK), SAMPLED):
            if table.cells(state) is not None:  # a move of no chance may lead out of the table
                table.check(state)
    except OtherRules as problem:
        why = "equal states differ in some attribute, or the rules are not repeatable"
        raise InputError(f"no tablebase can be made: {problem.cause}. Either {why}.") from None
