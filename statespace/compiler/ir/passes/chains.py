"""What the passes share: long runs of one operation, and flags that test some bits of a number."""

from collections import Counter
from collections.abc import Callable
from functools import reduce
from operator import and_
from typing import NamedTuple

from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.nodes import Node, Operand
from statespace.compiler.ir.routine import Routine, rewritten


class BitTest(NamedTuple):
    """`source & mask == value`."""

    source: Node
    mask: int
    value: int

    def flag(self, ir: Builder) -> Operand:
        return ir.op("eq", ir.op("and", self.source, self.mask), self.value)

    def meet(self, other: "BitTest") -> "BitTest | None":
        """The test that both hold, if one test can say so."""
        if self.source is not other.source or (self.value ^ other.value) & self.mask & other.mask:
            return None
        return BitTest(self.source, self.mask | other.mask, self.value | other.value)


def bit_test(flag: Operand, truth: int = 1) -> BitTest | None:
    """The test that passes exactly if a flag has this value, if there is one."""
    if not isinstance(flag, Node):
        return None
    if (field := flag.root) and field.op == "field":
        return _field_test(field, [holds == truth for holds in flag.table])
    match flag:
        case Node("xor", (inner, 1)):
            return bit_test(inner, 1 - truth)
        case Node("eq", (Node("and", (Node() as source, int(mask))), int(value))) if (
            truth and mask >= 0
        ):
            return None if value & ~mask else BitTest(source, mask, value)
        case Node("eq", (Node("field", (Node() as source,), (offset, width, _)), int(value))) if (
            truth
        ):
            return BitTest(source, (1 << width) - 1 << offset, value << offset)
    return None


def _field_test(field: Node, passes: list[bool]) -> BitTest | None:
    """The test of the fewest bits that lets through just these values of a field."""
    (offset, width, _), source = field.data, field.args[0]
    good, bad = (
        [v for v, p in zip(field.table, passes, strict=True) if p is wanted]
        for wanted in (True, False)
    )
    mask = reduce(and_, (~(value ^ good[0]) for value in good), (1 << width) - 1)

    def tells(mask: int) -> bool:
        return all((value ^ good[0]) & mask for value in bad)

    if not (good and tells(mask) and isinstance(source, Node)):
        return None
    for bit in range(width):
        mask = mask & ~(1 << bit) if tells(mask & ~(1 << bit)) else mask
    return BitTest(source, mask << offset, (good[0] & mask) << offset)


def rewrite_chains(
    routine: Routine, ir: Builder, op: str, better: Callable[[list[Operand]], list[Operand] | None]
) -> Routine:
    """Offer the operands of each run of `op` to a function, which may give fewer in their place."""
    nodes = routine.nodes()
    uses = Counter([*routine.results(), *(arg for node in nodes for arg in node.args)])
    inner = {
        arg
        for node in nodes
        for arg in node.args
        if node.op == op and isinstance(arg, Node) and arg.op == op and uses[arg] == 1
    }

    def rewrite(node: Node, new: Callable[[Operand], Operand]) -> Operand | None:
        if node.op != op or node in inner:
            return node if node in inner else None
        operands, waiting = list[Operand](), list(node.args)
        while waiting:
            if isinstance(part := waiting.pop(), Node) and part in inner:
                waiting += part.args
            else:
                operands.append(part)
        fresh = list(map(new, operands))
        first, *rest = better(fresh) or fresh
        return node if [first, *rest] == operands else ir.chain(op, rest, first)

    return rewritten(routine, ir, rewrite)
