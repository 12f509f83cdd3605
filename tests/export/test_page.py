"""The page that `ss dot -o space.html` writes, in real Chromium."""

import os
import shutil

import pytest

from games import edge_removal, sliding
from games.graphs import Graph
from statespace import state_graph

HOSTILE = ['<b>"&\\', "</script><!--", "{{model}}"]
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (program := next(found, None)):
        pytest.skip("Chromium is not on PATH")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=OFFLINE, chromium_sandbox=not is_root
        )


@pytest.fixture
def show(browser, tmp_path):
    """Open the page for a state graph. It must raise no error, and fetch nothing."""
    page, path = browser.new_page(), tmp_path / "space.html"
    problems, fetched = [], []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: fetched.append(request.url))

    def open_page(graph):
        graph.save(path)
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert (problems, fetched) == ([], [path.as_uri()])


def ring():
    return state_graph(sliding.start(start="3 2/0 1"))


def box(page, number):
    return page.locator(f"#state-{number}").bounding_box()


def middle(page, number):
    place = box(page, number)
    return place["x"] + place["width"] / 2, place["y"] + place["height"] / 2


def test_a_click_shows_a_states_value_and_moves(show):
    graph = state_graph(edge_removal.start(graph="complete:4"))
    page = show(graph)
    for number, node in enumerate(graph.nodes):
        page.mouse.click(*middle(page, number))
        assert page.inner_text("#text") == str(node.state)
        assert int(page.inner_text("#value").split()[1]) == node.value
        arrows = [arrow for arrow in graph.arrows if arrow.source == number]
        assert page.locator("#moves button").count() == len(arrows)
        assert page.locator("#moves .best").count() == sum(arrow.best for arrow in arrows)
        marker, state = page.locator("#marker").bounding_box(), box(page, number)
        assert 0 < state["x"] - marker["x"] < 20
        assert 0 < state["y"] - marker["y"] < 20


def test_the_best_line_keeps_the_turn_and_the_score(show):
    page = show(state_graph(edge_removal.start(graph="cycle:3")))
    assert page.inner_text("#value") == "Value -3 for Abe, to move."
    page.click("#next")
    page.click("#next")
    assert page.inner_text("#value") == "Value +2 for Bea, to move."
    page.click("#next")
    assert page.inner_text("#progress") == "Score: Abe 0, Bea 3."
    assert page.is_disabled("#next")
    page.click("#back")
    assert page.inner_text("#progress") == "Score: Abe 0, Bea 1."


def test_keys_walk_the_shortest_route(show):
    graph = ring()
    page = show(graph)
    for steps, number in enumerate(graph.line[1:], 1):
        page.keyboard.press("ArrowRight")
        assert page.inner_text("#name") == f"State {number}"
        assert page.locator(".followed").count() == steps
    assert page.inner_text("#value") == "This is a goal."
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#value") == "1 move to the goal."
    page.keyboard.press("Home")
    assert page.inner_text("#name") == "State 0 (start)"


def test_a_click_on_a_move_follows_it(show):
    page = show(ring())
    page.click("#moves button:not(.best)")
    assert page.inner_text("#value") == "6 moves to the goal."
    page.click("#moves button:has-text('to state 0')")  # back along a two-way line
    assert page.inner_text("#progress") == "2 moves from state 0."
    assert page.locator(".followed").count() == 1


def test_pan_zoom_and_fit(show):
    page = show(ring())
    fitted, (x, y) = box(page, 3), map(round, middle(page, 3))
    page.mouse.move(x, y)
    page.mouse.wheel(0, -300)
    width = "document.getElementById('state-3').getBoundingClientRect().width"
    page.wait_for_function(f"() => {width} > {1.5 * fitted['width']}")
    assert middle(page, 3) == pytest.approx((x, y), abs=2)
    page.mouse.down()
    page.mouse.move(x + 90, y + 40, steps=3)
    page.mouse.up()
    assert middle(page, 3) == pytest.approx((x + 90, y + 40), abs=2)
    assert page.inner_text("#name") == "State 0 (start)"  # a drag is not a click
    page.click("#fit")
    assert box(page, 3) == pytest.approx(fitted, abs=1)
    page.click("#zoom-out")
    assert box(page, 3)["width"] < 0.9 * fitted["width"]


def test_a_step_brings_the_state_into_view(show):
    graph = ring()
    page = show(graph)
    for _ in range(4):
        page.click("#zoom-in")
    for number in graph.line[1:]:
        page.click("#next")
        assert 0 < middle(page, number)[1] < page.viewport_size["height"]


def test_a_state_at_the_edge_of_the_drawing_is_not_the_end(show):
    page = show(state_graph(edge_removal.start(graph="cycle:3"), max_depth=1))
    page.click("#next")
    assert page.inner_text("#note") == "Its moves are not drawn."


def test_names_stay_text(show):
    start = edge_removal.MatrixState.of(Graph(3, [(0, 1), (1, 2)], tuple(HOSTILE)))
    page = show(state_graph(start))
    for name in HOSTILE:
        assert name in page.inner_text("#text")
        assert name in page.inner_text("#moves")
    assert page.locator("b").count() == 0
