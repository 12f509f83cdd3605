"""`ss play --web`: the page with a solver behind it."""

import re
import shlex
import signal
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from browsers import chromium, move, tab
from helpers import PATIENCE, ROOT
from playwright.sync_api import expect

EXAMPLES = shlex.quote(str(ROOT / "docs/examples"))
TIC_TAC_TOE = f"{EXAMPLES}/tic_tac_toe.py"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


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


def test_play_against_the_solver_with_undo_and_values(play):
    page = play(f"{TIC_TAC_TOE} --as O")
    expect(page.locator("#walk button")).to_have_text(["X1"])
    assert page.locator(".outcome").count() == 0
    move(page, "2").click()
    expect(page.locator("#mistake")).to_contain_text("turned a draw into a loss. Better was 5.")
    expect(page.locator("#walk button")).to_have_count(3)
    page.click("#back")
    expect(page.locator("#text")).to_have_text("X../.../...")
    page.check("#values")
    expect(page.locator(".worse")).to_have_count(7)
    expect(page.locator(".move.best b")).to_have_text(["5"])
    page.select_option("#side", label="X")
    expect(page.locator("#text")).to_have_text("X../.O./...")


def test_what_is_not_proved_says_so(play):
    page = play(f"{EXAMPLES}/kalah.py --pits 6 --seeds 6 --engine minimax --time-limit 0.1")
    expect(page.locator("#verdict")).to_contain_text("Not solved. For South, the value is at least")
    page.check("#values")
    expect(page.locator(".outcome")).to_have_text(["not proved"] * 6)
    assert page.locator(".move.best").count() == 0
    move(page, "6").click()
    expect(page.locator("#remarks")).to_contain_text("was not proved best")


def test_a_link_opens_a_puzzle_part_way(play):
    page = play("sliding --start '1 2 5/3 4 0/6 7 8' --lang nl", "#moves=0")
    expect(page.locator("#verdict")).to_have_text("De kortste route telt 2 zetten.")
    page.click("#next")
    expect(page.locator("#verdict")).to_have_text("De kortste route telt 1 zet.")
    page.click("#next")
    expect(page.locator("#verdict")).to_have_text("Opgelost in 3 zetten.")


def test_a_tablebase_gives_each_move_its_distance(play, ss, tmp_path):
    assert ss(f"tablebase {TIC_TAC_TOE} -o", tmp_path / "noughts.tb").status == 0
    page = play(f"{TIC_TAC_TOE} --after '5 2' --as both --tablebase noughts.tb")
    page.check("#values")
    expect(move(page, "1").locator(".outcome")).to_have_text(["X wins", "in 5 moves"])


def test_the_computer_rolls_its_own_dice(play):
    page = play(f"{shlex.quote(str(ROOT / 'tests/toys.py'))} --toy wager --as Bea --seed 1")
    expect(page.locator("#preface")).to_have_text("The game is over")
    expect(page.locator("#walk button").first).to_have_text("Abecoin")


def test_it_answers_only_its_own_page_on_loopback_and_stops_at_ctrl_c(serve):
    process, address = serve(TIC_TAC_TOE)
    own = urlsplit(address)
    sockets = psutil.Process(process.pid).net_connections()
    assert [tuple(socket.laddr) for socket in sockets] == [("127.0.0.1", own.port)]
    assert status(address, "GET", "/") == 200
    assert status(address, "POST", "/solve/0", Origin=f"http://{own.netloc}") == 200
    for method, path in ("GET", "/"), ("POST", "/solve/0"):
        assert status(address, method, path, Host=f"example.org:{own.port}") == 403
        for origin in "http://example.org", "null", "http://127.0.0.1":
            assert status(address, method, path, Origin=origin) == 403
    for path in "/solve/999", "/solve/-1", "/solve/1+1", "/pack/0", "/":
        assert status(address, "POST", path) == 404
    assert status(address, "GET", "/solve/0") == status(address, "GET", "/../README.md") == 404
    process.send_signal(signal.SIGINT)
    assert (*process.communicate(timeout=PATIENCE), process.returncode) == ("", "", 0)


def test_a_fault_in_the_rules_and_a_lost_server_are_told_on_the_page(browser, serve, tmp_path):
    source = (ROOT / "docs/examples/jugs.py").read_text("utf-8")
    broken = source.replace("a, b = self", "a, b = self; assert b != 5, '<b>spilt'")
    (tmp_path / "jugs.py").write_text(broken, "utf-8")
    process, address = serve("jugs.py")
    with tab(browser, address) as page:
        expect(page.locator("#problem")).to_contain_text("<b>spilt")
        process.kill()
        process.wait()
        move(page, "fill-3").click()
        expect(page.locator("#problem")).to_contain_text("The solver does not answer.")
        page.problems.clear()  # the browser has logged both failures
