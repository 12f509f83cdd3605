"""Edge removal's own native engines: the chain rule, over a search or a sweep of the core."""

import gc
from functools import lru_cache
from math import inf

from games.edge_removal.captures import Captures, Core, captures
from games.edge_removal.chain_rules import chain_rules
from games.edge_removal.edge import HasEdges
from games.edge_removal.subsets import Sweep
from statespace import Budget, Stopped
from statespace.native import Bounds, NativeMinimax, Oracle, target_after

SWEEPABLE = range(24, 37)  # edges in the core; with fewer, a search is over at once
SUBSETS_PER_VISIT = 2000  # a sweep does about four times this many in the time of one visit
BYTES_PER_SUBSET = 1.1  # in a sweep, with its lists of rows


def fastest(start: HasEdges, budget: Budget) -> Oracle[HasEdges]:
    return ChainRule(SearchThenSweep(_offer_in(start).core, budget), budget)


def sweeping(start: HasEdges, budget: Budget) -> Oracle[HasEdges]:
    core, most = _offer_in(start).core, SWEEPABLE[-1]
    if len(core) > most:
        raise Stopped("size", f"a sweep takes up to {most} edges, and this graph needs {len(core)}")
    return ChainRule(Sweep(core, budget), budget)


class ChainRule(Oracle[HasEdges]):
    """Values any graph, given an oracle for those in which nothing is on offer."""

    def __init__(self, cores: Oracle[Core], budget: Budget) -> None:
        self._cores, self._budget, self.name = cores, budget, cores.name

    def probe(self, state: HasEdges, target: int) -> Bounds:
        self._budget.tick(0)  # a long line of captures needs no search, but does take time
        offer, rest = _offer_in(state), Bounds()
        if not offer.core:  # a forest, which needs no search, and so no compiling
            return self.known(state)
        try:
            for score in offer.options():
                rest = rest.meet(self._cores.probe(offer.core, target_after(target, *score)))
                if rest.before(*score).lower >= target:
                    break
        finally:
            self.name = self._cores.name
        return _before(offer, rest)

    def known(self, state: HasEdges) -> Bounds:
        offer = _offer_in(state)
        return _before(offer, self._cores.known(offer.core) if offer.core else Bounds(0, 0))


class SearchThenSweep(Oracle[Core]):
    """Searches first. If a sweep fits, it takes over once the search has cost a part of its price.

    A sweep's time is known beforehand and a search's is not. Symmetry helps only the search.
    The two are one engine, since stages of a plan would lose the search's bounds at the change.
    """

    def __init__(self, core: Core, budget: Budget) -> None:
        self._core, self._budget = core, budget
        self._rules, symmetry = chain_rules(core)
        self._search = NativeMinimax(self._rules, budget)
        self._sweep: Sweep | None = None
        self.name = self._search.name
        self._visits_left = inf
        if len(core) in SWEEPABLE and self._sweep_fits():
            self._visits_left = symmetry * (1 << len(core)) / SUBSETS_PER_VISIT

    def probe(self, state: Core, target: int) -> Bounds:
        if self._sweep:
            return self._sweep.probe(state, target)
        budget, before = self._budget, self._budget.visited
        with budget.trial(visits=self._visits_left):
            try:
                return self._search.probe(state, target)
            finally:
                self._visits_left -= budget.visited - before
        self._change_to_sweep()
        return self.probe(state, target)

    def known(self, state: Core) -> Bounds:
        bounds = self._search.known(state)
        return bounds.meet(self._sweep.known(state)) if self._sweep else bounds

    def _change_to_sweep(self) -> None:
        """Keep the search's bounds if there is room for both, and search on if none for a sweep."""
        if not self._sweep_fits():
            self._search = NativeMinimax(self._rules, self._budget)
            gc.collect()  # the traceback of the trial's end may still hold the old table
        if self._sweep_fits():
            self._sweep = Sweep(self._core, self._budget)
            self.name = self._sweep.name
        self._visits_left = inf

    def _sweep_fits(self) -> bool:
        return BYTES_PER_SUBSET * (1 << len(self._core)) < self._budget.room()


@lru_cache(maxsize=16)  # a solver asks about one state many times over
def _offer_in(state: HasEdges) -> Captures:
    return captures(state.edges())


def _before(offer: Captures, rest: Bounds) -> Bounds:
    """The bounds on a state, given those on its core."""
    lowers, uppers = zip(*(rest.before(*score) for score in offer.options()), strict=True)
    return Bounds(max(lowers), max(uppers))
