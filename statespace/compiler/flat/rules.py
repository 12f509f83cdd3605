"""Turn each rule of a class into a routine of the IR, if that is likely to be faster."""

import struct
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import ceil, floor
from numbers import Real
from random import Random
from typing import Any

from attrs import frozen

from statespace.compiler.flat import objects, packing, sequences
from statespace.compiler.flat.aliasing import without_aliases
from statespace.compiler.flat.calls import Caller
from statespace.compiler.flat.comparisons import truth
from statespace.compiler.flat.containers import class_of, sequence
from statespace.compiler.flat.context import MOST_STEPS, Context, deep_recursion
from statespace.compiler.flat.decision_diagrams import ALWAYS
from statespace.compiler.flat.hashing import as_scalar
from statespace.compiler.flat.iteration import drained
from statespace.compiler.flat.merging import by_class, by_shape
from statespace.compiler.flat.outlining import Outliner
from statespace.compiler.flat.scalars import limited, number_of, picked, tabulate
from statespace.compiler.flat.values import (
    NotFlat,
    PathEnds,
    Slot,
    TooCostly,
    Value,
    integer,
    is_constant,
    is_integer,
    is_scalar,
)
from statespace.compiler.ir.builder import Builder, TooManyNodes
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.ir.nodes import Node, Operand, needed_by, weight
from statespace.compiler.ir.passes import optimised
from statespace.compiler.ir.routine import ForEach, Output, Routine
from statespace.compiler.lowering.layout import Layout
from statespace.compiler.lowering.memory import AGAIN_BIT, HASH_BIT, POINTS_BIT
from statespace.core.abilities import COMPILED, Answer

MOST_POINTS = 1 << HASH_BIT - POINTS_BIT - 1
LARGEST = (1 << 52) - 1
MOST_FAILING = 0.05  # of the samples
FEW_MOVES, MOST_MOVES = 16, 4096  # that may be legal, in all states together
# Costs, in nodes. A step of bytecode takes the general form about as long as this many:
NODES_PER_STEP, NODES_PER_CALL = 6, 150
BRANCH = 24  # that cannot be predicted
LARGEST_UNROLLED = 12_000  # which takes LLVM a few seconds


@frozen
class FlatGame:
    """What the partial evaluator needs to know of a game."""

    layout: Layout
    samples: Sequence[int]  # packed states
    seen: int  # the bits that are set in any state that is known
    two_players: bool
    has_odds: bool
    rule: Callable[[type, str], object]  # an ability of a class of states, or None
    is_only_form: bool = False  # whether the general form is known to fail
    copies_deeply: bool = False  # whether the class uses `deepcopy`
    most_steps: int = MOST_STEPS


def flat_routine(game: FlatGame, name: str, outliner: Outliner | None = None) -> Routine:
    """`children`, or an ability that compiles. Raises `NotFlat` if the general form is better."""
    ir = Builder()
    state = ir.input((1 << game.layout.state.width) - 1 or 1)
    e = Context(ir, Interpreter({state: game.samples}, outliner.callees if outliner else ()))
    e.is_only_form, e.copies_deeply = game.is_only_form, game.copies_deeply
    e.most_steps = game.most_steps
    Caller(e, outliner)
    try:
        with deep_recursion():
            unpacked = packing.read(e, game.layout.state, state, game.seen)
            rule = _FlatRule(e, game, without_aliases(e, unpacked))
            outputs, loop = rule.children() if name == "children" else ([rule.answer(name)], None)
            routine = Routine(name, state, e.failed, tuple(outputs), loop)
            _judge_failures(e, routine)
            _judge_cost(e, routine := optimised(routine, ir))
            return routine
    except (TooManyNodes, RecursionError):
        raise TooCostly("rules that unroll into too much code") from None
    except PathEnds:
        raise NotFlat("rules that always raise, or that no layout covers") from None


def _judge_failures(e: Context, routine: Routine) -> None:
    failures = (e.ir.op("and", output.guard, output.failed) for output in routine.outputs)
    failing = _mean(e, e.ir.any([routine.failed, *failures]))
    may_fail = e.is_only_form or routine.name == "payoff"  # which is for ended games only
    if failing > MOST_FAILING and not may_fail:
        raise TooCostly(f"rules whose flat form fails in {failing:.0%} of the samples")


