"""Make nodes: each only once, and none that algebra or a table can do without."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise, repeat
from typing import TypeGuard

from statespace.compiler.ir.nodes import (
    Node,
    Operand,
    bits_needed,
    high_of,
    is_flag,
    is_long_division,
    is_op,
    low_of,
    meaning,
    ones_of,
)
from statespace.compiler.ir.ranges import Range, range_of, range_of_table

FEW_VALUES = 256  # a node with no more than these is the root of all that depends on it alone
LONGEST_FORMULA = 2  # operations on a root; more than that become a table
MOST_NODES, MOST_BITS = 60_000, 2200
COMMUTING = {"add", "mul", "and", "or", "xor", "eq"}


class TooManyNodes(Exception):
    """A rule is too large, or its numbers too long, to be worth unrolling."""


class Builder:
    """All operations take ints as well as nodes, and give an int if the result is constant.

    >>> ir = Builder()
    >>> cell = ir.field(ir.input(2**40 - 1), 8, 2)
    >>> ir.op("lt", cell, 4), ir.op("eq", ir.op("add", cell, 1), 3) is ir.op("eq", cell, 2)
    (1, True)
    """

    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], Operand] = {}
        self.size = 0

    def input(self, high: int, ones: int = -1) -> Node:
        """A number from 0 up that is not known until the code runs."""
        return self._new("input", (), (), (0, high, (1 << high.bit_length()) - 1 & ones))

    def call(self, number: int, guard: Operand, argument: Operand, high: int) -> Operand:
        """What a function outside the IR gives. It is 0, with no call, unless `guard` holds."""
        if (key := ("call", number, guard, argument)) not in self._made:
            span = 0, high, (1 << high.bit_length()) - 1
            self._made[key] = self._new("call", (guard, argument), (number, high), span)
        return self._made[key]

    def op(self, op: str, *args: Operand, data: tuple[int, ...] = ()) -> Operand:
        if not any(type(arg) is Node for arg in args):
            return meaning(op, data)(*args)
        if op in COMMUTING and _comes_first(args[1], args[0]):
            args = args[::-1]
        if (found := self._made.get(key := (op, args, data))) is None:
            found = self._simplified(op, args)
            found = self._made[key] = self._operation(op, args, data) if found is None else found
        return found

    def select(self, test: Operand, yes: Operand, no: Operand) -> Operand:
        return self.op("select", test, yes, no)

    def negated(self, flag: Operand) -> Operand:
        return self.op("xor", flag, 1)

    def nonzero(self, value: Operand) -> Operand:
        return value if is_flag(value) else self.negated(self.op("eq", value, 0))

    def implies(self, flag: Operand, other: Operand) -> bool:
        """Whether it is plain to see that `other` holds wherever `flag` does."""
        return other == 1 or self.op("and", flag, other) == flag

    def chain(self, op: str, values: Iterable[Operand], empty: Operand = 0) -> Operand:
        return reduce(lambda a, b: self.op(op, a, b), values, empty)

    def all(self, flags: Iterable[Operand]) -> Operand:
        return self.chain("and", flags, 1)

    def any(self, flags: Iterable[Operand]) -> Operand:
        return self.chain("or", flags)

    def is_outside(self, value: Operand, low: int, high: int) -> Operand:
        return self.op("or", self.op("lt", value, low), self.op("lt", high, value))

    def within(self, value: Operand, low: int, high: int) -> Operand:
        """The value if it is in this range, and else some value that is."""
        if low <= low_of(value) and high_of(value) <= high:
            return value
        if low == 0 and not high & high + 1:
            return self.field(value, 0, high.bit_length())
        low, high = max(low, min(low_of(value), high)), min(high, max(high_of(value), low))
        return self.op("within", value, data=(low, high))

    def field(self, source: Operand, offset: int, width: int, high: int | None = None) -> Operand:
        """Some bits of a number. Give `high` only if they can never hold more."""
        if isinstance(source, Node) and source.op == "field":
            inner = source.data
            return self.field(
                source.args[0], inner[0] + offset, max(0, min(width, inner[1] - offset)), high
            )
        if not offset and low_of(source) >= 0 and high_of(source) < 1 << width and high is None:
            return source
        most = (1 << width) - 1
        return self.op("field", source, data=(offset, width, most if high is None else high))

    def table(self, index: Operand, values: Sequence[int]) -> Operand:
        """One of the values, which are for each index from the least that `index` can be."""
        return self.op("table", index, data=(low_of(index), *values))

    def assemble(self, fields: Iterable[tuple[int, Operand]]) -> Operand:
        """The number with each value at its offset. Values must not overlap, nor be negative.

        Fields that come from one number and move alike are moved together, so that a child is
        its parent with only the changed fields replaced. What is added to them is added at once.
        """
        added: dict[Node | None, Operand] = {}
        constant, moved, others = 0, dict[tuple[Operand, int], int](), []
        fields = list(fields)
        starts = sorted(offset for offset, _ in fields)
        room = {a: b - a for a, b in reversed(list(pairwise(starts)))}
        for offset, whole in fields:
            splits = (s for s in _splits(whole) if _is_field_and_table(*s, room.get(offset)))
            value, more = next(splits, (whole, 0))
            root = more.root if isinstance(more, Node) else None
            added[root] = self.op("add", added.get(root, 0), self.op("shl", more, offset))
            if isinstance(value, int):
                constant |= value << offset
            elif value.op == "field":
                start, width, _ = value.data
                key = value.args[0], offset - start
                moved[key] = moved.get(key, 0) | (1 << width) - 1 << start
            else:
                others.append(self.op("shl", value, offset))
        together = [
            self.op("shl" if by > 0 else "shr", self.op("and", source, mask), abs(by))
            for (source, by), mask in moved.items()
        ]
        return self.chain("add", added.values(), self.chain("or", [*together, *others, constant]))

    def _operation(self, op: str, args: tuple[Operand, ...], data: tuple[int, ...]) -> Operand:
        nodes = [arg for arg in args if isinstance(arg, Node)]
        root = nodes[0].root
        if root is None or any(node.root is not root for node in nodes):
            span = range_of(op, args, data)
            return span[0] if span[0] == span[1] else self._new(op, args, data, span)

        columns = (arg.table if isinstance(arg, Node) else repeat(arg) for arg in args)
        table = tuple(map(meaning(op, data), *columns))
        if table.count(table[0]) == len(table):
            return table[0]
        if (key := (root, table)) not in self._made:
            cost = 1 + sum(node.cost for node in nodes)
            if cost > LONGEST_FORMULA or op == "table" or is_long_division(op, args):
                op, args, data, cost = "table", (root,), (root.low, *table), LONGEST_FORMULA
            node = self._made[key] = self._new(op, args, data, range_of_table(table), False)
            node.root, node.table, node.cost = root, table, cost
        return self._made[key]

    def _new(
        self,
        op: str,
        args: tuple[Operand, ...],
        data: tuple[int, ...],
        span: Range,
        may_be_root: bool = True,
    ) -> Node:
        self.size += 1
        node = Node(op, args, data, *span, self.size)
        if self.size > MOST_NODES or bits_needed(node) > MOST_BITS:
            raise TooManyNodes
        if may_be_root and node.high - node.low < FEW_VALUES:
            node.root, node.table = node, tuple(range(node.low, node.high + 1))
            self._made[node, node.table] = node
        return node

    def _simplified(self, op: str, args: tuple[Operand, ...]) -> Operand | None:
        """An equal value that takes less work, if there is one. A constant argument comes last."""
        match op, args:
            case "add" | "sub" | "or" | "xor" | "shl" | "shr", (a, 0):
                return a
            case "mul" | "floordiv", (a, 1):
                return a
            case "and" | "or", (a, b) if a is b:
                return a
            case "sub" | "xor" | "lt", (a, b) if a is b:
                return 0
            case "eq", (a, b) if a is b or high_of(a) < low_of(b) or high_of(b) < low_of(a):
                return int(a is b)
            case "lt", (a, b) if high_of(a) < low_of(b) or high_of(b) <= low_of(a):
                return int(high_of(a) < low_of(b))
            case "sub", (a, int(b)):
                return self.op("add", a, -b)
            case "floordiv", (a, int(b)) if b > 0 and not b & b - 1:
                return self.op("shr", a, b.bit_length() - 1)
            case "mod", (a, int(b)) if b > 0 and not b & b - 1:
                return self.op("and", a, b - 1)
            case "and", (a, int(mask)) if not ones_of(a) & ~mask:
                return a
            case "or", (a, int(mask)) if not ones_of(a) & ~mask:
                return mask
            case "and", (Node() as a, int(mask)) if mask > 0 and not mask & mask + 1:
                offset = a.args[-1] if a.op == "shr" else None
                if isinstance(offset, int):
                    return self.field(a.args[0], offset, mask.bit_length())
                return self.field(a, 0, mask.bit_length())
            case "shr", (Node(low=0) as a, int(places)) if a.op in ("field", "input"):
                return self.field(a, places, max(0, a.high.bit_length() - places))
            case "select", (test, yes, no):
                return self._simplified_select(test, yes, no)
            case "add" | "and" | "or" | "xor", (a, b):
                return self._regrouped(op, a, b)
        return None

    def _regrouped(self, op: str, a: Operand, b: Operand) -> Operand | None:
        """Join the two operands of `(x + y) + z` that one table can stand for."""
        for outer, third in (a, b), (b, a):
            if isinstance(outer, Node) and outer.op == op and outer.root in (None, outer):
                for first, second in outer.args, outer.args[::-1]:
                    if _share_a_table(second, third) and not _share_a_table(first, third):
                        return self.op(op, first, self.op(op, second, third))
        if op == "add":
            for shifted, other in (a, b), (b, a):
                base, offset = _splits(shifted)[-1]
                is_table = (
                    isinstance(other, Node) and other.cost and not _share_a_table(base, other)
                )
                if is_table and isinstance(offset, int) and offset:
                    return self.op("add", base, self.op("add", other, offset))
        if op == "or" and is_op(a, "select") and is_op(b, "select"):
            (test, *ours), (same, *theirs) = a.args, b.args  # type: ignore[union-attr]
            if test is same:
                pairs = zip(ours, theirs, strict=True)
                return self.select(test, *(self.op("or", *pair) for pair in pairs))
        return None

    def _simplified_select(self, test: Operand, yes: Operand, no: Operand) -> Operand | None:
        if isinstance(test, int):
            return yes if test else no
        if isinstance(yes, Node) and yes.op == "select" and yes.args[0] is test:
            return self.select(test, yes.args[1], no)
        if isinstance(no, Node) and no.op == "select" and no.args[0] is test:
            return self.select(test, yes, no.args[2])
        if yes == no:
            return yes
        if is_flag(yes) and is_flag(no):
            if no == 0 or no is test:
                return self.op("and", test, yes)
            if yes == 1 or yes is test:
                return self.op("or", test, no)
            if yes == 0:
                return self.op("and", self.negated(test), no)
            if no == 1:
                return self.op("or", self.negated(test), yes)
        if _is_free_field(yes) and _is_free_field(no) and yes.data == no.data:
            # The fields beside these are likely to be selected too, and then share one `select`.
            return self.field(self.select(test, yes.args[0], no.args[0]), *yes.data)
        for base, more in _splits(yes):  # such as a count that goes up by one on some paths
            for same, less in _splits(no):
                is_small = _share_a_table(more, test) and _share_a_table(less, test)
                if base is same and is_small and not _share_a_table(base, test):
                    return self.op("add", base, self.select(test, more, less))
        return None


def _comes_first(a: Operand, b: Operand) -> bool:
    return isinstance(a, Node) and (isinstance(b, int) or a.number < b.number)


def _share_a_table(a: Operand, b: Operand) -> bool:
    """Whether an operation on these two is a constant, or a function of one root."""
    if isinstance(a, int):
        return isinstance(b, int) or b.root is not None
    return isinstance(b, Node) and a.root is not None and a.root is b.root


def _is_free_field(value: Operand) -> TypeGuard[Node]:
    """Whether this is a field of a word or two, for which no table stands."""
    is_field = isinstance(value, Node) and value.op == "field" and not value.cost
    return isinstance(value, Node) and is_field and bits_needed(value.args[0]) <= 128


def _is_field_and_table(base: Operand, more: Operand, room: int | None) -> bool:
    """The field must fit by itself: `x - 8` may take fewer bits than `x`."""
    fits = room is None or high_of(base) < 1 << room
    return fits and is_op(base, "field") and (isinstance(more, int) or bool(more.cost))


def _splits(value: Operand) -> list[tuple[Operand, Operand]]:
    """The ways to see a value as the sum of two."""
    splits: list[tuple[Operand, Operand]] = [(value, 0)]
    if isinstance(value, Node) and value.root and value.root is not value:
        offset = value.table[0] - value.root.low
        if all(own - offset == its for own, its in zip(value.table, value.root.table, strict=True)):
            splits.append((value.root, offset))
    elif isinstance(value, Node) and value.op == "add":
        splits += [(value.args[1], value.args[0]), (value.args[0], value.args[1])]
    return splits
