"""Prove that a class's `==` holds just if two values have the same number in a layout.

`==` is evaluated on two unknown values. The resulting circuit is turned into a binary decision
diagram, in which the bits of the two values alternate, so that comparing them keeps it small.
"""

import operator
from collections.abc import Iterable
from functools import reduce
from itertools import product
from math import prod

from attrs import evolve

from statespace.compiler.flat import packing
from statespace.compiler.flat.calls import Caller
from statespace.compiler.flat.comparisons import truth
from statespace.compiler.flat.context import Context, deep_recursion
from statespace.compiler.flat.values import FlatObject, NotFlat, PathEnds
from statespace.compiler.ir.builder import Builder, TooManyNodes
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.ir.nodes import Node, Operand, bits_needed, meaning, needed_by
from statespace.compiler.lowering.parts import Part, Record

Diagram = int  # the number of its top vertex
Bits = list[Diagram]  # lowest first; the last is the sign, which goes on for ever

FALSE, TRUE = 0, 1
MOST_STEPS, MOST_CASES = 1_000_000, 20_000


def why_not_by_fields(part: Part) -> str | None:
    """None if it is proved that `==` compares what this part packs, and nothing else."""
    bare = evolve(part, keywords=()) if isinstance(part, Record) else part
    reason = _attempt(bare, bare)  # most do not look at what the constructor works out
    return _attempt(part, bare) if reason and isinstance(part, Record) and part.keywords else reason


def _attempt(part: Part, bare: Part) -> str | None:
    ir = Builder()
    sources = [ir.input((1 << part.width) - 1 or 1) for _ in range(2)]
    e = Context(ir, Interpreter({source: [0] for source in sources}))
    e.is_proof = e.is_only_form = True
    Caller(e, None)
    try:
        with deep_recursion():
            values = [packing.read(e, part, source) for source in sources]
            for value in filter(lambda each: isinstance(each, FlatObject), values):
                e.new(value)  # so that `self is other` is known to be false
            are_equal = truth(e, e.call(operator.eq, *values))
            numbers = [packing.packed(e, bare, packing.read(e, bare, s)) for s in sources]
            circuit = _Circuit(sources)
            if circuit.can_hold(e.failed):
                return "may raise, or reads something that does not pack"
            if circuit.can_hold(ir.op("xor", are_equal, ir.op("eq", *numbers))):
                return "may hold for states whose fields differ"
    except NotFlat as problem:
        return f"has {problem}{problem.place and f' ({problem.place})'}"
    except PathEnds:
        return "may raise, or reads something that does not pack"
    except (TooManyNodes, RecursionError):
        return "is too involved to be proved to go by the fields"
    return None


class _Diagrams:
    """Reduced and ordered, so that each function of the variables has just one diagram."""

    def __init__(self) -> None:
        self._vertices = [(-1, FALSE, FALSE), (-1, TRUE, TRUE)]  # variable, if 1, if 0
        self._numbers: dict[tuple[int, Diagram, Diagram], Diagram] = {}
        self._selected: dict[tuple[Diagram, Diagram, Diagram], Diagram] = {}

    def vertex(self, variable: int, yes: Diagram = TRUE, no: Diagram = FALSE) -> Diagram:
        if yes == no:
            return yes
        if (key := (variable, yes, no)) not in self._numbers:
            self._numbers[key] = len(self._vertices)
            self._vertices.append(key)
        return self._numbers[key]

    def select(self, test: Diagram, yes: Diagram, no: Diagram) -> Diagram:
        if test <= TRUE or yes == no:
            return yes if test else no
        if (yes, no) == (TRUE, FALSE):
            return test
        if (found := self._selected.get(key := (test, yes, no))) is None:
            if len(self._selected) > MOST_STEPS:
                raise TooManyNodes
            a, b, c = self._vertices[test], self._vertices[yes], self._vertices[no]
            top = max(a[0], b[0], c[0])
            a = a if a[0] == top else (top, test, test)
            b = b if b[0] == top else (top, yes, yes)
            c = c if c[0] == top else (top, no, no)
            halves = self.select(a[1], b[1], c[1]), self.select(a[2], b[2], c[2])
            found = self._selected[key] = self.vertex(top, *halves)
        return found

    def both(self, a: Diagram, b: Diagram) -> Diagram:
        return self.select(a, b, FALSE)

    def either(self, a: Diagram, b: Diagram) -> Diagram:
        return self.select(a, TRUE, b)

    def differ(self, a: Diagram, b: Diagram) -> Diagram:
        return self.select(a, self.select(b, FALSE, TRUE), b)


