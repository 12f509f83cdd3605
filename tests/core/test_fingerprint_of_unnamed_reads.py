"""Attributes with special names, and those that only a pattern or a template reads."""

import pytest

from statespace.core.reflection.fingerprint import fingerprint

GAME = """
class Level:
    __match_args__, _walls_, first, second = ("first",), (1, 2), 1, 2

class State:
    def moves(self):
        {}
"""


@pytest.mark.parametrize(
    ("rule", "name", "value"),
    [
        ("return Level._walls_", "_walls_", (1, 3)),
        ("match Level():\n         case Level(x): return [x]", "__match_args__", ("second",)),
        ("return ['{0.first}'.format(Level)]", "first", 5),
    ],
)
def test_a_change_to_what_is_read_changes_the_fingerprint(rule, name, value):
    exec(GAME.format(rule), scope := {"__name__": "game"})
    before = fingerprint(None, scope["State"])
    setattr(scope["Level"], name, value)
    assert None not in (before, after := fingerprint(None, scope["State"]))
    assert before != after
