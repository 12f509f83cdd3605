"""The steps of a puzzle's search: which state is expanded, what that adds, and which is next."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from statespace.core.identity import identity
from statespace.core.messages.wording import Wording
from statespace.core.position import Playable
from statespace.core.trace import Visit
from statespace.export.numerals import numeral
from statespace.export.page.graph_boards import GraphBoards
from statespace.export.page.reports import MoveReport
from statespace.export.page.steps import (
    ArrowNote,
    CardKind,
    CardNote,
    FrontierEntry,
    SearchStep,
    visits_text,
)
from statespace.solvers.state_graph.records import Exploration


class _Waiting(NamedTuple):
    """A state on a frontier. These sort as the engines take them."""

    is_backward: bool
    f: float
    minus_g: float
    serial: int
    node: int
    h: float

    @property
    def key(self) -> str:
        return _key(self.node, self.is_backward)


class RouteSteps:
    def __init__(self, graph: Exploration[Playable], boards: GraphBoards, words: Wording) -> None:
        self._graph, self._boards, self._words = graph, boards, words
        nodes, serial = {identity(node.state): n for n, node in enumerate(graph.nodes)}, count()
        self._additions = [
            [
                _Waiting(visit.backward, g + h, -g, next(serial), nodes[identity(state)], h)
                for state, g, h in visit.reached
                if identity(state) in nodes
            ]
            for _, visit in graph.trace
        ]
        everything = sorted(entry for added in self._additions for entry in added)
        self._ranks = {entry: rank for rank, entry in enumerate(everything)}
        self._has_estimate = any(e.h for e in everything) or any(v.h for _, v in graph.trace)
        self._is_two_way = any(visit.backward for _, visit in graph.trace)
        self._frontier: dict[str, _Waiting] = {}
        self._trails: dict[str, tuple[int, ...]] = {}
        self._path: list[tuple[int, float]] = []

    def __iter__(self) -> Iterator[SearchStep]:
        numbers = defaultdict(list)
        for at, (node, visit) in enumerate(self._graph.trace):
            key, added = _key(node, visit.backward), self._additions[at]
            numbers[node].append(at + 1)
            trail = self._trail(node, visit)
            self._frontier.pop(key, None)
            self._frontier |= {entry.key: entry for entry in added}
            self._trails |= {entry.key: (*trail, entry.node) for entry in added}
            figures = self._figures(visit.g or 0, visit.h or 0)
            cards = [self._card(node, figures)._replace(number=visits_text(numbers[node]))]
            cards += [self._card(e.node, self._figures(-e.minus_g, e.h), "waiting") for e in added]
            if visit.bound is not None:
                figures.append((self._words("bound"), numeral(visit.bound)))
            arrows = [
                *zip(trail[-2:-1], trail[-1:], strict=False),
                *((node, e.node) for e in added),
            ]
            yield SearchStep(
                node,
                trail,
                " ".join(self._sentences(at)),
                tuple(figures),
                self._moves(node, visit, added),
                tuple(cards),
                tuple(ArrowNote(*ends, "followed") for ends in arrows),
                taken=key,
                added=tuple(map(self._entry, added)),
                last=self._last_move(trail),
            )

    def glossary(self) -> Iterator[tuple[str, str]]:
        words = self._words
        yield "g", words("The cost of the cheapest way to a state that has been found so far.")
        if self._has_estimate:
            yield "h", words("The game's estimate of the rest, which must never be too high.")
            yield "f", words("g + h: no route that goes this way can cost less.")
        if self._graph.trace[0][1].bound is None:
            yield words("frontier"), words("The states that are reached, but not yet expanded.")
        else:
            yield words("bound"), words("The search turns back wherever f is more than this.")

    def _sentences(self, at: int) -> Iterator[str]:
        words, trace = self._words, self._graph.trace
        (node, visit), added = trace[at], len(self._additions[at])
        if at == len(trace) - 1 and self._graph.nodes[node].goal and not visit.backward:
            yield words("This is a goal, at a cost of {cost}: done.", cost=numeral(visit.g or 0))
        elif visit.bound is not None:
            fields = {"f": numeral((visit.g or 0) + (visit.h or 0)), "bound": numeral(visit.bound)}
            if at and trace[at - 1][1].bound != visit.bound:
                yield words("No goal lay within the bound, so it starts again with a higher one.")
            yield words("f = {f} is within the bound of {bound}, so it goes deeper.", **fields)
        else:
            if visit.backward:
                yield words("This step searches back from the goal.")
            states = words("1 state") if added == 1 else words("{count} states", count=added)
            yield words("Expanding this state adds {states} to the frontier.", states=states)
            if at + 1 < len(trace):
                yield from self._why_next(*trace[at + 1])

    def _why_next(self, node: int, visit: Visit[Playable]) -> Iterator[str]:
        words, chosen = self._words, self._frontier.get(_key(node, visit.backward))
        if self._is_two_way:
            yield words("The side with the smaller frontier goes next, with its least g.")
        elif chosen and chosen != min(self._frontier.values()):
            yield words("One of them is a goal, so the search need not go on.")
        elif chosen:
            fields = {"node": node, "name": "gf"[self._has_estimate], "least": numeral(chosen.f)}
            yield words("Next is #{node}: its {name} = {least} is the least.", **fields)
            ties = [e for e in self._frontier.values() if e.f == chosen.f and e != chosen]
            if any(tie.minus_g == chosen.minus_g for tie in ties):
                yield words("Of equals, the one that has waited longest goes first.")
            elif ties:
                yield words("Of equals, the greatest g goes first, as the nearest to a goal.")

    def _trail(self, node: int, visit: Visit[Playable]) -> tuple[int, ...]:
        """The way by which the search came to a state."""
        if visit.bound is None:
            return self._trails.get(_key(node, visit.backward), (node,))
        path, g = self._path, visit.g or 0
        while path and not (node and path[-1][1] <= g and node in self._children(path[-1][0])):
            path.pop()
        path.append((node, g))
        return tuple(passed for passed, _ in path)

    def _children(self, node: int) -> list[int | None]:
        return [self._boards.node_of(child) for child in self._boards.expand(node)]

    def _last_move(self, trail: tuple[int, ...]) -> tuple[int, int] | None:
        children = self._children(trail[-2]) if len(trail) > 1 else []
        return (trail[-2], children.index(trail[-1])) if trail[-1] in children else None

    def _moves(
        self, node: int, visit: Visit[Playable], added: list[_Waiting]
    ) -> tuple[MoveReport, ...]:
        if visit.bound is not None or visit.backward or self._graph.nodes[node].goal:
            return ()
        reports: dict[int | None, MoveReport] = {
            e.node: MoveReport("open", numeral(e.f), _inline(self._figures(-e.minus_g, e.h)))
            for e in added
        }
        old = MoveReport(outcome=self._words("not added"))
        return tuple(reports.get(child, old) for child in self._children(node))

    def _figures(self, g: float, h: float) -> list[tuple[str, str]]:
        figures = {"g": g, "h": h, "f": g + h} if self._has_estimate else {"g": g}
        return [(name, numeral(figure)) for name, figure in figures.items()]

    def _card(
        self, node: int, figures: list[tuple[str, str]], kind: CardKind = "searched"
    ) -> CardNote:
        return CardNote(node, kind, footer=_inline(figures))

    def _entry(self, entry: _Waiting) -> FrontierEntry:
        figures = tuple(figure for _, figure in self._figures(-entry.minus_g, entry.h))
        if entry.is_backward:
            figures = (*figures, self._words("from the goal"))
        return FrontierEntry(entry.key, entry.node, self._ranks[entry], figures)


def _key(node: int, is_backward: bool) -> str:
    return f"{node}{'<' * is_backward}"


def _inline(figures: list[tuple[str, str]]) -> str:
    return "  ".join(f"{name} {figure}" for name, figure in figures)
