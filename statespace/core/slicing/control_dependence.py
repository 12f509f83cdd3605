"""Which blocks of a function run, or do not, according to the outcome of which others."""

from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from statespace.frontend.control_flow import control_flow, reached


class ControlDependence(NamedTuple):
    """Blocks go by their offsets."""

    successors: dict[int, list[int]]
    governed: dict[int, set[int]]  # from a branch up to where its ways meet again


@lru_cache(maxsize=1024)
def control_dependence(code: CodeType, is_caught: bool) -> ControlDependence:
    """Paths that must end in an exception are left out, unless it `is_caught` by a caller."""
    graph = control_flow(code)
    guarded = {offset for offset, block in graph.blocks.items() if graph.is_in_try(block)}
    returning = guarded | {at for at, b in graph.blocks.items() if is_caught or not b.always_raises}
    successors = {
        at: [to for to in (block.successors if at in guarded else block.targets) if to in returning]
        for at, block in graph.blocks.items()
    }
    after = _post_dominators(successors)
    governed = {}
    for at, ways in successors.items():
        if len(ways) > 1:
            meeting = after[at] - {at}
            links = {a: [b for b in some if b not in meeting] for a, some in successors.items()}
            governed[at] = reached(links[at], links)
    return ControlDependence(successors, governed)


def _post_dominators(successors: dict[int, list[int]]) -> dict[int, set[int]]:
    """For each block, those that lie on every way from it to the end."""
    after, has_changed = {at: set(successors) for at in successors}, True
    while has_changed:
        has_changed = False
        for at, ways in reversed(successors.items()):
            common = set.intersection(*(after[to] for to in ways)) if ways else set()
            has_changed |= after[at] != common | {at}
            after[at] = common | {at}
    return after
