"""Test several fields of one number at once: `a == 1 and b == 2` is one mask and one comparison."""

from functools import partial

from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.nodes import Operand, is_flag
from statespace.compiler.ir.passes.chains import BitTest, bit_test, rewrite_chains
from statespace.compiler.ir.routine import Routine


def merge_masked_tests(routine: Routine, ir: Builder) -> Routine:
    """Also `a != 1 or b != 2`, which is the opposite of such a test."""
    routine = rewrite_chains(routine, ir, "and", partial(_merged, ir, 1))
    return rewrite_chains(routine, ir, "or", partial(_merged, ir, 0))


def joined_tests(flags: list[Operand], truth: int = 1) -> tuple[list[BitTest], list[Operand]]:
    """As few tests as say that all flags have this value, and the flags that are no tests."""
    tests, others = list[BitTest](), list[Operand]()
    for flag in flags:
        if not (test := bit_test(flag, truth)):
            others.append(flag)
            continue
        for at, earlier in enumerate(tests):
            if both := earlier.meet(test):
                tests[at] = both
                break
        else:
            tests.append(test)
    return tests, others


def _merged(ir: Builder, truth: int, flags: list[Operand]) -> list[Operand] | None:
    if not all(map(is_flag, flags)):
        return None
    tests, others = joined_tests(flags, truth)
    if len(tests) + len(others) == len(flags):
        return None
    return [*(ir.op("xor", test.flag(ir), 1 - truth) for test in tests), *others]
