"""The nodes of the IR, and what each operation means."""

import operator
from collections.abc import Callable, Iterable, Sequence

from attrs import define


@define(eq=False, repr=False)
class Node:
    """One operation. Its value is from `low` to `high` even on paths that are not taken."""

    op: str
    args: "tuple[Operand, ...]"
    data: tuple[int, ...]
    low: int
    high: int
    ones: int  # the bits that may be set, or -1 if the value may be negative
    number: int  # every node comes after its arguments
    root: "Node | None" = None
    """A node with few values that alone decides this one, which may be the node itself."""
    table: Sequence[int] = ()
    """The value for each of the root's values, from its `low` up."""
    cost: int = 0  # how many operations lead here from the root

    def __repr__(self) -> str:
        return f"%{self.number}"


Operand = Node | int

SIMPLE: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "floordiv": lambda a, b: a // (b or 1),
    "mod": lambda a, b: a % (b or 1),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "shr": operator.rshift,
    "eq": lambda a, b: 1 if a == b else 0,
    "lt": lambda a, b: 1 if a < b else 0,
    "select": lambda test, yes, no: yes if test else no,
    "popcount": int.bit_count,
    "bit_length": int.bit_length,
}


def meaning(op: str, data: tuple[int, ...]) -> Callable[..., int]:
    """An operation as a Python function of its arguments. `input` and `call` have none."""
    match op, data:
        case "field", (offset, width, high):  # the bits never hold more than `high`
            return lambda source: min(high, source >> offset & (1 << width) - 1)
        case "within", (low, high):
            return lambda value: value if low <= value <= high else low
        case "table", _:  # the first number is the index of the second
            return lambda index: data[index - data[0] + 1]
        case "tests", _:  # a bit for each pair of a mask and the value that it must leave
            pairs = list(zip(data[::2], data[1::2], strict=True))
            return lambda word: sum((word & m == v) << at for at, (m, v) in enumerate(pairs))
    return SIMPLE[op]


def low_of(value: Operand) -> int:
    return value if isinstance(value, int) else value.low


def high_of(value: Operand) -> int:
    return value if isinstance(value, int) else value.high


def ones_of(value: Operand) -> int:
    return max(value, -1) if isinstance(value, int) else value.ones


def is_flag(value: Operand) -> bool:
    return low_of(value) >= 0 and high_of(value) <= 1


def is_op(value: Operand, op: str) -> bool:
    return isinstance(value, Node) and value.op == op


def bits_needed(value: Operand) -> int:
    """The bits that hold every value in its range, with one for the sign."""
    return max(high_of(value), ~low_of(value), 0).bit_length() + 1


def is_long_division(op: str, args: Iterable[Operand]) -> bool:
    """Whether an operation divides numbers of more than a word, which the backend cannot do."""
    return op in ("floordiv", "mod") and max(map(bits_needed, args)) > 63


def operands_of_chain(value: Operand, op: str) -> list[Operand]:
    """The operands of a run of one operation: `a`, `b` and `c` in `a + (b + c)`."""
    found, waiting = [], [value]
    while waiting:
        if isinstance(part := waiting.pop(), Node) and part.op == op:
            waiting += reversed(part.args)
        else:
            found.append(part)
    return found


def needed_by(values: Iterable[Operand], known: Callable[[Node], bool] | None = None) -> list[Node]:
    """The nodes that some values are made from, each after its arguments, but for those `known`."""
    found, waiting = set[Node](), list(values)
    while waiting:
        node = waiting.pop()
        if isinstance(node, Node) and node not in found and not (known and known(node)):
            found.add(node)
            waiting += node.args
    return sorted(found, key=operator.attrgetter("number"))


def weight(nodes: Iterable[Node]) -> int:
    """About how many instructions some nodes take. A number of several words takes more."""
    words = ((max(map(bits_needed, (node, *node.args))) + 62) // 64 for node in nodes)
    return sum(max(1, count * (count + 1) // 2) for count in words)
