"""What most verbs are given: a game, the position to start from, and how to search."""

from pathlib import Path
from typing import Annotated

from attrs import frozen

from cli.loading.catalogue import GameModule
from cli.notation.lines import read_line
from cli.parsing.flags import check_seconds
from cli.parsing.options import Flag, Given
from cli.parsing.scopes import Scope
from cli.printing.terminal import bar
from cli.running.inputs import refuse_overwriting
from cli.running.watchdog import watching_set_up
from statespace import Budget, InputError, Source
from statespace.core.position import Position
from statespace.solvers.tablebase import Stored

MOST_THREADS = 1024


@frozen
class Job:
    """`scopes` holds the typed flags that apply to some games only.

    `outputs` are the files that the verb will write. The fields after that are for the solver; a
    verb sets those that it has a flag for.
    """

    game: GameModule
    game_options: Given
    scopes: dict[str, Scope]
    after: str
    engine: str
    budget: Budget
    outputs: tuple[Path, ...] = ()
    trace: bool = False
    fastest: bool = False
    tablebase: Stored = None
    seed: int | None = None
    simulations: int | None = None

    def position(self, **overrides: object) -> Position:
        """The position that the options describe."""
        with self.budget.question(), watching_set_up(self.budget):
            model = self.game.model({**self.game_options, **overrides})
        for output in self.outputs:  # `start` may have read it
            refuse_overwriting(output)
        for flag, scope in self.scopes.items():
            scope.enforce(flag, model)
        if not self.after:
            return Position(model, model.start)
        played = read_line(Source(self.after, "--after"), Position(model, model.start), self.game)
        if played.fault:
            raise InputError(f"--after: {played.fault}")
        return played.positions[-1]

    def refuse_engine(self, what: str) -> None:
        if self.engine != "auto":
            raise InputError(f"{what} has no choice of --engine.")


def search_options(
    after: Annotated[str, "Start from the position after these moves.", Flag("MOVES")] = "",
    engine: Annotated[str, "auto, native, or one by name. A wrong name lists them."] = "auto",
    time_limit: Annotated[float | None, "Stop after this long.", Flag("SECONDS")] = None,
    memory: Annotated[
        str | None, "A limit such as 512M or 8G. Default: most of what is free.", Flag("SIZE")
    ] = None,
    threads: Annotated[int | None, "Default: all cores.", Flag(least=1)] = None,
) -> tuple[str, str, Budget]:
    """The flags that all these verbs share, as fields of a `Job`."""
    check_seconds("--time-limit", time_limit)
    budget = Budget(
        seconds=time_limit,
        memory=memory,
        threads=threads and min(threads, MOST_THREADS),
        progress=bar.show,
        catch_interrupt=True,
    )
    return after, engine, budget
