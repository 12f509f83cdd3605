"""Generators, compiled into the loop that consumes them: nothing is allocated or called."""

from statespace.compiler.lowering import library
from statespace.compiler.lowering.assembly import Label
from statespace.compiler.lowering.closures import Closure
from statespace.compiler.lowering.emitter import Emitter, Junction, Slots
from statespace.compiler.lowering.flow import Variables
from statespace.compiler.lowering.instructions import Frame
from statespace.compiler.lowering.iteration import Cursor
from statespace.compiler.lowering.values import INT, Const, Value


class Generator(Cursor):
    def __init__(self, e: Emitter, function: Closure, arguments: Variables) -> None:
        super().__init__(e)
        self._function, self._emitted = function, False
        self._arguments = {name: Slots.holding(e, value) for name, value in arguments.items()}
        self._stage = Slots.holding(e, Const(0), INT)  # where it goes on: at 0, or after a yield

    def advance(self, e: Emitter, done: Label) -> Value:
        if self._emitted:  # its code can be in one place only
            self.escape(e)
        self._emitted = True
        stage, switch = e.word(self._stage.load(e)), e.label
        stages, items = [e.new_label()], Junction(e)

        def pause(item: Value) -> None:
            self._stage.store(e, Const(len(stages)))
            items.arrive({"": item})
            stages.append(e.new_label())
            e.label = stages[-1]

        e.label = stages[0]
        arguments = {name: slots.load(e) for name, slots in self._arguments.items()}
        frame, code = Frame(e, self._function, arguments), self._function.code
        frame.on_yield = pause
        frame.orderless = e.orderless and (code.co_name == "<genexpr>" or code in library.RELAYS)
        with e.path():
            frame.run()
            self._stage.store(e, Const(-1))
            e.jump(done)
        cases = " ".join(f"i64 {2 * at}, label %{label.name}" for at, label in enumerate(stages))
        e.label = switch
        e.end(f"switch i64 {stage}, label %{done.name} [{cases}]")
        return items.merge()[""]
