"""Show that no goal can be reached, as from a 15-puzzle with two tiles swapped.

Each operator is an even or an odd permutation of the tokens. Suppose that the places of one token,
such as the blank, have two colours, and that just the odd operators change its colour. Then the
parity of the tokens' order plus that colour is the same in all states that a route passes.
"""

from itertools import combinations

import numpy as np

from statespace.compiler.analysis.factored import BLOCKED, Facts
from statespace.native.factored.tokens import Tokens


class ParityInvariant:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._colours: dict[int, int] = {}  # of the places of one token
        if not tokens.has_look_alikes:
            parities = [_parity(operator.targets) for operator in tokens.puzzle.operators]
            colourings = (_colouring(tokens.step, places, parities) for places in tokens.places)
            self._colours = next(filter(None, colourings), {})

    def rules_out(self, state: Facts) -> bool:
        if not self._colours or (goals := self._tokens.goals) is None:
            return False
        return self._of(state) not in map(self._of, goals)

    def _of(self, state: Facts) -> int:
        colour = sum(self._colours.get(fact, 0) for fact in state.tolist())
        return _parity(tuple(self._tokens.variable_of[state].tolist())) ^ colour


def _parity(order: tuple[int, ...]) -> int:
    return sum(first > second for first, second in combinations(order, 2)) % 2


def _colouring(step: Facts, places: range, parities: list[int]) -> dict[int, int] | None:
    """None unless the operators lead from the first place to all, and agree on their colours."""
    colours, waiting = {places[0]: 0}, [places[0]]
    for place in waiting:
        for operator in np.flatnonzero(step[:, place] != BLOCKED).tolist():
            image, colour = int(step[operator, place]), colours[place] ^ parities[operator]
            if image not in colours:
                waiting.append(image)
            if colours.setdefault(image, colour) != colour:
                return None
    return colours if len(colours) == len(places) else None
