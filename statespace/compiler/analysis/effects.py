"""Turn the cases of a move into operators, and check that they keep the invariants."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from operator import invert
from typing import NamedTuple

from statespace.compiler.analysis.boxes import Count, Invariants, is_single, mask_of, values_in
from statespace.compiler.analysis.cases import BoxCase
from statespace.compiler.analysis.factored import BLOCKED, Operator
from statespace.compiler.analysis.symbolic_rules import SymbolicMove
from statespace.compiler.analysis.terms import Terms
from statespace.compiler.analysis.variables import StateVariables

DIGIT = 16  # bits for each invariant, in a number that holds a count for all of them


class Effect(NamedTuple):
    """What a move does in one case. `maps` has the values that the case allows."""

    cost: int
    targets: tuple[int, ...]
    maps: tuple[dict[int, int], ...]

    def changes(self) -> tuple[bool, ...]:
        """For each variable, whether anything happens to its value."""
        rows = enumerate(zip(self.targets, self.maps, strict=True))
        return tuple(to != at or [*table] != [*table.values()] for at, (to, table) in rows)

    def operator(self, sizes: Sequence[int]) -> Operator:
        pairs = zip(self.maps, sizes, strict=True)
        maps = (tuple([table.get(x, BLOCKED) for x in range(size)]) for table, size in pairs)
        return Operator(self.cost, self.targets, tuple(maps))


def effects_in(whole: BoxCase, move: SymbolicMove, variables: StateVariables) -> Iterator[Effect]:
    """Split until each new value is a constant, or stands one to one for a single old value."""
    waiting = [whole]
    while waiting:
        if isinstance(found := _effect(waiting.pop(), move, variables), Effect):
            yield found
        else:
            waiting += found[::-1]


def _effect(case: BoxCase, move: SymbolicMove, variables: StateVariables) -> Effect | list[BoxCase]:
    if not isinstance(cost := case.value(move.cost), int):
        return case.split_for(cost)
    copies: dict[int, tuple[int, dict[int, int]]] = {}  # by their source
    constants: dict[int, int] = {}  # by their target
    for target, operand in enumerate(move.child):
        if isinstance(value := case.value(operand), int):
            constants[target] = value
            continue
        if not isinstance(value, Terms) or len(value.tables) > 1:
            return case.split_for(value)
        [(source, table)] = value.tables.items()
        is_redundant = source != target and not variables.redundant.isdisjoint((source, target))
        if source in copies or len(set(table)) < len(table) or is_redundant:
            return case.split(source, table)
        copies[source] = target, dict(zip(values_in(case.box[source]), table, strict=True))
    unread = [source for source in range(len(case.box)) if source not in copies]
    for source in unread:
        if not is_single(case.box[source]):
            return case.split(source, values_in(case.box[source]))
    old = {source: case.box[source].bit_length() - 1 for source in unread}
    for source, target in _paired(old, constants, variables):
        copies[source] = target, {old[source]: constants[target]}
    targets, maps = zip(*(copies[source] for source in range(len(case.box))), strict=True)
    return Effect(cost, targets, maps)


def _paired(
    old: dict[int, int], new: dict[int, int], variables: StateVariables
) -> Iterator[tuple[int, int]]:
    """Say which known old value becomes which new one. Any pairing is exact, but abstractions
    are best if a token stays the same token."""
    domains, sources, targets = variables.domains, list(old), list(new)

    def travels(source: int, target: int) -> bool:
        is_same = domains[source] is domains[target] and old[source] == new[target]
        return is_same and old[source] in domains[source].travelling

    tests: list[Callable[[int, int], bool]] = [
        lambda a, b: a == b and (old[a] == new[b] or a in variables.redundant),
        travels,
        lambda a, b: a == b,
        lambda a, b: domains[a] is domains[b],
        lambda a, b: True,
    ]
    for suits in tests:
        for source in sources.copy():
            if (target := next((b for b in targets if suits(source, b)), None)) is not None:
                sources.remove(source)
                targets.remove(target)
                yield source, target


def merged(effects: Iterable[Effect], invariants: Invariants) -> list[Effect]:
    """Join neighbouring cases that were split for nothing. They cover just what they did."""
    groups = defaultdict[object, list[Effect]](list)
    for effect in effects:
        group = groups[effect.cost, effect.targets, effect.changes()]
        group.append(effect)
        while len(group) > 1 and (both := _union(*group[-2:], invariants=invariants)):
            group[-2:] = [both]
    return [effect for group in groups.values() for effect in group]


def _union(a: Effect, b: Effect, *, invariants: Invariants) -> Effect | None:
    apart = (not ours.keys() & theirs.keys() for ours, theirs in zip(a.maps, b.maps, strict=True))
    if sum(compress(apart, a.changes())) > 1:  # a blank's way there and its way back stay two
        return None
    maps = []
    for ours, theirs in zip(a.maps, b.maps, strict=True):
        maps.append(both := ours | theirs)
        if both != theirs | ours or len(set(both.values())) < len(both):
            return None
    first, second, hull = ([*map(mask_of, each)] for each in (a.maps, b.maps, maps))
    for variable, mask in enumerate(first):  # each state that is not in the first is in the second
        rest = [*hull[:variable], hull[variable] & ~mask, *hull[variable + 1 :]]
        if invariants.narrow(rest, [variable]) and any(map(int.__and__, rest, map(invert, second))):
            return None
    return a._replace(maps=tuple(maps))


class Conservation:
    """Finds the invariants of which it cannot be shown that an effect leaves their count alone."""

    def __init__(self, counts: Sequence[Count], sizes: Sequence[int]) -> None:
        self._counts, self._weights = counts, [[0] * size for size in sizes]
        for number, count in enumerate(counts):
            for variable, mask in count.masks:
                for value in values_in(mask & (1 << sizes[variable]) - 1):
                    self._weights[variable][value] += 1 << DIGIT * number

    def broken_by(self, effect: Effect) -> set[Count]:
        """Each variable must add the same to a count whatever its value, and all together 0."""
        total, faults = 0, []
        for old, target, table in zip(self._weights, effect.targets, effect.maps, strict=True):
            new = self._weights[target]
            first, *others = {new[y] - old[x] for x, y in table.items()}
            total += first
            faults += [other - first for other in others]
        broken = set()
        for fault in filter(None, [total, *faults]):
            for count in self._counts:
                digit = (fault + (1 << DIGIT - 1)) % (1 << DIGIT) - (1 << DIGIT - 1)
                fault = fault - digit >> DIGIT
                broken |= {count} if digit else set()
        return broken
