"""The page that `ss dot -o space.html` writes, in real browsers."""

import re
import shlex
import sys
from contextlib import ExitStack
from functools import cache
from random import Random

import pytest
from browsers import DESKTOP, PHONE, chromium, firefox, move, tab
from helpers import ROOT

from cli.main import run
from games import edge_removal
from games.graphs import Graph
from statespace import Look, Source, solve, state_graph
from statespace.export.page import offline

EXAMPLES = shlex.quote(str(ROOT / "docs/examples"))
TOYS = shlex.quote(str(ROOT / "tests/toys.py"))
EXAMPLE = f"edge-removal {EXAMPLES}/graph.txt"
TIC_TAC_TOE = f"{EXAMPLES}/tic_tac_toe.py"
KALAH = f"{EXAMPLES}/kalah.py"
TILES = "sliding --start '4 1 3/2 0 5'"
HOSTILE = ['<b>"&\\', "</script><!--", "$script{move}"]


@pytest.fixture(scope="module", autouse=True)
def own_packages():
    """Loading a game from tests/ gives these names to its neighbours. Later tests need ours."""
    ours = {name: sys.modules[name] for name in ("cli", "games")}
    yield
    sys.modules.update(ours)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """The address of the page for a command's options, or for a graph and a look."""

    @cache
    def address(what, look=None):
        path = tmp_path_factory.mktemp("page") / "space.html"
        if isinstance(what, str):
            assert run(["dot", *shlex.split(what), "-o", str(path)]) == 0
        else:
            what.save(path, look=look)
        return path.as_uri()

    return address


@pytest.fixture
def show(browser, drawn):
    with ExitStack() as tabs:
        yield lambda what, device=DESKTOP, link="", look=None: tabs.enter_context(
            tab(browser, drawn(what, look) + link, device)
        )


def said(page, *names):
    return " ".join(page.text_content(f"#{name}") for name in names)


def walk(page):
    return page.locator("#walk button").all_text_contents()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def is_on_map(page, locator):
    box, frame = locator.bounding_box(), page.locator("#map").bounding_box()
    return all(
        frame[start] <= box[start] and box[start] + box[size] <= frame[start] + frame[size]
        for start, size in [("x", "width"), ("y", "height")]
    )


def family(page):
    """The current card, and those that its moves lead to."""
    arrows = page.locator("#replies .arrow").all()
    replies = [page.locator(f"#state-{arrow.get_attribute('data-to')}") for arrow in arrows]
    return [page.locator(".card.current"), *replies]


def test_it_says_who_wins_and_by_how_much_from_start_to_end(show):
    page = show(EXAMPLE)
    assert page.title() == said(page, "title") == "edge-removal · graph.txt"
    assert said(page, "verdict") == "Bea (the second player) wins by 2 points."
    assert page.locator(".current .value").bounding_box()["height"] > 12
    assert move(page, "(0,1)").inner_text().endswith("Bea wins by 2\nin 8 moves\n★ best")
    assert move(page, "(0,3)").inner_text().endswith("Bea wins by 6\nin 8 moves\n✗ gives away 4")
    press(page, *["ArrowRight"] * 8)
    assert said(page, "verdict") == "Bea (the second player) wins by 2 points: Abe 2, Bea 4."
    assert page.is_disabled("#next")


@pytest.mark.parametrize(
    "options",
    [
        f"{EXAMPLE} --after '(0,1) (1,2) (0,5)'",
        f"{EXAMPLE} --after '(0,3)' --lang nl",
        f"{TIC_TAC_TOE} --after '5 2 1 9'",
        "sliding --start '3 2/0 1'",
        TOYS,
        f"{TOYS} --toy wager",
        f"{TOYS} --toy stairs",
    ],
    ids=["after", "dutch", "plain win", "route", "costs", "chance", "expected cost"],
)
def test_the_verdict_is_that_of_solve(show, ss, options):
    verdict = ss(f"solve {options}").out.splitlines()[0]
    assert said(show(options), "verdict") == re.sub(":.*", ".", verdict)  # less the line's totals


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_large_map_opens_readable_on_the_start_and_its_replies(show, device):
    page = show(TIC_TAC_TOE, device)
    assert page.locator(".move svg").count() == 9
    assert page.locator(".card").count() == 765
    assert len(family(page)) == 4
    for card in family(page):
        assert is_on_map(page, card)
        assert card.locator(".number").bounding_box()["height"] > 10
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]


