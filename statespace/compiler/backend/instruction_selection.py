"""The LLVM instructions for each node of the IR. A node has as many words as its range needs."""

from collections.abc import Sequence

from statespace.compiler.ir.nodes import Node, Operand, bits_needed, high_of, low_of

PLAIN = {"add": "add", "sub": "sub", "mul": "mul", "and": "and", "or": "or", "xor": "xor"}
SHIFTS = {"shl": "shl", "shr": "ashr"}
TESTS = {"eq": "eq", "lt": "slt"}


def width_of(*values: Operand) -> int:
    return _whole_words(max(map(bits_needed, values)))


def _whole_words(bits: int) -> int:
    return -(-bits // 64) * 64


class Selector:
    """Collects the text of one function. `tables` is shared by all functions of a module."""

    def __init__(self, tables: dict[tuple[int, ...], str]) -> None:
        self.lines: list[str] = []
        self.names: dict[Node, str] = {}
        self._tables = tables

    def emit(self, instruction: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def value(self, operand: Operand, width: int = 64) -> str:
        if isinstance(operand, int):
            return str((operand + (1 << width - 1)) % (1 << width) - (1 << width - 1))
        return self.resized(self.names[operand], width_of(operand), width, operand.low < 0)

    def test(self, flag: Operand) -> str:
        return self.emit(f"icmp ne i64 {self.value(flag)}, 0")

    def define(self, node: Node) -> None:
        width = width_of(node, *node.args)
        if node.op in SHIFTS:
            width = max(width, _whole_words(high_of(node.args[1]) + 1))
        if node.op == "field":
            width = _whole_words(node.data[0] + node.data[1] + 1)
            args = [self._low_words(node.args[0], width)]
        else:
            args = [self.value(arg, width) for arg in node.args]
        result = self._instruction(node, f"i{width}", args)
        self.names[node] = self.resized(result, width, width_of(node), True)

    def _low_words(self, source: Operand, width: int) -> str:
        """A shift of many words is slow, so one whose high words are not wanted is done again."""
        is_shift = isinstance(source, Node) and source.op == "shl" and width_of(source) > width
        if not (isinstance(source, Node) and is_shift and high_of(source.args[1]) < width):
            return self.value(source, width)
        number, places = (self.value(arg, width) for arg in source.args)
        return self.emit(f"shl i{width} {number}, {places}")

    def resized(self, name: str, old: int, new: int, is_signed: bool) -> str:
        if old == new:
            return name
        return self.emit(
            f"{'trunc' if new < old else 'sext' if is_signed else 'zext'} i{old} {name} to i{new}"
        )

    def _instruction(self, node: Node, t: str, args: list[str]) -> str:
        emit, op, data = self.emit, node.op, node.data
        if op in PLAIN or op in SHIFTS:
            name = "lshr" if op == "shr" and low_of(node.args[0]) >= 0 else (PLAIN | SHIFTS)[op]
            return emit(f"{name} {t} {args[0]}, {args[1]}")
        if op in TESTS:
            return self._flag(f"icmp {TESTS[op]} {t} {args[0]}, {args[1]}", t)
        match op:
            case "select":
                return emit(f"select i1 {self.test(node.args[0])}, {t} {args[1]}, {t} {args[2]}")
            case "field":
                shifted = emit(f"ashr {t} {args[0]}, {data[0]}")
                return emit(f"and {t} {shifted}, {(1 << data[1]) - 1}")
            case "within":
                above = emit(f"sub {t} {args[0]}, {data[0]}")
                inside = emit(f"icmp ule {t} {above}, {data[1] - data[0]}")
                return emit(f"select i1 {inside}, {t} {args[0]}, {t} {data[0]}")
            case "popcount":
                return emit(f"call {t} @llvm.ctpop.{t}({t} {args[0]})")
            case "bit_length":
                return emit(
                    f"sub {t} {t[1:]}, {emit(f'call {t} @llvm.ctlz.{t}({t} {args[0]}, i1 false)')}"
                )
            case "floordiv" | "mod":
                return self._division(node, args[0], args[1])
            case "table":
                return self._look_up(emit(f"sub {t} {args[0]}, {data[0]}"), data[1:], t)
            case "tests":
                return self._vector_tests(args[0], data[::2], data[1::2])
        (guard, argument), width = node.args, width_of(node.args[1])
        given = f"ptr %pool, i64 {self.value(guard)}, i{width} {self.value(argument, width)}"
        result = emit(f"call i{width_of(node)} @call_{data[0]}({given})")
        return self.resized(result, width_of(node), int(t[1:]), False)

    def _flag(self, comparison: str, t: str) -> str:
        return self.emit(f"zext i1 {self.emit(comparison)} to {t}")

    def _division(self, node: Node, a: str, b: str) -> str:
        """Python rounds down, and the processor towards zero."""
        emit = self.emit
        if low_of(node.args[1]) <= 0 <= high_of(node.args[1]):
            b = emit(f"select i1 {emit(f'icmp eq i64 {b}, 0')}, i64 1, i64 {b}")
        if min(map(low_of, node.args)) >= 0:
            return emit(f"{'urem' if node.op == 'mod' else 'udiv'} i64 {a}, {b}")
        rest = emit(f"srem i64 {a}, {b}")
        differs = emit(f"icmp slt i64 {emit(f'xor i64 {rest}, {b}')}, 0")
        is_off = emit(f"and i1 {differs}, {emit(f'icmp ne i64 {rest}, 0')}")
        if node.op == "mod":
            return emit(f"add i64 {rest}, {emit(f'select i1 {is_off}, i64 {b}, i64 0')}")
        return emit(f"sub i64 {emit(f'sdiv i64 {a}, {b}')}, {emit(f'zext i1 {is_off} to i64')}")

    def _look_up(self, index: str, values: Sequence[int], t: str) -> str:
        """A formula if the table has one, a shift if it fits in a word, or else a load."""
        emit, first, least = self.emit, values[0], min(values)
        step, bits = values[1] - first, (max(values) - least).bit_length()
        if (
            all(value == first + at * step for at, value in enumerate(values))
            and abs(step) < 1 << 62
        ):
            return emit(f"add {t} {emit(f'mul {t} {index}, {step}')}, {first}")
        edges = [at for at in range(1, len(values)) if values[at] != values[at - 1]]
        if len(edges) == 1 or (len(edges) == 2 and values[-1] == first):
            start, stop = (*edges, len(values))[:2]
            inside = emit(f"icmp ult {t} {emit(f'sub {t} {index}, {start}')}, {stop - start}")
            return emit(f"select i1 {inside}, {t} {values[start]}, {t} {first}")
        if bits * len(values) < 64 and bits <= 2:
            word = sum(value - least << at * bits for at, value in enumerate(values))
            shifted = emit(f"lshr {t} {word}, {emit(f'mul {t} {index}, {bits}')}")
            return emit(f"add {t} {emit(f'and {t} {shifted}, {(1 << bits) - 1}')}, {least}")
        name = self._tables.setdefault(tuple(values), f"@table_{len(self._tables)}")
        size = element_width(values)
        pointer = emit(f"getelementptr i{size}, ptr {name}, {t} {index}")
        return self.resized(emit(f"load i{size}, ptr {pointer}"), size, int(t[1:]), True)

    def _vector_tests(self, word: str, masks: Sequence[int], values: Sequence[int]) -> str:
        emit, lanes = self.emit, 64 if len(masks) > 32 else 32 if len(masks) > 16 else 16
        size = 32 if max(masks) < 1 << 31 else 64
        t = f"<{lanes} x i{size}>"

        def vector(numbers: Sequence[int], spare: int) -> str:
            padded = [*numbers, *[spare] * (lanes - len(numbers))]
            return "<" + ", ".join(f"i{size} {number}" for number in padded) + ">"

        one = emit(
            f"insertelement {t} poison, i{size} {self.resized(word, 64, size, False)}, i32 0"
        )
        spread = emit(f"shufflevector {t} {one}, {t} poison, <{lanes} x i32> zeroinitializer")
        passes = emit(
            f"icmp eq {t} {emit(f'and {t} {spread}, {vector(masks, 0)}')}, {vector(values, 1)}"
        )
        return self.resized(emit(f"bitcast <{lanes} x i1> {passes} to i{lanes}"), lanes, 64, False)


def element_width(values: Sequence[int]) -> int:
    needed = max(bits_needed(min(values)), bits_needed(max(values)))
    return next(
        (size for size in (8, 16, 32) if needed <= size), width_of(min(values), max(values))
    )
