"""Answers from a tablebase."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import isclose
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from attrs import evolve

from statespace.core.arguments import checking_arguments
from statespace.core.arrays import WordArray
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.messages.language import Message
from statespace.core.model import Model, state_in
from statespace.core.notes import note
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import G, Move, P, S
from statespace.core.reflection.fingerprint import fingerprint
from statespace.core.rules import AnyRules, PackedState, Rules
from statespace.engines.support.expected_values import StochasticSolver
from statespace.engines.support.static_hash_index import StaticHashIndex
from statespace.engines.support.tablebase_entries import Fate, FateOracle, fate_in, fate_of_move
from statespace.engines.value_iteration import ValueIteration
from statespace.solvers.state_filter import StateFilter
from statespace.solvers.tablebase.agreement import Agreement, Disagreement
from statespace.solvers.tablebase.digests import class_fingerprint, data_digest, rules_fingerprint
from statespace.solvers.tablebase.expected_values import SLACK, StoredExpectedValues
from statespace.solvers.tablebase.file import Facts, map_file
from statespace.solvers.tablebase.keys import key_function
from statespace.solvers.tablebase.selecting import FateFilter, Wanted, reached_states, unpacking
from statespace.solvers.tablebase.verification import Verifier

T = TypeVar("T")

REMEMBERED_STEPS = 1 << 14  # routes run together as they near a goal
OUT_OF_REACH = "{count} states of {path} are left out, as they cannot be reached from this start."


def kind_of(model: Model[Any]) -> str:
    return ("game" if model.two_players else "puzzle") + " of chance" * bool(model.odds)


def promises_of(facts: Facts, model: Model[Any]) -> tuple[str, ...]:
    """Those on which a table rests. A class with `packed` promises that it is the same game."""
    is_packed = facts["keys"] == "packed" and not isinstance(model.start, PackedState)
    return ("canonical",) * bool(facts["symmetric"]) + ("packed",) * is_packed


class OtherRules(InputError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} was built from other rules: {cause}.")
        self.cause = cause


class Tablebase:
    """A file from `build_tablebase`, mapped into memory. `start` is any state of its game.

    Raises `InputError` if the file is damaged, or was built from other rules. If the rules may
    have changed, it is checked row by row, within the `budget`. Give it to a solver as `tablebase`,
    or ask it with `look_up`, `len` and `states`. Its other methods are for the solvers.

    >>> from tempfile import TemporaryDirectory
    >>> from games import sliding
    >>> from statespace import build_tablebase
    >>> board = sliding.start(start="1 0/3 2", goal="1 2/3 0")
    >>> with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    ...     _ = build_tablebase(board, f"{folder}/tiles.tb")
    ...     table = Tablebase(f"{folder}/tiles.tb", board)
    ...     table.look_up(board), len(list(table.states(distance=range(5, 7))))
    (Fate(value=1, distance=1), 3)
    """

    @checking_arguments
    def __init__(
        self, path: str | PathLike[str], start: object, *, budget: Budget | None = None
    ) -> None:
        self._open(Path(path), *map_file(Path(path)), Model.of(start))
        self._verify(budget or Budget())
        classes, first = self._facts.get("classes"), self._model.start
        is_unchecked = self._verifier and self._row(first) is None
        if is_unchecked and classes and class_fingerprint(first) not in classes:
            raise OtherRules(self.path, "their code differs, and it lacks this position")

    @classmethod
    def unverified(
        cls, path: Path, facts: Facts, index: StaticHashIndex, model: Model[Any]
    ) -> "Tablebase":
        """A table that is taken on trust, as one that has just been built."""
        table = cls.__new__(cls)
        table._open(path, facts, index, model)
        return table

    def _open(self, path: Path, facts: Facts, index: StaticHashIndex, model: Model[Any]) -> None:
        self.path, self._facts, self._index, self._model = path, facts, index, model
        self.assumes = promises_of(facts, model)
        self._is_puzzle, self._has_missed = not model.two_players, False
        self._step = lru_cache(REMEMBERED_STEPS, typed=True)(self._find_step)
        self._verifier: Verifier | None = None
        if facts["kind"] != kind_of(model):
            raise OtherRules(path, f"it holds a {facts['kind']}, and this is a {kind_of(model)}")
        if facts["data"] != data_digest(model):
            raise OtherRules(path, "their packed data differs, as with another size, graph or goal")
        try:
            self._key_of = key_function(facts, model)
        except LookupError as problem:
            raise OtherRules(path, problem) from None

    def _verify(self, budget: Budget) -> None:
        """Unless the rules are those of the build, have each row checked before it is used."""
        self._budget, self._rules = budget, rules_fingerprint(self._model)
        self._packed = _packed_fingerprint(self._model)
        if self._rules not in self._facts.get("rules", ()):
            given = self.path, self._facts, len(self), self._rules
            self._verifier = Verifier(*given, _Checks(self, budget), budget)
            self._row(self._model.start)

    def __len__(self) -> int:
        return self._index.rows

    def __repr__(self) -> str:
        return f"<Tablebase {self.path}: {len(self):,} states>"

    def look_up(self, state: Any) -> Fate | None:
        """A state's value and distance. None if the table lacks it, or holds expectations."""
        row = None if self._model.odds else self._row(state_in(state, self._model.start))
        return None if row is None else fate_in(self._index, row, self._is_puzzle)

    def __iter__(self) -> Iterator[Any]:
        return self.states()

    def states(self, value: Wanted = None, distance: Wanted = None) -> Iterator[Any]:
        """Those that have this value and distance. Each is a number, or a collection or range.

        If the file holds only digests or symmetric forms, its states are found again by a search
        from the start, which raises `Stopped` at a limit of the table's budget.
        """
        wanted, model = self.filter(self._model, value, distance), self._model
        if not (self._verifier or model.odds) and (unpack := unpacking(self._facts, model)):
            keys = FateFilter(self._is_puzzle, value, distance).keys_in(self._index)
            return (unpack(tuple(words.tolist())) for words in keys)
        states, reached = reached_states(model, wanted, self._facts["symmetric"], self._budget)
        if reached < len(self):
            note(Message.of(OUT_OF_REACH, count=f"{len(self) - reached:,}", path=self.path))
        return states

    def is_decided(self, fate: Fate) -> bool:
        """Whether it is neither a draw nor a dead end, so that its distance means something."""
        return FateFilter(self._is_puzzle, None, None).has_distance(fate.value)

    def filter(self, model: Model[Any], value: Wanted, distance: Wanted) -> StateFilter:
        """A filter for the states that can be reached from the model's start."""
        if not self._suits(model) or self._row(model.start) is None:  # which checks all of those
            raise InputError(f"{self.path} lacks this position.")
        if model.odds:
            if value is not None or distance is not None:
                raise InputError(f"{self.path} holds expectations, not a `value` or a `distance`.")
            return StateFilter(lambda state: self._row(state) is not None, lambda _: None)
        fates, facts = FateFilter(self._is_puzzle, value, distance), self._facts

        def keys(rules: AnyRules) -> WordArray | None:
            is_alike = facts["keys"] != "digest" and facts.get("layout") == rules.origin.layout
            return fates.keys_in(self._index).ravel() if is_alike else None

        return StateFilter(
            lambda state: fates.passes(self.look_up(state)), keys, facts["symmetric"]
        )

    def cells(self, state: object, *names: str) -> list[float] | None:
        """What these columns hold for a state, or None if the table lacks it."""
        row = self._row(state)
        return None if row is None else [self._index.cell(name, row) for name in names]

    def ask_expected(self, model: Model[S], ask: Callable[[StochasticSolver[S]], T]) -> T:
        """Put a question to the expectations that the table holds."""
        try:
            return ask(StoredExpectedValues(model, self.cells))
        except Disagreement as problem:
            raise self._error_for(problem) from None

    def move_count(self, state: object) -> int:
        """The lowest byte of the number of moves that a state of the table had."""
        return int(self._index.cell("moves", self._row(state) or 0))

    def check(self, state: Any) -> None:
        """Raise an error unless a state's row follows from the rows of its children."""
        model = self._model
        judge = StoredExpectedValues(model, self.cells) if model.odds else Agreement(model, self)
        try:
            judge.check(state)
        except Disagreement as problem:
            raise self._error_for(problem) from None

    def _error_for(self, problem: Disagreement) -> InputError:
        """If the rules are those of the build, a symmetric table must have joined unlike states."""
        if self._facts["symmetric"] and not self._verifier:
            return BrokenPromise("canonical", f"the tablebase disagrees with the rules: {problem}")
        return OtherRules(self.path, problem)

    def suiting(self, model: Model[Any]) -> "Tablebase | None":
        """The table, or None with a note if it is not of this game."""
        if not self._suits(model):
            self.note_miss()
            return None
        is_same = self._packed and self._packed == _packed_fingerprint(model)
        if is_same or model.start is self._model.start or not model.packed:
            return self
        return self.under(model, self._budget)

    def under(self, model: Model[Any], budget: Budget) -> "Tablebase":
        """The table for the rules that a state has now, which need not be those of its opening."""
        if not self._suits(model) or (self._rules and self._rules == rules_fingerprint(model)):
            return self
        table = self.unverified(self.path, self._facts, self._index, model)
        table._has_missed = self._has_missed
        table._verify(budget)
        return table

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

    def oracle(self, model: Model[G]) -> FateOracle[G]:
        return _TablebaseOracle(model, self)

    def route(self, start: P, fate: Fate) -> tuple[tuple[P, ...], tuple[Move, ...]]:
        """The states and the moves of a cheapest route from a state that has this fate."""
        states, moves = [start], []
        while fate.distance:
            move, child, fate = self._step(states[-1], fate)
            states.append(child)
            moves.append(move)
        if not self._model.is_goal(states[-1]):
            raise self._error_for(Disagreement(states[-1], "its route ends, but that is no goal"))
        return tuple(states), tuple(moves)

    def _find_step(self, state: P, fate: Fate) -> tuple[Move, P, Fate]:
        for move in state.moves():
            rest = self.look_up(child := state.apply(move))
            if rest and rest < fate and fate_of_move(self._model, state, move, rest) == fate:
                return move, child, rest
        raise self._error_for(Disagreement(state, "no move leads nearer to a goal"))

    def _row(self, state: object) -> int | None:
        key = self._key_of(state := state.state() if isinstance(state, Rules) else state)
        row = None if key is None else self._index.find(key)
        if row is not None and self._verifier:
            self._verifier.require(state, row)
        return row


