"""Real browsers for the page. Each test fails on a script error, or on a request to elsewhere."""

import json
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
    program = installed("chromium", "chromium-browser", "google-chrome")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    api.expect.set_options(timeout=1000 * PATIENCE)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=OFFLINE, chromium_sandbox=not is_root
        )


@contextmanager
def tab(browser, address, device=DESKTOP):
    page = browser.new_page(reduced_motion="reduce", **device)
    page.problems, fetched = [], []
    page.on("pageerror", lambda error: page.problems.append(error))
    page.on("console", lambda message: page.problems.append(message.text))
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(address)
    page.wait_for_selector("#board svg")
    yield page
    page.close()
    assert page.problems == []
    assert all(url.startswith(address.partition("#")[0]) for url in fetched)


def move(page, name):
    """The button of the move with this name."""
    return page.locator(".move").filter(has=page.locator("b").get_by_text(name, exact=True))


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
