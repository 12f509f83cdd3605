"""Retrograde analysis, for games in which a state can return. Endless play is a draw.

Work back from the ends of the game: a state is won if some move wins, and lost if all moves lose.
Whatever that never decides is a draw. The winner takes the shortest way, the loser the longest.
"""

from heapq import heappop, heappush
from typing import Generic, NamedTuple

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.oracle import Oracle
from statespace.core.protocols import G, Move
from statespace.core.values import Bounds, worth
from statespace.engines.recursion import Call, unwind


class Fate(NamedTuple):
    value: int
    distance: int  # moves to the end of the game; it means nothing in a draw
    move: Move = None


class Link(NamedTuple, Generic[G]):
    move: Move
    points: int
    again: bool
    child: G

    def fate(self, rest: Fate) -> Fate:
        value = worth(self.points, self.again, rest.value)
        return Fate(value, rest.distance + 1, self.move)


DRAW = Fate(0, 0)


class Retrograde(Oracle[G]):
    """Decides every reachable state, one *knot* at a time: states that can all reach each other."""

    name = "retrograde"

    def __init__(self, model: Model[G], budget: Budget) -> None:
        self._budget = budget
        self._payoff = model.final_value
        self._fates: dict[G, Fate] = {}

    def probe(self, state: G, target: int) -> Bounds:
        self._fate(state)
        return self.known(state)

    def known(self, state: G) -> Bounds:
        fate = self._fates.get(state)
        return Bounds(fate.value, fate.value) if fate else Bounds()

    def distance(self, state: G) -> int | None:
        fate = self._fates.get(state, DRAW)
        return fate.distance if fate.value else None

    def choices(self, state: G) -> list[Move]:
        fate = self._fate(state)
        return [fate.move] if fate.distance else []

    def _fate(self, state: G) -> Fate:
        if state not in self._fates:
            unwind(self._explore(state, {}, {}))
        return self._fates[state]

    def _explore(self, state: G, places: dict[G, int], links: dict[G, list[Link[G]]]) -> Call[int]:
        """Tarjan's search, which closes each knot after all those that it leads to.

        `links` holds the states of open knots, oldest first. Returns the oldest place reached.
        """
        self._budget.tick()
        place = oldest = places[state] = len(links)
        links[state] = [Link(m, *state.score(m), state.apply(m)) for m in state.moves()]
        for *_, child in links[state]:
            if child in links:
                oldest = min(oldest, places[child])
            elif child not in self._fates:
                oldest = min(oldest, (yield self._explore(child, places, links)))
        if oldest == place:
            self._fates |= self._decide(dict(links.popitem() for _ in range(place, len(links))))
        return oldest

    def _decide(self, knot: dict[G, list[Link[G]]]) -> dict[G, Fate]:
        """The fates in a knot, given those of all the states that its moves leave it for."""
        fates: dict[G, Fate] = {}
        unrefuted = {state: len(links) for state, links in knot.items()}
        inward: dict[G, list[tuple[G, int]]] = {state: [] for state in knot}
        # Decided moves: the largest margins first, and of those the shortest, and then in order.
        news: list[tuple[int, int, int, int, Fate, G]] = []
        serial = {state: at for at, state in enumerate(knot)}

        def announce(state: G, at: int, rest: Fate) -> None:
            fate = knot[state][at].fate(rest)
            if fate.value:
                heappush(news, (-abs(fate.value), fate.distance, serial[state], at, fate, state))

        for state, links in knot.items():
            if not links:
                fates[state] = Fate(self._payoff(state), 0)
            for at, link in enumerate(links):
                if link.child not in knot:
                    announce(state, at, self._fates[link.child])
                elif link.points:
                    raise _scoring_cycle(knot, state, link)
                else:
                    inward[link.child].append((state, at))

        while news:
            self._budget.tick(0)
            *_, fate, state = heappop(news)
            unrefuted[state] -= 1
            if state not in fates and (fate.value > 0 or not unrefuted[state]):
                fates[state] = fate
                for parent, at in inward[state]:
                    announce(parent, at, fate)

        def best(state: G) -> Fate:
            """The first move that is as good as any, be it a win, a loss or a draw."""
            own = fates.get(state)
            for link in knot[state]:
                fate = link.fate(fates.get(link.child) or self._fates.get(link.child, DRAW))
                if fate[:2] == own[:2] if own else fate.value == 0:
                    return fate
            return fates[state]

        return {state: best(state) for state in knot}


def _scoring_cycle(knot: dict[G, list[Link[G]]], state: G, link: Link[G]) -> InputError:
    ways, queue = {link.child: [link.move]}, [link.child]
    for passed in queue:
        for move, _, _, child in knot[passed]:
            if child in knot and child not in ways:
                ways[child] = [*ways[passed], move]
                queue.append(child)
        if state in ways:
            break
    place, moves = " / ".join(str(state).splitlines()), ", ".join(map(str, ways[state]))
    return InputError(
        f"a cycle scores points, so the game has no value: from {place}, "
        f"the moves {moves} lead back to it."
    )
