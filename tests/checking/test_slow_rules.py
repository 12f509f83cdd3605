"""A check of slow rules looks at fewer states, and says so."""

from itertools import count
from typing import NamedTuple

import pytest

from statespace import Budget, check


class Line(NamedTuple):
    at: int = 0

    def moves(self):
        return [1, 2]

    def apply(self, step):
        return Line(self.at + step)


@pytest.fixture(autouse=True)
def slow_clock(monkeypatch):
    ticks = count(step=0.05)
    monkeypatch.setattr("statespace.checking.inspection.process_time", lambda: next(ticks))


def test_a_slow_class_gets_fewer_states_and_shows_its_progress():
    tasks = set()
    report = check(Line(), budget=Budget(progress=lambda budget: tasks.add(budget.task)))
    assert report.states < 500 and not report.complete
    assert any("the rules are slow" in phrase for phrase in report.unchecked)
    assert "checking what was found" in tasks


def test_a_number_of_states_that_is_asked_for_is_kept_to():
    assert check(Line(), max_states=700).states >= 700
