"""A state graph as one offline page.

Where the graph merges symmetric states, the page also gets the twins, so that a walk can stay on
the reader's own board.
"""

from collections.abc import Hashable, Iterator
from heapq import heappop, heappush
from math import inf

from statespace.core.budget import Budget
from statespace.core.protocols import S
from statespace.export.look import Look
from statespace.export.numerals import figures_of, signed
from statespace.export.page.document import page
from statespace.export.page.pack import Json, Pack, exactly, given
from statespace.solvers.state_graph.records import Exploration, Node

MOST_BOARDS = 10_000  # a few megabytes


def page_of(graph: Exploration[S], look: Look, budget: Budget) -> str:
    budget.report("Drawing")
    pack = Pack(graph.model)
    for number, (state, node, targets) in enumerate(_boards(graph, budget)):
        budget.tick(0)
        facts = _facts(graph, graph.nodes[number]) if node == number else {}
        pack.add(number, state, targets, node=node, **facts)
    return page(graph.model, look, pack, trace=list(_steps(graph, look)))


def _boards(
    graph: Exploration[S], budget: Budget
) -> Iterator[tuple[S, int | None, list[int] | None]]:
    """Each board, with the node that stands for it and the boards that its moves lead to.

    If the twins do not all fit, those are kept that take the fewest departures from best play.
    """
    identity, states = graph.model.identity(graph.merged), [node.state for node in graph.nodes]
    numbers = {state: number for number, state in enumerate(states)}
    known: dict[Hashable, int] = {identity(state): number for state, number in numbers.items()}
    nodes: list[int | None] = list(range(len(states)))
    opened = {arrow.source for arrow in graph.arrows}
    best = {(arrow.source, arrow.target) for arrow in graph.arrows if arrow.best}
    targets: dict[int, list[int]] = {}

    def number_of(state: S) -> int:
        budget.tick(0)
        if numbers.setdefault(state, len(states)) == len(states):
            states.append(state)
            nodes.append(known.get(identity(state)))
        return numbers[state]

    def expand(number: int) -> list[int]:
        targets[number] = [number_of(states[number].apply(m)) for m in states[number].moves()]
        return targets[number]

    frontier = [(0, 0)]
    while frontier and len(states) < MOST_BOARDS:
        departures, number = heappop(frontier)
        if number not in targets and nodes[number] in opened:
            children = expand(number)
            first = next((c for c in children if (nodes[number], nodes[c]) in best), None)
            for child in children:
                heappush(frontier, (departures + (child != first), child))
    for number in sorted(opened - targets.keys()):
        expand(number)
    return ((state, nodes[n], targets.get(n)) for n, state in enumerate(states))


def _facts(graph: Exploration[S], node: Node[S]) -> Json:
    if graph.two_players:
        worth = {} if node.value is None else exactly(node.value, node.distance)
        worth |= given(wins=node.win_chance)
    elif node.lower == inf:
        worth = given(dead=True)
    else:
        upper = None if node.value is None else float(node.value)
        worth = given(lower=float(node.lower), upper=upper, distance=node.distance)
    return given(depth=node.depth, component=node.component, note=node.note, worth=worth)


def _steps(graph: Exploration[S], look: Look) -> Iterator[Json]:
    numbers = {node.state: number for number, node in enumerate(graph.nodes)}
    for number, visit in graph.trace:
        figures = figures_of(visit)
        if visit.frontier is not None:
            figures[look.words("frontier")] = str(visit.frontier)
        if visit.value is not None:
            figures[look.words("returned")] = signed(visit.value)
        yield given(
            board=number,
            depth=visit.depth,
            figures=list(figures.items()),
            cut=list(map(str, visit.cut)),
            waiting=[numbers[state] for state in visit.waiting if state in numbers],
        )
