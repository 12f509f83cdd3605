"""A game for two that is separate from its states, as in aima-python."""

from collections.abc import Sequence
from typing import NamedTuple

from more_itertools import partition

from statespace.core.adapters.adapted import (
    Adapted,
    Foreign,
    Function,
    Interface,
    member,
    name_in,
)
from statespace.core.adapters.players import refuse_player, stuck, two_players, zero_sum
from statespace.core.adapters.positions import INITIAL, Mechanics, positions_of
from statespace.core.errors import InputError

IS_TERMINAL = "terminal_test(state) is_terminal(state)"


def adapt(game: Foreign) -> Adapted:
    name = type(game).__name__
    initial, is_terminal = member(game, INITIAL), member(game, IS_TERMINAL)
    list_actions, result, utility = game.actions, game.result, game.utility
    if name_in(game, "chances"):
        raise InputError(f"{name} has chances(); write it as a state with odds() instead.")
    if not (name_in(game, "to_move") or hasattr(initial, "to_move")):
        raise InputError(f"{name} looks like {GAME.name}, but lacks to_move(state).")
    to_move = member(game, "to_move") or _own_turn

    def actions(position: Foreign) -> Foreign:
        return () if is_terminal(position) else list_actions(position)

    def worth(position: Foreign, players: Foreign) -> Foreign:
        value = utility(position, players[0])
        return zero_sum(name, value, utility(position, players[1])) if players[1:] else value

    mechanics = Mechanics(actions, result, is_terminal)
    return game_state(game, name, initial, mechanics, Scoring(to_move, worth))


class Scoring(NamedTuple):
    turn: Function | None  # None if the players alternate
    worth: Function  # of an end and the players, for the first of them; or else for the mover
    players: Sequence[Foreign] = ()  # if they are known beforehand
    is_won_or_lost: bool = False  # and so worth 1, 0 or -1


def game_state(
    owner: object, name: str, initial: Foreign, mechanics: Mechanics, scoring: Scoring
) -> Adapted:
    """The first state of a game whose rules are functions of a position."""
    base, key, thaw, _, samples = positions_of(
        owner, initial, mechanics, scoring[:2], member(owner, "display")
    )
    is_over, (turn, worth, players, is_won_or_lost) = mechanics.is_end, scoring
    in_play, ended = map(list, partition(is_over, samples))
    if turn and not players:
        players = two_players(name, map(turn, in_play), map(turn, ended))
    first, second = (players[0], players[-1]) if players else (None, None)

    def is_firsts_turn(position: Foreign) -> bool:
        """At the end, any answer will do, as long as `score` and `payoff` get the same."""
        assert turn
        player = turn(position)
        if player != first and player != second and not is_over(position):
            refuse_player(name, player)
        return bool(player == first)

    alternates = turn is None or turn is given_turn

    class SeparateGame(base):  # type: ignore[misc,valid-type]
        __slots__ = ()

        def score(self, move: Foreign) -> tuple[int, bool]:
            if alternates:
                return 0, False
            return 0, is_firsts_turn(thaw(self.key)) == is_firsts_turn(thaw(self.apply(move).key))

        def payoff(self) -> Foreign:
            position = thaw(self.key)
            if not is_over(position):
                raise stuck(name, self)
            value = worth(position, players)
            return value if turn is None or is_firsts_turn(position) else -value

        if turn is given_turn:

            def of_same_game(self, thing: Foreign) -> Foreign:
                """A position alone does not say who is to move."""
                is_paired = type(thing) is tuple and len(thing) == 2 and thing[1] in players
                return base.of_same_game(self, thing) if is_paired else None

        if is_won_or_lost:
            _proved = ("bounds",)

            def bounds(self) -> tuple[int, int]:
                return -1, 1

    SeparateGame.__name__ = SeparateGame.__qualname__ = name
    return SeparateGame(key)


def given_turn(position: Foreign) -> Foreign:
    """For a position that is paired with the player to move, where the players alternate."""
    return position[1]


def _own_turn(position: Foreign) -> Foreign:
    return position.to_move


GAME = Interface(
    "a game that is separate from its states",
    (INITIAL, "actions(state)", "result(state,move)", IS_TERMINAL, "utility(state,player)"),
    adapt,
)
