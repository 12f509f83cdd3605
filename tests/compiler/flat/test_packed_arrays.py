"""Searches, splits and joins that work on all the items of a sequence at once, against Python."""

from random import Random
from typing import NamedTuple

import pytest
from compiler.flat.flat_only import flat_children
from compiler.flat.symbolic import FAILED, flat_results
from compiler.flat.test_partial_evaluation import random_value

from statespace.compiler.lowering.parts import Choice, Record, Row, Span

LETTER = Choice(tuple("ab| c"))


def answers(function, shortest):
    """How many of 200 cases the flat form answers. Each of those answers is Python's."""
    rows = Row(str, LETTER, shortest, 9), Row(tuple, Span(-2, 3), shortest, 9)
    part, random = Record(tuple, (*rows, LETTER, Span(-4, 4))), Random(shortest)
    cases = [random_value(part, random) for _ in range(200)]
    results = zip(cases, flat_results(function, part, cases), strict=True)
    answered = [(case, got) for case, got in results if got is not FAILED]
    assert [got for _, got in answered] == [function(*case) for case, _ in answered]
    return len(answered)


def split(text, numbers, letter, number):
    return text.split("|"), (text + letter).split("a")


def stripped(text, numbers, letter, number):
    return text.strip(), text.rstrip(letter), text.lstrip("a|"), text.strip("abc| ")


def ends(text, numbers, letter, number):
    return text.endswith(letter), text[:number].endswith("a"), text.endswith(letter + "a")


def counted(text, numbers, letter, number):
    return text.count(letter), numbers.count(number), numbers.count(True), numbers.count(None)


def found(text, numbers, letter, number):
    return (
        text.index(letter) if letter in text else None,
        numbers.index(number) if number in numbers else None,
    )


def joined(text, numbers, letter, number):
    parts = [text[:number], text[number:], "", text[2:4]]
    parts[number % 4] = text[: len(numbers) // 2] + letter * number
    return "|".join(parts)[3:-1]


@pytest.mark.parametrize("shortest", [0, 9])
@pytest.mark.parametrize("function", [split, stripped, ends, counted, found, joined])
def test_the_flat_form_gives_what_python_does(function, shortest):
    assert answers(function, shortest) == 200


class Rack(NamedTuple):
    """Water sort. The separators move about in the text."""

    text: str = "abca|bcde|cabd|ddee|ecab||"

    def moves(self):
        tubes = list(enumerate(self.text.split("|")))
        return [
            (i, j)
            for i, source in tubes
            for j, target in tubes
            if i != j and source and len(target) < 4 and (not target or target.endswith(source[-1]))
        ]

    def apply(self, move):
        (i, j), tubes = move, self.text.split("|")
        colour = tubes[i][-1]
        poured = min(len(tubes[i]) - len(tubes[i].rstrip(colour)), 4 - len(tubes[j]))
        tubes[i], tubes[j] = tubes[i][:-poured], tubes[j] + colour * poured
        return Rack("|".join(tubes))


def test_a_text_whose_separators_move_is_flat_and_pieces_beyond_the_samples_fail():
    states, children = flat_children(Rack())
    for state in states[::10]:
        assert children(state) == list(map(state.apply, state.moves()))
    for text in (
        "abcab|cde|cabd|ddee|ecab||",
        "ab|a|bcde|cabd|ddee|ecab||",
        "abca|bcde|cabd|ddee|ecab|a",
    ):
        assert children(Rack(text)) is None
