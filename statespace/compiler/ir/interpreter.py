"""Run the IR in Python, on many inputs side by side."""

from collections.abc import Callable, Mapping, Sequence

from statespace.compiler.ir.nodes import Node, Operand, meaning, needed_by

Callee = Callable[[int], int]


class Interpreter:
    """Gives a node's value for each input. Each node is worked out once, when first asked for."""

    def __init__(
        self, inputs: Mapping[Node, Sequence[int]], callees: Sequence[Callee] = ()
    ) -> None:
        self.columns, self._callees = dict(inputs), callees
        self.count = len(next(iter(inputs.values())))

    def __getitem__(self, value: Operand) -> Sequence[int]:
        if isinstance(value, int):
            return [value] * self.count
        columns = self.columns
        for node in needed_by([value], columns.__contains__):
            args = (columns[arg] if isinstance(arg, Node) else self[arg] for arg in node.args)
            columns[node] = list(map(self._meaning(node), *args))
        return columns[value]

    def _meaning(self, node: Node) -> Callable[..., int]:
        if node.op != "call":
            return meaning(node.op, node.data)
        callee = self._callees[node.data[0]]
        return lambda guard, argument: callee(argument) if guard else 0
