"""What every verb is given: the game, the position to start from, and the limits."""

import json as json_module
from typing import Annotated, Any, NamedTuple

from cli import options
from cli.catalogue import GameModule
from cli.moves import read_moves
from cli.options import Flag
from cli.terminal import Bar
from statespace import Budget, InputError
from statespace.core.packed_state import as_state
from statespace.core.protocols import ability
from statespace.core.results import Result

MOST_THREADS = 1024

Json = Annotated[bool, "Print one JSON object per position."]


class Position(NamedTuple):
    """A state, with what the moves in `--after` have settled: whose turn, and the points."""

    state: Any
    player: int = 0
    points: tuple[int, int] = (0, 0)

    def margin(self, value: int) -> int:
        """The first player's final lead, given the value for the player to move."""
        return self.points[0] - self.points[1] + (-value if self.player else value)

    def after(self, move: Any) -> "Position":
        gain, again = self.state.score(move) if ability(self.state, "score") else (0, True)
        first, second = self.points
        points = (first, second + gain) if self.player else (first + gain, second)
        return Position(self.state.apply(move), self.player if again else 1 - self.player, points)


class Job:
    """The options that all verbs share. The parameters after the first two are flags."""

    def __init__(
        self,
        game: GameModule,
        game_options: dict[str, Any],
        after: Annotated[str, "Start from the position after these moves.", Flag("MOVES")] = "",
        engine: Annotated[str, "auto, native, or a plain one. A wrong name lists them."] = "auto",
        time_limit: Annotated[float | None, "Stop after this long.", Flag("SECONDS")] = None,
        memory: Annotated[
            str | None, "A limit such as 512M or 8G. Default: most of what is free.", Flag("SIZE")
        ] = None,
        threads: Annotated[int | None, "Default: all cores.", Flag(least=1)] = None,
    ) -> None:
        if time_limit is not None and not time_limit > 0:
            raise InputError("--time-limit takes a positive number of seconds.")
        self.game, self.game_options, self.engine = game, game_options, engine
        self._after = after
        self.bar = Bar()
        self.budget = Budget(
            seconds=time_limit,
            memory=None if memory is None else options.size_in_bytes(memory),
            threads=threads and min(threads, MOST_THREADS),
            progress=self.bar.show,
            catch_interrupt=True,
        )

    def position(self, **overrides: Any) -> Position:
        """The position that the options describe."""
        state = as_state(options.call(self.game.start, self.game_options | overrides))
        if not (ability(state, "moves") and ability(state, "apply")):
            cause = f"start returns a {type(state).__name__}, which has no moves() and apply(move)"
            raise InputError(f"{self.game.name}: {cause}.")
        position = Position(state)
        for move in read_moves(position.state, self._after):
            position = position.after(move)
        return position

    def refuse_engine(self, what: str) -> None:
        if self.engine != "auto":
            raise InputError(f"{what} has no choice of --engine.")

    def say(self, text: str = "") -> None:
        """Print part of the answer."""
        self.bar.close()
        print(text)

    def say_json(self, answer: dict[str, Any], result: Result) -> None:
        self.say(json_module.dumps(answer | effort_of(result)))


def effort_of(result: Result) -> dict[str, Any]:
    """The JSON keys that every search has."""
    return {
        "engine": result.engine,
        "visited": result.visited,
        "seconds": round(result.seconds, 6),
        "stopped": result.stopped and result.stopped.reason,
    }
