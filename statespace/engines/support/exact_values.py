"""The value of every state in an explored graph, found without the game's promises."""

from collections.abc import Hashable, Mapping

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import S
from statespace.core.values import middle
from statespace.engines.dijkstra import costs_to_goals
from statespace.engines.retrograde import retrograde_analysis
from statespace.engines.support.expected_values import alike, ends_play
from statespace.engines.support.explorer import GraphExplorer
from statespace.engines.support.graph import size
from statespace.engines.value_iteration import iteration_on, scores_for_ever


def exact_values(explorer: GraphExplorer[S]) -> dict[int, float]:
    """By number: a game's values, or a puzzle's costs. With chance, those whose bounds meet."""
    model = explorer.model
    if model.odds:
        iteration, sign = iteration_on(explorer), 1 if model.two_players else -1
        if (scorer := iteration.converge()) is not None:
            raise scores_for_ever(explorer.states[scorer])
        values = (middle(*iteration.value(state)[:2]) for state in range(size(explorer.graph)))
        return {state: sign * value + 0 for state, value in enumerate(values) if value is not None}
    if model.two_players:
        fates = retrograde_analysis(explorer)
    else:
        fates = costs_to_goals(explorer.graph, explorer.budget)
    return {state: fate.value for state, fate in enumerate(fates)}


def wrongly_merged(
    values: Mapping[int, float], forms: Mapping[int, Hashable]
) -> tuple[int, int] | None:
    """The first two states that have the same form, but not the same value."""
    first: dict[Hashable, int] = {}
    for state, value in values.items():
        if not alike(values[earlier := first.setdefault(forms[state], state)], value):
            return earlier, state
    return None


def verify_symmetry(model: Model[S], budget: Budget) -> None:
    """Solve a game without `canonical`, and raise `BrokenPromise` if that joins unequal values."""
    explorer: GraphExplorer[S] = GraphExplorer(
        model,
        budget,
        is_leaf=lambda number: bool(model.odds) and ends_play(model, explorer.states[number]),
    )
    explorer.explore(model.start)
    values, form = exact_values(explorer), model.identity(up_to_symmetry=True)
    if pair := wrongly_merged(values, dict(enumerate(map(form, explorer.states)))):
        one, other = (f"{explorer.states[at]}, of value {values[at]}" for at in pair)
        raise BrokenPromise("canonical", f"it joins the state {one}, with {other}")
