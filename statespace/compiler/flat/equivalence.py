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
from statespace.compiler.flat.decision_diagrams import ALWAYS, NEVER, Condition, DecisionDiagrams
from statespace.compiler.flat.values import FlatObject, NotFlat, PathEnds
from statespace.compiler.ir.builder import Builder, TooManyNodes
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.ir.nodes import Node, Operand, bits_needed, meaning, needed_by
from statespace.compiler.lowering.parts import Part, Record

Bits = list[Condition]  # lowest first; the last is the sign, which goes on for ever

MOST_MADE = 2_000_000  # diagrams, and results of operations on them
MOST_CASES = 20_000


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


class _Circuit:
    """The IR, bit by bit."""

    def __init__(self, sources: list[Node]) -> None:
        self._d = d = DecisionDiagrams(MOST_MADE)
        places = range(sources[0].high.bit_length())
        bits = [d.new_variable() for _ in product(places, sources)]
        self._nodes = {source: [*bits[side::2], NEVER] for side, source in enumerate(sources)}
        self._impossible = NEVER  # where a field holds more than it ever does in a packed value

    def can_hold(self, flag: Operand) -> bool:
        for node in needed_by([flag], self._nodes.__contains__):
            self._nodes[node] = _resized(self._bits_of(node), bits_needed(node))
        return self._d.select(self._impossible, NEVER, self._bits(flag)[0]) is not NEVER

    def _bits(self, value: Operand, width: int = 0) -> Bits:
        if isinstance(value, Node):
            return _resized(self._nodes[value], width or bits_needed(value))
        return [_bit(value, at) for at in range(width or bits_needed(value))]

    def _bits_of(self, node: Node) -> Bits:
        d, width = self._d, max(map(bits_needed, (node, *node.args)))
        args = [self._bits(arg, width) for arg in node.args]
        match node.op, node.data:
            case "input", _:  # a flag of which nothing is known
                return [d.new_variable(), NEVER]
            case "and" | "or" | "xor", _:
                return list(map({"and": d.both, "or": d.either, "xor": d.differ}[node.op], *args))
            case "select", _:
                return [d.select(args[0][0], *pair) for pair in zip(*args[1:], strict=True)]
            case "eq", _:
                return [d.negated(reduce(d.either, map(d.differ, *args))), NEVER]
            case "add", _:
                return self._sum(args[0], args[1], NEVER)
            case "sub", _:
                return self._difference(*args)
            case "lt", _:
                return [self._difference(*args)[-1], NEVER]
            case "shl" | "shr", _:
                cases = self._cases(args[1]).items()
                return self._merged((holds, _shifted(args[0], node.op, by)) for by, holds in cases)
            case "field", (offset, size, high):
                bits = [*_resized(args[0], offset + size)[offset:], NEVER]
                is_more = self._difference(self._bits(high, size + 1), bits)[-1]
                self._impossible = d.either(self._impossible, is_more)
                return [d.select(is_more, NEVER, bit) for bit in bits]
            case "within", (low, high):
                bounds = [self._bits(bound, width + 1) for bound in (low - 1, high)]
                value = _resized(args[0], width + 1)
                is_inside = d.differ(*(self._difference(bound, value)[-1] for bound in bounds))
                return [d.select(is_inside, x, _bit(low, at)) for at, x in enumerate(value)]
        return self._case_by_case(node, args)

    def _difference(self, a: Bits, b: Bits) -> Bits:
        return self._sum([*a, a[-1]], list(map(self._d.negated, [*b, b[-1]])), ALWAYS)

    def _sum(self, a: Bits, b: Bits, carry: Condition) -> Bits:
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
            if (holds := reduce(self._d.both, conditions)) is not NEVER:
                results.append((holds, self._bits(function(*numbers))))
        return self._merged(results)

    def _cases(self, bits: Bits) -> dict[int, Condition]:
        """Each value that a number can have, and when it does."""
        d, cases = self._d, {0: ALWAYS}
        for at, bit in enumerate(bits):
            worth = -(1 << at) if at == len(bits) - 1 else 1 << at
            ones = {n + worth: d.both(bit, holds) for n, holds in cases.items()}
            zeros = {n: d.select(bit, NEVER, holds) for n, holds in cases.items()}
            cases = {n: holds for n, holds in (ones | zeros).items() if holds is not NEVER}
            if len(cases) > MOST_CASES:
                raise TooManyNodes
        return cases

    def _merged(self, options: Iterable[tuple[Condition, Bits]]) -> Bits:
        merged = [NEVER]
        for holds, bits in options:
            width = max(len(bits), len(merged))
            pairs = zip(_resized(bits, width), _resized(merged, width), strict=True)
            merged = [self._d.select(holds, *pair) for pair in pairs]
        return merged


def _bit(number: int, at: int) -> Condition:
    return ALWAYS if number >> at & 1 else NEVER


def _resized(bits: Bits, width: int) -> Bits:
    return bits[:width] + bits[-1:] * (width - len(bits))


def _shifted(bits: Bits, op: str, places: int) -> Bits:
    return [NEVER] * places + bits if op == "shl" else bits[places:] or bits[-1:]
