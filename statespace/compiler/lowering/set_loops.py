"""Decide whether a loop may take the members of a set in any order, and how to leave it early."""

from collections.abc import Hashable

from statespace.compiler.lowering import bags, library
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.assembly import Label
from statespace.compiler.lowering.closures import Closure
from statespace.compiler.lowering.dependence import Dependences, loop_at
from statespace.compiler.lowering.emitter import ORDER, Emitter, Slots, reached_from
from statespace.compiler.lowering.iteration import Cursor, Order
from statespace.compiler.lowering.values import (
    INT,
    NONE,
    Const,
    Unsupported,
    Value,
    Word,
    class_of,
    shape_of,
    statics,
)

REFLECTED = ("__radd__", "__rsub__", "__rmul__", "__ror__", "__rand__", "__rxor__")


def order_for(
    e: Emitter,
    function: Closure,
    head: int,
    variables: dict[str, Value],
    cursor: Cursor,
    consumer: Order,
) -> Order:
    """What a loop needs, given its live variables, and the consumer of whatever it yields."""
    code = function.code
    is_trusted = code in library.ORDERLESS
    is_analysed = code in library.RELAYS or code.co_name == "<genexpr>"
    if library.is_library(function.scope) and not (is_trusted or is_analysed):
        return Order.NEEDED
    loop = loop_at(code, head)
    if not (is_trusted or (loop.is_independent and _commute(e, loop, variables))):
        return Order.NEEDED
    if _shares_state(loop, variables, cursor):
        return Order.NEEDED
    return consumer if loop.yields else Order.FREE_UNTIL_EXIT if loop.exits else Order.FREE


def _commute(e: Emitter, loop: Dependences, variables: dict[str, Value]) -> bool:
    """Whether the reductions give the same in any order. Those of floats or strings do not."""
    for name, has_no_other_use in loop.reductions.items():
        value = variables.get(name, NONE)
        bag = bags.inside(value)
        is_exact = has_no_other_use and class_of(value) in (int, bool, frozenset)
        if not (is_exact or (bag and class_of(bag) in (list, set))):
            return False
    return not (loop.reductions and any(map(e.world.defining, REFLECTED)))


def _shares_state(loop: Dependences, variables: dict[str, Value], cursor: Cursor) -> bool:
    """Whether iterations could meet in an older iterator, or in a variable of an older closure."""
    cells = [variables[name] for name in loop.assigned & variables.keys()]
    others = [value for name, value in variables.items() if name not in loop.assigned]
    in_reach = reached_from(each for value in others for each in statics(shape_of(value)))
    if any(isinstance(each, Cursor) for each in in_reach):
        return True
    return any(each is cell for each in in_reach + reached_from([cursor]) for cell in cells)


class EarlyExit:
    """A `break` or a `return` in an independent loop. It waits until the loop has seen the whole
    set, since in another order any of the other members might have come first, and raised."""

    def __init__(self, e: Emitter, loop: Dependences, head: int, site: Hashable) -> None:
        """Emitted just before the loop."""
        self.head, self._loop, self._site = head, loop, site
        self._outer = Slots.holding(e, Word(e.register(at.FROZEN), INT))
        self._is_waiting = Slots.holding(e, Const(0), INT)
        self.later = e.new_label()  # where the exit is taken after all
        self.variables: dict[str, Value] = {}
        self.stack: list[Value] = []

    def ending(
        self, e: Emitter, done: Label, variables: dict[str, Value], stack: list[Value]
    ) -> Label:
        """At the head of the loop: where to go when there are no more items."""
        self.variables, self.stack = dict(variables), list(stack)
        with e.inside(ending := e.new_label()):
            e.proceed_if(e.test("ne", e.word(self._is_waiting.load(e)), 0), done)
            e.set_register(at.FROZEN, e.word(self._outer.load(e)))
            e.jump(self.later)
        return ending

    def is_left(self, source: int, target: int) -> bool:
        return source != self.head and source in self._loop.body and target in self._loop.exits

    def is_running(self, e: Emitter) -> str:
        return e.test("ne", e.register(at.FROZEN), e.word(self._outer.load(e)))

    def postpone(self, e: Emitter) -> None:
        self._is_waiting.store(e, Const(1))
        e.run("leave_loops", self._outer.load(e))

    def without_cursors(self, e: Emitter, stack: list[Value]) -> list[Value]:
        """The stack for the exit, which drops the iterators of inner loops unseen."""
        inner = stack[len(self.stack) :]
        if not all(isinstance(each, Cursor) or each == NONE for each in inner):
            e.learn_escape((self._site, self.head))  # the next attempt chooses an order
            raise Unsupported(ORDER)
        return [*stack[: len(self.stack)], *[NONE] * len(inner)]
