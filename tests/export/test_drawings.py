"""Drawings say what the state graph says, in every form."""

import re
from itertools import combinations
from math import dist
from xml.etree import ElementTree

import pygraphviz
import pytest
from attrs import frozen

from games import edge_removal, sliding
from games.graphs import Graph, named_graph
from games.graphs.layout import layout
from statespace import Budget, Look, Stopped, state_graph, to_svg
from statespace.core.pictures import Diagram, Tiles
from statespace.export.drawing import levels

AWKWARD = '<b>"&\\'


@frozen
class Pile:
    """A game with moves within a level, two arrows between one pair, and no picture."""

    left: int

    def moves(self):
        return [move for move in ("1", "1!", "2") if int(move[0]) <= self.left]

    def apply(self, move):
        return type(self)(self.left - int(move[0]))

    def score(self, move):
        return (1, False) if "!" in move else (0, False)

    def __str__(self):
        return f"pile\n  {self.left}"


class TiledPile(Pile):
    def picture(self):
        return Tiles([[AWKWARD, None], ["\\N", self.left]])


def groups_of(svg, kind):
    groups = ElementTree.fromstring(svg).findall("{*}g")
    return {group.get("id"): group for group in groups if group.get("class") == kind}


def texts_of(element):
    return [text.text for text in element.findall(".//{*}text")]


def drawn_by_plain_dot(graph):
    return ElementTree.fromstring(pygraphviz.AGraph(graph.to_dot()).draw(format="svg", prog="dot"))


def test_states_show_values_and_arrows_show_moves_points_and_turns():
    svg = state_graph(edge_removal.start(graph="cycle:3")).to_svg()
    states, arrows = groups_of(svg, "node"), groups_of(svg, "edge")
    assert [texts_of(state)[:2] for state in states.values()] == [
        ["#0", "value −3"],
        ["#1", "value +3"],
        ["#2", "value +2"],
        ["#3", "value 0"],
    ]
    assert texts_of(arrows["arrow-0-1"]) == ["(0,1)", "or 2 like it", "worth −3"]
    assert texts_of(arrows["arrow-1-2"]) == ["(0,2)", "or (1,2)", "+1, again"]
    assert texts_of(arrows["arrow-2-3"]) == ["(1,2)", "+2"]  # the game is over


def test_a_simple_drawing_has_its_levels_in_number_order():
    diamond = Graph(4, [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)])
    svg = state_graph(edge_removal.MatrixState.of(diamond)).to_svg()
    numbers = [state.find("{*}text") for state in groups_of(svg, "node").values()]
    places = [(float(number.get("y")), float(number.get("x"))) for number in numbers]
    assert places == sorted(places)


def test_the_blank_on_a_graph_is_hollow_but_as_firmly_outlined_as_a_tile():
    picture = ElementTree.fromstring(to_svg(sliding.start(graph="cycle:3")))
    blank, tile, _ = picture.findall("{*}circle")
    assert blank.get("stroke") == tile.get("stroke")
    assert blank.get("fill") != tile.get("fill")


def test_optimal_moves_are_thicker_than_all_others():
    graph = state_graph(edge_removal.start(graph="complete:4"))
    arrows, widths = groups_of(graph.to_svg(), "edge"), {True: [], False: []}
    for arrow in graph.arrows:
        path = arrows[f"arrow-{arrow.source}-{arrow.target}"].find("{*}path")
        widths[arrow.best].append(float(path.get("stroke-width")))
    assert min(widths[True]) > 2 * max(widths[False])


def test_a_move_and_its_reverse_are_one_line_and_the_route_stands_out():
    dot = state_graph(sliding.start(start="0 1/2 3", goal="3 2/0 1")).to_dot()
    lines = re.findall(r"^ *(\d+) -> (\d+) (.*)", dot, re.M)
    assert len(lines) == 12
    assert all(int(a) < int(b) and "dir=none" in look for a, b, look in lines)
    assert sum("penwidth=3" in look for *_, look in lines) == 5


@pytest.mark.parametrize(
    "start", [Pile(6), sliding.start(graph="cycle:3"), sliding.start(graph="wheel:4")], ids=str
)
def test_height_is_depth(start):
    graph = state_graph(start)
    states = groups_of(graph.to_svg(), "node").values()
    heights = [float(state.find("{*}text").get("y")) for state in states]
    rows = sorted(set(heights))
    assert [rows.index(height) for height in heights] == [node.depth for node in graph.nodes]


def test_a_state_without_a_picture_is_its_text_and_twin_arrows_are_told_apart():
    svg = state_graph(Pile(1)).to_svg()
    assert texts_of(groups_of(svg, "node")["state-0"])[2:] == ["pile", "  1"]
    assert set(groups_of(svg, "edge")) == {"arrow-0-1", "arrow-0-1-2"}


@pytest.mark.parametrize(
    "start",
    [edge_removal.MatrixState.of(Graph(2, [(0, 1)], [AWKWARD, "é"])), TiledPile(1)],
    ids=["diagram", "tiles"],
)
def test_names_stay_text(start, tmp_path):
    graph = state_graph(start)
    assert AWKWARD in texts_of(ElementTree.fromstring(graph.to_svg()))
    assert AWKWARD in texts_of(ElementTree.fromstring(to_svg(start)))
    assert any(AWKWARD in text for text in texts_of(drawn_by_plain_dot(graph)) if text)
    graph.save(tmp_path / "names.png")


