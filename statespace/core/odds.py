"""The odds of a state's moves, where chance picks one."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from random import Random
from typing import Any

from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.protocols import S
from statespace.core.values import TOLERANCE

SIMPLE_DENOMINATOR = 10_000


def odds_of(model: Model[S], state: S) -> tuple[float, ...] | None:
    """The probability of each move, or None unless chance is to move. Bad odds raise `InputError`.

    They are all fractions, if the game gave exact numbers, or else all floats.
    """
    if not model.odds or (given := _given(model, state)) is None:
        return None
    if not (count := sum(1 for _ in state.moves())):
        return None
    if isinstance(given, Mapping | str | set | frozenset) or not hasattr(given, "__iter__"):
        raise _refusal(state, f"are {given!r}, but must be a list with a number for each move")
    if len(odds := tuple(given)) != count:
        raise _refusal(state, f"number {len(odds)}, but its moves number {count}")
    for chance in odds:
        if not (isinstance(chance, Real | Decimal) and float(chance) >= 0):
            raise _refusal(state, f"include {chance!r}, which is no probability")
    is_exact = all(isinstance(chance, Rational | Decimal) for chance in odds)
    odds = tuple(map(Fraction if is_exact else float, odds))
    if abs((total := sum(odds)) - 1) > (0 if is_exact else TOLERANCE):
        raise _refusal(state, f"sum to {total if is_exact else format(total, '.12g')}, not to 1")
    return odds if total == 1 else tuple(chance / total for chance in odds)


def roll(model: Model[S], state: S, random: Random) -> Any:
    """The move that chance makes."""
    return random.choices(list(state.moves()), odds_of(model, state))[0]


def odds_text(chance: float) -> str:
    """A probability as a fraction if it is a simple one, or else in three digits.

    >>> odds_text(1 / 6), odds_text(0.5**0.5)
    ('1/6', '0.707')
    """
    simple = Fraction(chance).limit_denominator(SIMPLE_DENOMINATOR)
    is_decimal = (
        isinstance(chance, float) and simple.denominator > 10 and round(chance, 3) == chance
    )
    return (
        str(simple) if abs(simple - chance) < 1e-15 and not is_decimal else f"{float(chance):.3g}"
    )


def _given(model: Model[S], state: S) -> Any:
    """A game may have a class for each of its phases."""
    odds = model.odds if type(state) is type(model.start) else getattr(type(state), "odds", None)
    return odds(state) if callable(odds) else None


def _refusal(state: object, fault: str) -> InputError:
    return InputError(f"the odds in the state {one_line(state)} {fault}.")