def _judge_cost(e: Context, routine: Routine) -> None:
    """Estimate the work for the mean sample state, against the general form's."""
    if weight(routine.nodes()) > LARGEST_UNROLLED * (4 if e.is_only_form else 1):
        raise TooManyNodes
    if e.is_only_form:
        return
    always = set(needed_by([routine.failed, *(routine.loop.guards if routine.loop else ())]))
    always.update(needed_by(output.guard for output in routine.outputs))
    cost, uses = float(weight(always)), Counter[Node]()
    for output in routine.outputs:
        uses.update(needed_by([*output.values, output.failed], always.__contains__))
    cost += weight(node for node, count in uses.items() if count > 1)
    for output in routine.outputs:
        own = weight(needed_by([*output.values, output.failed], lambda node: uses[node] != 1))
        times = (
            sum(_mean(e, e.ir.op("popcount", mask)) for mask in routine.loop.guards)
            if routine.loop
            else _mean(e, output.guard)
        )
        cost += own * times
    if cost > NODES_PER_CALL + NODES_PER_STEP * e.work:
        raise TooCostly("rules that do much less work than their flat form would")


def _mean(e: Context, value: Operand) -> float:
    return sum(e.samples[value]) / e.samples.count


class _FlatRule:
    def __init__(self, e: Context, game: FlatGame, state: Value) -> None:
        self._e, self._game, self._state = e, game, state

    def _ask(self, name: str, default: Value, *args: Value) -> Value:
        def ask(e: Context, state: Value) -> Value:
            rule = self._game.rule(class_of(state), name)
            return default if rule is None else e.call(rule, state, *args)

        return by_shape(self._e, ask, by_class(self._e, self._state))

    def _method(self, name: str, *args: Value) -> Value:
        return self._e.call(objects.attribute(self._e, self._state, name), *args)

    def answer(self, name: str) -> Output:
        """The words that `backend/entries.py` gives for this kind of answer."""
        e, key = self._e, self._game.layout.canonical
        match COMPILED[name]:
            case Answer.FLAG:
                values = [truth(e, self._ask(name, False))]
            case Answer.WHOLE:
                values = [self._whole(self._ask(name, 0), -LARGEST, LARGEST)]
            case Answer.LOWER_BOUND:
                least = self._ask(name, 0)
                least = (
                    least if is_integer(least) else tabulate(e, _rounded_up, as_scalar(e, least))
                )
                values = [self._whole(e.call(max, least, 0), 0, LARGEST)]
            case Answer.INTERVAL:
                pair = sequences.exactly(
                    e, sequences.in_order(e, drained(e, self._ask(name, ()))), 2
                )
                values = [self._whole(bound, -LARGEST, LARGEST) for bound in pair]
            case Answer.KEY if key:
                values = [packing.packed(e, key, self._method(name))]
            case Answer.PROBABILITIES:
                values = self._chances(self._ask(name, None))
            case _:
                raise NotFlat("an answer that does not pack into words")
        return Output(1, tuple(values))

    def _chances(self, odds: Value) -> list[Operand]:
        """Their number, which is 0 if a player moves, and then the bits of each as a float."""
        e = self._e

        def as_floats(e: Context, given: Value) -> Value:
            if given is None:
                return ()
            slots = sequences.in_order(e, drained(e, given))
            moves = sequences.in_order(e, drained(e, self._method("moves")))
            counts = (sequences.count(e, each) for each in (slots, moves))
            e.fail_if(e.ir.negated(e.ir.op("eq", *counts)))
            floats = ((t, e.provided(t, partial(tabulate, e, _as_float, x), 0.0)) for t, x in slots)
            return sequence(e, tuple, floats)

        slots = sequences.in_order(e, by_shape(e, as_floats, by_class(e, odds)))
        bits = (number_of(e, tabulate(e, _bits_of, x)) for _, x in sequences.compacted(e, slots))
        return [sequences.count(e, slots), *bits]

    def _whole(self, number: Value, low: int, high: int) -> Operand:
        return limited(self._e, number_of(self._e, by_shape(self._e, _as_int, number)), low, high)

    def children(self) -> tuple[list[Output], ForEach | None]:
        """An output for each move that may be legal, or one in a loop if that is faster."""
        e = self._e
        listed = objects.frozen(e, drained(e, self._method("moves")))
        if listed.is_unordered and self._game.has_odds:
            raise NotFlat("moves that come from a set, in a game of chance")
        if len(moves := listed.slots) > MOST_MOVES:
            raise TooManyNodes
        failed = e.failed
        try:
            if len(moves) > FEW_MOVES and (rolled := self._rolled(moves)):
                return rolled
            return [self._child(there, move, at) for at, (there, move) in enumerate(moves)], None
        finally:
            e.failed = failed

    def _rolled(self, moves: list[Slot]) -> tuple[list[Output], ForEach] | None:
        """One loop over the legal moves, if all moves are constants and that costs less."""
        e, random, work = self._e, Random(0), self._e.work
        guards = tuple(there for there, _ in moves)
        try:
            constants = [e.provided(t, partial(as_scalar, e, move), move) for t, move in moves]
            if not all(map(is_constant, constants)):
                return None
            legal = [
                [at for at, is_legal in enumerate(row) if is_legal]
                for row in zip(*(e.samples[g] for g in guards), strict=True)
            ]
            index = e.ir.input(len(moves) - 1)
            e.samples.columns[index] = [random.choice(some or [0]) for some in legal]
            body = self._child(e.ir.any(guards), picked(e, index, constants), 0)
        except NotFlat:
            return None
        count = sum(map(len, legal)) / len(legal)
        body_work, shared = (e.work - work) * count, set(needed_by(guards))

        def cost(out: Output) -> int:
            return len(needed_by([*out.values, out.failed], shared.__contains__))

        tried = [self._child(*moves[at], at) for at in random.sample(range(len(moves)), 3)]
        each = sum(map(cost, tried)) / len(tried)
        unrolled = min(len(moves) * (each + 4), count * (each + BRANCH) + len(moves))
        if _mean(e, e.ir.op("and", body.guard, body.failed)) > MOST_FAILING or (
            unrolled < count * (cost(body) + 6) + BRANCH and len(moves) * each < LARGEST_UNROLLED
        ):
            e.work = work
            return None
        e.work = work + body_work
        return [Output(1, body.values, body.failed)], ForEach(index, guards)

    def _child(self, there: Operand, move: Value, position: int) -> Output:
        e = self._e
        e.guard = e.region = e.split(there)[0]
        e.failed = 0
        values: tuple[Operand, Operand] = 0, 0
        try:
            with e.path():
                label = self._label(move, position)
                child = without_aliases(e, self._method("apply", move))
                values = packing.packed(e, self._game.layout.state, child), label
        finally:
            e.guard = e.region = ALWAYS
        return Output(there, values, e.failed)

    def _label(self, move: Value, position: int) -> Operand:
        """A move's word, but for its index, as `memory.py` describes it."""
        e, ir = self._e, self._e.ir
        if not self._game.two_players:
            cost = self._whole(self._ask("cost", 1, move), 0, MOST_POINTS - 1)
            return ir.op("shl", cost, POINTS_BIT)
        points, again = sequences.exactly(
            e, sequences.in_order(e, drained(e, self._method("score", move))), 2
        )
        points = ir.op(
            "and", self._whole(points, -MOST_POINTS, MOST_POINTS - 1), 2 * MOST_POINTS - 1
        )
        name: Value = _hashed(position)
        with suppress(NotFlat):
            name = tabulate(e, _hashed, move) if is_scalar(move) else name
        fields = (AGAIN_BIT, truth(e, again)), (POINTS_BIT, points), (HASH_BIT, number_of(e, name))
        return ir.assemble(fields)


def _hashed(move: Any) -> int:
    """The same in every run. It only helps a search to know a move again."""
    text = repr(move)
    return zlib.crc32(text.partition(" at 0x")[0].encode()) >> HASH_BIT - 31


def _as_int(e: Context, number: Value) -> Value:
    whole = number if is_integer(number) else tabulate(e, _exactly_whole, as_scalar(e, number))
    return integer(number_of(e, whole))


def _exactly_whole(number: Any) -> int:
    if not isinstance(number, Real) or floor(number) != number:
        raise ValueError
    return int(floor(number))  # noqa: RUF046 (NumPy's is no int)


def _as_float(chance: Any) -> float:
    if not isinstance(chance, Real):
        raise TypeError
    return float(chance)


def _bits_of(chance: float) -> int:
    return int.from_bytes(struct.pack("<d", chance), "little", signed=True)


def _rounded_up(least: Any) -> int:
    """Costs are whole, so an estimate may be rounded up; though not a rounding error."""
    return ceil(max(least, 0) - 1e-9)