def test_the_map_follows_and_keeps_the_replies_together(show):
    page = show(TIC_TAC_TOE)
    for cell in "9", "2", "4", "6", "7", "8":
        move(page, cell).click()
        assert is_on_map(page, page.locator(".card.current"))
    assert len(family(page)) == 4
    assert all(is_on_map(page, card) for card in family(page))


def test_a_typed_board_is_found_among_360(show):
    page = show(TILES)
    press(page, "/")
    page.keyboard.type("345 012")
    press(page, "Enter")
    assert said(page, "text") == page.text_content(".current title") == "3 4 5/0 1 2"
    assert is_on_map(page, page.locator(".current"))
    page.fill("#search", "9 9 9")
    assert said(page, "matches") == "No such position or move on this page."
    page.fill("#search", "#0")
    page.click("#matches button")
    assert said(page, "text") == "4 1 3/2 0 5"
    page.fill("#search", "1 3")
    press(page, "Enter")
    assert walk(page) == ["1", "3"]


def test_a_mistake_is_priced_and_a_click_on_the_marked_state_changes_nothing(show):
    page = show(EXAMPLE)
    for edge in "(0,1)", "(2,4)":
        move(page, edge).click()
    before = said(page, "verdict", "status", "mistake", "text"), walk(page)
    assert said(page, "verdict") == "Abe (the first player) wins by 2 points."
    assert said(page, "mistake") == "Bea's move (2,4) gave away 4 points. Better was (1,2)."
    page.click(".card.current")
    assert (said(page, "verdict", "status", "mistake", "text"), walk(page)) == before


def test_a_mistake_in_a_game_without_points_changes_the_result(show):
    page = show(TIC_TAC_TOE, link="#moves=4.1")
    assert said(page, "mistake") == "O's move 2 turned a draw into a loss. Better was 1."


def test_the_payoff_counts_at_the_end_of_kalah(show):
    page = show(KALAH)
    while page.is_enabled("#next"):
        page.click("#next")
    assert said(page, "verdict") == "South (the first player) wins by 4 points: South 8, North 4."


def test_a_click_on_a_successor_or_an_arrow_plays_the_move(show):
    page = show("edge-removal --graph cycle:3")
    page.click("#state-1")
    page.click("#replies text")
    assert said(page, "status").endswith("Score: Abe 0, Bea 1. Bea to move.")
    page.click("#back")
    assert said(page, "status").endswith("Score: Abe 0, Bea 0. Bea to move.")
    page.mouse.click(*middle(page.locator("#arrows [data-from='2']")))  # further down the map
    assert said(page, "verdict").endswith("Abe 0, Bea 3.")
    assert len(walk(page)) == 3


def test_costs_are_not_counted_as_moves(show):
    page = show(TOYS)
    assert said(page, "verdict") == "The cheapest route costs 15, in 3 moves."
    move(page, "X").click()
    assert said(page, "mistake") == "After the move X, no goal can be reached. Better was B."
    page.click("#back")
    move(page, "D").click()
    assert said(page, "verdict") == "Solved at a cost of 20, in 1 move."
    assert said(page, "mistake") == "The move D made the route cost 5 more. Better was B."


def test_chance_shows_its_odds_and_a_roll_is_no_mistake(show):
    page = show(f"{TOYS} --toy wager")
    assert page.locator(".outcome").all_text_contents() == ["Abe wins 50%", "Abe wins 16.67%"]
    move(page, "die").click()
    assert "lowered the chance of winning from 50% to 16.67%" in said(page, "mistake")
    assert page.locator(".effects").all_text_contents() == ["odds 1/6", "odds 5/6"]
    assert page.locator(".chance.current").count() == 1
    page.click("#next:text('Roll')")
    assert said(page, "preface", "mistake") == "The game is over "


