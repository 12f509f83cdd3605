"""The games that an option applies to. Help hides it for the others, and using it says so."""

from collections.abc import Callable
from typing import NamedTuple

from statespace import InputError, note
from statespace.core.model import Model
from statespace.core.position import Playable


class Scope(NamedTuple):
    """Where it does not hold, the option is refused; or only noted, if it is `harmless`.

    An option that goes `with_until` also applies to any other game, if `--until` is given.
    """

    holds: Callable[[Model[Playable]], object]
    games: str
    harmless: bool = False
    with_until: bool = False

    def is_offered(self, model: Model[Playable]) -> bool:
        return self.with_until or bool(self.holds(model))

    def enforce(self, flag: str, model: Model[Playable]) -> None:
        if self.holds(model):
            return
        if not self.harmless:
            otherwise = ", or goes with `until`" * self.with_until
            raise InputError(f"{flag} is for {self.games}{otherwise}.")
        note(f"{flag} changes nothing here: it is for {self.games}.")


TWO_PLAYERS = Scope(lambda model: model.two_players, "games with two players")
NO_CHANCE = Scope(lambda model: not model.odds, "games without chance")
ONE_LINE = NO_CHANCE._replace(harmless=True, with_until=True)
CERTAIN_GAMES = Scope(
    lambda model: model.two_players and not model.odds, "games with two players and no chance"
)
CERTAIN_PUZZLES = Scope(
    lambda model: not (model.two_players or model.odds), "puzzles without chance"
)
ROUTES = CERTAIN_PUZZLES._replace(with_until=True)
WITH_GOALS = Scope(
    lambda model: model.solved and not (model.two_players or model.odds),
    "puzzles with a goal and no chance",
)
RANDOM = Scope(
    lambda model: model.two_players or model.shuffled or model.odds,
    "games, and puzzles with dice or a shuffle",
    harmless=True,
)
SYMMETRIC = Scope(lambda model: model.canonical, "games with a `canonical` form")
OBVIOUS = Scope(
    lambda model: model.obvious and not model.odds, "games that know an `obvious` value"
)
COUNTED = Scope(
    lambda model: model.census and model.reachable, "games that can count all their states"
)
LISTED = Scope(lambda model: model.everything, "games that can list all their states")
