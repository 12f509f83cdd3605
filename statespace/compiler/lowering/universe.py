"""Choose the values that get a bit of their own in every set. Any others go in a dict, slowly."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import Any

from statespace.compiler.lowering import classes
from statespace.compiler.lowering.inference import filled_in, is_cell
from statespace.compiler.lowering.layout import Layout
from statespace.compiler.lowering.parts import Choice, all_parts

ROOM = 256  # members, unless the states' own sets need more


def universe_for(layout: Layout, seen: Sequence[object] | None) -> list[Any]:
    """First those that the layout needs; then guesses from the objects that the rules use."""
    universe = dict.fromkeys(chain.from_iterable(mask.members for mask in layout.masks()))
    if seen is None:
        return list(universe)

    def admit(members: Iterable[Any], room: int) -> None:
        fresh = [each for each in members if each not in universe and _may_join(each)]
        if len(universe) + len(fresh) <= room:
            universe.update(dict.fromkeys(classes.in_order(fresh)))

    sets: list[Any] = [thing for thing in seen if type(thing) in (set, frozenset)]
    for members in _by_class(chain.from_iterable(sets)):
        admit(filled_in(members), ROOM)
    cells = _by_class(filter(is_cell, seen))
    room = max(64, -(-len(universe) // 64) * 64)  # filling the last word costs nothing
    for guess in _guesses(layout, list(universe), cells):
        admit(guess, room)
    return list(universe)


def _guesses(layout: Layout, members: list[Any], cells: list[set[Any]]) -> Iterator[Iterable[Any]]:
    """A set that is made and dropped within one expression is never seen."""
    yield [None]
    yield from (part.members for part in all_parts(layout.state) if isinstance(part, Choice))
    for board in _by_class(filter(is_cell, members)):
        if set(map(len, board)) == {2}:
            spans = (range(min(axis) - 1, max(axis) + 2) for axis in zip(*board, strict=True))
            yield [tuple.__new__(type(min(board)), cell) for cell in product(*spans)]
    yield from ([number] for number in range(16))
    yield from map(filled_in, cells)
    yield from ([number] for number in range(16, 64))


def _by_class(things: Iterable[Any]) -> list[set[Any]]:
    """Named tuples come before the plain ones that they equal, for they can stand in for those."""
    kinds: dict[type, set[Any]] = defaultdict(set)
    for thing in things:
        kinds[type(thing)].add(thing)
    order = sorted(kinds, key=lambda cls: (cls is tuple, len(kinds[cls]), cls.__qualname__))
    return [kinds[cls] for cls in order]


def _may_join(member: object) -> bool:
    by_value = classes.is_plain(member) or classes.special_method(type(member), "__eq__")
    return bool(by_value) and type(member) not in (bool, float)
