"""Tell `odds()` as probabilities from a method that only shares the name, such as "odd numbers"."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from numbers import Integral, Number
from random import Random
from typing import Any

from statespace.core.notes import note

STEPS = 40


def is_namesake(odds: Callable[[Any], object], start: Any) -> bool:
    """Whether, on a short walk, some answers cannot be meant as odds, and none looks like them.

    In doubt they count as odds, since wrong odds are refused, and ignored ones give wrong values.
    """
    answers: list[tuple[Any, int]] = []
    with suppress(Exception):  # it is left for the search to meet
        answers.extend(_walk(odds, start))
    given = [(answer, moves) for answer, moves in answers if answer is not None]
    is_optional = len(given) < len(answers)
    if any(_looks_like_odds(answer, is_optional) for answer, _ in given):
        return False
    if all(_holds_numbers(answer) and len(answer) == moves for answer, moves in given):
        return False
    _say_so(type(start).__name__)
    return True


def _walk(odds: Callable[[Any], object], start: Any) -> Iterator[tuple[object, int]]:
    """Yield some answers, each with the number of moves in its state."""
    state, random = start, Random(0)
    for _ in range(STEPS):
        if moves := list(state.moves()):
            answer = odds(state) if isinstance(state, type(start)) else None
            yield list(answer) if isinstance(answer, Iterator) else answer, len(moves)
        state = state.apply(random.choice(moves)) if moves else start


def _looks_like_odds(answer: Any, is_optional: bool) -> bool:
    """Fractions of 1 do. So do any other numbers, from a method that at times gives None."""
    numbers = list(answer.values()) if isinstance(answer, Mapping) else answer
    if not _holds_numbers(numbers):
        return is_optional and _is_share(answer)
    return is_optional or any(map(_is_share, numbers))


def _holds_numbers(answer: Any) -> bool:
    return isinstance(answer, Collection) and all(isinstance(part, Number) for part in answer)


def _is_share(number: Any) -> bool:
    return isinstance(number, Number) and not isinstance(number, Integral) and 0 < abs(number) <= 1  # type: ignore[arg-type]


@lru_cache(maxsize=64)
def _say_so(name: str) -> None:
    note(f"{name}.odds gives no probabilities, so the search does not use it.")
