"""Which tables to search with: those at hand first, and better ones once they would repay."""

from collections.abc import Iterator
from math import inf, perm

from games.sliding.labelling import Labelling
from games.sliding.pattern_databases import building
from games.sliding.pattern_databases.partition import partition
from games.sliding.pattern_databases.rules import PatternData, Words, guided_rules
from games.sliding.pattern_databases.scheme import Scheme, schemes
from statespace import Budget, Rules, Stopped, note
from statespace.tables import Table, load_table, save_table

MOST_CELLS = 63  # a set of cells is one word
MOST_EDGES = 400  # the rules hold a row for each edge and label
VISITS_PER_ENTRY = 4  # a search of this many visits takes a part of the time that building does

Guided = Rules[PatternData, Words]
Rung = tuple[Guided, float]

# The rules for the latest goal. Under None are those with tables of distances alone.
_kept: dict[Labelling, dict[Scheme | None, Guided]] = {}
_beyond_limits: set[tuple[Scheme, float | None, int]] = set()


def ladder(goal: Labelling, budget: Budget) -> Iterator[Rung]:
    """Ever stronger rules, each with the visits after which the next is worth its price."""
    frame = goal.frame
    if not 2 <= frame.graph.order <= MOST_CELLS or len(frame.graph.edges) > MOST_EDGES:
        return
    if goal not in _kept:
        _kept.clear()
    kept = _kept.setdefault(goal, {})
    small, larger = schemes(frame)
    best = next(filter(None, kept), None) or _load_largest(goal, [*larger, small], kept)
    wanted = [small]
    if frame.tables == "large":
        room = budget.room()
        wanted += [scheme for scheme in larger if building.memory_needed(scheme, 1) < room][:1]

    if best is None and None not in kept:
        budget.reserve(2 * small.offsets[-1])
        patterns = partition(small)
        weak = building.distance_tables(small, patterns)
        kept[None] = guided_rules(goal, small, patterns, weak.data)
    for scheme in wanted:
        is_better = best is None or scheme.most > best.most
        if is_better and (scheme, budget.seconds, budget.memory) not in _beyond_limits:
            entries = sum(perm(frame.graph.order, size) for size in scheme.sizes)
            yield kept[best], VISITS_PER_ENTRY * entries
            if rules := _build(goal, scheme, budget):
                kept.clear()
                kept[best := scheme] = rules
    if frame.tables == "large" and larger and best and best != larger[0]:
        note(f"The memory limit allows only the {best}.")
    yield kept[best], inf


def _load_largest(
    goal: Labelling, candidates: list[Scheme], kept: dict[Scheme | None, Guided]
) -> Scheme | None:
    for scheme in candidates:
        if table := load_table(scheme.name):
            kept[scheme] = guided_rules(goal, scheme, table.details, table.values)
            return scheme
    return None


def _build(goal: Labelling, scheme: Scheme, budget: Budget) -> Guided | None:
    """None if memory is short. Nor is a build that had a fair share of the time tried again."""
    note(f"Building the {scheme}; later runs load them from the cache.")
    patterns, had_time = partition(scheme), budget.seconds_left > (budget.seconds or 0) / 2
    try:
        values = building.build(scheme, patterns, budget)
    except Stopped as stop:
        if stop.reason == "memory" or had_time:
            _beyond_limits.add((scheme, budget.seconds, budget.memory))
            note(f"The tables were not built, since {stop}.")
        if stop.reason != "memory":
            raise
        return None
    save_table(scheme.name, str(scheme), Table(values.data, patterns))
    return guided_rules(goal, scheme, patterns, values.data)
