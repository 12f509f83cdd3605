"""Tell whether what a solver has learnt still holds for the next position that it is given."""

from collections.abc import Iterator
from itertools import islice

from statespace.core.protocols import AnyState
from statespace.core.reflection.fingerprint import fingerprint

MOST_DESCENDANTS = 2000


class RulesSnapshot:
    """The rules of some states of one game, as they are now.

    Take it after a search rather than before, since a search may fill a memo of the game's.
    """

    def __init__(self, *states: AnyState) -> None:
        self._states = states
        self._fingerprint = self._of(states[0])

    def matches(self, state: AnyState) -> bool:
        """Whether this state is certainly of the same game, and the rules have not changed."""
        if self._fingerprint is None:
            return False
        if self._of(state) == self._fingerprint:
            return True
        # A field that `==` ignores may differ because moves change it, as with the last move made.
        return self._of(self._states[0]) == self._fingerprint and any(
            _leads_to(known, state) or _leads_to(state, known) for known in self._states
        )

    def _of(self, state: object) -> str | None:
        # Our states are digested whole, since one may share a mutable field with the next state.
        return fingerprint(state, self._states)


def _leads_to(state: AnyState, later: AnyState) -> bool:
    """Whether at most two moves lead to `later`, with all its fields."""
    wanted = fingerprint(later)
    near = islice(_descendants(state), MOST_DESCENDANTS)
    return wanted is not None and any(s == later and fingerprint(s) == wanted for s in near)


def _descendants(state: AnyState) -> Iterator[AnyState]:
    yield state
    yield from (children := [state.apply(move) for move in state.moves()])
    yield from (child.apply(move) for child in children for move in child.moves())
