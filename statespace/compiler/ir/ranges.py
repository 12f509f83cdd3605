"""Interval arithmetic: the range of an operation's result, from those of its arguments."""

from itertools import product

from statespace.compiler.ir.nodes import SIMPLE, Operand, high_of, low_of, ones_of

Range = tuple[int, int, int]  # the least, the most, and the bits that may be set


def range_of(op: str, args: tuple[Operand, ...], data: tuple[int, ...]) -> Range:
    low, high = _interval(op, args, data)
    if low < 0:
        return low, high, -1
    ones = (1 << high.bit_length()) - 1 & _ones(op, args, data)
    return low, min(high, ones), ones


def range_of_table(values: tuple[int, ...]) -> Range:
    ones = 0
    for value in set(values):
        ones |= value
    return min(values), max(values), max(ones, -1)


def _interval(op: str, args: tuple[Operand, ...], data: tuple[int, ...]) -> tuple[int, int]:
    lows, highs = list(map(low_of, args)), list(map(high_of, args))
    match op:
        case "eq" | "lt":
            return 0, 1
        case "select":
            return min(lows[1:]), max(highs[1:])
        case "field":
            return 0, data[2]
        case "within":
            return data[0], data[1]
        case "table":
            return min(data[1:]), max(data[1:])
        case "tests":
            return 0, (1 << len(data) // 2) - 1
        case "popcount":
            return 0, ones_of(args[0]).bit_count()
        case "bit_length":
            return lows[0].bit_length(), highs[0].bit_length()
        case "and" if max(lows) >= 0:
            return 0, min(high for low, high in zip(lows, highs, strict=True) if low >= 0)
        case "and" | "or" | "xor":
            top = 1 << max(*highs, *(~low for low in lows)).bit_length()
            return 0 if min(lows) >= 0 else -top, top - 1
        case "mod":
            if min(lows) >= 0:
                return 0, min(highs[0], max(highs[1] - 1, 0))
            return min(lows[1] + 1, 0), max(highs[1] - 1, 0)
        case "floordiv" if lows[1] <= 0:
            most = max(highs[0], -lows[0])
            return 0 if min(lows) >= 0 else -most, most
    corners = [SIMPLE[op](*corner) for corner in product(*zip(lows, highs, strict=True))]
    return min(corners), max(corners)


def _ones(op: str, args: tuple[Operand, ...], data: tuple[int, ...]) -> int:
    ones = list(map(ones_of, args))
    match op, args:
        case "and", _:
            return ones[0] & ones[1]
        case "or" | "xor" | "select", _:
            return ones[-2] | ones[-1]
        case "shl", (_, int(places)):
            return ones[0] << places
        case "shr", (_, int(places)):
            return ones[0] >> places
        case "field", _:
            return ones[0] >> data[0]
    return -1
