"""The page that `ss dot -o space.html` writes, in real browsers."""

import re
import shlex
import sys
import time
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest
from browsers import DESKTOP, PHONE, cell, line, middle, move, on_screen, press, said, tab
from helpers import ROOT

from cli.main import run
from games import edge_removal, sliding
from games.graphs import Graph
from statespace import Look, Source, solve, state_graph
from statespace.export.page import graph_boards

EXAMPLES = shlex.quote(str(ROOT / "docs/examples"))
TOYS = shlex.quote(str(ROOT / "tests/toys.py"))
EXAMPLE = f"edge-removal {EXAMPLES}/graph.txt"
TIC_TAC_TOE = f"{EXAMPLES}/tic_tac_toe.py --engine minimax"
KALAH = f"{EXAMPLES}/kalah.py --engine minimax"
TILES = "sliding --start '4 1 3/2 0 5'"
WEB = ROOT / "statespace/export/web"
CHEAPEST = "The cheapest route costs 15, in 3 moves."
HOSTILE = ['<b>"&\\', "</script><!--", "$script{move}"]


class Tree(NamedTuple):
    """The two-ply tree of Russell and Norvig's figure for alpha-beta."""

    name: str

    def moves(self):
        return {"A": "BCD", "B": (3, 12, 8), "C": (2, 4, 6), "D": (14, 5, 2)}.get(self.name, ())

    def apply(self, move):
        return Tree(move if self.name == "A" else f"{self.name}{move}")

    def score(self, move):
        return 0, False

    def payoff(self):
        return int(self.name[1:])


class Pick(NamedTuple):
    """Moves whose names differ little."""

    picked: object = None

    def moves(self):
        return [] if self.picked else [(1, 12), (11, 2), "go", "go on", "ab", "AB"]

    def apply(self, move):
        return Pick(move)

    def score(self, move):
        return 0, False


@pytest.fixture(scope="module", autouse=True)
def own_packages():
    """Loading a game from tests/ gives these names to its neighbours. Later tests need ours."""
    ours = {name: sys.modules[name] for name in ("cli", "games")}
    yield
    sys.modules.update(ours)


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

        def opened(what, device=DESKTOP, link="", look=None, **options):
            return tabs.enter_context(tab(browser, drawn(what, look) + link, device, **options))

        yield opened


def shown(page):
    """The text of the board that is shown."""
    return page.get_attribute("#board svg", "aria-label")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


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
    assert move(page, "(0,1)").text_content().endswith("Bea wins by 2 in 8 moves★ best")
    assert move(page, "(0,3)").text_content().endswith("Bea wins by 6 in 8 moves✗ gives away 4")
    assert sorted(set(texts(page, ".badge"))) == ["−6", "★−2"]
    press(page, *["ArrowRight"] * 8)
    assert said(page, "status") == "Bea (the second player) wins by 2 points: Abe 2, Bea 4."
    assert said(page, "summary") == "No move gave anything away."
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
    assert page.locator(".card").count() == 765
    assert len(family(page)) == 4
    for card in family(page):
        assert is_on_map(page, card)
        assert card.locator(".number").bounding_box()["height"] > 10
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]


def test_the_map_follows_and_keeps_the_replies_together(show):
    page = show(TIC_TAC_TOE)
    for name in "9", "2", "4", "6", "7", "8":
        move(page, name).click()
        assert is_on_map(page, page.locator(".card.current"))
    assert len(family(page)) == 4
    assert all(is_on_map(page, card) for card in family(page))


def test_the_whole_map_fills_its_frame_and_is_coloured_by_value(show):
    page = show(TIC_TAC_TOE)
    page.click("#fit")
    box, frame = page.locator("#cards").bounding_box(), page.locator("#map").bounding_box()
    assert box["width"] * box["height"] > 0.6 * frame["width"] * frame["height"]
    fills = (
        "cards => cards.map(c => [c.children[2].textContent, getComputedStyle(c.firstChild).fill])"
    )
    pairs = set(map(tuple, page.locator(".card").evaluate_all(fills)))
    assert len(pairs) == len(dict(pairs)) == len({fill for _, fill in pairs}) == 3


