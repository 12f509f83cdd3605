"""Generators, compiled into the loop that consumes them: nothing is allocated or called."""

from collections.abc import Sequence

from statespace.compiler.lowering.assembly import Label
from statespace.compiler.lowering.closures import Closure
from statespace.compiler.lowering.emitter import Emitter, Phi, Slots
from statespace.compiler.lowering.flow import Variables
from statespace.compiler.lowering.instructions import Frame
from statespace.compiler.lowering.iteration import Cursor, Order
from statespace.compiler.lowering.values import INT, Const, Static, Value


class Generator(Cursor):
    def __init__(self, e: Emitter, function: Closure, arguments: Variables) -> None:
        super().__init__(e)
        self._function, self._emitted = function, False
        self._arguments = {name: Slots.holding(e, value) for name, value in arguments.items()}
        self._stage = Slots.holding(e, Const(0), INT)  # where it goes on: at 0, or after a yield

    def held(self) -> Sequence[Slots | Static]:
        return [self._function, *self._arguments.values()]

    def _next(self, e: Emitter, done: Label, order: Order) -> Value:
        if self._emitted:  # its code can be in one place only
            self.escape(e)
        self._emitted = True
        stage, switch = e.word(self._stage.load(e)), e.label
        stages, items = [e.new_label()], Phi(e)

        def pause(item: Value) -> None:
            self._stage.store(e, Const(len(stages)))
            items.arrive({"": item})
            stages.append(e.new_label())
            e.label = stages[-1]

        e.label = stages[0]
        arguments = {name: slots.load(e) for name, slots in self._arguments.items()}
        frame = Frame(e, self._function, arguments)
        frame.on_yield, frame.consumer = pause, order
        with e.path():
            with e.uncatchable("StopIteration inside a generator", StopIteration):
                frame.run()
            self._stage.store(e, Const(-1))
            e.jump(done)
        cases = " ".join(f"i64 {2 * at}, label %{label.name}" for at, label in enumerate(stages))
        e.label = switch
        e.end(f"switch i64 {stage}, label %{done.name} [{cases}]")
        return items.merge()[""]
