"""The indices of many states at once, held against the rules' promises."""

from collections.abc import Callable
from typing import NamedTuple

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load, unsigned
from statespace.core.errors import InputError
from statespace.core.record import Words
from statespace.core.rules import text_of

# Vetting can cost more than all else, so past this many states it is done for a share of them.
ALL_VETTED, VETTED_SHARE = 1 << 21, 1 / 16

Vet = Callable[[object, Words, int], bool]


class Checks(NamedTuple):
    indices: int  # each index must be below this
    is_vetting: bool


def is_named_by(data: object, state: Words, number: int) -> bool:
    """If this holds for every state that is met, no two of them share an index."""
    return hooks.state_at(data, number) == state


def is_trusted(data: object, state: Words, number: int) -> bool:
    return True


def numbering(vet: Vet) -> Callable[[object, Words, Array, Checks, Array], int]:
    def number(data: object, like: Words, rows: Array, checks: Checks, numbers: Array) -> int:
        """Fill `numbers` with the indices of as many rows. Return a row where that fails, or -1.

        Neither loop ends early, so that the compiler can work on several states at once.
        """
        wrong = -1
        for at in range(len(numbers)):
            numbers[at] = hooks.index(data, load(rows, at, like))
            if unsigned(numbers[at]) >= unsigned(checks.indices):
                wrong = at
        if checks.is_vetting and wrong < 0:
            for at in range(len(numbers)):
                if not vet(data, load(rows, at, like), numbers[at]):
                    wrong = at
        return wrong

    return number


class Inspector:
    """Decides which states are vetted."""

    def __init__(self, indices: int) -> None:
        self._indices, self._expanded, self._vetted = indices, 0, 0

    def checks_for(self, states: int) -> Checks:
        """For the children of so many states. Threads may race here, and only shift the share."""
        is_vetting = self._vetted < ALL_VETTED + VETTED_SHARE * self._expanded
        self._expanded += states
        self._vetted += states * is_vetting
        return Checks(self._indices, is_vetting)


def misnumbered(program: Program, state: Words) -> InputError:
    """What is wrong with the index of a state."""
    rules, data = program.rules, program.plain_data
    assert rules.index
    number, text = rules.index(data, state), text_of(rules, state)
    if not (rules.state_at and 0 <= number < rules.index_count):
        return InputError(f"the index of {text} is outside 0 to {rules.index_count - 1}.")
    other = text_of(rules, rules.state_at(data, number))
    return InputError(f"the index of {text} is {number}, which state_at gives to {other}.")
