"""Suggest a `canonical` for the mirrors and turns of a board that seem to keep the rules.

A state and its image must end alike, and their children must be each other's images. That is
tested on a sample, which proves nothing. So the result is only text, and no search uses it unasked.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import cycle, islice, product
from random import Random
from time import process_time
from typing import NamedTuple

from more_itertools import all_equal, collapse, powerset, unique_everseen

from statespace.checking.board_readings import MOST_CELLS, BoardField, Cell, Reading, Rectangle
from statespace.checking.inspection import Inspection
from statespace.core.adapters.adapted import Adapted
from statespace.core.errors import Stopped
from statespace.core.odds import odds_of
from statespace.core.protocols import AnyState, Move
from statespace.core.reflection.introspection import attributes_of, compared_attributes

SECONDS = 1.0  # of the processor, after which no new guess is tried
MOST_GUESSES = 64  # at the readings, for one board
FIRST_STATES = 24  # among which the walks find their starts
LEAST_WALKS, LEAST_STEPS, LONGEST_WALK = 3, 60, 100  # for each symmetry
NO_GOAL = "# No goal was seen. Take out the views that would move it."

Key = tuple[Hashable, ...]
View = tuple[int, ...]  # for each cell, the place of the one that is seen there


class _Guess(NamedTuple):
    """How to read a board. `others` are the fields that a symmetry leaves as they are."""

    board: Rectangle
    readings: list[Reading]
    others: list[str]

    @property
    def content(self) -> str:
        contents = ", ".join(reading.content for reading in self.readings)
        return f"({contents})" if self.readings[1:] else contents


def suggest_canonical(inspection: Inspection) -> str | None:
    """The source of a method, or None if no symmetry was found or none is needed."""
    model, start = inspection.model, inspection.start
    if model.canonical or model.packed or model.trusted or isinstance(start, Adapted):
        return None
    best, best_merit, end = None, (1, 0, True), process_time() + SECONDS
    for guess in _guesses(inspection):
        if process_time() > end or best_merit[0] == 8:
            break
        inspection.budget.tick(0)
        try:
            trial = _SymmetryTrial(inspection, guess)
            group = trial.largest_group()
            # Of two boards that do as well, take the one without spare cells, or else a plain row.
            merit = len(group), -len(guess.board.cells), len(guess.board.rows) == 1
            if merit > best_merit:
                best, best_merit = trial.source(group), merit
        except (Stopped, MemoryError):
            raise
        except Exception:  # a wrong guess can fail in any way
            continue
    return best


def _guesses(inspection: Inspection) -> Iterator[_Guess]:
    """The squarest boards come first, since they have the most symmetries."""
    if not all_equal(map(type, states := inspection.states)):
        return
    fields, constants = [], []
    for source in _sources(inspection.start):
        try:
            is_constant = all_equal(values := list(map(eval(f"lambda self: {source}"), states)))
        except (AttributeError, ValueError):  # some states lack it, or it is an array
            return
        if is_constant:
            constants.append(source)
        else:
            fields.append(BoardField(source, values))
    boards = unique_everseen(board for field in fields for board in field.rectangles())
    for board in sorted(boards, key=lambda board: abs(len(board.rows) - len(board.columns))):
        if len(board.rows) * len(board.columns) <= MOST_CELLS:
            options = ([*field.readings(board), None] for field in fields)
            for chosen in filter(any, islice(product(*options), MOST_GUESSES)):
                unread = [
                    f.source for f, reading in zip(fields, chosen, strict=True) if not reading
                ]
                yield _Guess(board, list(filter(None, chosen)), unread + constants)


def _sources(state: object) -> list[str]:
    """The fields that tell states apart."""
    if isinstance(state, tuple | frozenset | str | bytes | int) and not hasattr(state, "_fields"):
        return ["self"]
    names, compared = list(attributes_of(state)), compared_attributes(type(state))
    names = getattr(state, "_fields", None) or [name for name in names if name in compared] or names
    return [f"self.{name}" for name in names if name.isidentifier()]


def _views_of(board: Rectangle) -> dict[str, View]:
    """Each mirror and turn by its source, which gives the cell that is seen at `(r, c)`."""
    rows, columns, cells = board.rows, board.columns, board.cells
    places, views = {cell: at for at, cell in enumerate(cells)}, {}
    for down, across in [("r", "c"), ("c", "r")][: 1 + (rows == columns)]:
        for r in down, f"{rows[0] + rows[-1]} - {down}":
            for c in across, f"{columns[0] + columns[-1]} - {across}":
                seen: Callable[[int, int], Cell] = eval(f"lambda r, c: ({r}, {c})")
                views[f"({r}, {c})"] = tuple(places[seen(*cell)] for cell in cells)
    return dict(unique_everseen(views.items(), key=lambda item: item[1]))


class _SymmetryTrial:
    def __init__(self, inspection: Inspection, guess: _Guess) -> None:
        self._inspection, self._model, self._guess = inspection, inspection.model, guess
        others = "".join(f"{source}, " for source in guess.others)
        read = f"lambda self: ([{guess.content} for r, c in cells], ({others}))"
        self._read = cache(eval(read, {"cells": guess.board.cells}))
        self._views = _views_of(guess.board)
        self._plain = self._views["(r, c)"]
        self._has_compared_goals = self._model.two_players or not self._model.solved

    def largest_group(self) -> tuple[View, ...]:
        """Of the symmetries that hold, the most that are closed under composition."""
        held = [view for view in list(self._views.values())[1:] if self._holds_in_play(view)]
        if held:
            by_key = {self._key(state, self._plain): state for state in self._inspection.states}
            held = [view for view in held if self._keeps_ends(view, by_key)]
        groups = ((self._plain, *some) for some in powerset(held))
        return max(filter(_is_closed, groups), key=len)

    def source(self, group: tuple[View, ...]) -> str:
        board, readings, others = self._guess
        rows, columns = (f"range({_limits(side)})" for side in (board.rows, board.columns))
        size = f"{len(board.rows)} by {len(board.columns)}"
        contents = {cell for state in self._inspection.states for cell in self._read(state)[0]}
        form = "min" if _has_order(contents) else "frozenset"
        images = [name for name, view in self._views.items() if view in group[1:]]
        lines = [
            f'"""The same in {len(group)} views of the board. For the size {size} only."""',
            *([] if self._has_compared_goals else [NO_GOAL]),
            f"cells = [(r, c) for r in {rows} for c in {columns}]",
            *(f"assert {reading.guard}" for reading in readings if reading.guard),
            "views = [",
            "    cells,",
            *(f"    [{image} for r, c in cells]," for image in images),
            "]",
            f"board = {form}(tuple({self._guess.content} for r, c in view) for view in views)",
            f"return {', '.join(['board', *others])}",
        ]
        return "\n    ".join(["def canonical(self):", *lines])

    def _key(self, state: AnyState, view: View) -> Key:
        contents, others = self._read(state)
        return *map(contents.__getitem__, view), others

    def _holds_in_play(self, view: View) -> bool:
        """Play at random from some early states, and copy each move in their images."""
        early = self._inspection.states[:FIRST_STATES]
        by_key = {self._key(state, self._plain): state for state in early}
        pairs = [(s, by_key[key]) for s in early if (key := self._key(s, view)) in by_key]
        random, steps, has_differed = Random(0), 0, False
        for walks, (state, image) in enumerate(cycle(pairs), 1):
            for _ in range(LONGEST_WALK):
                self._inspection.budget.tick(0)
                mine, theirs = self._children(state, view), self._children(image, self._plain)
                if mine.keys() != theirs.keys() or self._end(state) != self._end(image):
                    return False
                steps, has_differed = steps + 1, has_differed or state != image
                if not mine:
                    break
                key = random.choice(list(mine))
                state, image = mine[key], theirs[key]
            if walks >= LEAST_WALKS and steps >= LEAST_STEPS:
                break
        return has_differed

    def _keeps_ends(self, view: View, by_key: dict[Key, AnyState]) -> bool:
        """Compare every inspected state with its image, if that was inspected too."""
        model, start = self._model, self._inspection.start
        is_symmetric = self._key(start, view) == self._key(start, self._plain)
        for state in by_key.values():
            if (image := by_key.get(self._key(state, view))) is None:
                if is_symmetric and self._inspection.complete:
                    return False
            elif self._end(state) != self._end(image):
                return False
            else:
                self._has_compared_goals |= model.is_goal(state)
        goals = list(model.goals(start)) if model.goals else []
        self._has_compared_goals |= bool(goals)
        return {self._key(g, view) for g in goals} == {self._key(g, self._plain) for g in goals}

    def _children(self, state: AnyState, view: View) -> dict[Key, AnyState]:
        """Each by what it looks like in a view, with all else that its move does."""
        moves = list(state.moves())
        ways = zip(moves, odds_of(self._model, state) or [0] * len(moves), strict=True)
        children = ((move, odds, state.apply(move)) for move, odds in ways)
        return {
            (self._key(child, view), self._terms(state, move), odds): child
            for move, odds, child in children
        }

    def _terms(self, state: AnyState, move: Move) -> Hashable:
        model = self._model
        return model.outcome(state, move) if model.two_players else model.price(state, move)

    def _end(self, state: AnyState) -> Hashable:
        is_over = not any(True for _ in state.moves())
        return self._model.is_goal(state), self._model.final_value(state) if is_over else None


def _is_closed(group: tuple[View, ...]) -> bool:
    return all(tuple(one[at] for at in other) in group for one, other in product(group, repeat=2))


def _limits(numbers: range) -> str:
    return f"{numbers.start}, {numbers.stop}" if numbers.start else str(numbers.stop)


def _has_order(contents: set[Hashable]) -> bool:
    """Whether `min` is sure to work. It fails on None, and is misled by sets."""
    try:
        sorted(contents)  # type: ignore[type-var]
    except TypeError:
        return False
    return all(not isinstance(atom, frozenset) for atom in collapse(contents, frozenset))
