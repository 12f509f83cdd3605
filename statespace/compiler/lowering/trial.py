"""Ask a state's class and its compiled rules the same questions."""

from collections import Counter
from math import ceil
from typing import Any

from statespace.compiler.lowering import bridge
from statespace.compiler.lowering.bridge import Addresses
from statespace.compiler.lowering.layout import Layout
from statespace.compiler.lowering.memory import ALL_MOVES
from statespace.compiler.lowering.runtime.entries import LARGEST, UNBOUNDED
from statespace.core.model import Model
from statespace.core.record import Words

ABILITIES = ("solved", "payoff", "estimate", "bounds", "canonical", "odds")


def interpreted(model: Model[Any], layout: Layout, name: str, state: Any) -> object:
    """What the class says, in the form of the compiled answer. May raise `Misfit`."""
    if name == "children":
        return Counter(_edges(model, layout, state))
    if name == "odds":
        chances = Model.of(state).odds and state.odds()
        edges = _edges(model, layout, state)
        return Counter(zip(edges, map(float, chances), strict=True)) if chances else None
    if name == "canonical":
        return layout.key(state.canonical())
    if name == "bounds":
        return tuple(max(-UNBOUNDED, min(UNBOUNDED, bound)) for bound in model.limits(state))
    if name == "estimate":
        least = model.least_cost(state)
        if isinstance(least, float):
            least = UNBOUNDED if least > LARGEST else ceil(least - 1e-9)
        return (min(least, UNBOUNDED),)
    return (int(bool(state.solved())) if name == "solved" else model.final_value(state),)


def _edges(model: Model[Any], layout: Layout, state: Any) -> list[tuple[Words, float, bool]]:
    edges = []
    for move in state.moves():
        points, again = model.outcome(state, move) if model.score else (model.price(state, move), 0)
        edges.append((layout.pack(state.apply(move)), points, bool(again)))
    return edges


def compiled(data: Addresses, name: str, words: Words) -> tuple[int, object]:
    """The status, which is negative for a failure, and the answer."""
    address, width = getattr(data, name), len(words)
    if name not in ("children", "odds"):
        like = {"canonical": data.key_like, "bounds": (0, 0)}.get(name, (0,))
        return bridge.ask(address, data.pool, words, 0, like)
    labels, rows, chances = [0] * data.most, [0] * (data.most * width), [0.0] * data.most
    count = bridge.fill(data.children, data.pool, words, ALL_MOVES, labels, rows, 0, data.most)
    edges = [
        (tuple(rows[at * width : (at + 1) * width]), *bridge.score(data, words, labels[at]))
        for at in range(count)
    ]
    if name == "children" or count < 0:
        return count, Counter(edges)
    count = bridge.fill_odds(address, data.pool, words, chances, data.most)
    return count, Counter(zip(edges, chances, strict=False)) if count > 0 else None


def behaviour(model: Model[Any], state: Any) -> object:
    """All that a search asks of a state, in Python."""
    moves = list(state.moves())
    price = model.outcome if model.score else model.price
    edges = Counter((state.apply(move), price(state, move)) for move in moves)
    chances = moves and model.like(state).odds and state.odds()
    if model.score:
        return edges, model.limits(state), chances if moves else model.final_value(state)
    return edges, chances, model.is_goal(state), model.least_cost(state)
