"""`ss play`: solve a puzzle by hand, or play a game against the computer or a friend."""

import os
import sys
from random import Random, randrange
from typing import Annotated

from attrs import evolve

from cli.parsing.flags import Fastest, Lang, Simulations, TablebaseFile
from cli.parsing.options import Flag
from cli.parsing.scopes import RANDOM, TWO_PLAYERS
from cli.printing.output import say
from cli.running.job import Job
from cli.verbs.play.game import GamePlay
from cli.verbs.play.puzzle import PuzzlePlay
from cli.verbs.play.turns import Play
from statespace import InputError, note
from statespace.core.messages.language import Message
from statespace.core.position import Position

OWN_CLOCK = True
THINKING_SECONDS = 3  # for each question, unless --time-limit says otherwise
SEEDS = 100_000  # short enough to type again


def run(
    job: Job,
    as_: Annotated[
        str | None,
        "Your side in a game. Default: the first player.",
        Flag("NAME|both"),
        TWO_PLAYERS,
    ] = None,
    seed: Annotated[
        int | None, "The same seed gives the same shuffle, dice and guesses.", RANDOM
    ] = None,
    tablebase: TablebaseFile = None,
    fastest: Fastest = False,
    simulations: Simulations = None,
    web: Annotated[bool, "Play in a browser, on a page that only this machine can open."] = False,
    port: Annotated[
        int | None, "With --web: the port to listen on. Default: a free one.", Flag(least=1)
    ] = None,
    lang: Lang = "en",
) -> int:
    if port and not web:
        raise InputError("--port goes with --web.")
    job = evolve(job, seed=seed, tablebase=tablebase, fastest=fastest, simulations=simulations)
    position, words = job.position(), job.game.wording(lang)
    job.budget.seconds = job.budget.seconds or THINKING_SECONDS
    position.check_kind()
    model, people = position.model, _people(job.game.players, as_)
    if seed is None and model.odds:
        seed = randrange(SEEDS)
        note(Message.of("Rolling with --seed {seed}.", seed=seed))
    if not model.two_players:
        if reason := position.phase.obstacle and position.phase.obstacle(position.state):
            say(words.unreachable(reason))
            return 0
        position, seed = _unsolved(position, seed)
    if web:
        from cli.verbs.play.web import serve

        return serve(job, position, people, words, seed, port)

    play: Play
    if model.two_players:
        play = GamePlay(job, position, people, words, Random(seed))
    else:
        play = PuzzlePlay(job, position, words, Random(seed))
    if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        from cli.verbs.play.keyboard import keyboard

        with keyboard(play) as ask:
            play.run(ask)
    else:
        play.run(lambda: _next_line(play))
    return 0


def _people(players: tuple[str, str], side: str | None) -> set[int]:
    """The seats that the computer leaves to people."""
    seats = {name.casefold(): {seat} for seat, name in enumerate(players)} | {"both": {0, 1}}
    if side is None:
        return {0}
    if side.casefold() not in seats:
        raise InputError(f"--as takes {', '.join(players)} or both, not {side!r}.")
    return seats[side.casefold()]


def _unsolved(position: Position, seed: int | None) -> tuple[Position, int | None]:
    """The state itself, or a shuffle if it leaves nothing to do; and the seed that repeats it."""
    shuffled, state = position.phase.shuffled, position.state
    if not (state.solved() and shuffled):
        return position, seed
    seed = randrange(SEEDS) if seed is None else seed
    note(Message.of("Shuffled with --seed {seed}. The goal is {goal}.", seed=seed, goal=state))
    return Position(position.model, shuffled(state, Random(seed))), seed


def _next_line(play: Play) -> str:
    say(f"\n{play.scene()}")
    sys.stdout.flush()  # another program may be waiting for the position before it answers
    if not (line := sys.stdin.buffer.readline()):
        raise EOFError
    return line.decode("utf-8-sig", errors="replace")
