"""What Python puts in the page, without a browser."""

import json
import re
from itertools import pairwise

import pytest

from games import edge_removal, sliding
from statespace import Budget, Look, solve, state_graph
from statespace.export.page import graph_boards
from statespace.export.page.graph_boards import GraphBoards


@pytest.fixture
def setup_of(tmp_path):
    def read(graph):
        graph.save(tmp_path / "page.html")
        text = (tmp_path / "page.html").read_text("utf-8")
        return json.loads(re.search('id="setup">(.*?)</script>', text)[1])

    return read


def test_a_twin_that_stands_in_has_the_same_turn_score_and_value(monkeypatch):
    monkeypatch.setattr(graph_boards, "MOST_BOARDS", 20)
    boards = GraphBoards(state_graph(edge_removal.start(graph="complete:4")), Look(), Budget())
    boards.expand_equivalents()
    stand_ins = 0
    for number, position in enumerate(boards.positions):
        transitions = boards.transitions.get(number, [])
        for move, (target, _, is_stand_in) in zip(position.state.moves(), transitions, strict=True):
            true, shown = position.after(move), boards.positions[target]
            assert (shown.player, shown.points) == (true.player, true.points)
            assert boards.value(target).value == solve(true.state, engine="minimax").value
            assert is_stand_in == (shown.state != true.state)
            stand_ins += is_stand_in
    assert stand_ins > 20


def test_past_the_limit_on_boards_every_state_of_the_map_still_has_its_moves(monkeypatch):
    monkeypatch.setattr(graph_boards, "HARD_LIMIT", 1)
    graph = state_graph(edge_removal.start(graph="complete:4"))
    boards = GraphBoards(graph, Look(), Budget())
    boards.expand_equivalents()
    assert boards.transitions.keys() == {arrow.source for arrow in graph.arrows}


@pytest.mark.parametrize("engine", ["brute-force", "alpha-beta", "minimax", "retrograde"])
def test_each_visit_of_a_games_search_is_a_step_down_and_a_step_up(engine, setup_of):
    start = edge_removal.start(graph="cycle:4")
    graph = state_graph(start, engine=engine, trace=True)
    steps, visits = setup_of(graph)["steps"], [visit for _, visit in graph.trace]
    assert len(steps) == sum(2 if visit.depth else 1 for visit in visits)
    cuts = [step for step in steps if step["cards"][0]["kind"] == "pruned"]
    assert len(cuts) == sum(0 < len(v.cut) < len([*v.state.moves()]) for v in visits)
    for step in cuts:
        reason = re.fullmatch("✂ (.*) ≥ β = (.*)", step["cards"][0]["footer"].replace("−", "-"))
        assert int(reason[1]) >= int(reason[2])
    for step, following in pairwise(steps):
        if len(following["trail"]) > len(step["trail"]):
            assert "value" not in step["cards"][0]


@pytest.mark.parametrize("engine", ["astar", "breadth-first", "bidirectional", "idastar"])
def test_each_step_of_a_puzzles_search_takes_the_first_of_its_frontier(engine, setup_of):
    start = sliding.start(start="4 3 2/1 5 0", estimate="misplaced")
    first, *steps, last = setup_of(state_graph(start, engine=engine, trace=True))["steps"]
    frontier = {entry["key"]: entry["rank"] for entry in first["added"]}
    for step in steps if frontier else ():
        same_side = [key for key in frontier if ("<" in key) == ("<" in step["taken"])]
        assert not same_side or step["taken"] == min(same_side, key=frontier.get)
        frontier.pop(step["taken"], None)
        frontier |= {entry["key"]: entry["rank"] for entry in step["added"]}
    assert bool(frontier) == (engine != "idastar")
    assert last["text"].startswith("This is a goal")
    if engine != "bidirectional":
        assert len(last["trail"]) == solve(start, engine=engine).length + 1
