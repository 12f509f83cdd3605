"""`ss play --web`: the page with a solver behind it."""

import re
import shlex
import signal
import socket
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from browsers import line, move, press, said, tab
from helpers import PATIENCE, ROOT
from playwright.sync_api import expect

from cli.verbs.play.web.server import PageServer

EXAMPLES = shlex.quote(str(ROOT / "docs/examples"))
TIC_TAC_TOE = f"{EXAMPLES}/tic_tac_toe.py"


@pytest.fixture
def serve(spawn):
    """Start the command, and return it with the address that it prints."""

    def start(options):
        process = spawn(f"play {options} --web")
        found = re.search(r"http://\S+", process.stdout.readline())
        assert found, process.stderr.read()
        return process, found[0]

    return start


@pytest.fixture
def play(browser, serve):
    with ExitStack() as tabs:
        yield lambda options, link="": tabs.enter_context(tab(browser, serve(options)[1] + link))


def status(address, method, path, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=PATIENCE)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as response:
        return response.status


def held_back(page, name):
    """Play a move, and stop the two requests that follow: for the moves, and for a value."""
    held = []
    page.route("**/*", lambda route: held.append(route) if len(held) < 2 else route.continue_())
    move(page, name).click()
    for _ in range(int(50 * PATIENCE)):
        if len(held) < 2:
            page.wait_for_timeout(20)
    return sorted(held, key=lambda route: "/moves/" not in route.request.url)


def test_the_verdict_is_hidden_until_it_is_asked_for_and_the_computer_always_replies(play):
    page = play(f"{TIC_TAC_TOE} --as O --engine minimax")
    moves = page.locator("#line button")
    expect(moves).to_have_text(["1"])
    for undo in "#undo", "#restart":
        page.click("body[data-turn=person] .move:has-text('2')")
        expect(moves).to_have_count(3)
        assert said(page, "verdict", "mistakes") == ""
        page.click(undo)
        expect(moves).to_have_text(["1"])
    assert not page.is_visible("#map")
    page.check("#values")
    expect(page.locator("#verdict")).to_have_text("The game is a draw.")
    expect(page.locator("#paint .badge.bad")).to_have_count(7)
    expect(page.locator(".move.best b")).to_have_text(["5"])
    page.click("#toggle-map")
    expect(page.locator(".current .value")).to_have_text("draw")
    page.select_option("#side", label="X")
    expect(moves).to_have_text(["1", "5"])
    page.reload()
    page.wait_for_selector("body[data-turn=person]")
    assert (line(page), page.input_value("#side")) == (["1", "5"], "1")


def test_a_game_ends_with_the_review_of_the_terminal(play, ss):
    page = play("edge-removal --graph cycle:4 --after 0,1 --as both", "#moves=2.0.0")
    expect(page.locator("#summary")).to_have_text("Choose a mistake to see its position.")
    typed = "\n".join(name.removesuffix(" ✗") for name in line(page))
    played = ss("play edge-removal --graph cycle:4 --after 0,1 --as both", stdin=typed).out
    assert page.locator("#mistakes button").all_text_contents() == re.findall("Move .*", played)


def test_the_page_says_that_the_computer_is_thinking_until_it_has_its_move(play):
    page = play("edge-removal --graph cycle:4 --engine minimax")
    held = held_back(page, "(0,1)")
    expect(page.locator("#message")).to_have_text("(0,1) is removed by Abe · Thinking…")
    for route in held:
        route.continue_()
    page.wait_for_selector("body[data-turn=over]")
    assert "Thinking" not in said(page, "message")


def test_what_is_not_proved_says_so(play):
    options = "--pits 6 --seeds 6 --engine minimax --time-limit 0.1"
    page = play(f"{EXAMPLES}/kalah.py {options}", "#values=1")
    expect(page.locator("#detail")).to_contain_text("For South, the value is at least")
    expect(page.locator(".outcome")).to_have_text(["not proved"] * 6)
    assert page.locator(".move.best").count() == 0
    move(page, "6").click()
    expect(page.locator("#message")).to_contain_text("(not proved best)")


def test_a_puzzle_shows_its_goal_gives_hints_and_ends_with_the_optimum(play):
    page = play(f"{EXAMPLES}/pancakes.py --sizes '3 2 1' --lang nl", "#moves=0.0")
    expect(page.locator("#goal svg")).to_have_attribute("aria-label", "1 2 3")
    page.click("body[data-turn=person] #next")
    expect(page.locator("#message")).to_have_text("Hint: 3.")
    assert said(page, "status") == "Zetten: 2."
    move(page, "3").click()
    assert said(page, "status") == "Opgelost in 3 zetten."
    expect(page.locator("#message")).to_have_text("De kortste route telt 1 zet.")
    expect(page.locator("#mistakes")).to_contain_text("maakt de route 2 zetten langer")


