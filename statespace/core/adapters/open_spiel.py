"""A state or a game of OpenSpiel, for two players who move in turn with nothing hidden.

OpenSpiel does not say which states are one position. A state's text may leave out what the rules
remember, as for repetition in chess or ko in Go, so in general the whole history counts.
"""

from collections.abc import Hashable
from typing import Self

from attrs import define, field

from statespace.core.adapters.adapted import Adapted, Foreign, Interface
from statespace.core.adapters.players import zero_sum
from statespace.core.errors import InputError
from statespace.core.notes import note

# In these games the text and the player to move settle the future.
SETTLED_BY_TEXT = {
    *("breakthrough", "clobber", "connect_four", "dots_and_boxes", "hex", "mnk", "nim"),
    *("othello", "pentago", "tic_tac_toe", "y"),
}
LIMITED_IN_LENGTH = {"pig"}  # here too, with the number of moves that the players have made


class NamedAction(int):
    """An action, which OpenSpiel takes as it is, and which prints as its name."""

    state: Foreign

    def __repr__(self) -> str:
        return str(self.state.action_to_string(int(self)))


@define(unsafe_hash=True, repr=False)
class SpielState(Adapted):
    """Chance rolls for the player who moved last. At the end, the turn is the other player's."""

    state: Foreign = field(eq=False)
    player: int
    choices: int = field(eq=False)  # so far, by the players

    trusted = True
    _stays_in_python = "OpenSpiel, whose rules are called from Python"

    @property
    def original(self) -> Foreign:
        return self.state.clone()

    def moves(self) -> list[NamedAction]:
        state = self.state
        is_chance = state.is_chance_node()
        codes = dict(state.chance_outcomes()) if is_chance else state.legal_actions()
        actions = list(map(NamedAction, codes))
        for action in actions:
            action.state = state
        return actions

    def score(self, move: int) -> tuple[int, bool]:
        return 0, _player(self.state.child(move), self.player) == self.player

    def __str__(self) -> str:
        return str(self.state).strip("\n")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.state.history()})"


def adapt(first: Foreign) -> Adapted:
    game = first.get_game()
    facts, title, child = game.get_type(), str(game), type(first).child
    name = facts.short_name
    if cause := _obstacle(game, facts):
        raise InputError(f"{name} cannot be solved exactly, since {cause}.")
    is_known = name in SETTLED_BY_TEXT | LIMITED_IN_LENGTH
    least, most = game.min_utility(), game.max_utility()
    largest = 1 if (least, most) == (0, 1) else max(-least, most)
    if not is_known:
        note(f"The rules of {name} may remember earlier moves, so each line of play is a state.")

    def key_of(state: Foreign, choices: int) -> Hashable:
        if is_known:
            count = choices if name in LIMITED_IN_LENGTH else 0
            return title, str(state), state.current_player(), count
        return title, str(state), state.serialize()

    class GameOfSpiel(SpielState):
        __slots__ = ()

        def apply(self, move: int) -> Self:
            state, choices = child(self.state, move), self.choices + self.state.is_player_node()
            return type(self)(key_of(state, choices), state, _player(state, self.player), choices)

        def payoff(self) -> float:
            returns = self.state.returns()
            return zero_sum(name, returns[self.player], returns[1 - self.player])

        def bounds(self) -> tuple[float, float]:
            return -largest, largest

        if facts.chance_mode.name != "DETERMINISTIC":

            def odds(self) -> list[float] | None:
                is_chance = self.state.is_chance_node()
                return [odds for _, odds in self.state.chance_outcomes()] if is_chance else None

        def of_same_game(self, thing: Foreign) -> Self | None:
            if type(thing) is not type(first):
                return None
            other = thing.get_game()  # the title of a game that was read from a text says nothing
            is_same = other is game or (is_known and str(other) == title)
            return first_state(type(self), thing) if is_same else None

    def first_state(kind: Foreign, state: Foreign) -> Foreign:
        movers = [step.player for step in state.full_history() if step.player >= 0]
        player = _player(state, movers[-1] if movers else 0)
        return kind(key_of(state, len(movers)), state.clone(), player, len(movers))

    GameOfSpiel.__name__ = GameOfSpiel.__qualname__ = name
    adapted: Adapted = first_state(GameOfSpiel, first)
    return adapted


def _player(state: Foreign, last: int) -> int:
    if state.is_terminal():
        return 1 - last
    return last if state.is_chance_node() else int(state.current_player())


def _obstacle(game: Foreign, facts: Foreign) -> str | None:
    if facts.dynamics.name != "SEQUENTIAL":
        return "its players move at the same time"
    if facts.information.name != "PERFECT_INFORMATION":
        return "it hides information from a player"
    if facts.chance_mode.name == "SAMPLED_STOCHASTIC":
        return "it rolls its dice itself, and does not give their odds"
    if (count := game.num_players()) != 2:
        return f"it is for {count} player{'s' * (count > 1)}, and not for two"
    if facts.utility.name not in ("ZERO_SUM", "CONSTANT_SUM"):
        return "one player's gain is not the other's loss"
    return None


STATE = Interface("a state of OpenSpiel", ("get_game()", "child(action)", "returns()"), adapt)
GAME = Interface(
    "a game of OpenSpiel",
    ("new_initial_state()", "get_type()"),
    lambda game: adapt(game.new_initial_state()),
)