def test_a_repetition_is_named_and_going_round_is_not_best(show):
    page = show(f"{TOYS} --toy ring")
    assert page.locator(".grade").all_text_contents() == ["○ slower", "★ best"]
    move(page, "wait").click()
    assert said(page, "remarks") == ""
    move(page, "back").click()
    assert said(page, "remarks") == "This position has occurred before, at the start."


def test_the_walk_stays_on_the_readers_own_board(show):
    page, random = show(EXAMPLE), Random(1)
    for _ in range(3):
        state = edge_removal.start(Source.read(ROOT / "docs/examples/graph.txt"))
        while moves := list(state.moves()):
            assert page.locator(".move b").all_text_contents() == list(map(str, moves))
            move(page, str(edge := random.choice(moves))).dispatch_event("click")
            state = state.apply(edge)
            assert said(page, "text") == page.text_content(".current title") == str(state)
        press(page, "Home")


def test_a_board_that_has_to_be_turned_says_so(show, monkeypatch):
    monkeypatch.setattr(offline, "MOST_BOARDS", 12)
    page = show("edge-removal --graph complete:4")
    move(page, "(2,3)").click()
    assert "turned or renumbered" in said(page, "remarks")
    assert page.locator(".move").count() == 5


def test_a_link_leads_to_the_same_position_and_the_browser_can_go_back(show):
    page = show(EXAMPLE)
    for edge in "(3,5)", "(0,5)":
        move(page, edge).click()
    other = show(EXAMPLE, link="#" + page.url.partition("#")[2])
    assert said(other, "text", "status", "mistake") == said(page, "text", "status", "mistake")
    page.go_back()
    page.wait_for_function("() => document.querySelectorAll('#walk button').length === 1")
    assert walk(show(EXAMPLE, link="#from=x&moves=0.99.0")) == ["Abe(0,1)"]


def test_components_are_listed(show):
    page = show("sliding --grid 2x2 --components")
    names = page.locator("#components option").all_text_contents()
    assert names == ["Component 1: 12 states, with a goal", "Component 2: 12 states"]
    page.select_option("#components", index=1)
    assert said(page, "verdict").startswith("Unreachable")
    assert is_on_map(page, page.locator("#state-12.current"))


def test_a_cut_off_graph_claims_no_more_than_it_proves(show):
    page = show(f"{TOYS} --max-depth 1")
    assert said(page, "verdict") == "A route, not proved cheapest, costs 20, in 1 move."
    assert said(page, "next") == "Best so far →"
    move(page, "B").click()
    assert said(page, "verdict", "remarks") == "Not solved. Its moves are not in this drawing."


def test_the_keyboard_alone_will_do(show):
    page = show(TILES)
    press(page, "ArrowDown", "ArrowDown", "Enter")
    assert len(walk(page)) == 1
    assert page.locator(".move:focus").count() == 1  # the keyboard keeps its place
    press(page, "ArrowLeft", "ArrowRight", "ArrowRight")
    assert said(page, "verdict", "status") == "The shortest route takes 12 moves. So far: 2 moves."
    press(page, "v")
    assert "★" not in page.inner_text("body")
    assert page.locator(".best, .worse, .outcome").count() == 0
    press(page, "Home", "f")
    assert is_on_map(page, page.locator("#state-359"))
    press(page, "h")
    width = page.locator(".current").bounding_box()["width"]
    press(page, "+")
    assert page.locator(".current").bounding_box()["width"] > 1.3 * width
    while not page.locator("#map:focus").count():
        press(page, "Tab")
    x, _ = middle(page.locator(".current"))
    press(page, "ArrowRight")
    assert middle(page.locator(".current"))[0] < x - 100
    assert said(page, "text") == "4 1 3/2 0 5"


