"""Count the bits of a number in one instruction, where a rule adds them up one by one."""

from functools import partial

from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.nodes import Operand, is_flag
from statespace.compiler.ir.passes.chains import BitTest, bit_test, rewrite_chains
from statespace.compiler.ir.routine import Routine

FEWEST = 3


def count_bits_at_once(routine: Routine, ir: Builder) -> Routine:
    return rewrite_chains(routine, ir, "add", partial(_counted, ir))


def _counted(ir: Builder, terms: list[Operand]) -> list[Operand] | None:
    joined: BitTest | None = None
    kept: list[Operand] = []
    for term in terms:
        test = bit_test(term) if is_flag(term) else None
        is_new_bit = (
            test and test.mask.bit_count() == 1 and not (joined and joined.mask & test.mask)
        )
        if test and is_new_bit and (both := joined.meet(test) if joined else test):
            joined = both
        else:
            kept.append(term)
    if not joined or len(terms) - len(kept) < FEWEST:
        return None
    agreeing = ir.op("xor", ir.op("and", joined.source, joined.mask), joined.mask ^ joined.value)
    return [ir.op("popcount", agreeing), *kept]