def test_a_typed_board_is_found_among_360_and_nobody_is_blamed_for_the_way(show):
    page = show(TILES)
    press(page, "/")
    page.keyboard.type("345 012")
    press(page, "Enter")
    assert shown(page) == page.text_content(".current title") == "3 4 5/0 1 2"
    assert is_on_map(page, page.locator(".current"))
    page.reload()
    assert (len(line(page)) > 5, "✗" in said(page, "line"), said(page, "mistakes")) == (1, 0, "")
    page.fill("#search", "9 9 9")
    assert said(page, "matches") == "No such position or move on this page."
    page.fill("#search", "#0")
    page.click("#matches button")
    assert shown(page) == "4 1 3/2 0 5"


@pytest.mark.parametrize("typed", ["(0,1) (1,2)", "(1,0) 2,1"])
def test_typed_moves_are_played_from_either_end_although_they_also_spell_a_board(show, typed):
    page = show(EXAMPLE)
    page.fill("#search", typed)
    press(page, "Enter")
    assert line(page) == ["(0,1)", "(1,2)"]


def test_a_typed_move_is_not_taken_for_one_that_is_spelled_much_like_it(show):
    page = show(state_graph(Pick(), engine="minimax"))
    for typed, meant in {"11,2": "(11, 2)", "1 12": "(1, 12)", "go on": "go on", "Ab": ""}.items():
        page.fill("#search", typed)
        offered = [text for text in texts(page, "#matches button") if text.startswith("Play")]
        assert offered == [f"Play {meant}"] * bool(meant)


def test_a_mistake_is_priced_and_a_click_on_the_marked_state_changes_nothing(show):
    page = show(EXAMPLE)
    for edge in "(0,1)", "(2,4)":
        move(page, edge).click()
    before = said(page, "verdict", "status", "mistakes"), shown(page), line(page)
    assert said(page, "verdict") == "Abe (the first player) wins by 2 points."
    mistake = "Move 2, (2,4) is removed by Bea, gives away 4 points; better was (1,2)."
    assert said(page, "mistakes") == mistake
    page.click(".card.current")
    assert (said(page, "verdict", "status", "mistakes"), shown(page), line(page)) == before


def test_a_game_ends_with_its_review_and_a_mistake_leads_to_its_position(show):
    page = show(TIC_TAC_TOE, link="#moves=4.1.0.0.4&values=0")
    assert said(page, "status", "verdict") == "X (the first player) wins."
    assert texts(page, "#mistakes button") == [
        "Move 2, O plays 2, turns a draw into a loss; better was 1."
    ]
    page.click("#mistakes button")
    assert (shown(page), said(page, "message")) == (".../.X./...", "Hint: 1.")
    assert len(line(page)) == 5


def test_kalah_keeps_its_point_of_view_and_the_payoff_counts_at_the_end(show):
    page = show(KALAH)
    move(page, "3").click()
    assert said(page, "status") == "North to move."
    assert texts(page, "#marks text")[:7] == ["2", "2", "3", "0", "1", "2", "2"]  # row by row
    press(page, "Home")
    while page.is_enabled("#next"):
        page.click("#next")
    assert said(page, "status") == "South (the first player) wins by 4 points: South 8, North 4."


def test_each_box_is_its_takers_whichever_way_play_went(show):
    page = show("boxes --size 1x2")
    for lines, owner in [("a1-b1 a1-a2 a2-b2 b1-b2", "B"), ("a1-b1 a1-a2 a2-b2 c1-c2 b1-b2", "A")]:
        for name in lines.split():
            move(page, name).click()
        assert texts(page, "#marks text[font-weight]") == [owner]
        assert f"| {owner} |" in page.text_content(".current title")
        press(page, "Home")


