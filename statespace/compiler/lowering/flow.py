"""Follow the control flow of one call, block by block, with what is known of each variable."""

import os
from collections.abc import Callable
from functools import partial

from statespace.compiler.lowering import bags, iteration, library
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.assembly import Label
from statespace.compiler.lowering.closures import Closure
from statespace.compiler.lowering.dependence import loop_at
from statespace.compiler.lowering.emitter import ORDER, Emitter, Phi, Slots
from statespace.compiler.lowering.iteration import Order
from statespace.compiler.lowering.set_loops import EarlyExit, order_for
from statespace.compiler.lowering.values import (
    INT,
    NONE,
    UNBOUND,
    Form,
    Value,
    VirtualObject,
    Word,
    has_form,
    join,
    loosened,
    shape_of,
    statics,
    type_of,
)
from statespace.compiler.lowering.work_lists import with_work_lists
from statespace.frontend.bytecode import Operation
from statespace.frontend.control_flow import BasicBlock

Variables = dict[str, Value]


class Flow:
    """The variables and the stack of a call. Subclasses say what each step does."""

    def __init__(self, e: Emitter, function: Closure, variables: Variables) -> None:
        self.e, self.function = e, function
        self.variables = variables | dict(
            zip(function.code.co_freevars, function.cells, strict=True)
        )
        self.stack: list[Value] = []
        self.first_argument = next(iter(variables.values()), None)
        self.in_library = library.is_library(function.scope)
        if not self.in_library and function.code.co_varnames[:1] != (".0",):
            for value in variables.values():
                iteration.note_named(value)
        self.consumer = Order.NEEDED  # of what it yields
        self.on_yield: Callable[[Value], None] | None = None
        self.returns = Phi(e)
        self.graph = with_work_lists(function.code)
        self._blocks = self.graph.blocks
        self._phis: dict[int, Phi] = {}
        self._loops: dict[int, tuple[Label, dict[str, Slots], Variables]] = {}
        self._exits: dict[int, EarlyExit] = {}  # by the head of the loop, the innermost last
        self._frozen: dict[int, Slots] = {}  # FROZEN at the start of each `try`, by its handler
        self._tried = set[int]()
        self._site = e.new_site(function.code)
        self.block = self._blocks[0]

    def execute(self, step: Operation) -> None:
        raise NotImplementedError

    def run(self) -> Value:
        """Emit the whole call, and go on where it returns."""
        e = self.e
        outer = e.site, e.place, e.catcher, e.checked
        e.inlined.append(self.function.code)
        e.checked = not (self.in_library and self.function.scope.get("UNCHECKED"))
        if e.world.has_sets():
            targets = {block.catch.target for block in self._blocks.values() if block.catch}
            frozen = Word(e.register(at.FROZEN), INT)
            self._frozen = {target: Slots.holding(e, frozen) for target in sorted(targets)}
        try:
            self.go_to(0)
            for offset, block in self._blocks.items():
                if offset in self._phis:
                    with e.path():
                        self._emit(block, outer[2])
        finally:
            e.site, e.place, e.catcher, e.checked = outer
            e.inlined.pop()
        return self.returns.merge()[""]

    def _emit(self, block: BasicBlock, outer_catcher: Callable[[], None] | None) -> None:
        e, self.block = self.e, block
        e.site, e.catcher = (self._site, block.offset), outer_catcher
        state = self._phis.pop(block.offset).merge()
        if block.catch and block.catch.target in self._frozen.keys() - self._tried:
            self._tried.add(block.catch.target)
            self._frozen[block.catch.target].store(e, Word(e.register(at.FROZEN)))
        self.restore(state if block.assigned is None else self._enter_loop(block, state))
        if block.catch and self.graph.is_in_try(block):  # any other handler only raises again
            e.catcher = partial(self._catch, block, self.stack[: block.catch.depth])
        name = os.path.basename(self.function.code.co_filename)
        is_adapter = str(self.function.scope.get("__name__")).startswith("statespace.core.")
        for number, step in enumerate(block.steps):
            e.site = self._site, block.offset, number
            generated = name.startswith("<") and e.inlined[1:] and e.place[:1] not in "<"
            generated = generated or name.startswith("<fields of")
            if not (self.in_library or generated or is_adapter):
                e.place = f"{name}, line {step.line}"
            self.execute(step)
        if block.following is not None and not e.label.ended:
            self.go_to(block.following)

    def _catch(self, block: BasicBlock, stack: list[Value]) -> None:
        e, handler = self.e, block.catch
        assert handler
        error, giving_up = e.register(at.ERROR), e.new_label()
        e.proceed_if(e.negated(e.is_int(Word(error))), giving_up)
        with e.inside(giving_up):
            e.end(f"ret i64 {at.FAILED}")
        frozen = self._frozen.get(handler.target)
        if frozen and self._blocks[handler.target].is_clause:  # it may not leave a loop over a set
            stayed = e.test("eq", e.word(frozen.load(e)), e.register(at.FROZEN))
            e.proceed_if(stayed, refusing := e.new_label())
            with e.inside(refusing):
                e.give_up(ORDER)
        raised = VirtualObject(Form.RAISED, (Word(error),))
        stack = [*stack, *self.stack[len(stack) : handler.depth]]
        self.go_to(handler.target, [*stack, *[NONE] * handler.pushes_offset, raised])

    def state(self, live: set[str], stack: list[Value]) -> Variables:
        variables = {name: self.variables.get(name, UNBOUND) for name in sorted(live)}
        return variables | {str(depth): value for depth, value in enumerate(stack)}

    def restore(self, state: Variables) -> None:
        self.variables = {name: value for name, value in state.items() if not name.isdigit()}
        self.stack = [value for name, value in state.items() if name.isdigit()]

    def settled(self, value: Value) -> Value:
        """A literal list or dict is left unbuilt only while nothing else can refer to it."""
        return self.e.built(value) if has_form(value, list, dict) else value

    def kept(self, value: Value) -> Value:
        """Like `settled`; but the rules may be about to fill a list in a loop over a set."""
        if has_form(value, list) and not self.in_library:
            return bags.new_bag(self.e, self.e.built(value))
        return self.settled(value)

    def go_to(self, offset: int, stack: list[Value] | None = None) -> None:
        stack = self.stack if stack is None else stack
        leaving = [each for each in self._exits.values() if each.is_left(self.block.offset, offset)]
        self._leave(leaving, offset, stack)

    def _leave(self, loops: list[EarlyExit], offset: int, stack: list[Value]) -> None:
        """Jump out of some independent loops. One that is over a set first runs to its end."""
        if not loops:
            return self._jump(offset, stack)
        e, (*outer, loop) = self.e, loops
        stack = loop.without_cursors(e, stack)
        e.proceed_if(loop.is_running(e), at_once := e.new_label())
        with e.path():
            loop.postpone(e)
            self._jump(loop.head, stack[: len(loop.stack)])
        if not loop.later.ended:
            e.label, variables, self.variables = loop.later, self.variables, loop.variables
            with e.path():
                e.jump(onward := e.new_label())  # so that it counts as ended, and is emitted once
                e.label = onward
                self._leave(outer, offset, [*loop.stack, *stack[len(loop.stack) :]])
            self.variables = variables
        e.label = at_once
        return self._leave(outer, offset, stack)

    def _jump(self, offset: int, stack: list[Value]) -> None:
        e, target = self.e, self._blocks[offset]
        if target.assigned is not None:
            stack = list(map(self.kept, stack))
        state = self.state(target.live, stack)
        if offset not in self._loops:
            return self._phis.setdefault(offset, Phi(e)).arrive(state)
        if (target.is_outer_loop or not target.takes_next) and not self.in_library:
            e.spend_fuel()
        return self._repeat_loop(offset, state)

    def next_item(self, cursor: iteration.Cursor, done: Label) -> Value:
        """Advance the loop whose head this is, in any order if it is proved independent."""
        e, head = self.e, self.block.offset
        early = self._exits.pop(head, None)
        order = Order.NEEDED
        loops_back = self.block.assigned is not None and self.block.takes_next
        if loops_back and e.world.has_sets() and (self._site, head) not in e.feedback.escaping:
            order = order_for(e, self.function, head, self.variables, cursor, self.consumer)
        if not (early and order):
            return cursor.advance(e, done, order)
        set_loops, ending = e.set_loops, early.ending(e, done, self.variables, self.stack)
        item = cursor.advance(e, ending, order)
        if e.set_loops > set_loops:
            self._exits[head] = early
        return item

    def fork(self, test: str, yes: Callable[[], None], no: Callable[[], None]) -> None:
        if test in ("true", "false"):
            return yes() if test == "true" else no()
        e, other = self.e, self.e.new_label()
        e.proceed_if(test, other)
        with e.path():
            yes()
        e.label = other
        return no()

    def _enter_loop(self, block: BasicBlock, state: Variables) -> Variables:
        e, slots = self.e, {}
        for name, value in state.items():
            shape = shape_of(value)
            assigned = name in (block.assigned or ())
            learned = e.feedback.shapes.get((self._site, block.offset, name))
            if assigned or learned or self.on_yield:  # registers do not last across a yield
                shape = loosened(shape) if assigned else shape
                slots[name] = Slots.holding(e, value, join(shape, learned or shape))
        if block.takes_next and e.world.has_sets():
            loop = loop_at(self.function.code, block.offset)
            if loop.exits:
                self._exits[block.offset] = EarlyExit(e, loop, block.offset, self._site)
        head = e.new_label()
        e.jump(head)
        e.label = head
        self._loops[block.offset] = head, slots, state
        return state | {name: held.load(e) for name, held in slots.items()}

    def _repeat_loop(self, offset: int, state: Variables) -> None:
        e, (head, slots, before) = self.e, self._loops[offset]
        for name, value in state.items():
            if name not in slots and value == before[name]:
                continue
            expected = slots[name].shape if name in slots else shape_of(before[name])
            wider = join(expected, shape_of(value))
            if name in slots and wider == expected:
                slots[name].store(e, value)
                continue
            wider = type_of(wider) if statics(wider) else wider
            site = self._site, offset, name
            e.feedback.shapes[site], e.learned = (
                join(wider, e.feedback.shapes.get(site, wider)),
                True,
            )
        e.jump(head)
