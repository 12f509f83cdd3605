"""Calls from flat code to the general form. Their results are kept, but never a wrong one."""

import ctypes
from random import Random

import pytest

from statespace.compiler.backend.entries import Sizes, module_text
from statespace.compiler.backend.machine_code import MachineCode
from statespace.compiler.ir.builder import Builder
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.ir.routine import Output, Routine


@pytest.mark.parametrize(("bits", "is_cached"), [(18, True), (59, True), (62, False)])
def test_results_are_kept_but_failures_are_not(bits, is_cached):
    ir, asked = Builder(), []
    state = ir.input(2**bits - 1)
    routine = Routine("payoff", state, 0, (Output(1, (ir.call(0, 1, state, 15),)),))
    code = MachineCode(module_text([routine], 1, Sizes(1, 1, 1)))

    @ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6)
    def general(pool, words, number, out, rows):
        asked.append(argument := ctypes.c_int64.from_address(words).value)
        ctypes.c_int64.from_address(out).value = argument % 7
        return -1 if argument % 7 == 3 else 1

    def given(number):
        words, out = ctypes.c_int64(number), ctypes.c_int64()
        payoff(0, ctypes.addressof(words), 0, ctypes.addressof(out), 0)
        return out.value

    code.function("link", 2)(0, ctypes.cast(general, ctypes.c_void_p).value)
    payoff, random = code.function("payoff", 5), Random(bits)
    for number in [0, 2**bits - 1, *(random.getrandbits(bits) for _ in range(20_000))]:
        fails = number % 7 == 3
        assert given(number) == (1 if fails else 2 * (number % 7))
        asked.clear()
        assert given(number) == (1 if fails else 2 * (number % 7))
        assert asked == [number] * (fails or not is_cached)


def test_a_call_on_constants_is_made_once_for_each_sample():
    ir, results = Builder(), iter(range(10))

    def callee(argument):
        result = next(results)
        assert result < 3
        return result

    assert Interpreter({ir.input(7): [5, 6, 7]}, [callee])[ir.call(0, 1, 0, 15)] == [0, 1, 2]