def test_a_click_on_a_successor_or_an_arrow_plays_the_move(show):
    page = show("edge-removal --graph cycle:3")
    page.click("#state-1")
    page.click("#replies text")
    assert (texts(page, ".player b"), said(page, "status")) == (["0", "1"], "Bea to move.")
    page.click("#undo")
    assert (texts(page, ".player b"), said(page, "status")) == (["0", "0"], "Bea to move.")
    page.mouse.click(*middle(page.locator("#arrows [data-from='2']")))  # further down the map
    assert said(page, "status").endswith("Abe 0, Bea 3.")
    assert len(line(page)) == 3


def test_costs_are_counted_and_compared_with_the_optimum(show):
    page = show(TOYS)
    assert (said(page, "verdict"), said(page, "goal")) == (CHEAPEST, "GoalD")
    assert texts(page, "#choices button") == ["B ★", "D +5", "X ✗"]  # they have no place
    page.click("#choices :text('X')")
    assert said(page, "mistakes") == "Move 1, X, puts the goal out of reach; better was B."
    assert said(page, "status") == "Moves: 1. Cost: 1. No move is left."
    page.click("#undo")
    move(page, "D").click()
    assert said(page, "status", "message") == f"Solved in 1 move. Cost: 20. {CHEAPEST}"
    assert said(page, "mistakes") == "Move 1, D, adds 5 to the cost; better was B."
    press(page, "Home", "n", "n", "n")
    assert said(page, "status", "message").endswith("Cost: 15. That is the cheapest route.")


def test_dice_roll_by_themselves_and_cards_and_panel_have_one_scale(show):
    page = show(f"{TOYS} --toy wager", has_own_clock=True)
    assert texts(page, ".outcome") == ["Abe wins 50%", "Abe wins 16.67%"]
    assert texts(page, ".card .value")[:3] == ["50%", "50%", "16.7%"]
    move(page, "die").click()
    assert "lowers the chance to win from 50% to 16.67%" in said(page, "mistakes")
    assert texts(page, ".effects") == ["odds 1/6", "odds 5/6"]
    move(page, "six").click(force=True)
    assert (line(page), page.is_visible("#die.rolling")) == (["die ✗"], True)
    page.clock.run_for(1000)
    assert line(page)[1:] == [said(page, "die")]
    assert len(texts(page, "#mistakes button")) == 1


def test_a_repetition_is_named_and_going_round_is_not_best(show):
    page = show(f"{TOYS} --toy ring")
    assert texts(page, ".remark") == ["○ slower", "★ best"]
    move(page, "wait").click()
    assert said(page, "remarks") == ""
    move(page, "back").click()
    assert said(page, "remarks") == "This position has occurred before, at the start."


def test_play_stays_on_the_readers_own_board(show):
    page, random = show(EXAMPLE), Random(1)
    for _ in range(2):
        state = edge_removal.start(Source.read(ROOT / "docs/examples/graph.txt"))
        while moves := list(state.moves()):
            assert texts(page, ".move b") == list(map(str, moves))
            move(page, str(edge := random.choice(moves))).dispatch_event("click")
            state = state.apply(edge)
            assert shown(page) == page.text_content(".current title") == str(state)
        press(page, "Home")


def test_a_board_that_has_to_be_turned_says_so(show, monkeypatch):
    monkeypatch.setattr(graph_boards, "MOST_BOARDS", 12)
    page = show("edge-removal --graph complete:4")
    move(page, "(2,3)").click()
    assert "goes on from one that plays the same" in said(page, "remarks")
    assert page.locator(".move").count() == 5


def test_a_link_leads_to_the_same_position_and_a_wrong_one_as_far_as_it_can(show):
    page = show(EXAMPLE)
    for edge in "(3,5)", "(0,5)":
        move(page, edge).click()
    other = show(EXAMPLE, link="#" + page.url.partition("#")[2])
    assert said(other, "stage", "panel") == said(page, "stage", "panel")
    assert line(show(EXAMPLE, link="#from=x&moves=0.99.0&at=7&computer=z")) == ["(0,1)"]


