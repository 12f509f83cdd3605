"""The quick second look at what a kernel reaches misses no change."""

from types import ModuleType

import numpy as np
import pytest
from llvmlite import ir

from statespace.compiler.reach import reach

SOURCE = """
STEP, TABLE = 1, np.zeros(2, int)
def maker():
    bonus = 1
    def helper(extra=0): return bonus + extra
    return helper
helper = maker()
def kernel(): return STEP + TABLE[0] + helper() + settings.SIZE
"""


@pytest.mark.parametrize(
    "change",
    [
        "STEP = 2",
        "TABLE[0] = 5",
        "settings.SIZE = 4",
        "helper.__defaults__ = (1,)",
        "helper.__closure__[0].cell_contents = 2",
        "def helper(): return 9",
    ],
)
def test_a_change_is_seen(change):
    scope = {"np": np, "settings": ModuleType("settings"), "__name__": "game"}
    scope["settings"].SIZE = 3
    exec(SOURCE, scope)
    found = reach(scope["kernel"], lambda same: same)
    assert found.is_current()
    exec(change, scope)
    assert not found.is_current()
    assert reach(scope["kernel"], lambda same: same).digest != found.digest


def test_a_type_keeps_its_digest_once_the_compiler_has_printed_it():
    pointer = ir.PointerType(ir.IntType(24))
    before = reach(lambda: pointer, lambda thing: thing)
    assert str(pointer) == "i24*"
    assert reach(lambda: pointer, lambda thing: thing).digest == before.digest
    assert before.is_current()
