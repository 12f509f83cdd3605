"""Ask a state's class and its compiled rules the same questions."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from time import monotonic
from types import FrameType
from typing import Any

from statespace.compiler.lowering import bridge
from statespace.compiler.lowering.bridge import Addresses
from statespace.compiler.lowering.layout import Layout
from statespace.compiler.lowering.memory import ALL_MOVES, LARGEST_ANSWER, UNBOUNDED
from statespace.core.abilities import COMPILED, Answer
from statespace.core.budget import Budget
from statespace.core.errors import Stopped
from statespace.core.model import Model
from statespace.core.record import Words
from statespace.core.values import Bounds, rounded_outwards, whole


def interpreted(model: Model[Any], layout: Layout, name: str, state: Any) -> object:
    """What the class says, in the form of the compiled answer. May raise `Misfit`."""
    if name == "children":
        return Counter(_edges(model, layout, state))
    rule = getattr(model.like(state), name)
    match COMPILED[name]:
        case Answer.FLAG:
            return (int(bool(rule and rule(state))),)
        case Answer.WHOLE:
            return (whole(rule(state), name, state) if rule else 0,)
        case Answer.LOWER_BOUND:
            least = max(0, rule(state)) if rule else 0
            if isinstance(least, float):
                least = UNBOUNDED if least > LARGEST_ANSWER else ceil(least - 1e-9)
            return (min(least, UNBOUNDED),)
        case Answer.INTERVAL:
            bounds = rounded_outwards(*rule(state)) if rule else Bounds()
            return tuple(max(-UNBOUNDED, min(UNBOUNDED, bound)) for bound in bounds)
        case Answer.KEY:
            return layout.key(rule(state))
        case Answer.PROBABILITIES:
            chances, edges = rule and rule(state), _edges(model, layout, state)
            return Counter(zip(edges, map(float, chances), strict=True)) if chances else None


def _edges(model: Model[Any], layout: Layout, state: Any) -> list[tuple[Words, float, bool]]:
    edges = []
    for move in state.moves():
        points, again = model.outcome(state, move) if model.score else (model.price(state, move), 0)
        edges.append((layout.pack_exactly(state.apply(move)), points, bool(again)))
    return edges


def compiled(data: Addresses, name: str, words: Words) -> tuple[int, object]:
    """The status, which is negative for a failure, and the answer."""
    answer, width = COMPILED.get(name), len(words)
    address = data.entries[bridge.SLOTS[name]] if answer else data.children
    if answer not in (None, Answer.PROBABILITIES):
        like = data.key_like if answer is Answer.KEY else (0,) * (1 + (answer is Answer.INTERVAL))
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


@contextmanager
def within_time(budget: Budget) -> Iterator[None]:
    """Stop the rules at the time limit, for they may never end. This slows them down."""
    end = monotonic() + max(budget.seconds_left, 1)

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if monotonic() > end:
            raise Stopped("time", f"the time limit of {budget.seconds:g} s was reached")
        return trace

    outer = sys.gettrace()
    sys.settrace(outer if budget.seconds is None else trace)
    try:
        yield
    finally:
        sys.settrace(outer)
