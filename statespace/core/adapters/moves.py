"""Foreign moves, in a form that engines and people can use."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, NoReturn

from attrs import define

from statespace.core.adapters.adapted import Adapted, Foreign, Function, text_of
from statespace.core.adapters.conversions import Unexpected
from statespace.core.adapters.immutable import is_value, kinds_of_values
from statespace.core.adapters.object_graph import ObjectGraph
from statespace.core.adapters.object_tree import Storage, conversion_of_moves
from statespace.core.adapters.shortcuts import compiled_as
from statespace.core.errors import InputError


@define(eq=False, repr=False)
class WrappedMove:
    """A move that cannot be hashed, may change, or has no name."""

    state: Adapted
    place: int  # among the moves of the state
    among: list[Foreign]
    names: list[str]  # of the first few of those, as far as they have been asked for
    key: object = None  # the move, frozen, unless it shares a part with its position

    @property
    def original(self) -> Foreign:
        return self.among[self.place]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, WrappedMove) and self.place == other.place and str(self) == str(other)
        )

    def __hash__(self) -> int:
        return self.place

    def __repr__(self) -> str:
        self.names.extend(map(text_of, self.among[len(self.names) : self.place + 1]))
        return _name_among(self.names, self.place)


class Wrapping(NamedTuple):
    """Compiled code shows its moves to nobody, so it takes a shorter way through both of these."""

    wrap: Function  # from a state, a copy of its position and the foreign moves of that, to moves
    unwrap: Function  # from a move, a state and a copy of its position, to the foreign move


def wrapping(
    graph: ObjectGraph, storage: Storage, list_moves: Function, samples: Iterable[Foreign]
) -> Wrapping:
    """A move may be a part of the very copy that lists it, and must then be listed again."""
    listed = [(sample, list(list_moves(sample))) for sample in samples]
    seen = [move for _, moves in listed for move in moves]
    kinds = kinds_of_values(m for m in seen if graph.is_atom(m) and " at 0x" not in str(m))

    def is_bare(move: Foreign) -> bool:
        return move is not None and is_value(move, kinds)

    are_values = all(move is None or is_bare(move) for move in seen)
    freeze, thaw = (not are_values and conversion_of_moves(graph, storage, listed)) or (None, None)

    def wrap(state: Adapted, position: Foreign, foreign: Iterable[Foreign]) -> list[Foreign]:
        moves, names = list(foreign), list[str]()
        try:
            keys = freeze(position, moves) if freeze else [None] * len(moves)
        except (Unexpected, AttributeError):
            keys = [None] * len(moves)
        return [
            move if is_bare(move) else WrappedMove(state, at, moves, names, keys[at])
            for at, move in enumerate(moves)
        ]

    def unwrap(move: Foreign, state: Adapted, position: Foreign) -> Foreign:
        if not isinstance(move, WrappedMove):
            return move
        if move.state is state and thaw and move.key is not None:
            return thaw(move.key, [])
        moves = list(list_moves(position))
        return moves[move.place] if move.state is state else _same_move(move, moves)

    def as_listed(move: Foreign, state: Adapted, position: Foreign) -> Foreign:
        return original_of(move)

    def as_they_are(state: Adapted, position: Foreign, moves: Iterable[Foreign]) -> Foreign:
        return [move if is_value(move, kinds) else _refuse_move() for move in moves]

    short = Wrapping(
        lambda state, position, moves: range(len(list(moves))),
        lambda move, state, position: list(list_moves(position))[move],
    )
    if freeze and thaw:
        short = Wrapping(lambda _, at, moves: freeze(at, moves), lambda move, *_: thaw(move, []))
    elif storage.is_identity:  # so nothing is copied, and nothing changes
        short = Wrapping(lambda state, position, moves: moves, lambda move, *_: move)
        return Wrapping(compiled_as(short.wrap)(wrap), compiled_as(short.unwrap)(as_listed))
    elif are_values:
        short = Wrapping(as_they_are, lambda move, *_: move)
    return Wrapping(compiled_as(short.wrap)(wrap), compiled_as(short.unwrap)(unwrap))


def in_fixed_order(graph: ObjectGraph, list_moves: Function, is_relisted: bool = True) -> Function:
    """A search needs the same list each time that it asks. But rules may shuffle their moves; and
    a set of objects, such as pieces, has another order in each copy, as it goes by addresses.
    That matters if a move `is_relisted` by the copy in which it is made."""
    shuffles = graph.usage.shuffles

    @compiled_as(list_moves)  # compiled code is right for any order
    def sorted_moves(position: Foreign) -> list[Foreign]:
        moves = list(listed := list_moves(position))
        if all(map(graph.is_atom, moves)):
            return sorted(moves, key=repr) if shuffles else moves
        with suppress(InputError):  # a move that cannot be copied
            keys, hold_parts = graph.freeze_within(position, moves)
            if shuffles or hold_parts or isinstance(listed, set | frozenset):
                return [
                    moves[at] for at in sorted(range(len(moves)), key=lambda at: repr(keys[at]))
                ]
        return moves

    may_vary = shuffles or (is_relisted and graph.usage.makes_sets)
    return sorted_moves if may_vary else list_moves


def original_of(move: Foreign) -> Foreign:
    return move.original if isinstance(move, WrappedMove) else move


@compiled_as("a move of another class than all early ones; keep to one class")
def _refuse_move() -> NoReturn:
    raise AssertionError


def _same_move(move: WrappedMove, moves: list[Foreign]) -> Foreign:
    """Equal states may list their moves in another order."""
    name, texts = str(move), list(map(text_of, moves))
    for index, other in enumerate(moves):
        if _name_among(texts, index) == name:
            return other
    raise InputError(f"{move} is not a legal move.")


def _name_among(texts: list[str], index: int) -> str:
    """Moves that look alike are numbered, so that each can be typed."""
    *earlier, text = texts[: index + 1]
    return f"{text} #{earlier.count(text) + 1}" if text in earlier else text