def test_components_are_listed_and_named_on_the_map(show):
    page = show("sliding --grid 2x2 --components")
    names = ["Component 1: 12 states, with a goal", "Component 2: 12 states"]
    assert texts(page, "#components option") == names
    assert " ".join(texts(page, "#titles text")) == " ".join(names)
    page.select_option("#components", index=1)
    assert said(page, "verdict").startswith("Unreachable")
    assert is_on_map(page, page.locator("#state-12.current"))


def test_a_cut_off_graph_claims_no_more_than_it_proves(show):
    page = show(f"{TOYS} --max-depth 1")
    assert said(page, "verdict") == "A route, not proved cheapest, costs 20, in 1 move."
    assert said(page, "next") == "Best so far"
    move(page, "B").click()
    assert said(page, "verdict", "remarks") == "Not solved. Its moves are not in this drawing."


def test_a_worksheet_holds_no_answer(show):
    page = show(f"{EXAMPLE} --blank", link="#values=1&computer=0")
    press(page, "v", "?", "n")
    assert said(page, "verdict", "message", "line") == ""
    assert (page.is_visible("#values"), page.is_enabled("#next")) == (False, False)
    assert '"report' not in said(page, "setup")


def test_the_keyboard_alone_will_do(show):
    page = show(TIC_TAC_TOE)
    press(page, "ArrowDown", "ArrowDown")
    assert page.locator("#paint .pointed").count() == 1
    press(page, "Enter")
    assert line(page) == ["2"]
    assert page.locator(".move:focus").count() == 1  # the keyboard keeps its place
    press(page, "ArrowLeft", "ArrowRight", "ArrowRight", "v")
    assert len(line(page)) == 2
    assert "★" not in page.inner_text("body")
    assert page.locator(".best, .worse, .badge").count() == 0
    press(page, "Home", "f")
    assert is_on_map(page, page.locator("#state-764"))
    press(page, "h")
    width = page.locator(".current").bounding_box()["width"]
    press(page, "+")
    assert page.locator(".current").bounding_box()["width"] > 1.3 * width
    page.focus("#fit")
    press(page, *["Shift+Tab"] * 3)
    x, _ = middle(page.locator(".current"))
    press(page, "ArrowRight")
    assert middle(page.locator(".current"))[0] < x - 100
    assert line(page) == []


def test_tiles_slide_by_arrow_key_click_and_drag_and_a_hint_plays_nothing(show):
    page = show(TILES, link="#values=0", motion="no-preference")
    press(page, "ArrowUp", "ArrowDown", "ArrowLeft")  # nothing lies below the blank
    assert shown(page) == "4 3 0/2 1 5"
    page.mouse.click(*cell(page, 0, 0))  # not beside the blank
    page.mouse.click(*cell(page, 2, 1))
    assert shown(page) == "4 3 5/2 1 0"
    for towards, result in [((0, 1), "4 3 5/2 1 0"), ((2, 1), "4 3 5/2 0 1")]:
        page.mouse.move(*cell(page, 1, 1))
        page.mouse.down()
        page.mouse.move(*cell(page, *towards), steps=3)
        page.mouse.up()
        assert shown(page) == result
    page.click("#next:text('Hint')")
    assert re.fullmatch(r"Moves: 4\. Hint: \d\.", said(page, "status", "message"))
    assert page.locator("#paint .arrow").count() == 1


def test_a_disc_moves_by_two_clicks_anywhere_on_its_pegs_or_by_a_drag(show):
    page = show(f"{EXAMPLES}/hanoi.py")
    a, b, c = (page.evaluate(on_screen(36 + 72 * peg, 8)) for peg in range(3))
    for peg in b, a, a:  # B is empty, and a second click lets go
        page.mouse.click(*peg)
    assert (line(page), page.locator(".picked").count()) == ([], 0)
    page.mouse.click(*a)
    assert page.locator("#paint .target").count() == 2
    page.mouse.click(*c)
    for target in c, b:  # the larger disc may not go on the smaller
        page.mouse.move(*a)
        page.mouse.down()
        page.mouse.move(*target, steps=3)
        page.mouse.up()
    assert line(page) == ["AC", "AB"]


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
    assert line(page) == []