class _Checks:
    """The `RowChecks` of a table, under the rules that it was opened for."""

    def __init__(self, table: Tablebase, budget: Budget) -> None:
        self._table, self._model, self._budget = table, table._model, budget

    def one(self, state: object) -> None:
        try:
            self._table.check(state)
        except (InputError, MemoryError):
            raise
        except Exception as problem:  # so these rules did not build it
            cause = f"these fail on one of its positions, with {problem!r}"
            raise OtherRules(self._table.path, cause) from problem

    def together(self, states: list[object]) -> None:
        """With chance, wrong values can bear each other out round a cycle, so solve it again."""
        if not self._model.odds:
            return
        engine = ValueIteration(self._model, self._budget, self._table._facts["symmetric"])
        stored = StoredExpectedValues(self._model, self._table.cells)
        for state in states:
            ours, due = stored.expected_value(state), engine.expected_value(state)
            is_close = isclose(ours.lower, due.lower, rel_tol=SLACK, abs_tol=SLACK)
            if not is_close or ours.is_decisive != due.is_decisive:
                cause = Disagreement(state, "what it stores does not follow from the rules")
                raise OtherRules(self._table.path, cause)

    def all_from(self, state: object) -> bytes | None:
        from statespace.solvers.tablebase.rebuilding import agreeing_rows

        table, model = self._table, evolve(self._model.like(state), start=state)
        try:
            return agreeing_rows(model, table._facts, table._index, self._budget)
        except Disagreement as problem:
            raise OtherRules(table.path, problem) from None


def _packed_fingerprint(model: Model[Any]) -> str | None:
    return fingerprint(None, model.packed(model.start)) if model.packed else None


class _TablebaseOracle(FateOracle[G]):
    name = "tablebase"

    def __init__(self, model: Model[G], table: Tablebase) -> None:
        super().__init__(model)
        self._table = table

    def look_up(self, state: G) -> Fate | None:
        return self._table.look_up(state)

    def decide(self, state: G) -> Fate:
        raise AssertionError("a tablebase is asked only about what it holds")

    def choices(self, state: G) -> list[Move]:
        self._table.check(state)
        return super().choices(state)


Stored = Tablebase | str | PathLike[str] | None


def opened(
    stored: Stored, model: Model[Any], engine: str, budget: Budget | None = None
) -> tuple[Tablebase | None, str]:
    """What a solver was given as its tablebase, and the engine for the states that that lacks."""
    if stored is None:
        if engine == "tablebase":
            raise InputError("the tablebase engine needs a `tablebase`.")
        return None, engine
    if isinstance(stored, Tablebase):
        table = stored.under(model, budget or Budget())
    else:
        table = Tablebase(stored, model.start, budget=budget)
    return table, "auto" if engine == "tablebase" else engine
