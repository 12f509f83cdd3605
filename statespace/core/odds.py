"""The odds of a state's moves, where chance picks one."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from random import Random
from typing import cast

from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.protocols import Move, S
from statespace.core.values import TOLERANCE

SIMPLE_DENOMINATOR = 10_000


def odds_of(model: Model[S], state: S) -> tuple[float, ...] | None:
    """The probability of each move, or None unless chance is to move. Bad odds raise `InputError`.

    They are all fractions, if the game gave exact numbers, or else all floats.
    """
    rule = model.odds and model.like(state).odds
    if not rule or (given := rule(state)) is None:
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
    odds = tuple(cast(float, Fraction(chance)) if is_exact else float(chance) for chance in odds)
    if abs((total := sum(odds)) - 1) > (0 if is_exact else TOLERANCE):
        raise _refusal(state, f"sum to {total if is_exact else format(total, '.12g')}, not to 1")
    return odds if total == 1 else tuple(chance / total for chance in odds)


def roll(model: Model[S], state: S, random: Random) -> Move:
    """The move that chance makes."""
    moves: list[Move] = list(state.moves())
    return random.choices(moves, odds_of(model, state))[0]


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


def _refusal(state: object, fault: str) -> InputError:
    return InputError(f"the odds in the state {one_line(state)} {fault}.")
