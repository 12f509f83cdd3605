"""A state graph as one offline page."""

from statespace.core.budget import Budget
from statespace.core.messages.wording import Wording
from statespace.core.position import Playable
from statespace.export.look import Look
from statespace.export.page.document import document
from statespace.export.page.game_steps import GameSteps
from statespace.export.page.graph_boards import GraphBoards
from statespace.export.page.pack import Json, Pack, given
from statespace.export.page.reports import report_on
from statespace.export.page.route_steps import RouteSteps
from statespace.solvers.state_graph.records import Exploration


def page_of(graph: Exploration[Playable], look: Look, words: Wording, budget: Budget) -> str:
    """A worksheet's page holds neither values nor a search, so it cannot give them away."""
    budget.report("Drawing")
    boards = GraphBoards(graph, look, budget)
    pack = Pack(boards, words)
    if graph.trace and not look.blank:
        more, is_judged = _trace(graph, boards, pack, words), False
    else:
        boards.expand_equivalents()
        more, is_judged = {}, not look.blank
    pack.goal = boards.goal()
    for number, position in enumerate(boards.positions):
        budget.tick(0)
        facts: Json = {"node": boards.node_of(number)}
        if number < len(graph.nodes):
            node = graph.nodes[number]
            facts |= {"depth": node.depth, "component": node.component}
            facts["note"] = None if look.blank else node.note
            facts["dead"] = (is_judged and graph.is_dead_end(node)) or None
        pack.add(number, **facts)
        if transitions := boards.transitions.get(number, []):
            pack.add_moves(number)
        if is_judged:
            afters = [boards.value(transition.target) for transition in transitions]
            pack.add_report(number, report_on(position, boards.value(number), afters, words))
    return document(boards, pack, look.title, words, judged=is_judged, **more)


def _trace(graph: Exploration[Playable], boards: GraphBoards, pack: Pack, words: Wording) -> Json:
    search = (GameSteps if graph.two_players else RouteSteps)(graph, boards, words)
    steps = [given(**step._asdict() | {"moves": [*map(pack.share, step.moves)]}) for step in search]
    return {"steps": tuple(steps), "glossary": tuple(search.glossary())}
