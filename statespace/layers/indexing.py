"""The indices of many states at once, held against the rules' promises."""

from collections.abc import Callable
from numbers import Integral
from typing import NamedTuple

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import POSITIVE, load, unsigned
from statespace.core.arrays import WordArray
from statespace.core.promises import BrokenPromise
from statespace.core.record import Words
from statespace.core.rules import AnyRules, text_of

# Verifying can cost more than all else. So for rules that ask for no checks, past this many states
# it is done for a share of them.
ALL_VERIFIED, VERIFIED_SHARE = 1 << 21, 1 / 16

Verify = Callable[[object, Words, int], bool]


class IndexChecks(NamedTuple):
    indices: int  # each index must be below this
    is_verifying: bool


def is_inverted(data: object, state: Words, number: int) -> bool:
    """If this holds for every state that is met, no two of them share an index."""
    return hooks.state_at(data, number) == state


def is_trusted(data: object, state: Words, number: int) -> bool:
    return True


def verified_index(data: object, state: Words, indices: int) -> int:
    """The index of a state, or -1 if it is out of range or `state_at` does not agree."""
    number = hooks.index(data, state)
    is_in_range = unsigned(number) < unsigned(indices & POSITIVE)
    return number if is_in_range and is_inverted(data, state, number) else -1


def indexing(verify: Verify) -> Callable[[object, Words, WordArray, IndexChecks, WordArray], int]:
    def number(
        data: object, like: Words, rows: WordArray, checks: IndexChecks, numbers: WordArray
    ) -> int:
        """Fill `numbers` with the indices of as many rows. Return a row where that fails, or -1.

        Neither loop ends early, so that the compiler can work on several states at once.
        """
        wrong = -1
        for at in range(len(numbers)):
            numbers[at] = hooks.index(data, load(rows, at, like))
            if unsigned(numbers[at]) >= unsigned(checks.indices):
                wrong = at
        if checks.is_verifying and wrong < 0:
            for at in range(len(numbers)):
                if not verify(data, load(rows, at, like), numbers[at]):
                    wrong = at
        return wrong

    return number


class IndexChecker:
    """Decides which states are held against `state_at`."""

    def __init__(self, rules: AnyRules) -> None:
        self._indices, self._expanded, self._verified = rules.index_count, 0, 0
        self._share = 1 if rules.checked else VERIFIED_SHARE

    def checks_for(self, states: int) -> IndexChecks:
        """For the children of so many states. Threads may race here, and only shift the share."""
        is_verifying = self._verified < ALL_VERIFIED + self._share * self._expanded
        self._expanded += states
        self._verified += states * is_verifying
        return IndexChecks(self._indices, is_verifying)


def check_types(program: Program) -> None:
    """With a wrong type no kernel would compile. It is far quicker to do without the index."""
    rules, data = program.rules, program.plain_data
    assert rules.index
    number: object = rules.index(data, rules.start)
    if not isinstance(number, Integral):
        raise _broken(rules, f"index gives {number!r} for the start, not an int")
    if rules.state_at and 0 <= int(number) < rules.index_count:
        state: object = rules.state_at(data, int(number))
        if not isinstance(state, tuple):
            raise _broken(rules, f"state_at gives {state!r} for the start, not a tuple of words")


def wrong_index(program: Program, state: Words) -> BrokenPromise:
    """What is wrong with the index of a state."""
    rules, data = program.rules, program.plain_data
    assert rules.index
    number, text = rules.index(data, state), text_of(rules, state)
    if rules.state_at and 0 <= number < rules.index_count:
        other = text_of(rules, rules.state_at(data, number))
        fault = f"{number}, which state_at gives to {other}"
    else:
        fault = f"outside 0 to {rules.index_count - 1}"
    return _broken(rules, f"the index of {text} is {fault}")


def _broken(rules: AnyRules, evidence: str) -> BrokenPromise:
    return BrokenPromise("index", evidence, *["state_at"] if rules.state_at else [])