def test_fingers_tap_and_pinch(show):
    page = show(TILES, PHONE)
    move(page, "1").tap()
    family(page)[1].tap()
    assert len(line(page)) == 2
    card, link = page.locator(".current"), page.url
    width, (x, y) = card.bounding_box()["width"], middle(card)
    screen = page.context.new_cdp_session(page)
    for kind, apart in [("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0)]:
        fingers = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1) if apart]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert card.bounding_box()["width"] == pytest.approx(2 * width, rel=0.05)
    assert middle(card) == pytest.approx((x, y), abs=3)
    assert page.url == link


def test_the_board_is_large_and_stays_in_view_on_a_phone(show):
    page = show(TIC_TAC_TOE, PHONE)
    page.locator("#fit").scroll_into_view_if_needed()
    assert page.evaluate("scrollY") > 300
    for part in "#marks", "#status", "#undo":
        x, y = middle(page.locator(part))
        assert page.evaluate(f"!!document.elementFromPoint({x}, {y}).closest('#stage')")
    assert page.locator("#marks").bounding_box()["width"] > 180


def test_the_state_machine_keeps_its_promises_under_random_actions(browser):
    page = browser.new_page()
    sources = (WEB / "game.js", Path(__file__).with_name("random_actions.js"))
    script = "".join(source.read_text("utf-8") for source in sources).replace("export ", "")
    taken = page.evaluate(f"async () => {{ {script}; return tryRandomActions(200, 150); }}")
    page.close()
    kinds = "person computer chance undo restart resume seat look jump"
    assert taken.keys() == {*kinds.split()}
    assert min(taken.values()) > 100


def test_the_computer_never_falls_silent_and_never_takes_the_persons_turn(show):
    page = show(f"{TIC_TAC_TOE} --after '5 1'", link="#values=0&computer=1", has_own_clock=True)
    random = Random(1)
    page.keyboard.press("m")

    def settled():
        """The line, once the computer has had its time."""
        page.clock.run_for(2000)
        assert page.get_attribute("body", "data-turn") in ("person", "over")
        assert page.input_value("#side") == "1"
        return [name.removesuffix(" ✗") for name in line(page)]

    for action in random.choices(["click", "double", "u", "Home", "reload", "hasty"], k=20):
        before, free = settled(), page.locator("#reach .outline")
        if action in ("u", "Home"):
            press(page, action)
            own_last_move = max(len(before) - 1, 0) // 2 * 2
            assert settled() == before[: own_last_move if action == "u" else 0]
        elif action == "reload":
            page.reload()
            assert settled() == before
        elif free.count():
            page.mouse.click(*middle(free.first), click_count=1 + (action == "double"))
            if action == "hasty":
                page.mouse.click(*cell(page, 2, 2))
                press(page, "n", "ArrowDown", "Enter")
            assert len(line(page)) == len(before) + 1
    settled()
    entries = page.evaluate("history.length")
    while page.url != "about:blank":  # Back leads out, whatever the computer does on the way
        settled()
        page.go_back()
        entries -= 1
    assert entries == 1


def test_a_double_click_makes_one_move_between_two_people(show):
    page = show(f"{EXAMPLES}/connect_four.py --columns 3 --rows 3 --engine minimax")
    page.mouse.dblclick(*cell(page, 0, 0, pitch=26))  # at the top of the column
    assert shown(page) == ".../.../X.."


def test_a_double_tap_makes_one_move_and_two_slow_taps_make_two(show):
    page = show(f"{EXAMPLES}/connect_four.py --columns 3 --rows 3 --engine minimax", PHONE)
    screen, (x, y) = page.context.new_cdp_session(page), cell(page, 0, 0, pitch=26)
    began = time.time()  # the taps bring their own times, so a busy machine changes nothing
    for seconds, result in [(0, ".../.../X.."), (0.15, ".../.../X.."), (0.9, ".../O../X..")]:
        for kind, fingers in ("touchStart", [{"x": x, "y": y}]), ("touchEnd", []):
            at = began + seconds + 0.05 * (not fingers)
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers, "timestamp": at}
            )
        page.evaluate("new Promise(requestAnimationFrame)")
        assert shown(page) == result


