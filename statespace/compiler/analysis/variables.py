"""Guess a puzzle's state variables and their invariants from samples. The proof comes later."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from statespace.compiler.analysis.boxes import Count, mask_of
from statespace.compiler.analysis.cells import ABSENT, Cells
from statespace.compiler.analysis.choosing_cells import ADVICE, MOST_VALUES, CellRole
from statespace.compiler.analysis.factored import NotDerived
from statespace.compiler.lowering import classes
from statespace.compiler.lowering.parts import Misfit

MOST_VARIABLES, MOST_JOINED = 400, 10
NO_MOVES = "a start from which no move changes anything"

Held = tuple[Any, ...]  # of the cells of one variable
Codes = NDArray[np.intp]  # a row for each sample, with a number for the contents of each variable


@frozen(eq=False, slots=False)
class Domain:
    """The values that the variables of one pool can have."""

    contents: tuple[Held, ...]
    travelling: frozenset[int] = frozenset()  # values that seem to be tokens, which only move

    @cached_property
    def _numbers(self) -> dict[Held, int]:
        return {each: number for number, each in enumerate(self.contents)}

    def number(self, *cells: Any) -> int:
        try:
            number = self._numbers[cells]
        except (KeyError, TypeError):
            raise Misfit from None
        if not all(map(classes.is_same, cells, self.contents[number])):
            raise Misfit
        return number


@frozen(eq=False)
class StateVariables:
    """Each variable is one cell, or the flags of several sets for one member."""

    cells: Cells
    places: tuple[tuple[int, ...], ...]  # the cells of each variable
    domains: tuple[Domain, ...]
    guessed: tuple[Count, ...]  # invariants, which each operator must be shown to keep
    stacked: tuple[Count, ...]  # invariants that follow from what a stack is
    redundant: frozenset[int]  # variables that say where a token is, as the others do too

    def encode(self, state: Any) -> list[int]:
        """Raises `Misfit`."""
        cells = list(self.cells.cells(state))
        pairs = zip(self.domains, self.places, strict=True)
        return [domain.number(*[cells[at] for at in places]) for domain, places in pairs]

    def decode(self, values: Sequence[int]) -> Any:
        pairs = zip(self.domains, values, strict=True)
        return self.cells.value(self.in_order([domain.contents[x] for domain, x in pairs]))

    def without(self, broken: set[Count]) -> "StateVariables":
        """A variable is redundant only as long as all the invariants on its token hold."""
        kept = tuple(count for count in self.guessed if count not in broken)
        return evolve(self, guessed=kept, redundant=frozenset())

    def in_order(self, contents: Sequence[Held]) -> Iterator[Any]:
        """The cells, given those of each variable."""
        pairs = zip(self.places, contents, strict=True)
        cells = {at: cell for places, some in pairs for at, cell in zip(places, some, strict=True)}
        return (cells[at] for at in range(len(cells)))


def guess_variables(cells: Cells, roles: list[CellRole], states: Sequence[Any]) -> StateVariables:
    """`states` come mostly in the order of walks."""
    rows = [tuple(cells.cells(state)) for state in states]
    places = _joined(roles, rows)
    if not places:
        raise NotDerived(NO_MOVES)
    if len(places) > MOST_VARIABLES:
        raise NotDerived(f"a state of {len(places)} cells; it may have {MOST_VARIABLES}")
    numbers: dict[tuple[Held, Hashable], int] = {}  # the classes keep True apart from 1
    columns, by_cell = [], list(zip(*rows, strict=True))
    for some in places:
        column = list(zip(*(by_cell[at] for at in some), strict=True))
        own = {
            x: numbers.setdefault((x, (*map(type, x),)), len(numbers))
            for x in dict.fromkeys(column)
        }
        columns.append(list(map(own.__getitem__, column)))
    codes, contents = np.array(columns).T, [each for each, _ in numbers]

    pools = defaultdict[Hashable, list[int]](list)
    for variable, some in enumerate(places):
        pools[tuple(roles[at].pool for at in some)].append(variable)
    groups = _regrouped(list(pools.values()), codes)
    domains: dict[int, Domain] = {}
    guessed: list[Count] = []
    for group in groups:
        seen = sorted(np.unique(codes[:, group]).tolist(), key=lambda n: classes.rank(contents[n]))
        counts = {seen.index(code): times for code, times in _conserved(codes, group).items()}
        guessed += [Count(tuple((v, 1 << x) for v in group), n, n) for x, n in counts.items()]
        values = [contents[code] for code in seen]
        values += _between(values) if len(group) > 2 and not counts else []
        if len(values) > MOST_VALUES:
            raise NotDerived(f"a cell that takes over {MOST_VALUES} values; {ADVICE}")
        domain = Domain(tuple(values), frozenset(() if _are_places(codes[:, group]) else counts))
        domains |= dict.fromkeys(group, domain)
        codes[:, group] = np.argsort(seen)[np.searchsorted(sorted(seen), codes[:, group])]

    small = [variable for group in groups if len(group) <= 2 for variable in group]
    links = {
        variable: found for variable in small if (found := _links(variable, small, guessed, codes))
    }
    stacked = [
        _on_top(variable, domains[variable])
        for variable, some in enumerate(places)
        if roles[some[0]].is_stacked and domains[variable] is domains[variable - 1]
    ]
    if len(stacked) < sum(role.is_stacked for role in roles):
        raise NotDerived(f"a stack whose places hold different things; {ADVICE}")
    return StateVariables(
        cells,
        places,
        tuple(domains[variable] for variable in range(len(places))),
        (*guessed, *(link for some in links.values() for link in some)),
        tuple(stacked),
        frozenset(links),
    )


def _joined(roles: list[CellRole], rows: list[Held]) -> tuple[tuple[int, ...], ...]:
    """Sets that never share a member, such as black's pieces and white's, make one board."""
    flags = defaultdict[Hashable, list[int]](list)
    for at, role in enumerate(roles):
        flags[at if role.member is None else role.member].append(at)
    apart = {
        roles[some[0]].pool
        for some in flags.values()
        if len(some) > MOST_JOINED
        or (len(some) > 1 and any(sum(row[at] for at in some) > 1 for row in rows[::5]))
    }
    places: list[tuple[int, ...]] = []
    for some in flags.values():
        places += [(at,) for at in some] if roles[some[0]].pool in apart else [tuple(some)]
    return tuple(sorted(places))


def _conserved(codes: Codes, group: list[int]) -> dict[int, int]:
    """The values that some variables hold equally often in every sample, and how often."""
    cells = codes[:, group]
    first = zip(*np.unique(cells[0], return_counts=True), strict=True)
    counts = {int(x): int(n) for x, n in first if ((cells == x).sum(axis=1) == n).all()}
    return counts if len(group) > 1 else {}


def _regrouped(pools: list[list[int]], codes: Codes) -> list[list[int]]:
    """Join the pools between which tokens move, and split off a cell that holds no token."""
    values = [set(np.unique(codes[:, pool]).tolist()) for pool in pools]
    groups: list[list[int]] = []
    clusters: list[tuple[set[int], list[list[int]]]] = []
    for pool, seen in zip(pools, values, strict=True):
        if len(_conserved(codes, pool)) == len(seen):
            groups.append(pool)
            continue
        near = [cluster for cluster in clusters if cluster[0] & seen]
        clusters = [cluster for cluster in clusters if not cluster[0] & seen]
        joined = [*(each for _, some in near for each in some), pool]
        clusters.append((seen.union(*(some for some, _ in near)), joined))
    for _, some in clusters:
        ends = [[pool[end]] for pool in some for end in (0, -1)]
        every = sorted(variable for pool in some for variable in pool)
        candidates = [[v for v in every if v not in left] for left in [[], *some[:8], *ends[:16]]]
        best = max(candidates, key=lambda group: len(_conserved(codes, group)))
        if len(_conserved(codes, best)) > sum(len(_conserved(codes, pool)) for pool in some):
            some = [best, [variable for variable in every if variable not in best]]
        groups += filter(None, some)
    return groups


def _are_places(codes: Codes) -> bool:
    """Whether cells seem to be tokens, and values their places: one, the blank, always changes."""
    changes = codes[1:] != codes[:-1]
    steps = changes[changes.sum(axis=1) == 2]
    return 2 * len(steps) > len(changes) and codes.shape[1] > 3 and steps.mean(axis=0).max() > 0.9


def _between(values: list[Held]) -> list[Held]:
    """The ints that lie among these, if they are few."""
    if not all(len(each) == 1 and type(each[0]) is int for each in values):
        return []
    span = range(min(values)[0], max(values)[0])
    is_dense = len(span) < 2 * len(values) and span.start >= 0
    return [(number,) for number in span if (number,) not in values] if is_dense else []


def _links(variable: int, small: list[int], counts: list[Count], values: Codes) -> list[Count]:
    """If a variable's value follows from where one token is, invariants that say so."""
    column = values[:, variable].tolist()
    seen = set(column)
    for masks, _, most in counts:
        if most > 1 or masks[0][0] in small or len(seen) < max(2, max(seen) + 1):
            continue
        holders, token = [at for at, _ in masks], masks[0][1].bit_length() - 1
        places = (values[:, holders] == token).argmax(axis=1).tolist()
        if len(pairs := set(zip(places, column, strict=True))) == len(set(places)):
            elsewhere = {x: (variable, mask_of(range(MOST_VALUES)) ^ 1 << x) for x in seen}
            here = {x: [masks[place] for place, value in sorted(pairs) if value == x] for x in seen}
            return [Count((*here[x], elsewhere[x]), 1, 1) for x in sorted(seen)]
    return []


def _on_top(variable: int, domain: Domain) -> Count:
    """Nothing lies on top of an empty place."""
    empty = mask_of(at for at, each in enumerate(domain.contents) if each == (ABSENT,))
    return Count(((variable - 1, empty), (variable, (1 << len(domain.contents)) - 1 ^ empty)), 0, 1)
