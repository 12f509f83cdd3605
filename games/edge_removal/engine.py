"""Edge removal's own native engine: the chain rule, over a search or a sweep of the core."""

import gc
from math import inf

from games.edge_removal.captures import Captures, Core, captures
from games.edge_removal.chain_rules import chain_rules
from games.edge_removal.edge import OnGraph
from games.edge_removal.subsets import Sweep
from statespace import Budget
from statespace.native import Bounds, NativeMinimax, Oracle, target_after

SWEEPABLE = range(24, 37)  # edges in the core; with fewer, a search is over at once
SUBSETS_PER_VISIT = 2000  # a sweep does about four times this many in the time of one visit
BYTES_PER_SUBSET = 1.1  # in a sweep, with its lists of rows


class Engine(Oracle[OnGraph]):
    """Searches first. If a sweep fits, it takes over once the search has cost a part of its price.

    A sweep's time is known beforehand and a search's is not. Symmetry helps only the search.
    """

    def __init__(self, start: OnGraph, budget: Budget) -> None:
        self._budget = budget
        self._core = captures(start.edges()).core
        self._rules, symmetry = chain_rules(self._core)
        self._search = NativeMinimax(self._rules, budget)
        self._sweep: Sweep | None = None
        self.name = self._search.name
        self._visits_left = inf
        if len(self._core) in SWEEPABLE and self._sweep_fits():
            self._visits_left = symmetry * (1 << len(self._core)) / SUBSETS_PER_VISIT

    def probe(self, state: OnGraph, target: int) -> Bounds:
        offer, rest = captures(state.edges()), Bounds()
        for score in offer.options():
            rest = rest.meet(self._probe_core(offer.core, target_after(target, *score)))
            if rest.before(*score).lower >= target:
                break
        return _before(offer, rest)

    def known(self, state: OnGraph) -> Bounds:
        offer = captures(state.edges())
        rest = self._search.known(offer.core)
        return _before(offer, rest.meet(self._sweep.known(offer.core)) if self._sweep else rest)

    def _probe_core(self, core: Core, target: int) -> Bounds:
        if self._sweep:
            return self._sweep.probe(core, target)
        budget, before = self._budget, self._budget.visited
        with budget.trial(visits=self._visits_left):
            try:
                return self._search.probe(core, target)
            finally:
                self._visits_left -= budget.visited - before
        self._change_to_sweep()
        return self._probe_core(core, target)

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


def _before(offer: Captures, rest: Bounds) -> Bounds:
    """The bounds on a state, given those on its core."""
    lowers, uppers = zip(*(rest.before(*score) for score in offer.options()), strict=True)
    return Bounds(max(lowers), max(uppers))