class _Circuit:
    """The IR, bit by bit."""

    def __init__(self, sources: list[Node]) -> None:
        self._d, self._nodes = _Diagrams(), dict[Node, Bits]()
        for side, source in enumerate(sources):
            places = range(source.high.bit_length())
            self._nodes[source] = [*(self._d.vertex(2 * at + side) for at in places), FALSE]
        self._impossible = FALSE  # where a field holds more than it ever does in a packed value
        self._variables = 2 * sources[0].high.bit_length()

    def can_hold(self, flag: Operand) -> bool:
        for node in needed_by([flag], self._nodes.__contains__):
            self._nodes[node] = _resized(self._bits_of(node), bits_needed(node))
        return self._d.select(self._impossible, FALSE, self._bits(flag)[0]) != FALSE

    def _bits(self, value: Operand, width: int = 0) -> Bits:
        if isinstance(value, Node):
            return _resized(self._nodes[value], width or bits_needed(value))
        return [value >> at & 1 for at in range(width or bits_needed(value))]

    def _bits_of(self, node: Node) -> Bits:
        d, width = self._d, max(map(bits_needed, (node, *node.args)))
        args = [self._bits(arg, width) for arg in node.args]
        match node.op, node.data:
            case "input", _:  # a flag of which nothing is known
                self._variables += 1
                return [d.vertex(self._variables), FALSE]
            case "and" | "or" | "xor", _:
                return list(map({"and": d.both, "or": d.either, "xor": d.differ}[node.op], *args))
            case "select", _:
                return [d.select(args[0][0], *pair) for pair in zip(*args[1:], strict=True)]
            case "eq", _:
                return [d.differ(reduce(d.either, map(d.differ, *args)), TRUE), FALSE]
            case "add", _:
                return self._sum(args[0], args[1], FALSE)
            case "sub", _:
                return self._difference(*args)
            case "lt", _:
                return [self._difference(*args)[-1], FALSE]
            case "shl" | "shr", _:
                cases = self._cases(args[1]).items()
                return self._merged((holds, _shifted(args[0], node.op, by)) for by, holds in cases)
            case "field", (offset, size, high):
                bits = [*_resized(args[0], offset + size)[offset:], FALSE]
                is_more = self._difference(self._bits(high, size + 1), bits)[-1]
                self._impossible = d.either(self._impossible, is_more)
                return [d.select(is_more, FALSE, bit) for bit in bits]
            case "within", (low, high):
                bounds = [self._bits(bound, width + 1) for bound in (low - 1, high)]
                value = _resized(args[0], width + 1)
                is_inside = d.differ(*(self._difference(bound, value)[-1] for bound in bounds))
                return [d.select(is_inside, x, low >> at & 1) for at, x in enumerate(value)]
        return self._case_by_case(node, args)

    def _difference(self, a: Bits, b: Bits) -> Bits:
        return self._sum([*a, a[-1]], [self._d.differ(bit, TRUE) for bit in [*b, b[-1]]], TRUE)

    def _sum(self, a: Bits, b: Bits, carry: Diagram) -> Bits:
        d, bits = self._d, []
        for x, y in zip(a, b, strict=True):
            bits.append(d.differ(half := d.differ(x, y), carry))
            carry = d.select(half, carry, x)
        return bits

    def _case_by_case(self, node: Node, args: list[Bits]) -> Bits:
        cases, function = [self._cases(bits) for bits in args], meaning(node.op, node.data)
        if prod(map(len, cases)) > MOST_CASES:
            raise TooManyNodes
        results = []
        for row in product(*(each.items() for each in cases)):
            numbers, conditions = zip(*row, strict=True)
            if (holds := reduce(self._d.both, conditions)) != FALSE:
                results.append((holds, self._bits(function(*numbers))))
        return self._merged(results)

    def _cases(self, bits: Bits) -> dict[int, Diagram]:
        """Each value that a number can have, and when it does."""
        d, cases = self._d, {0: TRUE}
        for at, bit in enumerate(bits):
            worth = -(1 << at) if at == len(bits) - 1 else 1 << at
            ones = {n + worth: d.both(bit, holds) for n, holds in cases.items()}
            zeros = {n: d.select(bit, FALSE, holds) for n, holds in cases.items()}
            cases = {n: holds for n, holds in (ones | zeros).items() if holds != FALSE}
            if len(cases) > MOST_CASES:
                raise TooManyNodes
        return cases

    def _merged(self, options: Iterable[tuple[Diagram, Bits]]) -> Bits:
        merged = [FALSE]
        for holds, bits in options:
            width = max(len(bits), len(merged))
            pairs = zip(_resized(bits, width), _resized(merged, width), strict=True)
            merged = [self._d.select(holds, *pair) for pair in pairs]
        return merged


def _resized(bits: Bits, width: int) -> Bits:
    return bits[:width] + bits[-1:] * (width - len(bits))


def _shifted(bits: Bits, op: str, places: int) -> Bits:
    return [FALSE] * places + bits if op == "shl" else bits[places:] or bits[-1:]
