"""Answers from a tablebase."""

from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.protocols import G, Move, P, S
from statespace.core.rules import Rules
from statespace.engines.support.expected_values import StochasticSolver
from statespace.engines.support.static_hash_index import StaticHashIndex
from statespace.engines.support.tablebase_entries import Fate, FateOracle, fate_in, fate_of_move
from statespace.solvers.tablebase.agreement import Agreement, Disagreement
from statespace.solvers.tablebase.digests import data_digest, source_digest
from statespace.solvers.tablebase.expected_values import StoredExpectedValues
from statespace.solvers.tablebase.file import Facts, map_file
from statespace.solvers.tablebase.keys import keys_for

T = TypeVar("T")

# How many states are held against the rules, or for how many seconds.
GLANCE, SCRUTINY = (300, 0.05), (20_000, 1.0)
REMEMBERED_STEPS = 1 << 14  # routes run together as they near a goal


def kind_of(model: Model[Any]) -> str:
    return ("game" if model.two_players else "puzzle") + " of chance" * bool(model.odds)


class Foreign(InputError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} was built from other rules: {cause}.")
        self.cause = cause


class Tablebase:
    """A file from `build_tablebase`, mapped into memory. `start` is any state of its game.

    Raises `InputError` if the file is damaged, or was built from other rules. Give it to a solver
    as `tablebase`, or ask it with `look_up` and `len`. Its other methods are for the solvers.

    >>> from tempfile import TemporaryDirectory
    >>> from games import sliding
    >>> from statespace import build_tablebase
    >>> board = sliding.start(start="1 0/3 2", goal="1 2/3 0")
    >>> with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    ...     _ = build_tablebase(board, f"{folder}/tiles.tb")
    ...     Tablebase(f"{folder}/tiles.tb", board).look_up(board)
    Fate(value=1, distance=1)
    """

    def __init__(self, path: str | PathLike[str], start: object) -> None:
        self.path = Path(path)
        self._open(*map_file(self.path), Model.of(start))

    @classmethod
    def unwritten(
        cls, path: Path, facts: Facts, shelf: StaticHashIndex, model: Model[Any]
    ) -> "Tablebase":
        table = cls.__new__(cls)
        table.path = path
        table._open(facts, shelf, model)
        return table

    def _open(self, facts: Facts, shelf: StaticHashIndex, model: Model[Any]) -> None:
        self._facts, self._shelf, self._model = facts, shelf, model
        self._is_puzzle, self._has_missed = not model.two_players, False
        self._step = lru_cache(REMEMBERED_STEPS, typed=True)(self._find_step)
        if facts["kind"] != kind_of(model):
            raise Foreign(self.path, f"it holds a {facts['kind']}, and this is a {kind_of(model)}")
        if facts["data"] != data_digest(model):
            raise Foreign(
                self.path, "their packed data differs, as with another size, graph or goal"
            )
        try:
            self._keys = keys_for(facts, model)
        except LookupError as problem:
            raise Foreign(self.path, problem) from None
        self._is_vouched = True  # so that the check may look up states
        self._is_vouched = self._vouch(model.start)

    def __len__(self) -> int:
        return self._shelf.rows

    def __repr__(self) -> str:
        return f"<Tablebase {self.path}: {len(self):,} states>"

    def look_up(self, state: object) -> Fate | None:
        """A state's value and distance. None if the table lacks it, or holds expectations."""
        row = None if self._model.odds else self._row(state)
        return None if row is None else fate_in(self._shelf, row, self._is_puzzle)

    def cells(self, state: object, *names: str) -> list[float] | None:
        """What these columns hold for a state, or None if the table lacks it."""
        row = self._row(state)
        return None if row is None else [self._shelf.cell(name, row) for name in names]

    def forecast(self, model: Model[S], ask: Callable[[StochasticSolver[S]], T]) -> T:
        """Put a question to the expectations that the table holds."""
        try:
            return ask(StoredExpectedValues(model, self.cells))
        except Disagreement as problem:
            raise Foreign(self.path, problem) from None

    def move_count(self, state: object) -> int:
        """The lowest byte of the number of moves that a state of the table had."""
        return int(self._shelf.cell("moves", self._row(state) or 0))

    def suiting(self, model: Model[Any]) -> "Tablebase | None":
        """The table, or None with a note if it is not of this game."""
        if self._suits(model):
            return self
        self.note_miss()
        return None

    def note_miss(self) -> None:
        """Say, only once, that a search has to answer instead."""
        if not self._has_missed:
            self._has_missed = True
            note(f"{self.path} lacks this position; what it lacks is searched.")

    def _suits(self, model: Model[Any]) -> bool:
        """Whether another position is of the same game. A batch may mix sizes, graphs or goals."""
        if kind_of(model) != self._facts["kind"]:
            return False
        return model.start is self._model.start or data_digest(model) == self._facts["data"]

    def _for(self, model: Model[Any]) -> "Tablebase":
        """A state of another class may look the same, and yet have other rules."""
        if type(model.start) is type(self._model.start) or not self._suits(model):
            return self
        return self.unwritten(self.path, self._facts, self._shelf, model)

    def oracle(self, model: Model[G]) -> FateOracle[G]:
        return _Oracle(model, self)

    def route(self, start: P, fate: Fate) -> tuple[tuple[P, ...], tuple[Move, ...]]:
        """The states and the moves of a cheapest route from a state that has this fate."""
        states, moves = [start], []
        while fate.distance:
            move, child, fate = self._step(states[-1], fate)
            states.append(child)
            moves.append(move)
        if not states[-1].solved():
            raise Foreign(
                self.path, Disagreement(states[-1], "its route ends, but that is no goal")
            )
        return tuple(states), tuple(moves)

    def _find_step(self, state: P, fate: Fate) -> tuple[Move, P, Fate]:
        for move in state.moves():
            rest = self.look_up(child := state.apply(move))
            if rest and rest < fate and fate_of_move(self._model, state, move, rest) == fate:
                return move, child, rest
        raise Foreign(self.path, Disagreement(state, "no move leads nearer to a goal"))

    def _row(self, state: object) -> int | None:
        key = self._keys.of(state := state.state() if isinstance(state, Rules) else state)
        row = None if key is None else self._shelf.find(key)
        if row is not None and not self._is_vouched:
            self._is_vouched = True
            try:
                self._vouch(state)
            except BaseException:
                self._is_vouched = False
                raise
        return row

    def _vouch(self, start: object) -> bool:
        """Hold the table against the rules. False if it lacks `start`, and has no samples."""
        model, unpack = self._model, self._keys.unpack
        is_edited = self._facts["source"] is None or self._facts["source"] != source_digest(model)
        most, seconds = SCRUTINY if is_edited else GLANCE
        checked, end = 0, monotonic() + seconds
        try:
            starts = [] if self._row(start) is None else [start]
            starts += [unpack(tuple(words)) for words in self._facts["samples"]] if unpack else []
            judge = (
                StoredExpectedValues(model, self.cells) if model.odds else Agreement(model, self)
            )
            for _ in islice(judge.survey(starts), most):
                checked += 1
                if monotonic() > end:
                    break
        except Disagreement as problem:
            raise Foreign(self.path, problem) from None
        except Exception as problem:
            if isinstance(problem, InputError) or not is_edited:
                raise
            raise Foreign(
                self.path, f"these fail on one of its positions, with {problem!r}"
            ) from None
        if is_edited and self._facts["source"] is not None:
            if not checked:
                raise Foreign(self.path, "their source differs, and it lacks this position")
            change = f"The source of the rules has changed since {self.path} was built"
            note(f"{change}. They agree with it in the {checked:,} positions that were checked.")
        return checked > 0


class _Oracle(FateOracle[G]):
    name = "tablebase"

    def __init__(self, model: Model[G], table: Tablebase) -> None:
        super().__init__(model)
        self._table, self._agreement = table, Agreement(model, table)

    def look_up(self, state: G) -> Fate | None:
        return self._table.look_up(state)

    def decide(self, state: G) -> Fate:
        raise AssertionError("a tablebase is asked only about what it holds")

    def choices(self, state: G) -> list[Move]:
        try:
            self._agreement.check(state)
        except Disagreement as problem:
            raise Foreign(self._table.path, problem) from None
        return super().choices(state)


Stored = Tablebase | str | PathLike[str] | None


def opened(stored: Stored, model: Model[Any], engine: str) -> tuple[Tablebase | None, str]:
    """What a solver was given as its tablebase, and the engine for the states that that lacks."""
    if stored is None:
        if engine == "tablebase":
            raise InputError("the tablebase engine needs a `tablebase`.")
        return None, engine
    table = stored._for(model) if isinstance(stored, Tablebase) else Tablebase(stored, model.start)
    return table, "auto" if engine == "tablebase" else engine