def test_the_mouse_pans_and_zooms_and_a_drag_is_no_click(show):
    page = show(TILES)
    card = page.locator("#state-1")
    width, (x, y) = card.bounding_box()["width"], map(round, middle(card))
    page.mouse.move(x, y)
    page.mouse.wheel(0, -300)
    now = "document.getElementById('state-1').getBoundingClientRect().width"
    page.wait_for_function(f"() => {now} > {1.5 * width}")
    page.mouse.down()
    page.mouse.move(x + 90, y + 40, steps=3)
    page.mouse.up()
    assert middle(card) == pytest.approx((x + 90, y + 40), abs=3)
    assert walk(page) == []


def test_fingers_tap_and_pinch(show):
    page = show(TILES, PHONE)
    move(page, "1").tap()
    family(page)[1].tap()
    assert len(walk(page)) == 2
    card, link = page.locator(".current"), page.url
    width, (x, y) = card.bounding_box()["width"], middle(card)
    screen = page.context.new_cdp_session(page)
    for kind, apart in [("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0)]:
        fingers = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1) if apart]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert card.bounding_box()["width"] == pytest.approx(2 * width, rel=0.05)
    assert middle(card) == pytest.approx((x, y), abs=3)
    assert page.url == link


def test_the_computer_can_take_a_side(show):
    page = show(TIC_TAC_TOE)
    page.select_option("#side", label="O")
    page.wait_for_selector("#walk button")
    assert said(page, "status") == "O to move."


def test_it_steps_through_alpha_beta(show):
    start = edge_removal.start(graph="complete:4")
    trace = solve(start, engine="alpha-beta", trace=True).trace
    page = show("edge-removal --graph complete:4 --engine alpha-beta --trace")
    assert page.locator(".card:not(.unsearched)").count() == len({step.state for step in trace})
    assert any(step.cut for step in trace[:12])
    for number, step in enumerate(trace[:12], 1):
        press(page, "]")
        assert said(page, "step", "text") == f"Step {number} of {len(trace)} {step.state}"
        assert len(walk(page)) == step.depth
        figures = [
            text.replace("−", "-").replace("∞", "inf")
            for text in page.locator("dd").all_text_contents()
        ]
        assert list(map(float, figures)) == [step.alpha, step.beta, step.value]
        assert said(page, "cut").removeprefix("Cut off: ") == ", ".join(map(str, step.cut))
        searched = {earlier.state for earlier in trace[:number]}
        assert page.locator(".card:not(.unsearched)").count() == len(searched)


def test_it_steps_through_a_star_in_a_space_too_large_to_draw(show):
    page = show("sliding --start '1 2 5/3 4 0/6 7 8' --engine astar --trace")
    page.locator("#slider").fill("2")
    assert page.inner_text("#figures").split() == ["g", "1", "h", "2", "f", "3", "frontier", "2"]
    assert page.locator(".waiting").count() == 2


def test_users_text_stays_text(show):
    start = edge_removal.MatrixState.of(Graph(3, [(0, 1), (1, 2)], tuple(HOSTILE)))
    look = Look(players=(HOSTILE[0], HOSTILE[2]), title="</title>" + HOSTILE[1])
    page = show(state_graph(start), look=look)
    for name in HOSTILE:
        assert name in said(page, "text")
        assert name in said(page, "board")
        assert name in said(page, "moves")
    assert said(page, "verdict").startswith(f"{HOSTILE[0]} (the first player)")
    assert page.title() == said(page, "title") == look.title
    assert page.locator("script").count() == 2
    assert page.locator("b").count() == 3  # the two moves' names, and the trace's step


def test_firefox_plays_a_move(drawn, tmp_path):
    address = drawn(EXAMPLE)
    with firefox(tmp_path / "profile") as command:
        command("NewSession")
        command("Navigate", url=address)
        button = command("FindElement", using="css selector", value=".move.worse")["value"]
        command("ElementClick", id=next(iter(button.values())))
        text = command("ExecuteScript", script="return document.body.innerText", args=[])["value"]
        drawn_cards = command("FindElements", using="css selector", value=".card svg circle")
    assert re.search(r"wins by 6 points.*gave away 4 points", text, re.DOTALL)
    assert drawn_cards
