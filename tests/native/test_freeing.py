"""Tables that are no longer wanted do not use up the memory of a later step."""

import gc
import runpy
import weakref

import pytest
from helpers import ROOT

from statespace import Budget, Stopped, build_tablebase, solve
from statespace.core.model import Model
from statespace.native.mate_search import NativeMateSearch
from statespace.native.minimax.engine import NativeMinimax
from statespace.native.retrograde import analysis
from statespace.native.support.driver import Driver
from statespace.solvers.plan.rows import Task

FOUR = runpy.run_path(str(ROOT / "docs/examples/connect_four.py"))["start"](columns=4, rows=4)
MODEL = Model.of(FOUR)
RULES = Task(MODEL, Budget()).rules()


@pytest.fixture
def drivers(monkeypatch):
    """Weak references to all that are made, while nothing collects cycles."""
    made, initialise = [], Driver.__init__

    def recording(driver, *arguments, **options):
        initialise(driver, *arguments, **options)
        made.append(weakref.ref(driver))

    monkeypatch.setattr(Driver, "__init__", recording)
    gc.disable()
    yield made
    gc.enable()


ENGINES = {
    "minimax": lambda: NativeMinimax(RULES, Budget()).probe(MODEL.start, 1),
    "mates": lambda: NativeMateSearch(RULES, Budget()),
}


@pytest.mark.parametrize("name", ENGINES)
def test_a_driver_goes_with_its_engine(name, drivers):
    ENGINES[name]()  # compiling leaves cycles of its own
    drivers.clear()
    ENGINES[name]()
    assert drivers
    assert not any(driver() for driver in drivers)


def test_the_explorer_is_gone_before_the_edges_are_turned_round(drivers, monkeypatch, tmp_path):
    alive, transposed = [], analysis.transposed

    def watching(*arguments):
        alive.append([bool(driver()) for driver in drivers])
        return transposed(*arguments)

    monkeypatch.setattr(analysis, "transposed", watching)
    build_tablebase(FOUR, tmp_path / "four.tb", engine="native")
    assert alive == [[False]]


def test_the_tables_of_an_earlier_search_do_not_stop_a_later_one(drivers):
    solve(FOUR, engine="native-minimax")
    budget = Budget()
    budget.room = lambda: 0 if any(driver() for driver in drivers) else 100
    budget.reserve(100)
    with pytest.raises(Stopped):
        budget.reserve(101)
