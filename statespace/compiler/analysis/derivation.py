"""From a puzzle's class to its operators and goals.

Samples suggest variables and invariants. The rules are turned into the IR for all states that
these allow, and a case split shows what each move does. The rest is induction: the start keeps
the invariants, and so does every operator. Where the proof fails, a state that shows why joins the
samples, and the proof starts again.
"""

import copy
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from inspect import unwrap
from itertools import count, islice
from os.path import basename
from typing import Any, TypeVar

from attrs import evolve
from more_itertools import split_into, split_when

from statespace.compiler.analysis.boxes import Count, Invariants, Masks
from statespace.compiler.analysis.cases import BoxCase, Splitter
from statespace.compiler.analysis.choosing_cells import ADVICE, CellChooser
from statespace.compiler.analysis.effects import Conservation, Effect, effects_in, merged
from statespace.compiler.analysis.factored import (
    Box,
    FactoredPuzzle,
    NotDerived,
    Operator,
    orbit_labels,
)
from statespace.compiler.analysis.slots import SlotCodec, on_slots, reachable, slots_of
from statespace.compiler.analysis.symbolic_rules import SymbolicMove, SymbolicRules
from statespace.compiler.analysis.variables import NO_MOVES, StateVariables, guess_variables
from statespace.compiler.flat.context import deep_recursion
from statespace.compiler.flat.values import NotFlat, PathEnds
from statespace.compiler.ir.builder import TooManyNodes
from statespace.compiler.lowering import sampling
from statespace.compiler.lowering.equality import Unpackable
from statespace.compiler.lowering.inference import infer
from statespace.compiler.lowering.parts import Fixed, Misfit, Part, Record, all_parts
from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.reflection.blame import blame, raised_by_us

MOST_WORK = 600_000  # nodes and terms evaluated: about two seconds
MOST_STEPS = 300_000  # lines of Python, for the children of one state
MOST_CASES = 1000  # of one move, or of the goal
MOST_OPERATORS, MOST_ROUNDS, MOST_WITNESSES = 4096, 4, 12
MOST_SAMPLES, PROFILED, COMPARED = 1000, 100, 6

LOCAL_MOVES = "let each move take tokens to other places, and test only a few cells"
UNREACHED = "if no moves lead there, let the rules accept that state all the same"

T = TypeVar("T")
Failures = list[tuple[str, Masks]]  # the name of a rule, and a box in which it may fail


class _TooManyCases(Exception):
    pass


class _Endless(BaseException):
    """A rule has run for too long. This is no `Exception`, so that the rule cannot catch it."""


class _Unproved(Exception):
    """The rules may fail in these states, or leave the guessed variables."""

    def __init__(self, rule: str, states: list[Any]) -> None:
        self.rule, self.states = rule, states


def derive(model: Model[Any], budget: Budget, *, with_goals: bool = True) -> FactoredPuzzle:
    """Raises `NotDerived`. Its text goes after the word "in", like that of `NotCompiled`."""
    name = type(model.start).__name__
    if model.two_players or model.odds:
        raise NotDerived(f"{name}, which is no puzzle for one player without chance")
    if cause := getattr(type(model.start), "_stays_in_python", None):
        raise NotDerived(cause)
    try:
        with deep_recursion():
            return _Derivation(model, budget, with_goals).puzzle()
    except (Unpackable, Misfit) as problem:
        raise NotDerived(
            str(problem) or f"{name}, whose states differ in shape; {ADVICE}"
        ) from None
    except (NotDerived, InputError, Stopped, MemoryError):
        raise
    except Exception as problem:  # a fault of ours must not stop a search
        if not raised_by_us(problem):
            raise
        raise NotDerived(f"a fault in statespace, {one_line(repr(problem))}") from problem


