"""Real browsers for the page. Each test fails on a script error, or on a request to elsewhere."""

import json
import math
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from helpers import PATIENCE

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}


def installed(*names):
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"{names[0]} is not on PATH")
    return program


@contextmanager
def chromium():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    # The first is Chromium without its windows, and opens a page in a third of the time.
    program = installed("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    api.expect.set_options(timeout=1000 * PATIENCE)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=OFFLINE, chromium_sandbox=not is_root
        )


@contextmanager
def tab(browser, address, device=DESKTOP, motion="reduce", has_own_clock=False):
    """With a clock of its own, the page's timers run only when `page.clock` says so."""
    page = browser.new_page(reduced_motion=motion, **device)
    page.set_default_timeout(1000 * PATIENCE)
    if has_own_clock:
        page.clock.install(time=0)
        page.clock.pause_at(3600)
    page.problems, fetched = [], []
    page.on("pageerror", lambda error: page.problems.append(error))
    page.on("console", lambda message: page.problems.append(message.text))
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(address)
    page.wait_for_selector("#marks *", state="attached")
    yield page
    page.close()
    assert page.problems == []
    assert all(url.startswith(address.partition("#")[0]) for url in fetched)


def move(page, name):
    """The button of the move with this name."""
    return page.locator(".move").filter(has=page.locator("b").get_by_text(name, exact=True))


def said(page, *names):
    return " ".join(page.text_content(f"#{name}") for name in names).strip()


def line(page):
    """The moves so far."""
    return page.locator("#line button").all_text_contents()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def cell(page, column, row, pitch=20):
    """Where on the screen the middle of a square cell is."""
    return page.evaluate(on_screen((column + 0.5) * pitch, (row + 0.5) * pitch))


def on_screen(x, y):
    """A script that gives the place on the screen of a point of the board's picture."""
    matrix = "document.getElementById('marks').getScreenCTM()"
    return f"(({{x, y}}) => [x, y])(new DOMPoint({x}, {y}).matrixTransform({matrix}))"


class ChromiumUser:
    """Someone who can only open an address, look, and click or tap."""

    def __init__(self, page, by_touch):
        self.look, self.open = page.evaluate, page.goto
        self.click = self._tap if by_touch else page.mouse.click
        self._screen, self._last = page.touchscreen, (0, 0)

    def _tap(self, x, y):
        """Two quick taps on one place would be a double tap."""
        time.sleep(0.35 * (math.dist(self._last, (x, y)) < 25))
        self._last = x, y
        self._screen.tap(x, y)


class FirefoxUser:
    def __init__(self, command):
        self._command = command
        command("NewSession")

    def open(self, address):
        self._command("Navigate", url=address)

    def look(self, script):
        return self._command("ExecuteScript", script=f"return {script}", args=[])["value"]

    def click(self, x, y):
        """The mouse comes from elsewhere, or two clicks on one place would be a double click."""
        steps = [{"type": "pointerMove", "x": round(a), "y": round(b)} for a, b in [(1, 1), (x, y)]]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._command("PerformActions", actions=[{"type": "pointer", "id": "m", "actions": steps}])
        self._command("ReleaseActions")


def wait_until(user, script):
    deadline = time.monotonic() + PATIENCE
    while not user.look(script):
        assert time.monotonic() < deadline, (script, user.look("document.body.innerText"))
        time.sleep(0.02)


@contextmanager
def firefox(profile):
    """Yield a function that gives a command to a stock Firefox, by its Marionette protocol."""
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    options = "--headless", "--offline", "--marionette", "--no-remote", "--profile", profile
    command = [installed("firefox-esr", "firefox"), *options]
    quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
    with subprocess.Popen(command, env=os.environ | {"HOME": str(profile)}, **quiet) as process:
        try:
            with (
                _connection(profile / "MarionetteActivePort") as line,
                line.makefile("rwb") as file,
            ):
                _receive(file)
                yield lambda name, **parameters: _command(file, name, parameters)
        finally:
            process.terminate()


def _connection(port_file):
    deadline = time.monotonic() + PATIENCE
    while not (port_file.exists() and port_file.read_text()):
        assert time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    return socket.create_connection(("127.0.0.1", int(port_file.read_text())), PATIENCE)


def _command(file, name, parameters):
    message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
    file.write(b"%d:%s" % (len(message), message))
    file.flush()
    *_, error, result = _receive(file)
    assert not error, error
    return result


def _receive(file):
    length = b""
    while (digit := file.read(1)).isdigit():
        length += digit
    return json.loads(file.read(int(length)))
