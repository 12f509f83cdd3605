"""LLVM rewrites a division once it knows the divisor, so constants need a test of their own."""

from compiler.lowering.harness import Compiled, differences


def test_a_wide_int_is_divided_by_a_constant():
    functions = [lambda a: (divmod(a, 8), a // -8, a % 7, a // 2**70)]
    numbers = [0, 9, -9, 2**63, -(2**64), 2**64 + 5, -(5**100)]
    for function in lambda a: a // 8, *functions:  # alone, its divisor goes into the routine
        compiled = Compiled([function], [(a,) for a in numbers], wide=True)
        assert not (found := differences(compiled)), "\n".join(found)
