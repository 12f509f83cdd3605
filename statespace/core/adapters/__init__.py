"""Make a state of a game that was written for another library, or in another style.

Each form is known by its methods and has a module here. None of the libraries is imported.
"""

from statespace.core.adapters import (
    chess_board,
    conventions,
    mutable,
    open_spiel,
    problem,
    textbook_game,
)
from statespace.core.adapters.adapted import Adapted, Interface
from statespace.core.errors import InputError

INTERFACES = (
    chess_board.BOARD,
    open_spiel.STATE,
    open_spiel.GAME,
    textbook_game.GAME,
    problem.PROBLEM,
    *conventions.INTERFACES,
    mutable.GAME,
    mutable.PUZZLE,
    conventions.NODE,
)


def adapt(thing: object, like: object = None) -> object:
    """The state for a foreign object. What is like no known form comes back as it is.

    If it belongs to the same game as the state `like`, the two states are of one class.
    """
    if isinstance(like, Adapted) and (state := like.of_same_game(thing)):
        return state
    if isinstance(thing, type):
        return thing
    for interface in INTERFACES:
        if not interface.missing(thing):
            return interface.adapt(thing)

    def fit(interface: Interface) -> tuple[int, int]:
        missing = len(interface.missing(thing))
        return len(interface.needs) - missing, -missing

    nearest = max(reversed(INTERFACES), key=fit)
    if fit(nearest)[0] > hasattr(thing, "moves") + hasattr(thing, "apply"):
        missing = ", and ".join(nearest.missing(thing))
        cause = f"{type(thing).__name__} looks like {nearest.name}, but lacks {missing}"
        raise InputError(f"{cause}. from_moves takes rules that have any names.")
    return thing