def test_a_badge_hides_no_number_in_a_column(show):
    page = show(f"{EXAMPLES}/jugs.py --after 'fill-3 fill-5'")
    badges, labels = (
        [element.bounding_box() for element in page.locator(kind).all()]
        for kind in (".badge text", "#marks :text-matches('^[0-9]$')")
    )

    def overlap(one, other):
        sides = ("x", "width"), ("y", "height")
        return all(-other[size] < other[at] - one[at] < one[size] for at, size in sides)

    assert len(badges) >= 2 and len(labels) >= 8
    assert not any(overlap(badge, label) for badge in badges for label in labels)


def test_alpha_beta_goes_down_and_up_and_shows_no_value_before_its_time(show):
    page = show(state_graph(Tree("A"), engine="alpha-beta", trace=True), link="#step=10")
    assert said(page, "status", "message").startswith("Step 10 of 21 Down by C.")
    assert (shown(page), texts(page, "#figures dd")) == ("C", ["−∞", "−3"])
    assert texts(page, "#state-0 .value, #state-2 .value") == ["", ""]
    assert page.get_attribute("#cut", "d") == ""
    press(page, "ArrowRight", "ArrowRight")
    assert said(page, "message").endswith("−2 ≥ β = −3, so this cuts off 4, 6.")
    assert texts(page, ".current > text") == ["6", "≥ −2", "✂ −2 ≥ β = −3"]
    assert texts(page, ".outcome") == ["worth −2", "cut off", "cut off"]
    assert page.get_attribute("#cut", "d").count("M") == 2
    page.wait_for_url("**#step=12")
    press(page, "End")
    assert (texts(page, ".current .value"), texts(page, "#glossary dt")[1:3]) == (["+3"], [*"αβ"])
    assert page.locator(".unsearched").count() == 2
    assert not re.search("★|✗|better|best move", page.inner_text("body"), re.IGNORECASE)


def test_a_star_shows_its_whole_frontier_in_order_and_why_the_next_is_next(show):
    start = sliding.start(start="3 2 5/6 1 8/7 4 0", estimate="none")
    trace = solve(start, engine="astar", trace=True).trace
    page = show("sliding --start '3 2 5/6 1 8/7 4 0' --estimate none --engine astar --trace")
    page.locator("#slider").fill("30")
    rows = page.locator("#frontier-rows svg").evaluate_all("all => all.map(one => one.ariaLabel)")
    assert len(rows) == page.locator(".card.waiting").count() > 8
    assert rows == [str(visit.state) for visit in trace[30 : 30 + len(rows)]]
    page = show("sliding --start '1 2 5/3 4 0/6 7 8' --engine astar --trace", link="#step=2")
    assert page.inner_text("#figures").split() == ["g", "1", "h", "2", "f", "3"]
    assert re.search(r"Next is #\d: its f = 3 is the least", said(page, "message"))
    assert texts(page, ".waiting .footer") == ["g 1  h 4  f 5"] * 2 + ["g 2  h 1  f 3"]


def test_users_text_stays_text(show):
    start = edge_removal.MatrixState.of(Graph(3, [(0, 1), (1, 2)], tuple(HOSTILE)))
    look = Look(players=(HOSTILE[0], HOSTILE[2]), title="</title>" + HOSTILE[1])
    page = show(state_graph(start), look=look)
    for name in HOSTILE:
        assert name in shown(page)
        assert name in said(page, "marks")
        assert name in said(page, "moves")
    assert said(page, "verdict").startswith(f"{HOSTILE[0]} (the first player)")
    assert page.title() == said(page, "title") == look.title
    assert page.locator("script").count() == 2
    assert page.locator("b").count() == 4  # the two moves' names, and the two scores
