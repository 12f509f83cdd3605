"""Drawings for a report or a worksheet, and of a search."""

import re
import sys
from functools import cache
from xml.etree import ElementTree

import pytest
from helpers import ROOT, any_graphs
from hypothesis import given
from toys import Ring, Stairs, Town, Wager

from games import edge_removal, sliding
from statespace import Diagram, InputError, Look, solve, state_graph, to_svg

EXAMPLES = ROOT / "docs/examples"


@pytest.fixture
def draw(ss, tmp_path):
    """The SVG for a command's options, and the notes that came with it."""

    def call(options, *more):
        run = ss(f"dot {options}", *more, "-o", tmp_path / "a.svg")
        assert run.status == 0, run.err
        return ElementTree.parse(tmp_path / "a.svg").getroot(), run.err

    return call


def groups(svg, kind):
    return [group for group in svg.findall("{*}g") if group.get("class") == kind]


def texts(element):
    return [text.text for text in element.findall(".//{*}text")]


def corners(svg):
    numbers = [card.find("{*}text") for card in groups(svg, "node")]
    return [(float(number.get("x")), float(number.get("y"))) for number in numbers]


def test_turns_name_the_mover_or_both_where_extra_turns_allow_either(draw):
    svg, _ = draw("edge-removal --graph cycle:3 --turns")
    movers = [[text for text in texts(card) if "move" in text] for card in groups(svg, "node")]
    assert movers == [["Abe to move"], ["Bea to move"], ["Bea to move"], []]
    assert "Bea to move" in texts(
        groups(draw("edge-removal --graph cycle:4 --turns --after 0,1")[0], "node")[0]
    )
    assert "Abe or Bea to move" in texts(draw("edge-removal --graph complete:4 --turns")[0])


def test_left_to_right_puts_depth_across(draw):
    svg, _ = draw("edge-removal --graph complete:4 --left-to-right --no-legend")
    across = [x for x, _ in corners(svg)]
    depths = [node.depth for node in state_graph(edge_removal.start(graph="complete:4")).nodes]
    assert [sorted(set(across)).index(x) for x in across] == depths
    assert not groups(svg, "legend")


def test_a_worksheet_gives_no_answer_away(draw, ss):
    svg, _ = draw("edge-removal --graph complete:4 --blank")
    assert {texts(card)[1] for card in groups(svg, "node")} == {"value ____"}
    assert "worth" not in " ".join(texts(svg)).lower()
    for kind in "node", "edge":
        assert len({group.find("{*}path").get("stroke-width") for group in groups(svg, kind)}) == 1
    dot = ss("dot edge-removal --graph complete:4 --blank --prune").out
    assert "forest" not in dot
    assert set(re.findall(r"penwidth=[\d.]+|value \S", dot)) == {"penwidth=0.7", "value _"}


def test_a_route_of_26_moves_wraps_and_fits_a4(draw):
    svg, notes = draw("sliding --start '7 2 4/5 0 6/8 3 1' --only line")
    places = corners(svg)
    assert len(places) == 27
    assert places == sorted(places, key=lambda place: place[::-1])  # in reading order
    _, _, width, height = map(float, svg.get("viewBox").split())
    assert (width < 595, height < 842, "A4" in notes) == (True, True, False)
    state = sliding.start(start="7 2 4/5 0 6/8 3 1")
    for arrow in groups(svg, "edge"):
        state = state.apply(int(*texts(arrow)))
    assert state.solved()


def test_an_endless_line_ends_where_it_comes_back(draw):
    svg, _ = draw(f"{EXAMPLES}/mu_torere.py --only line")
    *numbers, last = [texts(card)[0] for card in groups(svg, "node")]
    assert last in numbers


@given(any_graphs(max_order=5, max_edges=6))
def test_a_proof_settles_the_value_with_no_help_from_outside(board):
    start = edge_removal.MatrixState.of(board)
    proof = state_graph(start, only="proof")

    @cache
    def bounds(number):
        """Moves that are left out could be worth anything."""
        node, arrows = proof.nodes[number], [a for a in proof.arrows if a.source == number]
        worths = [
            sorted(a.points + (end if a.again else -end) for end in bounds(a.target))
            for a in arrows
        ]
        if sum(len(arrow.moves) for arrow in arrows) < len(list(node.state.moves())):
            worths.append([-99, 99])
        return tuple(map(max, zip(*worths, strict=True))) or (0, 0)

    assert bounds(0) == (solve(start).value,) * 2


def test_a_plain_win_is_proved_by_the_winners_strategy_alone(draw):
    svg, _ = draw(f"{EXAMPLES}/tic_tac_toe.py --after '5 2 1 9' --only proof")
    sources = [arrow.get("id").split("-")[1] for arrow in groups(svg, "edge")]
    assert (sources.count("0"), sources.count("1")) == (1, 4)


def test_an_illegible_drawing_comes_with_advice_that_helps(draw):
    _, notes = draw("edge-removal --prune", EXAMPLES / "graph.txt")
    assert re.search(r"On A4 its labels would be 2\.\d pt.*--only proof", notes)
    assert "A4" not in draw("edge-removal --prune --only proof", EXAMPLES / "graph.txt")[1]


def test_dutch_leaves_no_english(draw):
    words = " ".join(texts(draw("edge-removal --graph complete:4 --turns --lang nl")[0]))
    assert "waarde −4" in words
    assert not re.search(r"\b(value|move|the|or|again|worth)\b", words, re.IGNORECASE)
    with pytest.raises(InputError, match="en or nl"):
        Look(lang="fr")


