"""Whose turn it is in a foreign game, and what its end is worth."""

from collections.abc import Iterable
from typing import NoReturn

from more_itertools import unique_everseen

from statespace.core.adapters.adapted import Foreign, text_of
from statespace.core.adapters.shortcuts import compiled_as
from statespace.core.errors import InputError
from statespace.core.notes import one_line

DRAWS = None, 0, "", "draw", "tie", "Draw", "Tie", "DRAW", "TIE"


def two_players(name: str, in_play: Iterable[Foreign], at_the_end: Iterable[Foreign]) -> Foreign:
    """The players to move in some samples, the first one first. A short game may show only one."""
    players = list(unique_everseen(in_play))
    if len(players) > 2:
        refuse_player(name, players[2])
    players += [player for player in at_the_end if player is not None]
    return tuple(unique_everseen(players or [None]))[:2]


@compiled_as("a third player")
def refuse_player(name: str, player: Foreign) -> NoReturn:
    raise InputError(f"{name} gives the turn to {text_of(player)}, but a game has two players.")


@compiled_as("a game that has no moves but is not over")
def stuck(name: str, state: object) -> InputError:
    place = one_line(state)
    return InputError(f"{name} has no moves in the state {place}, but is not over; add a pass.")


def zero_sum(name: str, mine: float, theirs: float) -> float:
    """An end's value for one player, given both utilities. Sharing one point counts as zero-sum."""
    if mine == -theirs:
        return mine
    if mine + theirs == 1 and mine in (0, 0.5, 1):
        return mine - theirs
    _refuse_utilities(name, mine, theirs)


@compiled_as("an end that is not zero-sum")
def _refuse_utilities(name: str, mine: float, theirs: float) -> NoReturn:
    cause = f"an end is worth {mine} to one player and {theirs} to the other"
    raise InputError(f"{name} is not a zero-sum game: {cause}.")


def winner_among(name: str, best: Foreign, players: Foreign, nobody: Foreign = None) -> int:
    """1 if the first of the players is named as the winner, -1 for the second, and 0 for a draw."""
    if is_player(best, players):
        return 1 if best == players[0] else -1
    if not (best in DRAWS or best == nobody):
        _refuse_winner(name, best, players)
    return 0


def is_player(thing: Foreign, players: Foreign) -> bool:
    """True is not player 1. But `turn = not turn` makes players 0 and True, and False is 0."""
    has_flags = isinstance(players[0], bool) or isinstance(players[-1], bool)
    is_flag = isinstance(thing, bool) and not has_flags
    return thing is not None and not is_flag and thing in players


@compiled_as("a winner who is no player")
def _refuse_winner(name: str, best: Foreign, players: Foreign) -> NoReturn:
    raise InputError(f"{name} names {best!r} as the winner, but its players are {players}.")
