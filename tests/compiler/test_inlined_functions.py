"""The functions that a kernel calls get no machine code of their own, yet act as if they had."""

import pytest

from statespace import Budget, bits
from statespace.compiler import copying, kernels
from statespace.compiler.kernels import compiled


@pytest.fixture(autouse=True)
def without_the_cache(monkeypatch):
    monkeypatch.setattr(kernels, "load_code", lambda name: None)


def is_even(number):
    if number == 0:
        return True
    return is_odd(number - 1)


def is_odd(number):
    if number == 0:
        return False
    return is_even(number - 1)


def test_they_may_call_each_other_in_a_circle():
    def kernel(number):
        return is_even(number)

    assert list(map(compiled(kernel, (0,), Budget()), range(4))) == [True, False, True, False]


def test_they_may_raise_an_error_that_holds_a_variable():
    def refuse(number):
        if number:
            raise ValueError(number)

    def kernel(number):
        refuse(number)

    with pytest.raises(ValueError, match=r"^7$"):
        compiled(kernel, (0,), Budget())(7)


def test_a_users_function_may_need_its_argument_as_a_constant():
    def last_of(size):
        return bits.scratch(size)[size - 1]

    def kernel(number):
        return number + last_of(4)

    assert compiled(kernel, (0,), Budget())(7) == 7


def test_one_of_ours_is_compiled_once_for_all_constants(monkeypatch):
    from statespace.compiler.words import scale

    def kernel(number):
        return scale(number, 2) + scale(number, 4) + scale(number, number)

    monkeypatch.setattr(copying, "_shared", shared := {})
    monkeypatch.setattr(kernels, "_kernels", {})
    assert compiled(kernel, (0,), Budget())(0) == 0
    assert [len(each.signatures) for each in shared.values()] == [1]