@pytest.mark.parametrize(
    ("options", "states", "words"),
    [
        ("edge-removal --graph complete:4", 11, "symmetry"),
        ("edge-removal --graph complete:4 --no-symmetry", 64, "value"),
        ("edge-removal --graph cycle:4 --prune", 2, "a forest"),
        ("edge-removal --graph complete:4 --max-depth 0", 1, "value −4"),
        ("edge-removal --graph complete:5", 34, "best line"),
        ("sliding --grid 2x2 --components", 24, "Component 2"),
        ("sliding --grid 1x1", 1, "start, goal"),
    ],
)
def test_options(ss, tmp_path, options, states, words):
    assert ss(f"dot {options} -o", tmp_path / "a.svg").status == 0
    svg = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert len(groups_of(svg, "node")) == states
    assert words in svg


@pytest.mark.parametrize(("name", "mark"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_pictures_are_written_without_chatter(ss_process, tmp_path, name, mark):
    run = ss_process("dot edge-removal --graph boxes:1x1 -o", name)
    assert run.err == f"Drew 5 states in {name}.\n"
    assert (tmp_path / name).read_bytes().startswith(mark)


def test_the_extension_is_checked_before_the_search(ss, tmp_path):
    run = ss("dot sliding --grid 4x4 -o", tmp_path / "a.jpeg")
    assert (run.status, ".png" in run.err) == (2, True)


def test_an_interrupted_layout_leaves_no_file(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    graph = state_graph(sliding.start(grid="2x3"))
    with pytest.raises(KeyboardInterrupt):
        graph.save(tmp_path / "a.png", budget=Budget(progress=interrupt))
    with pytest.raises(Stopped, match="time limit"):
        graph.save(tmp_path / "a.png", budget=Budget(seconds=1e-9))
    assert not list(tmp_path.iterdir())


def test_vertices_stay_where_they_started():
    start = edge_removal.start(graph="star:4")
    after = start.apply(next(start.moves())).picture()
    assert (after.places, after.faint) == (start.picture().places, (1,))


def test_every_loop_and_parallel_edge_has_a_curve_of_its_own():
    board = Graph(2, [(0, 0)] * 5 + [(0, 1)] * 3)
    curves = re.findall(r' d="(.*?)"', to_svg(edge_removal.ListState.of(board)))
    assert len(set(curves)) == 8


def test_a_diagram_refuses_an_edge_to_nowhere():
    with pytest.raises(ValueError, match="outside"):
        Diagram([(0, 0)], [(0, 1)])


def test_boxes_lie_in_rows():
    assert layout(named_graph("boxes:2x3")) == tuple((x, y) for y in range(2) for x in range(3))


@pytest.mark.parametrize(
    "graph",
    [
        *map(
            named_graph,
            ["wheel:6", "prism:3", "petersen", "dodecahedron", "hypercube:3", "bipartite:3x3"],
        ),
        Graph(7, [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5)]),
        Graph(3, []),
    ],
)
def test_no_edge_runs_through_a_vertex(graph):
    places = layout(graph)
    nearest = min(dist(a, b) for a, b in combinations(places, 2))
    assert nearest > 0
    for u, v in graph.edges:
        for other in set(places) - {places[u], places[v]}:
            detour = dist(places[u], other) + dist(other, places[v]) - dist(places[u], places[v])
            assert detour > nearest / 10


def test_a_long_label_on_the_leftmost_line_stays_on_the_paper():
    edges = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (0, 3), (3, 4)]
    names = [letter * 3 for letter in "abcde"]
    graph = state_graph(edge_removal.MatrixState.of(Graph(5, edges, names)))
    paths = (
        path.get("d")
        for arrow in groups_of(graph.to_svg(), "edge").values()
        for path in arrow.findall("{*}path")
    )
    assert not any(re.search(r"-[\d.]+,", path) for path in paths)


@pytest.mark.parametrize("left_to_right", [False, True])
def test_a_crowded_drawing_keeps_its_levels_and_its_cards_apart(left_to_right, monkeypatch):
    monkeypatch.setattr(levels, "CROWDED", 5)
    monkeypatch.setattr(levels, "graphviz", lambda *_: pytest.fail("this would take minutes"))
    graph = state_graph(sliding.start(graph="cycle:4"), components=True)
    svg = graph.to_svg(Look(left_to_right=left_to_right))
    numbers = [state.find("{*}text") for state in groups_of(svg, "node").values()]
    places = [(float(number.get("x")), float(number.get("y"))) for number in numbers]
    assert min(dist(a, b) for a, b in combinations(places, 2)) > 60
    heights = [place[not left_to_right] for place in places]
    assert [sorted(set(heights)).index(h) for h in heights] == [node.depth for node in graph.nodes]
    assert (len(groups_of(svg, "cluster")), len(groups_of(svg, "edge"))) == (2, 24)