@pytest.mark.parametrize("engine", ["auto", "minimax", "retrograde"])
@pytest.mark.parametrize("only", [None, "line", "proof"])
def test_going_round_is_never_marked_best(engine, only):
    graph = state_graph(Ring("home"), engine=engine, only=only)
    assert [arrow.moves for arrow in graph.arrows if arrow.best and not arrow.source] == [("on",)]
    assert [str(graph.nodes[number].state) for number in graph.line] == [
        "home",
        "near",
        "last",
        "end",
    ]


def test_going_round_is_not_best_even_if_the_drawing_ends_before_it_does():
    class Hinted(Ring):
        def apply(self, move):
            return Hinted(*super().apply(move))

        def bounds(self):
            return (1, 1) if self.place == "home" else (-1, 1)

    arrows = state_graph(Hinted("home"), max_depth=1).arrows
    assert [arrow.moves for arrow in arrows if arrow.best] == [("on",)]


def test_chance_states_stand_out_and_their_arrows_show_the_odds():
    svg = ElementTree.fromstring(state_graph(Wager("choice")).to_svg())
    choice, _, die, *_ = groups(svg, "node")
    assert (texts(die)[1], texts(die)[-1]) == ("value −2/3", "chance")
    assert die.find("{*}path").get("fill") != choice.find("{*}path").get("fill")
    assert ["six", "p = 1/6"] in map(texts, groups(svg, "edge"))


def test_a_puzzle_with_chance_has_expected_costs():
    graph = state_graph(Stairs("foot"))
    assert [node.value for node in graph.nodes] == pytest.approx([2, 0, 1])
    assert [arrow.moves for arrow in graph.arrows if arrow.best] == [("jump",)]
    assert "2 to go" in graph.to_svg()


def test_a_tablebase_gives_the_values_beyond_the_drawing(ss, draw, tmp_path):
    board, table = "sliding --start '4 1 3/2 0 5'", tmp_path / "tiles.tb"
    assert ss(f"tablebase {board} -o", table).status == 0
    svg, _ = draw(f"{board} --max-depth 1 --tablebase", table)
    assert [texts(card)[1] for card in groups(svg, "node")] == [
        f"{left} to go" for left in (14, 13, 15, 15)
    ]


def test_arrows_show_costs():
    svg = ElementTree.fromstring(state_graph(Town("A")).to_svg())
    assert ["D", "costs 20"] in map(texts, groups(svg, "edge"))
    assert "a cheapest route" in texts(svg)


@pytest.mark.parametrize("engine", ["astar", "idastar", "breadth-first", "bidirectional"])
def test_a_trace_numbers_a_puzzles_states_in_order(engine):
    start = sliding.start(start="1 2 5/3 4 0/6 7 8")
    graph = state_graph(start, engine=engine, trace=True)
    searched = [visit.state for visit in solve(start, engine=engine, trace=True).trace]
    assert [graph.nodes[number].state for number, _ in graph.trace] == searched
    assert len(graph.line) == 4
    for node, card in zip(
        graph.nodes, groups(ElementTree.fromstring(graph.to_svg()), "node"), strict=True
    ):
        if node.state in searched:
            assert texts(card)[0].split(",")[0] == str(searched.index(node.state) + 1)


def test_a_trace_greys_out_what_alpha_beta_cuts_off(draw):
    trace = solve(edge_removal.start(graph="cycle:4"), engine="alpha-beta", trace=True).trace
    svg, _ = draw("edge-removal --graph cycle:4 --engine alpha-beta --trace")
    assert "α −∞, β +∞" in texts(groups(svg, "node")[0])
    solid = [a for a in groups(svg, "edge") if not a.find("{*}path").get("stroke-dasharray")]
    followed = {(v.state, m) for v in trace for m in v.state.moves() if m not in v.cut}
    assert len(solid) == len(followed) < len(groups(svg, "edge"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("sliding --grid 2x2 --only proof", "two players"),
        ("sliding --grid 2x2 --only line --trace", "one of --only, --trace and --components"),
        ("sliding --start '0 2/1 3' --only line", "no route"),
        ("sliding --start '0 2/1 3' --trace", "no search"),
    ],
)
def test_wishes_that_cannot_be_met_say_why(ss, options, cause):
    run = ss(f"dot {options}")
    assert (run.status, cause in run.err) == (2, True), run.err


def test_without_pygraphviz_pictures_say_so_and_pages_still_work(ss, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    run = ss("dot edge-removal --graph cycle:3 -o", tmp_path / "a.svg")
    assert (run.status, "needs pygraphviz" in run.err) == (2, True)
    assert ss("dot edge-removal --graph cycle:3 -o", tmp_path / "a.html").status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["a.html"]


def test_a_long_line_of_text_wraps():
    lines = texts(ElementTree.fromstring(to_svg(Town("far " * 12 + "away"))))
    assert (len(lines), " ".join(lines)) == (3, "far " * 12 + "away")


def test_captions_stay_on_the_paper():
    class Captioned(Town):
        def picture(self):
            return Diagram([(0, 0), (1, 0)], [(0, 1)], captions=[((-1, -1), "<a>")])

    svg = ElementTree.fromstring(to_svg(Captioned("A")))
    caption, dot = svg.find("{*}text"), svg.find("{*}circle")
    assert caption.text == "<a>"
    assert 0 < float(caption.get("x")) < float(dot.get("cx"))
    assert 0 < float(caption.get("y")) < float(dot.get("cy"))
