"""What a kernel calls in place of checked rules. All that a guard calls is compiled with checks.

A kernel's buffer for moves may be longer than `max_moves`, and holds earlier moves. A guard gives
the rule what Python gives it: `max_moves` zeros.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from statespace.compiler.records import native_data
from statespace.compiler.words import POSITIVE
from statespace.core.errors import OutOfRange
from statespace.core.record import Buffer, Words
from statespace.core.rules import AnyRules

FILL_A_BUFFER = {"moves", "shortcuts", "odds"}


class GuardedData(NamedTuple):
    """The `data` of checked rules. With `max_moves` in it, one kernel serves boards of any size."""

    data: object
    max_moves: int


def kernel_data(rules: AnyRules) -> object:
    """What kernels take as `data`. Its type tells the compiler whether to check the rules."""
    data = native_data(rules.data)
    if not rules.checked or rules.origin.compare:  # a compiled class checks itself
        return data
    return GuardedData(_read_only(data), int(rules.max_moves))


def _read_only(data: object) -> object:
    """All threads share the data, so rules that write to it must not compile."""
    if isinstance(data, tuple):
        return tuple.__new__(type(data), map(_read_only, data))
    if isinstance(data, np.ndarray):
        data = data.view()
        data.flags.writeable = False
    return data


@lru_cache(maxsize=256)
def guard(name: str, rule: Callable[..., object]) -> Callable[..., object]:
    """The guard for the rule of that name. The same one each time, so that its code is found."""
    return _guard_buffer(rule) if name in FILL_A_BUFFER else _guard(rule)


def _guard(rule: Callable[..., object]) -> Callable[..., object]:
    def guarded(given: GuardedData, *arguments: object) -> object:
        return rule(given.data, *arguments)

    return guarded


def _guard_buffer(rule: Callable[..., object]) -> Callable[..., object]:
    def guarded(given: GuardedData, state: Words, out: Buffer) -> int:
        out = out[: given.max_moves & POSITIVE]
        for at in range(len(out)):
            out[at] = 0
        count: int = rule(given.data, state, out)  # type: ignore[assignment]
        if not 0 <= count <= len(out):
            raise OutOfRange("moves, shortcuts or odds, whose count must be from 0 to max_moves")
        return count

    return guarded
