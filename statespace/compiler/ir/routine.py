"""A whole rule in the IR, and its text."""

from collections.abc import Callable, Iterator

from attrs import evolve, frozen

from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.nodes import Node, Operand, high_of, low_of, needed_by

LANES = 60  # guards that fit in a word, in whole vectors of four


@frozen
class Output:
    """What a rule gives if `guard` holds: an answer, or a child and the label of its move."""

    guard: Operand
    values: tuple[Operand, ...]
    failed: Operand = 0  # it counts only if the guard holds


@frozen
class ForEach:
    """The one output is worked out for each of these guards that holds, with its `index`."""

    index: Node
    guards: tuple[Operand, ...]
    lanes: int = 1  # how many guards each of those numbers holds, as a bit each


@frozen
class Routine:
    """One rule. If it has `failed`, its outputs mean nothing, and other code takes the state."""

    name: str
    state: Node
    failed: Operand
    outputs: tuple[Output, ...]
    loop: ForEach | None = None

    def results(self) -> Iterator[Operand]:
        yield self.failed
        yield from self.loop.guards if self.loop else ()
        for output in self.outputs:
            yield from (output.guard, *output.values, output.failed)

    def nodes(self) -> list[Node]:
        return needed_by(self.results())

    def __str__(self) -> str:
        nodes = [node for node in self.nodes() if node.op != "input"]
        names: dict[Operand, str] = {node: f"%{at}" for at, node in enumerate(nodes)}
        names[self.state] = "state"
        if self.loop:
            names[self.loop.index] = "index"

        def text(*values: Operand) -> str:
            return ", ".join(names.get(v) or (hex if abs(v) > 999 else str)(v) for v in values)  # type: ignore[arg-type]

        lines = [f"{self.name}(state):"]
        for node in nodes:
            data = {"table": node.data[1:], "tests": node.data}.get(node.op, node.data[:2])
            operation = f"{node.op} {text(*node.args)}" + f" [{text(*data)}]" * bool(data)
            lines.append(f"{names[node]} = {operation}  # {text(node.low)}..{text(node.high)}")
        lines += [f"fail if {text(self.failed)}"] * (self.failed != 0)
        if self.loop:
            lines.append(f"for index in which of {text(*self.loop.guards)}:")
        for output in self.outputs:
            condition = f"if {text(output.guard)}: " * (output.guard != 1)
            failure = f"; fail if {text(output.failed)}" * (output.failed != 0)
            lines.append(f"{condition}give {text(*output.values)}{failure}")
        return "\n  ".join(lines)


Rewrite = Callable[[Node, Callable[[Operand], Operand]], Operand | None]


def rewritten(routine: Routine, ir: Builder, rewrite: Rewrite) -> Routine:
    """The routine with some nodes replaced, and all that used them made again.

    `rewrite` gets a node and a way to find what has become of earlier ones. None keeps the node.
    """
    replaced: dict[Operand, Operand] = {}

    def new(value: Operand) -> Operand:
        return replaced.get(value, value)

    for node in routine.nodes():
        if (better := rewrite(node, new)) is not None:
            replaced[node] = better
        elif (args := tuple(map(new, node.args))) != node.args:
            if node.op in ("table", "shl", "shr"):  # an equal index may have a wider range
                index = node.args[-1]
                args = (*args[:-1], ir.within(args[-1], low_of(index), high_of(index)))
            is_call = node.op == "call"
            replaced[node] = (
                ir.call(node.data[0], args[0], args[1], node.data[1])
                if is_call
                else ir.op(node.op, *args, data=node.data)
            )
    outputs = (
        Output(new(each.guard), tuple(map(new, each.values)), new(each.failed))
        for each in routine.outputs
    )
    loop = routine.loop and evolve(routine.loop, guards=tuple(map(new, routine.loop.guards)))
    return evolve(routine, failed=new(routine.failed), outputs=tuple(outputs), loop=loop)