def test_an_answer_that_arrives_late_does_not_replace_a_newer_one(play):
    page = play(f"{EXAMPLES}/pancakes.py --sizes '3 2 1' --engine astar", "#moves=0.0")
    page.click("body[data-turn=person] #next")
    expect(page.locator("#message")).to_have_text("Hint: 3.")
    moves, value = held_back(page, "3")
    early = moves.fetch()  # the goal's moves lead back to the start, which is not judged yet
    value.continue_()
    expect(page.locator("#mistakes button")).to_have_count(1)
    moves.fulfill(response=early)
    page.wait_for_selector("body[data-turn=over]")
    assert page.locator("#mistakes button").count() == 1


def test_a_tablebase_gives_each_move_its_distance(play, ss, tmp_path):
    assert ss(f"tablebase {TIC_TAC_TOE} -o", tmp_path / "noughts.tb").status == 0
    page = play(f"{TIC_TAC_TOE} --after '5 2' --as both --tablebase noughts.tb", "#values=1")
    expect(move(page, "1").locator(".outcome")).to_have_text("X wins in 5 moves")


def test_a_seed_gives_the_terminals_rolls_through_an_undo_and_a_reload(play, ss):
    options = f"{EXAMPLES}/pig.py --as both --seed 5 --goal 30"
    rolls = re.findall(r"gets (\d)", ss(f"play {options}", stdin="roll\nundo\nroll\nroll").out)
    page, seen = play(options), []
    for before, count in [(None, 2), (lambda: press(page, "u"), 2), (page.reload, 4)]:
        before and before()
        page.click("body[data-turn=person] .move:has-text('roll')")
        expect(page.locator("#line button")).to_have_count(count)
        seen.append(str(page.locator("#die .pip").count()))
    assert seen == rolls and len(set(rolls)) > 1


def test_it_answers_only_its_own_page_on_loopback_and_stops_at_ctrl_c(serve):
    process, address = serve(f"{TIC_TAC_TOE} --engine minimax")
    own = urlsplit(address)
    sockets = psutil.Process(process.pid).net_connections()
    assert [tuple(socket.laddr) for socket in sockets] == [("127.0.0.1", own.port)]
    assert status(address, "GET", "/") == 200
    connection = HTTPConnection(own.netloc, timeout=PATIENCE)
    connection.request("GET", "/")
    with connection.getresponse() as response:
        run = "/" + re.search(r'"server":"(\w+)"', response.read().decode())[1]
    assert status(address, "POST", f"{run}/solve/0", Origin=f"http://{own.netloc}") == 200
    for method, path in ("GET", "/"), ("POST", f"{run}/solve/0"):
        assert status(address, method, path, Host=f"example.org:{own.port}") == 403
        for origin in "http://example.org", "null", "http://127.0.0.1":
            assert status(address, method, path, Origin=origin) == 403
    for path in "/solve/999", "/solve/-1", "/solve/1+1", "/pack/0", "/":
        assert status(address, "POST", run + path) == 404
    assert status(address, "POST", "/earlier/solve/0") == 410
    assert (
        status(address, "GET", f"{run}/solve/0") == status(address, "GET", "/../README.md") == 404
    )
    process.send_signal(signal.SIGINT)
    assert (*process.communicate(timeout=PATIENCE), process.returncode) == ("", "", 0)


def test_binding_looks_up_no_name_and_a_port_that_is_taken_is_refused(monkeypatch, ss):
    for lookup in "getfqdn", "gethostbyaddr", "gethostbyname", "getaddrinfo":
        monkeypatch.setattr(socket, lookup, lambda *_: pytest.fail("a name was looked up"))
    with PageServer(None, 0) as taken:
        run = ss(f"play {TIC_TAC_TOE} --web --port {taken.port}")
    assert (run.status, run.err.count("\n"), f"--port {taken.port}" in run.err) == (2, 1, True)
    assert ss(f"play {TIC_TAC_TOE} --web --port 70000").status == 2
    assert "goes with --web" in ss(f"play {TIC_TAC_TOE} --port 8000").err


def test_a_fault_in_the_rules_is_told_on_the_page(browser, serve, tmp_path):
    source = (ROOT / "docs/examples/jugs.py").read_text("utf-8")
    broken = source.replace("a, b = self", "a, b = self; assert b != 5, '<b>spilt'")
    (tmp_path / "jugs.py").write_text(broken, "utf-8")
    with tab(browser, serve("jugs.py")[1]) as page:
        expect(page.locator("#problem")).to_contain_text("<b>spilt")
        page.problems.clear()  # the browser has logged the failure


def test_a_lost_server_is_said_above_the_board_and_the_same_port_lets_the_game_go_on(
    browser, serve
):
    process, address = serve(f"{TIC_TAC_TOE} --engine minimax")
    with tab(browser, address) as page:
        process.kill()
        process.wait()
        move(page, "5").click()
        expect(page.locator("#stage #problem")).to_be_in_viewport()
        [option] = re.findall(r"--port \d+", said(page, "problem"))
        assert serve(f"{TIC_TAC_TOE} --engine minimax {option}")[1] == address
        expect(page.locator("#line button")).to_have_text(["5", "1"])
        assert said(page, "problem") == ""
        page.problems.clear()  # the browser has logged each failure
