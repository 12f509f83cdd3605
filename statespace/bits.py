"""Helpers for packed rules. Each gives the same answer interpreted and compiled.

A *word* is a signed 64-bit integer. Compiled code holds no larger number, so pass the result of
`*`, `+` and `<<` through `wrap` whenever it can reach the top bit.
"""

from typing import TypeVar, cast

__all__ = ["lowest", "popcount", "prefetch", "put", "scratch", "shift_right", "wrap"]

W = TypeVar("W", bound=tuple[int, ...])

_MASK = (1 << 64) - 1
_SIGN = 1 << 63


def wrap(number: int) -> int:
    """The word that holds the low 64 bits of `number`."""
    return (int(number) + _SIGN & _MASK) - _SIGN


def popcount(word: int) -> int:
    """How many bits are set."""
    return (word & _MASK).bit_count()


def lowest(word: int) -> int:
    """The position of the lowest set bit, or 64 if there is none."""
    word &= _MASK
    return (word & -word).bit_length() - 1 if word else 64


def shift_right(word: int, places: int) -> int:
    """Shift by 0 to 63 places, filling with zeros where `>>` would copy the sign."""
    return wrap((word & _MASK) >> places)


def put(words: W, index: int, word: int) -> W:
    """A copy of `words` with one of them replaced. `index` may not be negative."""
    if not 0 <= index < len(words):
        raise IndexError(f"bits.put takes an index from 0 to {len(words) - 1}, not {index}")
    return cast(W, (*words[:index], wrap(word), *words[index + 1 :]))


def scratch(size: int) -> list[int]:
    """Room for `size` words, zeroed, until the caller returns. `size` must be a constant."""
    return [0] * size


def prefetch(array: object, index: int) -> None:
    """Start bringing `array[index]` into the processor's cache. Python does nothing."""
