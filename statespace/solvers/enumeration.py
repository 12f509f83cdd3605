"""The one-shot call behind `ss enumerate`."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from math import inf
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic

from statespace.core.budget import Budget
from statespace.core.errors import InputError, NotCompiled, Stopped
from statespace.core.notes import note, number_text
from statespace.core.packed_state import as_state
from statespace.core.protocols import S, ability, reachable_of
from statespace.core.results import Enumeration
from statespace.core.rules import Rules
from statespace.engines.layers import layers
from statespace.solvers.choosing import (
    PLAIN_VISITS,
    can_sieve,
    check_depth,
    check_engine,
    native,
    or_in_python,
)

if TYPE_CHECKING:
    from statespace.layers.layered import Place

ENGINES = ("auto", "breadth-first", "native", "native-layers")
MOST_LISTED, MOST_COUNTED = 10**10, 10**12  # past these, a search would take many days
HASHED_VISITS = 4_000_000  # past this, sorted layers on all cores beat a hash table on one
MOST_FARTHEST = 20


def enumerate_states(
    start: S | Rules[Any, Any],
    *,
    engine: str = "auto",
    budget: Budget | None = None,
    max_depth: int | None = None,
    up_to_symmetry: bool = False,
    visit: Callable[[int, S], object] | None = None,
    workdir: str | PathLike[str] | None = None,
    cluster: str | None = None,
) -> Enumeration:
    """Count the states at each distance from `start`.

    `visit` is called with the distance and the state, once for each state, nearest first. A
    search that is known to be endless, and has no limit of depth or time, raises `Stopped`.

    `workdir` keeps the layers in that folder, and resumes from what is there. `cluster` is the
    address of a Dask scheduler, or "local". Both need packed states of one word.
    """
    first: S = as_state(start)
    check_engine(engine, ENGINES, first)
    check_depth(max_depth)
    is_layered = workdir is not None or cluster is not None or engine == "native-layers"
    if up_to_symmetry and not ability(first, "canonical"):
        raise InputError("this game does not say which states are the same up to symmetry.")
    if up_to_symmetry and (is_layered or engine == "native"):
        raise InputError("the native engines do not count up to symmetry.")
    if workdir is not None and cluster is not None:
        raise InputError("a search runs either on disk or on a cluster, not both.")
    if workdir == "":
        raise InputError("the folder for the layers has no name.")
    if is_layered and engine == "breadth-first":
        raise InputError("the breadth-first engine runs neither on disk nor on a cluster.")

    budget = budget or Budget()
    reachable = None if up_to_symmetry else reachable_of(first)
    if reachable and max_depth is None and budget.seconds is None:
        _refuse_if_endless(reachable, MOST_LISTED if visit else MOST_COUNTED)
    tally = _Tally(first, budget, max_depth, visit, reachable if max_depth is None else None)
    with budget.question(), budget.attempt(), tally.cleanup:
        if is_layered:
            tally.in_layers(workdir, cluster)
        elif engine == "breadth-first" or up_to_symmetry or not ability(first, "packed"):
            tally.follow("breadth-first", layers(first, budget, up_to_symmetry))
        else:
            tally.natively(try_python=engine == "auto")
    return Enumeration(
        layers=tuple(tally.sizes),
        complete=tally.complete,
        farthest=tally.farthest,
        resumed_from=tally.resumed_from,
        engine=tally.running or engine,
        visited=budget.visited,
        seconds=budget.elapsed,
        stopped=budget.stopped,
    )


class _Tally(Generic[S]):
    """Counts the layers that engines yield. One that takes over starts again from the first."""

    def __init__(
        self,
        start: Any,
        budget: Budget,
        max_depth: int | None,
        visit: Callable[[int, S], object] | None,
        expected: int | None,
    ) -> None:
        self._start, self._budget = start, budget
        self._max_depth, self._visit, self._expected = max_depth, visit, expected
        self.cleanup = ExitStack()
        self.sizes: list[int] = []
        self.farthest: tuple[S, ...] = ()
        self.running, self.complete = "", False
        self.resumed_from: int | None = None

    def follow(self, name: str, found: Iterator[Collection[S]]) -> None:
        self.running, sizes, total, last = name, self.sizes, sum(self.sizes), None
        for depth, last in enumerate(found):
            if depth < len(sizes):
                continue
            if self._visit:
                for state in last:
                    self._budget.tick(0)
                    self._visit(depth, state)
            sizes.append(len(last))
            total += len(last)
            fraction = total / self._expected if self._expected else None
            self._budget.report(f"Depth {depth}, {total:,} states", fraction)
            if depth == self._max_depth:
                return
        self.complete = True
        self.farthest = tuple(sorted(islice(last or (), MOST_FARTHEST), key=str))

    def natively(self, try_python: bool) -> None:
        start, budget, expected = self._start, self._budget, self._expected or 0
        if try_python and expected <= PLAIN_VISITS:
            with budget.trial(visits=PLAIN_VISITS):
                return self.follow("breadth-first", layers(start, budget))
        rules = start.packed()
        has_bitmap = can_sieve(rules, budget)
        # Without that or reversible moves, every layer must be kept, and a hash table is better.
        layers_pay = (has_bitmap or rules.reversible) and len(rules.start) == 1
        with or_in_python():
            if not layers_pay or expected <= HASHED_VISITS:
                with budget.trial(visits=HASHED_VISITS if layers_pay else inf):
                    found = native("breadth_first", budget).layers(rules, budget)
                    return self.follow("native-breadth-first", found)
            return self._follow_place(rules, bitmap=has_bitmap)
        self.follow("breadth-first", layers(start, budget))

    def in_layers(self, workdir: str | PathLike[str] | None, cluster: str | None) -> None:
        rules = self._start.packed() if ability(self._start, "packed") else None
        if not rules or len(rules.start) != 1:
            has = f"takes {len(rules.start)} words" if rules else "has no packed rules"
            raise InputError(f"this search needs packed states of one word, and this game {has}.")
        try:
            self._follow_place(rules, workdir=workdir, cluster=cluster)
        except NotCompiled as problem:
            raise InputError(f"the packed rules do not compile, in {problem}.") from None

    def _follow_place(self, rules: Rules[Any, Any], **where: Any) -> None:
        with self._budget.excused():
            self.running, make = self._place_for(**where)
        place = self.cleanup.enter_context(closing(make(rules, self._budget)))
        self.resumed_from = place.resumed_from
        if place.resumed_from:
            unlisted = " Earlier states are not listed again." if self._visit else ""
            note(f"Resuming from depth {place.resumed_from - 1}.{unlisted}")
        self.follow(place.name, place.layers())

    def _place_for(
        self, workdir: Any = None, cluster: str | None = None, bitmap: bool = False
    ) -> tuple[str, Callable[[Rules[Any, Any], Budget], "Place"]]:
        if workdir is not None:
            from statespace.layers.disk import OnDisk

            game = " / ".join(str(self._start).splitlines())[:200]
            return OnDisk.name, partial(OnDisk, folder=Path(workdir), game=game)
        if cluster is not None:
            from statespace.layers.cluster import OnCluster

            return OnCluster.name, partial(OnCluster, address=cluster)
        from statespace.layers.bitmap import InBitmap
        from statespace.layers.threads import InMemory

        kind = InBitmap if bitmap else InMemory
        return kind.name, kind


def _refuse_if_endless(states: int, most: int) -> None:
    if states > most:
        cause = f"going through {number_text(states)} states would never end"
        raise Stopped("size", f"{cause}; see the nearest with --max-depth")
