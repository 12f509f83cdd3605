"""Evaluate the IR for all states in a box at once, and split the box where that is not enough.

The parts of a split cover the box, but for states that break an invariant. So what holds in every
case is proved.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

from statespace.compiler.analysis.boxes import Invariants, Masks, values_in
from statespace.compiler.analysis.terms import (
    Known,
    Table,
    Terms,
    bits_of_terms,
    function_of,
    operate,
)
from statespace.compiler.flat.values import NotFlat
from statespace.compiler.ir.nodes import Node, Operand, is_flag, meaning

WORK_AT_ONCE = 2000  # nodes and terms, between two reports


class Undecided(NamedTuple):
    """A number that several variables decide together, and the split that may help most."""

    low: int
    high: int
    ones: int  # bits that are sure to be set
    variable: int
    classes: Sequence[Hashable]  # values of the variable go together if they are alike in this
    support: int


Abstract = Known | Undecided


class Splitter:
    """What all cases share. `spend` is told of the work done, and may raise to end it."""

    def __init__(
        self, inputs: Mapping[Node, int], invariants: Invariants, spend: Callable[[int], None]
    ) -> None:
        self.inputs, self.invariants, self._spend, self.work = inputs, invariants, spend, 0
        self._made: dict[object, Node] = {}

    def node(self, op: str, args: tuple[Operand, ...], mask: int, shift: int = 0) -> Node:
        """A further node, whose value keeps within a mask. It has the number 0.

        The operation `bits` is `args[0] >> shift & mask`.
        """
        if (key := (op, args, mask, shift)) not in self._made:
            self._made[key] = Node(op, args, (shift, mask), 0, mask, mask, 0)
        return self._made[key]

    def whole(self, box: Sequence[int]) -> "BoxCase | None":
        narrowed = list(box)
        is_left = self.invariants.narrow(narrowed, range(len(box)))
        return BoxCase(self, narrowed, {}) if is_left else None

    def report(self, work: int) -> None:
        self.work += work
        if self.work > WORK_AT_ONCE:
            self._spend(self.work)
            self.work = 0


class BoxCase:
    """A box, and what is known of the nodes there."""

    def __init__(self, splitter: Splitter, box: Masks, known: dict[Node, Abstract]) -> None:
        self._splitter, self.box, self._known = splitter, box, known

    def where(self, flag: Operand) -> Iterator["BoxCase"]:
        """Cases that cover just the states in which a flag holds."""
        waiting = [self]
        while waiting:
            case = waiting.pop()
            if isinstance(value := case.value(flag), int):
                yield from [case] * value
            elif excluded := case._ruled_out(flag):
                waiting += case._without(excluded)
            else:
                waiting += case.split(*_best_split(value))[::-1]

    def deciding(self, flag: Operand) -> Iterator[tuple["BoxCase", int]]:
        """Cases that cover all states, each with the value that a flag has there."""
        waiting = [self]
        while waiting:
            if isinstance(value := (case := waiting.pop()).value(flag), int):
                yield case, value
            else:
                waiting += case.split(*_best_split(value))[::-1]

    def split_for(self, value: Terms | Undecided) -> list["BoxCase"]:
        return self.split(*_best_split(value))

    def split(self, variable: int, classes: Sequence[Hashable]) -> list["BoxCase"]:
        masks = defaultdict[Hashable, int](int)
        for value, kind in zip(values_in(whole := self.box[variable]), classes, strict=True):
            masks[kind] |= 1 << value
        assert len(masks) > 1
        return [part for mask in masks.values() for part in self._without({variable: whole ^ mask})]

    def _without(self, excluded: dict[int, int]) -> list["BoxCase"]:
        """The case that lacks these values, unless it is empty."""
        box = self.box.copy()
        for variable, mask in excluded.items():
            box[variable] &= ~mask
        self._splitter.report(len(box) + len(self._known) // 20)
        if not self._splitter.invariants.narrow(box, excluded):
            return []
        changed = sum(1 << at for at, mask in enumerate(box) if mask != self.box[at])
        known = {
            node: value
            for node, value in self._known.items()
            if isinstance(value, int) or not value.support & changed
        }
        return [BoxCase(self._splitter, box, known)]

    def _ruled_out(self, flag: Operand) -> dict[int, int]:
        """Values for which a flag cannot hold, as far as its conjuncts show one by one."""
        excluded, seen = defaultdict[int, int](int), set[Operand]()

        def keep(variable: int, are_kept: list[bool]) -> None:
            values = zip(values_in(self.box[variable]), are_kept, strict=True)
            if mask := sum(1 << value for value, is_kept in values if not is_kept):
                excluded[variable] |= mask

        waiting = [(flag, True)]
        while waiting:
            node, truth = waiting.pop()
            if isinstance(node, int) or node in seen or isinstance(self.value(node), int):
                continue
            seen.add(node)
            if single := _single(self.value(node)):
                keep(single[0], [bool(each) is truth for each in single[1]])
                continue
            args = list(map(self.value, node.args[:2]))
            constants = [each for each in args if isinstance(each, int)]
            if node.op == "select" and isinstance(args[0], int):
                waiting.append((node.args[1 if args[0] else 2], truth))
            elif node.op in ("and", "or", "xor") and all(map(is_flag, node.args)):
                if constants or node.op == ("and" if truth else "or"):
                    is_flipped = node.op == "xor" and constants == [1]
                    waiting += [(arg, truth is not is_flipped) for arg in node.args]
            elif node.op == "lt" and (a := _single(args[0])) and (b := _single(args[1])):
                (small, lows), (large, highs) = (a, b) if truth else (b, a)
                top, bottom = max(highs) - truth, min(lows) + truth
                keep(small, [each <= top for each in lows])
                keep(large, [each >= bottom for each in highs])
        return excluded

    def value(self, operand: Operand) -> Abstract:
        if isinstance(operand, int):
            return operand
        if (found := self._known.get(operand)) is None:
            found = self._known[operand] = self._worked_out(operand)
        return found

    def _worked_out(self, node: Node) -> Abstract:
        op, operands, splitter = node.op, node.args, self._splitter
        splitter.work += 1
        if op == "input":
            if (variable := splitter.inputs.get(node)) is None:
                raise NotFlat("a comparison of hashes")
            return function_of(variable, values_in(self.box[variable]), 1 << variable)
        if op == "bits":
            return self._bits(operands[0], *node.data)
        args = [first := self.value(operands[0])]
        if isinstance(first, int):
            if op == "select":
                return self.value(operands[1 if first else 2])
            if (op == "and" and first == 0) or (op == "or" and first == 1 and is_flag(node)):
                return first
        args += map(self.value, operands[1:])
        if not (varying := [arg for arg in args if not isinstance(arg, int)]):
            return meaning(op, node.data)(*args)
        support = 0
        for arg in varying:
            support |= arg.support
        known = [arg for arg in args if not isinstance(arg, Undecided)]
        if len(known) == len(args):
            variables = {at for arg in known if isinstance(arg, Terms) for at in arg.tables}
            splitter.work += len(variables)
            if len(variables) == 1:
                [at] = variables
                columns = (repeat(n) if isinstance(n, int) else n.tables[at] for n in known)
                return function_of(at, tuple(map(meaning(op, node.data), *columns)), support)
            if op == "eq" and (answer := self._equal(known[0], known[1], support)) is not None:
                return answer
            is_logic = op in ("and", "or") and all(map(is_flag, operands))
            if not is_logic and (terms := operate(op, known, node.data)) is not None:
                return self._counted(terms) if op == "popcount" else terms
        if op == "field" and node.data[2] + 1 == 1 << node.data[1]:
            return self._bits(operands[0], node.data[0], node.data[2])
        if op == "and" and len(varying) == 1 and node.number and not all(map(is_flag, operands)):
            mask, source = (
                (args[0], operands[1]) if args[1] is varying[0] else (args[1], operands[0])
            )
            if isinstance(mask, int) and mask >= 0:
                return self._bits(source, 0, mask)
        return _undecided(node, args, varying, support)

    def _bits(self, source: Operand, shift: int, mask: int) -> Abstract:
        """A few bits may depend on few variables, even if the whole number has no simple form."""
        if isinstance(whole := self.value(source), int) or not mask:
            return whole >> shift & mask if isinstance(whole, int) else 0
        if isinstance(whole, Terms) and (bits := bits_of_terms(whole, shift, mask)) is not None:
            return bits
        assert isinstance(source, Node)
        node, args = self._splitter.node, source.args

        def part(operand: Operand, shift: int = shift, mask: int = mask) -> Node:
            return node("bits", (operand,), mask, shift)

        match source.op, *map(self.value, args):
            case "and" | "or" | "xor", _, _:
                return self.value(node(source.op, tuple(map(part, args)), mask))
            case "select", _, _, _:
                return self.value(node("select", (args[0], *map(part, args[1:])), mask))
            case "sub", -1, _:
                return self.value(node("xor", (part(args[1]), mask), mask))
            case "shr", _, int(places):
                return self.value(part(args[0], shift + places))
            case "shl", _, int(places) if places <= shift:
                return self.value(part(args[0], shift - places))
            case "shl", _, int(places):
                low = part(args[0], 0, mask >> places - shift)
                return self.value(node("shl", (low, places - shift), mask))
            case "field", _ if source.data[2] + 1 == 1 << source.data[1]:
                offset, _, full = source.data
                return self.value(part(args[0], offset + shift, full >> shift & mask))
        return Undecided(0, mask, 0, *_best_split(whole), whole.support)

    def _counted(self, number: Known) -> Known:
        """The size of a set is a constant, if an invariant counts just the same."""
        if not (isinstance(number, Terms) and number.op == "add"):
            return number
        for masks, least, most in self._splitter.invariants.counts:
            rest, total = dict(number.tables), number.constant + least
            for variable, mask in masks if least == most else ():
                values = values_in(self.box[variable])
                pairs = zip(values, rest.pop(variable, repeat(0)), strict=False)
                first, *others = {n - (mask >> value & 1) for value, n in pairs}
                total += first
                if others:
                    break
            else:
                if not rest:
                    return total
        return number

    def _equal(self, a: Known, b: Known, support: int) -> Abstract | None:
        if (one := _single(a)) and (other := _single(b)):
            values = zip(other[1], values_in(self.box[other[0]]), strict=True)
            if len(value_for := dict(values)) < len(other[1]):
                return None
            exclude = self._splitter.invariants.exclude
            pairs = zip(one[1], values_in(self.box[one[0]]), strict=True)
            shared = ((value, value_for[n]) for n, value in pairs if n in value_for)
            return 0 if all(exclude(one[0], x, other[0], y) for x, y in shared) else None
        differ = operate("xor", [a, b], ())
        if isinstance(differ, int):
            return int(not differ)
        if differ and differ.op != "or":
            differ = differ.separated()
        if not differ:
            return _zero_sum(operate("sub", [a, b], ()), support)
        if differ.constant or not all(0 in table for table in differ.tables.values()):
            return 0
        variable = min(differ.tables)
        classes = [each == 0 for each in differ.tables[variable]]
        return Undecided(0, 1, 0, variable, classes, support)


def _zero_sum(number: Known | None, support: int) -> Abstract | None:
    """Whether a sum is 0. Its widest term is tried first, as the highest digit of a number is."""
    if not isinstance(number, Terms) or not (summed := number.joined_by("add")):
        return None
    low, high = summed.bounds() or (0, 0)
    variable, table = max(summed.tables.items(), key=lambda term: max(term[1]) - min(term[1]))
    low, high = low - min(table), high - max(table)
    classes = [each if low <= -each <= high else None for each in table]
    return Undecided(0, 1, 0, variable, classes, support) if len(set(classes)) > 1 else 0


def _single(value: Abstract) -> tuple[int, Table] | None:
    if isinstance(value, Terms) and len(value.tables) == 1:
        return next(iter(value.tables.items()))
    return None


def _best_split(value: Terms | Undecided) -> tuple[int, Sequence[Hashable]]:
    if isinstance(value, Undecided):
        return value.variable, value.classes
    return min(value.tables.items())


def _bounds(value: Abstract, operand: Operand) -> tuple[int, int]:
    if isinstance(value, int):
        return value, value
    assert isinstance(operand, Node)
    bounds = value[:2] if isinstance(value, Undecided) else value.bounds()
    return bounds or (operand.low, operand.high)


def _ones(value: Abstract) -> int:
    if isinstance(value, Terms):
        return value.constant if value.op == "or" else 0
    return value if isinstance(value, int) else value.ones


def _undecided(
    node: Node, args: list[Abstract], varying: list[Terms | Undecided], support: int
) -> Abstract:
    """Interval arithmetic, which may yet give a constant."""
    low, high, ones = node.low, node.high, 0
    bounds = list(map(_bounds, args, node.args))
    a, b = bounds[0], bounds[-1]
    match node.op:
        case "select":
            low, high = min(bounds[1][0], b[0]), max(bounds[1][1], b[1])
        case "add":
            low, high = a[0] + b[0], a[1] + b[1]
        case "sub":
            low, high = a[0] - b[1], a[1] - b[0]
        case "lt":
            low, high = int(a[1] < b[0]), int(a[0] < b[1])
        case "eq":
            high = int(a[0] <= b[1] and b[0] <= a[1])
        case "and" if min(a[0], b[0]) >= 0:
            high = min(a[1], b[1])
        case "or" if min(a[0], b[0]) >= 0:
            low, ones = max(a[0], b[0]), _ones(args[0]) | _ones(args[1])
        case "popcount" if a[0] >= 0:
            low = _ones(args[0]).bit_count()
        case "within" if node.data[0] <= a[0] and a[1] <= node.data[1]:
            low, high = a
        case "table":
            before = node.data[0] - 1
            entries = node.data[max(1, a[0] - before) : a[1] - before + 1]
            low, high = min(entries), max(entries)
    low, high = max(low, node.low), min(high, node.high)
    if low == high:
        return low
    if node.op in ("select", "shl", "shr"):  # the test or the distance decides what goes where
        control = args[0 if node.op == "select" else 1]
        varying = varying if isinstance(control, int) else [control]
    is_logic = all(map(is_flag, node.args))

    def priority(value: Terms | Undecided) -> tuple[int, int]:
        """Tests come before data. Of tests the earliest comes first, as it does in a scan."""
        if isinstance(value, Undecided):
            return 0, value.variable
        return 0 if is_logic else len(value.tables), min(value.tables)

    return Undecided(low, high, ones, *_best_split(min(varying, key=priority)), support)
