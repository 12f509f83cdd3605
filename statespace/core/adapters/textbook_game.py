"""A game for two that is separate from its states, as in aima-python."""

from more_itertools import partition

from statespace.core.adapters.adapted import (
    Adapted,
    Foreign,
    Interface,
    member,
    name_in,
    named_after,
)
from statespace.core.adapters.players import refuse_player, stuck, two_players, zero_sum
from statespace.core.adapters.positions import INITIAL, positions_of
from statespace.core.errors import InputError

IS_TERMINAL = "terminal_test(state) is_terminal(state)"


def adapt(game: Foreign) -> Adapted:
    name, initial, is_terminal = (
        type(game).__name__,
        member(game, INITIAL),
        member(game, IS_TERMINAL),
    )
    list_actions, result, utility = game.actions, game.result, game.utility
    if name_in(game, "chances"):
        raise InputError(f"{name} has chances(); write it as a state with odds() instead.")
    if not (name_in(game, "to_move") or hasattr(initial, "to_move")):
        raise InputError(f"{name} looks like {GAME.name}, but lacks to_move(state).")
    to_move = member(game, "to_move") or _own_turn

    def actions(position: Foreign) -> Foreign:
        return () if is_terminal(position) else list_actions(position)

    others, show = (utility, to_move), member(game, "display")
    base, key, thaw, _, samples = positions_of(
        game, initial, actions, result, is_terminal, others, show
    )
    in_play, ended = partition(is_terminal, samples)
    players = two_players(name, map(to_move, in_play), map(to_move, ended))
    first, second = players[0], players[-1]

    def is_firsts_turn(position: Foreign) -> bool:
        """At the end, any answer will do, as long as `score` and `payoff` get the same."""
        player = to_move(position)
        if player != first and player != second and not is_terminal(position):
            refuse_player(name, player)
        return bool(player == first)

    class TextbookState(base):  # type: ignore[misc,valid-type]
        __slots__ = ()

        def score(self, move: Foreign) -> tuple[int, bool]:
            return 0, is_firsts_turn(thaw(self.key)) == is_firsts_turn(thaw(self.apply(move).key))

        def payoff(self) -> Foreign:
            position = thaw(self.key)
            if not is_terminal(position):
                raise stuck(name, self)
            value = utility(position, first)
            if second != first:
                value = zero_sum(name, value, utility(position, second))
            return value if is_firsts_turn(position) else -value

    named_after(game, TextbookState)
    return TextbookState(key)


def _own_turn(position: Foreign) -> Foreign:
    return position.to_move


GAME = Interface(
    "a game that is separate from its states",
    (INITIAL, "actions(state)", "result(state,move)", IS_TERMINAL, "utility(state,player)"),
    adapt,
)
