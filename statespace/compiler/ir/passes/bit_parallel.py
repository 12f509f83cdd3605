"""Look for a pattern in all its places at once, as a bitboard finds four in a row."""

from functools import partial

from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.nodes import Operand, bits_needed, is_flag
from statespace.compiler.ir.passes.chains import BitTest, bit_test, rewrite_chains
from statespace.compiler.ir.routine import Routine


def match_patterns_at_once(routine: Routine, ir: Builder) -> Routine:
    """Among tests of which any may pass, join those that differ only by a shift."""
    routine = rewrite_chains(routine, ir, "or", partial(_joined, ir, 1))
    return rewrite_chains(routine, ir, "and", partial(_joined, ir, 0))


def _joined(ir: Builder, truth: int, flags: list[Operand]) -> list[Operand] | None:
    if not all(map(is_flag, flags)):
        return None
    places: dict[BitTest, dict[int, Operand]] = {}
    kept: list[Operand] = []
    for flag in flags:
        if (test := bit_test(flag, truth)) and test.mask:
            at = (test.mask & -test.mask).bit_length() - 1
            pattern = BitTest(test.source, test.mask >> at, test.value >> at)
            places.setdefault(pattern, {})[at] = flag
        else:
            kept.append(flag)
    for pattern, found in places.items():
        if len(found) > max(2, pattern.mask.bit_count() // 2):
            anywhere = _occurs(ir, pattern, sum(1 << at for at in found))
            kept.append(ir.op("xor", anywhere, 1 - truth))
        else:
            kept += found.values()
    return kept if len(kept) < len(flags) else None


def _occurs(ir: Builder, pattern: BitTest, places: int) -> Operand:
    width = max(places.bit_length() + pattern.mask.bit_length(), bits_needed(pattern.source))
    return ir.nonzero(ir.op("and", _matches(ir, pattern, (1 << width) - 1), places))


def _matches(ir: Builder, pattern: BitTest, everything: int) -> Operand:
    """A bit at each place where a pattern begins. One that repeats itself is found by doubling."""
    source, mask, value = pattern
    bits = [at for at in range(mask.bit_length()) if mask >> at & 1]
    step = bits[len(bits) // 2]
    half = BitTest(source, mask & (1 << step) - 1, value & (1 << step) - 1)
    if (mask >> step, value >> step) == (half.mask, half.value):
        halves = _matches(ir, half, everything)
        return ir.op("and", halves, ir.op("shr", halves, step))
    zeros = ir.op("xor", source, everything)
    first, *others = (ir.op("shr", source if value >> at & 1 else zeros, at) for at in bits)
    return ir.chain("and", others, first)
