"""A puzzle's rules in the IR, with an input for each state variable."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from statespace.compiler.analysis.boxes import Count
from statespace.compiler.analysis.cells import cells_written
from statespace.compiler.analysis.variables import StateVariables
from statespace.compiler.flat import objects
from statespace.compiler.flat.aliasing import without_aliases
from statespace.compiler.flat.calls import Caller
from statespace.compiler.flat.comparisons import truth
from statespace.compiler.flat.containers import dense, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.decision_diagrams import ALWAYS
from statespace.compiler.flat.hashing import as_scalar, cases_of
from statespace.compiler.flat.iteration import drained
from statespace.compiler.flat.scalars import number_of, picked, tabulate
from statespace.compiler.flat.values import FlatSequence, NotFlat, Value, is_constant, is_integer
from statespace.compiler.ir.builder import Builder, TooManyNodes
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.ir.nodes import Node, Operand
from statespace.core.model import Model

MOST_COST = 1 << 20
MOST_STEPS = 100_000  # of bytecode, for all moves together


class SymbolicMove(NamedTuple):
    place: int  # among the moves; several values of one move may share it
    guard: Operand
    failed: Operand  # it counts only if the guard holds
    cost: Operand
    child: tuple[Operand, ...]  # the value of each variable


class SymbolicRules:
    """Its methods raise what the flat form does, if a rule has none."""

    def __init__(
        self,
        model: Model[Any],
        variables: StateVariables,
        samples: Sequence[Sequence[int]],
        copies_deeply: bool,
    ) -> None:
        self._model, self._variables, ir = model, variables, Builder()
        nodes = [ir.input(max(1, len(domain.contents) - 1)) for domain in variables.domains]
        self.inputs: dict[Node, int] = {node: at for at, node in enumerate(nodes)}
        columns = dict(zip(nodes, zip(*samples, strict=True), strict=True))
        e = self._e = _ProofContext(ir, Interpreter(columns))
        e.is_proof = e.is_only_form = True
        e.copies_deeply = copies_deeply
        self._caller = _CallerWithInvariants(e)
        self._contents = [
            tuple(picked(e, node, [*cells, *cells]) for cells in zip(*domain.contents, strict=True))
            for node, domain in zip(nodes, variables.domains, strict=True)
        ]
        # Most cells of a child are just those of its parent, and their values are known already.
        self._numbers = {
            (domain, *map(id, cells)): node
            for node, domain, cells in zip(nodes, variables.domains, self._contents, strict=True)
            if len(domain.contents) > 1
        }
        state = variables.cells.read(e, variables.in_order(self._contents))
        self._state = without_aliases(e, objects.frozen(e, state))
        self._unread = e.failed

    def _call(self, name: str, *args: Value) -> Value:
        return self._e.call(objects.attribute(self._e, self._state, name), *args)

    def moves(self) -> tuple[Operand, list[SymbolicMove]]:
        """When `moves` fails, and each move that it may give."""
        e = self._e
        e.failed = self._unread
        slots = objects.frozen(e, drained(e, self._call("moves"))).slots
        failed = e.failed
        try:
            return failed, [self._move(t, move, at) for at, (t, move) in enumerate(slots)]
        except NotFlat:
            if all(is_constant(move) for _, move in slots):
                raise
        # A move that depends on the state, such as a tile's name, may have a flat form once known.
        e.guard = e.region = ALWAYS
        e.failed, known = failed, list[tuple[Operand, Value, int]]()
        for at, (there, move) in enumerate(slots):
            cases = e.provided(there, partial(cases_of, e, move), ())
            known += [(e.ir.op("and", there, holds), case, at) for holds, case in cases]
        return e.failed, [self._move(there, move, at) for there, move, at in known if there != 0]

    def _move(self, there: Operand, move: Value, place: int) -> SymbolicMove:
        e = self._e
        e.guard = e.region = e.split(there)[0]
        e.failed = 0
        effect: tuple[Operand, tuple[Operand, ...]] = 0, ()
        with e.path():
            effect = self._cost(move), self._values(without_aliases(e, self._call("apply", move)))
        e.guard = e.region = ALWAYS
        return SymbolicMove(place, there, e.failed, *effect)

    def _cost(self, move: Value) -> Operand:
        e = self._e
        cost = e.call(self._model.cost, self._state, move) if self._model.cost else 1
        whole = number_of(e, cost if is_integer(cost) else tabulate(e, _whole, as_scalar(e, cost)))
        e.fail_if(e.ir.is_outside(whole, 0, MOST_COST))
        return whole

    def _values(self, state: Value) -> tuple[Operand, ...]:
        e, values = self._e, []
        cells = cells_written(e, self._variables.cells, state)
        for domain, places in zip(self._variables.domains, self._variables.places, strict=True):
            own = [cells[at] for at in places]
            known = self._numbers.get((domain, *map(id, own)))
            values.append(known or number_of(e, tabulate(e, domain.number, *own)))
        return tuple(values)

    def solved(self, invariants: Sequence[Count]) -> tuple[Operand, Operand]:
        """When `solved` fails, and when it holds, in the states that keep these invariants."""
        e, held = self._e, dict[tuple[int, ...], list[Any]]()
        for masks, times, _ in invariants:
            group, value = tuple(at for at, _ in masks), masks[0][1].bit_length() - 1
            if all(mask == 1 << value for _, mask in masks):
                contents = self._variables.domains[group[0]].contents[value]
                held.setdefault(group, []).extend(contents * times)
        self._caller.multisets = {
            tuple(sorted(id(self._contents[at][0]) for at in group)): items
            for group, items in held.items()
            if len(items) == len(group) and len(self._contents[group[0]]) == 1
        }
        e.failed, e.guard, e.region, e.steps = self._unread, ALWAYS, ALWAYS, 0
        is_solved = truth(e, e.call(self._model.solved, self._state))
        return e.failed, is_solved


class _ProofContext(Context):
    """A search waits for the proof, so it gives up sooner than the compiler does."""

    def count(self, steps: int) -> None:
        super().count(steps)
        if self.steps > MOST_STEPS:
            raise TooManyNodes


class _CallerWithInvariants(Caller):
    """Sorting cells among which tokens only move about gives the same list in every state."""

    def __init__(self, e: Context) -> None:
        super().__init__(e, None)
        self.multisets: dict[tuple[int, ...], list[Any]] = {}  # by the ids of the cells

    def call(self, callee: Value, /, *args: Value, **named: Value) -> Value:
        if callee is sorted and self.multisets and len(args) == 1 and "key" not in named:
            e = self._e
            items = drained(e, args[0])
            known = self.multisets.get(tuple(sorted(id(item) for _, item in items.slots)))
            is_whole = known and all(there == 1 for there, _ in items.slots)
            copy = FlatSequence(tuple, items.slots, items.is_unordered)
            args = (sequence(e, tuple, dense(known)) if known and is_whole else copy,)
        return super().call(callee, *args, **named)


def _whole(cost: Any) -> int:
    if int(cost) != cost:
        raise ValueError
    return int(cost)
