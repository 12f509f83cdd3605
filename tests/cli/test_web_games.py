"""A whole game of every built-in game and every example, by clicks on the board."""

import re
import runpy
import subprocess
import sysconfig
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from random import Random

import pytest
from browsers import (
    DESKTOP,
    PHONE,
    ChromiumUser,
    FirefoxUser,
    firefox,
    on_screen,
    wait_until,
)
from helpers import ROOT

from statespace import Source, solve
from statespace.core.messages.wording import Wording
from statespace.core.model import Model
from statespace.core.odds import roll
from statespace.core.position import Position
from statespace.export.page.reports import status_of
from statespace.export.pictures.figures import layout_of
from statespace.export.pictures.gestures import Gestures, picture_at

EXAMPLES = ROOT / "docs/examples"
GAMES = {
    "edge-removal": {"graph": "complete:4"},
    "boxes": {"size": "1x2"},
    "sliding": {"start": "1 4 2/3 0 5"},
    "connect_four": {"columns": 4, "rows": 4},
    "dobutsu": {},
    "hanoi": {"discs": 2},
    "hex": {"size": 3},
    "jugs": {},
    "kalah": {},
    "kayles": {"pins": 4},
    "mu_torere": {},
    "pancakes": {"sizes": "3 1 4 2"},
    "peg_solitaire": {"layout": "plus"},
    "pig": {"goal": 4},
    "pocket_cube": {},
    "tic_tac_toe": {},
    "traffic": {"level": "..B./AAB./..../...."},
}
SCRAMBLE, SEED = "R U2 F'", 3
COUNT = "document.querySelectorAll('#line button').length"


def names_in(name):
    """What the game's module defines."""
    if (path := EXAMPLES / f"{name}.py").exists():
        return runpy.run_path(str(path))
    return vars(import_module(f"games.{name.replace('-', '_')}"))


@cache
def whole_game(name):
    """A position and a move for each step, and how it ends. Dice fall as the seed has them."""
    module, files = names_in(name), [Source(SCRAMBLE, "-")] * (name == "pocket_cube")
    model = Model.of(module["start"](*files, **GAMES[name]))
    route = [] if model.two_players else solve(model.start, engine="breadth-first").moves

    def playout(seed):
        position, steps, random, dice = Position(model, model.start), [], Random(seed), Random(SEED)
        while not (position.is_over or model.is_goal(position.state) or len(steps) > 30):
            move = route[len(steps)] if route else random.choice(list(position.state.moves()))
            move = roll(model, position.state, dice) if position.odds else move
            steps.append((position, move))
            position = position.after(move)
        return steps, position

    steps, end = min(map(playout, range(200)), key=lambda played: len(played[0]))
    if route:
        return steps, f"Solved in {len(steps)} moves."
    assert end.is_over
    return steps, status_of(end, Wording(module.get("PLAYERS", ("Abe", "Bea"))))


@pytest.fixture(scope="module")
def address_of(tmp_path_factory):
    """Each game has one server, for all browsers. It gets little time for its review."""
    (scramble := tmp_path_factory.mktemp("cube") / "turns.txt").write_text(SCRAMBLE)
    with ExitStack() as servers:

        @cache
        def start(name):
            model = whole_game(name)[0][0][0].model
            game = path if (path := EXAMPLES / f"{name}.py").exists() else name
            options = [scramble] * (name == "pocket_cube") + ["--web", "--time-limit=0.05"]
            options += [f"--{option}={value}" for option, value in GAMES[name].items()]
            options += ["--as=both"] * model.two_players
            engine = "minimax" if model.two_players else "breadth-first"
            options += [f"--seed={SEED}" if model.odds else f"--engine={engine}"]
            command = [Path(sysconfig.get_path("scripts"), "ss"), "play", game, *options]
            process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            servers.enter_context(process)
            servers.callback(process.kill)
            return re.search(r"http://\S+", process.stdout.readline())[0]

        yield start


@pytest.fixture(scope="module", params=["chromium", "phone", "firefox"])
def user(request, tmp_path_factory):
    if request.param == "firefox":
        with firefox(tmp_path_factory.mktemp("firefox") / "profile") as command:
            yield FirefoxUser(command)
        return
    by_touch, errors = request.param == "phone", []
    with request.getfixturevalue("browser").new_page(**PHONE if by_touch else DESKTOP) as page:
        page.on("pageerror", lambda error: errors.append(error))
        yield ChromiumUser(page, by_touch)
    assert errors == []


def make(user, gestures, position, move):
    """Click where the move is made. If that could be several moves, the page asks which."""
    found = gestures.at(position)
    gesture = found[list(position.state.moves()).index(move)]
    for spot in gesture.spots[: 1 if gesture.kind == "slide" else 2]:
        at = layout_of(picture_at(position)).area(spot).middle
        user.click(*user.look(on_screen(at.real, at.imag)))
    if found.count(gesture) > 1:
        wait_until(user, "document.querySelector('#choices button') !== null")
        button = f'[...document.querySelectorAll("#choices *")].find(b => b.innerText == "{move}")'
        box = user.look(f"{button}.getBoundingClientRect().toJSON()")
        user.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_no_game_is_left_out():
    built_in = {entry.name for entry in entry_points(group="statespace.games")}
    examples = {path.stem for path in EXAMPLES.glob("*.py")}
    assert GAMES.keys() == built_in | examples - {"lock"}  # which has no goal and no winner


@pytest.mark.parametrize("name", GAMES)
def test_a_whole_game(user, address_of, name):
    steps, ending = whole_game(name)
    gestures = Gestures(steps[0][0])
    user.open(address_of(name))
    for count, (position, move) in enumerate(steps):
        if not position.odds:
            wait_until(user, f"{COUNT} == {count} && document.body.dataset.turn == 'person'")
            make(user, gestures, position, move)
    wait_until(user, "document.body.dataset.turn == 'over'")
    played = user.look("[...document.querySelectorAll('#line button')].map(b => b.textContent)")
    assert [text.removesuffix(" ✗") for text in played] == [str(move) for _, move in steps]
    assert user.look("document.getElementById('status').textContent") == ending
    assert user.look("document.getElementById('review').checkVisibility()")
    assert user.look("document.getElementById('problem').textContent") == ""