class _Derivation:
    def __init__(self, model: Model[Any], budget: Budget, with_goals: bool) -> None:
        self._model, self._budget, self._with_goals, self._work = model, budget, with_goals, 0
        self._states = list(dict.fromkeys(sampling.walks([model.start]).states))[:MOST_SAMPLES]
        self._witnesses: list[Any] = []
        self._ignored: list[str] = []  # fields that are no cells, so that reading them fails
        scope = getattr(type(model.start).apply, "__globals__", {}).values()
        self._copies_deeply = any(thing is copy or thing is copy.deepcopy for thing in scope)

    def puzzle(self) -> FactoredPuzzle:
        attempt = rounds = 0
        while True:
            chooser = CellChooser(attempt, is_roomy=rounds > 0)
            try:
                return self._proved(self._variables(chooser))
            except _Unproved as unproved:
                rounds += 1
                self._learn_from(unproved, is_last=rounds == MOST_ROUNDS)
            except NotDerived:
                attempt, self._work = attempt + 1, MOST_WORK // 2
                if not chooser.has_other_bases:
                    raise

    def _variables(self, chooser: CellChooser) -> StateVariables:
        self._budget.tick(0)
        states = [*self._witnesses, *self._states]
        layout: Part = infer([*self._states[:1], *states], [], None).state
        self._ignored = list(_ignored_fields(layout))
        cells, roles = chooser.cells_for(layout, states)
        return guess_variables(cells, roles, states)

    def _learn_from(self, unproved: _Unproved, is_last: bool) -> None:
        """Run the class where the proof failed: that shows an error, or values that were missed."""
        for state in unproved.states:
            try:
                with _few_steps():
                    self._witnesses += [state, *map(state.apply, sampling.moves_of(state))]
            except _Endless:
                cause = f"which does not soon end for the state {one_line(state)}"
                raise NotDerived(f"{self._place(unproved.rule)}, {cause}; {UNREACHED}") from None
            except Exception as problem:
                frames = blame(problem).frames
                place = (
                    f"{basename(frames[-1].filename)}, line {frames[-1].lineno}: " if frames else ""
                )
                cause = f"{type(problem).__name__} for the state {one_line(state)}"
                raise NotDerived(f"{place}{cause}; {UNREACHED}") from None
        if is_last or not unproved.states:
            cause = "gives ever more values, or costs that are not whole, or may fail"
            advice = "keep counters and history out of the state"
            raise NotDerived(f"{self._place(unproved.rule)}, which {cause}; {advice}")

    def _place(self, rule: str) -> str:
        cls = type(self._model.start)
        code = getattr(unwrap(getattr(cls, rule)), "__code__", None)
        line = f"{basename(code.co_filename)}, line {code.co_firstlineno}: " if code else ""
        return f"{line}{cls.__name__}.{rule}"

    @contextmanager
    def _reading(self, rule: str, advice: str = LOCAL_MOVES) -> Iterator[None]:
        try:
            yield
        except NotFlat as problem:
            place, advice = problem.place or self._place(rule), "use plain loops and comparisons"
            raise NotDerived(f"{place}: {problem}; {advice}") from None
        except PathEnds:
            raise self._always_fails(rule) from None
        except (TooManyNodes, RecursionError, _TooManyCases):
            raise NotDerived(f"{self._place(rule)}, which has too many cases; {advice}") from None

    def _always_fails(self, rule: str) -> NotDerived:
        if not self._ignored:
            return NotDerived(f"{self._place(rule)}, which always fails")
        cause = f"which ignores {' and '.join(self._ignored)}; let the rules read no such field"
        return NotDerived(f"{self._place('__eq__')}, {cause}")

    def _spend(self, work: int) -> None:
        self._budget.tick(0)
        self._work += work
        if self._work > MOST_WORK:
            raise _TooManyCases

    def _whole(self, rules: SymbolicRules, invariants: Invariants, box: Sequence[int]) -> BoxCase:
        whole = Splitter(rules.inputs, invariants, self._spend).whole(box)
        assert whole  # the start is in it
        return whole

    def _proved(self, variables: StateVariables) -> FactoredPuzzle:
        some = [*self._witnesses[: 2 * PROFILED], *sampling.spread(self._states, PROFILED)]
        sizes = tuple(len(domain.contents) for domain in variables.domains)
        with self._reading("moves"):
            samples = list(map(variables.encode, some))
            rules = SymbolicRules(self._model, variables, samples, self._copies_deeply)
        operators, failures, variables = self._operators(rules, variables, sizes)
        if failures and self._ignored and not operators:
            raise self._always_fails(failures[0][0])
        invariants = Invariants((*variables.guessed, *variables.stacked), len(sizes))
        start = tuple(variables.encode(self._model.start))
        codec = SlotCodec(variables, invariants, (), (), self._copies_deeply)
        puzzle, codec = _on_slots(FactoredPuzzle(sizes, tuple(operators), (), start, codec), codec)
        for rule in "moves", "apply":
            boxes = (
                box for name, box in failures if name == rule and codec.box_of(box) is not None
            )
            if doubtful := list(islice(boxes, MOST_WITNESSES)):
                raise _Unproved(rule, _states_in(doubtful, codec))
        if self._with_goals:
            goals, assumes = self._goals(rules, codec)
            puzzle = evolve(puzzle, goals=goals, assumes=assumes)
        self._compare(puzzle)
        return puzzle

    def _operators(
        self, rules: SymbolicRules, variables: StateVariables, sizes: tuple[int, ...]
    ) -> tuple[list[Operator], Failures, StateVariables]:
        """Also the boxes in which a rule fails, and the variables less any false invariants."""
        with self._reading("apply"):
            failed, moves = rules.moves()
        while True:
            invariants = Invariants((*variables.guessed, *variables.stacked), len(sizes))
            whole = self._whole(rules, invariants, [(1 << size) - 1 for size in sizes])
            conservation, broken = Conservation(variables.guessed, sizes), set[Count]()
            operators: dict[object, Operator] = {}
            with self._reading("moves"):
                failures = [("moves", case.box) for case in _limited(whole.where(failed))]
            for alike in split_when(moves, lambda a, b: a.place != b.place):
                found = [
                    e for move in alike for e in self._effects(whole, move, variables, failures)
                ]
                broken.update(*map(conservation.broken_by, found))
                for effect in merged(found, invariants):
                    operator = effect.operator(sizes)
                    operators.setdefault((effect.cost, effect.targets, operator.maps), operator)
                if len(operators) > MOST_OPERATORS:
                    cause = f"which has over {MOST_OPERATORS:,} different effects"
                    raise NotDerived(f"{self._place('apply')}, {cause}; {LOCAL_MOVES}")
            if not broken:
                return list(operators.values()), failures, variables
            variables = variables.without(broken)

    def _effects(
        self, whole: BoxCase, move: SymbolicMove, variables: StateVariables, failures: Failures
    ) -> list[Effect]:
        """Adds to `failures` the boxes in which the move is legal but fails."""
        with self._reading("moves"):
            legal = list(_limited(whole.where(move.guard)))
        with self._reading("apply"):
            parts = list(_limited(part for case in legal for part in case.deciding(move.failed)))
            failures += [("apply", case.box) for case, fails in parts if fails]
            working = (case for case, fails in parts if not fails)
            found = list(_limited(e for case in working for e in effects_in(case, move, variables)))
            self._spend(len(found) * sum(map(int.bit_count, whole.box)) // 10)
            return found

    def _goals(
        self, rules: SymbolicRules, codec: SlotCodec
    ) -> tuple[tuple[Box, ...], tuple[str, ...]]:
        model, self._work = self._model, MOST_WORK // 2
        advice = "compare the state with the goal, or list the solved states in goals()"
        try:
            with self._reading("solved", advice):
                failed, is_solved = rules.solved(codec.variables.guessed)
                whole = self._whole(rules, codec.invariants, codec.reached)
                if any(
                    codec.box_of(case.box) is not None for case in _limited(whole.where(failed))
                ):
                    raise NotDerived(f"{self._place('solved')}, which may fail; {advice}")
                boxes = [codec.box_of(case.box) for case in _limited(whole.where(is_solved))]
                return tuple(box for box in boxes if box is not None), ()
        except NotDerived:
            if not model.goals:
                raise
        listed = list(islice(model.goals(model.start), MOST_CASES + 1))
        if len(listed) > MOST_CASES or not all(map(model.is_goal, listed)):
            raise NotDerived(
                f"{self._place('goals')}, which lists too many states, or unsolved ones"
            )
        encoded = [values for values in map(codec.encode, listed) if values is not None]
        if len(encoded) < len(listed):  # such a state may yet be equal to one that is reached
            raise NotDerived(f"{self._place('goals')}, whose states are not all like the start")
        goals = tuple(tuple(frozenset({x}) for x in values) for values in encoded)
        return goals, () if "goals" in model.proved else ("goals",)

    def _compare(self, puzzle: FactoredPuzzle) -> None:
        """No part of the proof: it catches faults in the proof, and rules that are not pure."""
        model, encode = self._model, puzzle.codec.encode
        for state in sampling.spread(self._states, COMPARED if len(puzzle.sizes) < 30 else 2):
            moves, values = list(state.moves()), encode(state)
            children = {(encode(state.apply(move)), model.price(state, move)) for move in moves}
            ours = {(o.applied(values), o.cost) for o in puzzle.operators} if values else set()
            if values is None or children != {pair for pair in ours if pair[0] is not None}:
                cause = f"whose moves from {one_line(state)} are not those that were derived"
                raise NotDerived(f"{type(state).__name__}, {cause}; are the rules pure?")


def _ignored_fields(layout: Part) -> Iterator[str]:
    for record in all_parts(layout):
        if isinstance(record, Record):
            fields = zip(record.names, record.parts, strict=False)
            yield from (name for name, x in fields if isinstance(x, Fixed) and not x.guarded)


@contextmanager
def _few_steps() -> Iterator[None]:
    """A state that no moves lead to may keep a loop from ending."""
    before, steps = sys.gettrace(), count()

    def trace(*_: object) -> Any:
        if next(steps) > MOST_STEPS:
            raise _Endless
        return trace

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


def _limited(cases: Iterator[T]) -> Iterator[T]:
    yield from islice(cases, MOST_CASES)
    for _ in cases:
        raise _TooManyCases


def _on_slots(first: FactoredPuzzle, codec: SlotCodec) -> tuple[FactoredPuzzle, SlotCodec]:
    box, operators = reachable(first)
    slots = slots_of(operators, box, first.start, codec.variables.redundant)
    codec = evolve(codec, reached=tuple(box), slots=slots)
    if not (start := codec.joined(first.start)):
        raise NotDerived(NO_MOVES)
    sizes = tuple(len(slot.contents) for slot in slots)
    joined = (on_slots(operator, slots) for operator in operators)
    usable = (o for o in joined if all(max(table) >= 0 for table in o.maps))
    puzzle = FactoredPuzzle(sizes, tuple(usable), (), start, codec)
    labels = orbit_labels(puzzle.step).tolist()
    orbit_of = tuple(map(tuple, split_into(labels, sizes)))
    tokens = Counter(map(tuple.__getitem__, orbit_of, start))
    codec = evolve(codec, orbit_of=orbit_of, tokens=tokens)
    return evolve(puzzle, codec=codec), codec


def _states_in(boxes: list[Masks], codec: SlotCodec) -> list[Any]:
    states = []
    for box in boxes:
        if values := codec.invariants.completed(list(map(int.__and__, box, codec.reached))):
            with suppress(Exception, _Endless), _few_steps():  # the constructor may refuse it
                states.append(codec.variables.decode(values))
    return states
