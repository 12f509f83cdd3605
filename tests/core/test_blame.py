"""An exception is traced to the code that raised it: the game's, or our own."""

from pathlib import Path

import pytest

from games import sliding
from statespace import bits
from statespace.core.notes import one_line
from statespace.core.reflection.blame import blame, raised_by_us


def blame_for(job, game_file=None):
    with pytest.raises((ArithmeticError, LookupError, TypeError, AttributeError)) as caught:
        job()
    return blame(caught.value, game_file).frames, raised_by_us(caught.value, game_file)


class Unprintable:
    def __str__(self):
        return str(1 // 0)


def test_a_game_that_raises_under_our_code_is_to_blame():
    frames, ours = blame_for(lambda: one_line(Unprintable()))
    assert (frames[-1].name, ours) == ("__str__", None)


def test_so_is_one_that_misuses_a_helper_for_words():
    frames, ours = blame_for(lambda: bits.put((0, 0), 2, 1))
    assert (frames[-1].name, ours) == ("<lambda>", None)


def test_what_our_code_raises_is_ours_though_a_game_called_it():
    frames, ours = blame_for(lambda: blame(None))
    assert (frames[-1].name, Path(ours.filename).name) == ("<lambda>", "blame.py")


def test_a_built_in_game_is_ours():
    frames, ours = blame_for(lambda: sliding.Board.moves(None), sliding.__file__)
    assert Path(ours.filename).is_relative_to(Path(sliding.__file__).parent)
    assert {frame.filename for frame in frames} == {__file__}
