"""Small values side by side in one number, so that one instruction works on all of them."""

from collections.abc import Sequence

from attrs import define, evolve
from more_itertools import split_when

from statespace.compiler.flat.context import Context
from statespace.compiler.flat.scalars import Coding
from statespace.compiler.flat.values import NotFlat, Slot, Value, classes_of, is_scalar
from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.nodes import Node, Operand

WIDEST_ARRAY = 512  # bits
WIDEST_GAP = 8  # bits between two items
WIDEST_SEARCHED = 8  # bits of an item


@define
class PackedArray:
    """An unknown index is a shift, and a search compares all items at once."""

    e: Context
    coding: Coding
    length: int
    stride: int  # bits from one item to the next
    bits: Operand

    @classmethod
    def of(cls, e: Context, items: Sequence[Value], *more: Value) -> "PackedArray | None":
        """An array of these items, which has codes for `more` too."""
        if not (coding := _coding(e, items, more)):
            return None
        codes, width = [coding.encode(e, item) for item in items], _width(coding)
        # If they lie apart in the state, they stay so, and need not be moved.
        offsets = [c.data[0] for c in codes[:2] if isinstance(c, Node) and c.op == "field"]
        gap = offsets[1] - offsets[0] if len(offsets) == 2 else 0
        stride = gap if width <= gap <= width + WIDEST_GAP else width
        bits = e.ir.assemble((at * stride, code) for at, code in enumerate(codes))
        return cls(e, coding, len(items), stride, bits)

    @classmethod
    def of_present(cls, e: Context, slots: Sequence[Slot]) -> "PackedArray | None":
        """An array that begins with those of the items that are there."""
        if not (coding := _coding(e, [item for _, item in slots], ())):
            return None
        codes, width = [(there, coding.encode(e, item)) for there, item in slots], _width(coding)
        return cls(e, coding, len(slots), width, concatenated(e.ir, codes, width, len(slots)))

    @classmethod
    def to_search(cls, e: Context, items: Sequence[Value], wanted: Value) -> "PackedArray | None":
        """An array for `index` and `count`, if equal values are sure to have equal codes."""
        if not (array := cls.of(e, items, wanted)) or _width(array.coding) > WIDEST_SEARCHED:
            return None
        classes = classes_of(wanted).union(*map(classes_of, items)) - {type(None)}
        return array if classes in ({int}, {bool}, {str}) else None

    def __getitem__(self, index: Operand) -> Value:
        return self.coding.decode(self._code(index), self.e)

    def put(self, index: Operand, item: Value, flag: Operand) -> None:
        ir, code = self.e.ir, self.coding.encode(self.e, item)
        change = ir.select(flag, ir.op("xor", self._code(index), code), 0)
        self.bits = ir.op("xor", self.bits, ir.op("shl", change, ir.op("mul", index, self.stride)))

    def window(self, start: Operand, length: int) -> "PackedArray":
        """So many items from an index on. Those past the end have the code 0."""
        bits = self.e.ir.field(self._from(start), 0, length * self.stride)
        return evolve(self, length=length, bits=bits)

    def index(self, wanted: Value) -> Operand:
        """That of the first such item, or else the length."""
        ir, others = self.e.ir, self._others(wanted)
        before_first = ir.op("sub", ir.op("xor", others, self._ones()), 1)
        return ir.op("popcount", ir.op("and", others, before_first))

    def count(self, wanted: Value) -> Operand:
        return self.e.ir.op("popcount", self.e.ir.op("xor", self._others(wanted), self._ones()))

    def _others(self, wanted: Value) -> Operand:
        """The lowest bit of each item that differs from this one."""
        ir, code = self.e.ir, self.coding.encode(self.e, wanted)
        differences = ir.op("xor", self.bits, ir.op("mul", code, self._ones()))
        folded = ir.any(ir.op("shr", differences, at) for at in range(_width(self.coding)))
        return ir.op("and", folded, self._ones())

    def _ones(self) -> int:
        return sum(1 << at * self.stride for at in range(self.length))

    def _from(self, index: Operand) -> Operand:
        return self.e.ir.op("shr", self.bits, self.e.ir.op("mul", index, self.stride))

    def _code(self, index: Operand) -> Operand:
        ir, width, high = self.e.ir, _width(self.coding), self.coding.high
        if isinstance(index, int):
            return ir.field(self.bits, index * self.stride, width, high)
        return ir.field(self._from(index), 0, width, high)


def _coding(e: Context, items: Sequence[Value], more: Sequence[Value]) -> Coding | None:
    """A proof gets no packed arrays, since they hide which item goes where."""
    if e.is_proof or not all(map(is_scalar, [*items, *more])):
        return None
    try:
        coding = Coding([*items, *more])
    except NotFlat:  # they have too many cases between them
        return None
    return coding if len(items) * coding.high.bit_length() <= WIDEST_ARRAY else None


def _width(coding: Coding) -> int:
    return max(1, coding.high.bit_length())


def concatenated(
    ir: Builder, slots: Sequence[tuple[Operand, Operand]], width: int, most: int
) -> Operand:
    """The numbers that are there, side by side. There must be no more than `most` of them.

    A run of slots that fills from its front, such as one part of a joined text, moves at once.
    """
    index: Operand = 0
    bits: Operand = 0
    for run in split_when(slots, lambda a, b: not ir.implies(b[0], a[0])):
        size = ir.chain("add", (there for there, _ in run))
        numbers = ir.assemble((at * width, number) for at, (_, number) in enumerate(run))
        if run[0][0] == run[-1][0]:
            present = ir.select(run[0][0], numbers, 0)
        else:
            limit = ir.op("shl", 1, ir.op("mul", size, width))
            present = ir.op("and", numbers, ir.op("sub", limit, 1))
        place = ir.op("mul", ir.within(index, 0, max(0, most - 1)), width)
        bits = ir.op("or", bits, ir.field(ir.op("shl", present, place), 0, most * width))
        index = ir.op("add", index, size)
    return bits
