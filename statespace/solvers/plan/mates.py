"""The engines that prove short wins, in games that may be too large for any other."""

from typing import Any

from statespace.engines.mate_search import MateProver, MateSearch
from statespace.solvers.plan.rows import (
    EngineRow,
    Question,
    Stage,
    Task,
    plain_stage,
    promised_by_model,
    promised_by_rules,
)

Engine = MateProver[Any]


def _native(task: Task) -> Engine:
    from statespace.native.mate_search import NativeMateSearch

    return NativeMateSearch(task.rules(), task.budget)


MATE_SEARCH = EngineRow[Engine](
    "mate-search",
    lambda task: MateSearch(task.model, task.budget),
    assumes=promised_by_model("bounds"),
)
NATIVE_MATE_SEARCH = EngineRow(
    "native-mate-search", _native, assumes=promised_by_rules("bounds"), is_native=True
)


def _order(task: Task) -> list[Stage[Engine]]:
    if getattr(task.model.start, "_stays_in_python", None):  # trying would only lose the table
        return []
    return [plain_stage(MATE_SEARCH, task), Stage(NATIVE_MATE_SEARCH)]


MATES = Question[Engine](
    lambda _: [MATE_SEARCH, NATIVE_MATE_SEARCH],
    _order,
    lambda _: [Stage(NATIVE_MATE_SEARCH)],
    lambda _: MATE_SEARCH,
)
"""Can a side force a good end within so many moves?"""

PARTNERS = {MATE_SEARCH.name: "retrograde", NATIVE_MATE_SEARCH.name: "native-retrograde"}
"""A mate search cannot prove a draw. So if it is asked for by name, it takes turns with these."""
