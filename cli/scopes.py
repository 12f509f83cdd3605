"""The games that an option applies to. Help hides it for the others, and using it says so."""

from collections.abc import Callable
from typing import NamedTuple

from statespace import InputError, note
from statespace.core.protocols import ability


class Scope(NamedTuple):
    """Where it does not hold, the option is refused; or only noted, if the answer is the same."""

    holds: Callable[[object], object]
    games: str
    harmless: bool = False

    def enforce(self, flag: str, model: object) -> None:
        if self.holds(model):
            return
        if not self.harmless:
            raise InputError(f"{flag} is for {self.games}.")
        note(f"{flag} changes nothing here: it is for {self.games}.")


TWO_PLAYERS = Scope(lambda model: ability(model, "score"), "games with two players")
QUICK = Scope(lambda model: ability(model, "quick_route"), "puzzles that have a quick method")
SHUFFLED = Scope(lambda model: ability(model, "shuffled"), "puzzles that can be shuffled", True)
SYMMETRIC = Scope(lambda model: ability(model, "canonical"), "games with a `canonical` form")
OBVIOUS = Scope(lambda model: ability(model, "obvious"), "games that know an `obvious` value")
COUNTED = Scope(lambda model: ability(model, "census"), "games that can count all their states")
LISTED = Scope(lambda model: ability(model, "everything"), "games that can list all their states")
