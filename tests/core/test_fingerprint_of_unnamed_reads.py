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


def fingerprint_of(rule):
    exec("import sys\nfrom sys import stderr" + GAME.format(rule), scope := {"__name__": "game"})
    return fingerprint(None, scope["State"])


@pytest.mark.parametrize(
    "rule",
    [
        "print('no moves', file=sys.stderr)",
        "print('no moves', file=stderr)",
        "sys.stdout.write('no moves')",
        "sys.exit(self.path)",
        "exit()",
        "return [sys.maxsize]",
    ],
)
def test_rules_that_print_or_exit_are_known(rule, monkeypatch):
    before = fingerprint_of(rule)
    monkeypatch.syspath_prepend("elsewhere")
    assert before and fingerprint_of(rule) == before


def test_rules_that_read_from_sys_depend_on_what_they_read(monkeypatch):
    assert fingerprint_of("return sys.stdin.readline()") is None
    assert fingerprint_of("return [sys.stdout.isatty()]") is None
    before = fingerprint_of("return sys.argv")
    monkeypatch.setattr("sys.argv", ["game", "3"])
    assert fingerprint_of("return sys.argv") not in (before, None)
