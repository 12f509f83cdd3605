"""Whose turn it is in a foreign game, and what its end is worth."""

from collections.abc import Iterable
from typing import NoReturn

from more_itertools import unique_everseen

from statespace.core.adapters.adapted import Foreign, text_of
from statespace.core.errors import InputError
from statespace.core.notes import one_line


def two_players(name: str, in_play: Iterable[Foreign], at_the_end: Iterable[Foreign]) -> Foreign:
    """The players to move in some samples, the first one first. A short game may show only one."""
    players = list(unique_everseen(in_play))
    if len(players) > 2:
        refuse_player(name, players[2])
    players += [player for player in at_the_end if player is not None]
    return tuple(unique_everseen(players or [None]))[:2]


def refuse_player(name: str, player: Foreign) -> NoReturn:
    raise InputError(f"{name} gives the turn to {text_of(player)}, but a game has two players.")


def stuck(name: str, state: object) -> InputError:
    place = one_line(state)
    return InputError(f"{name} has no moves in the state {place}, but is not over; add a pass.")


def zero_sum(name: str, mine: float, theirs: float) -> float:
    """An end's value for one player, given both utilities. Sharing one point counts as zero-sum."""
    if mine == -theirs:
        return mine
    if mine + theirs == 1 and mine in (0, 0.5, 1):
        return mine - theirs
    cause = f"an end is worth {mine} to one player and {theirs} to the other"
    raise InputError(f"{name} is not a zero-sum game: {cause}.")
