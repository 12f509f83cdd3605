"""`ss generate`: write random positions, with the game's own `generate` function."""

import reprlib
from collections.abc import Hashable, Iterator
from pathlib import Path
from random import Random
from typing import Annotated

from cli.loading.catalogue import GameModule
from cli.loading.game_variables import GameVariables
from cli.parsing.flags import check_seconds
from cli.parsing.options import Flag, Given, Option, call, options_of
from cli.printing.output import say
from cli.printing.terminal import OUT_OF_LIMITS, bar, remark, status_of
from cli.running.inputs import refuse_overwriting
from cli.running.watchdog import watching_rules
from statespace import Budget, GameSolver, InputError, Source, Stopped, listening
from statespace.core.files import replacing
from statespace.core.model import Model
from statespace.core.position import Playable
from statespace.core.reflection.fingerprint import fingerprint

MOST_REPEATS = 2000  # draws in a row that bring nothing new


def game_options(game: GameModule) -> list[Option]:
    if not game.function("generate"):
        raise InputError(f"{game.name} has no `generate` function.")
    return options_of(game.module.generate, skip=1)


def hidden_options(game: GameModule, model: Model[Playable] | None) -> list[str]:
    return ["value"] if not game.file_parameter or (model and not model.two_players) else []


def run(
    game: GameModule,
    given: Given,
    seed: Annotated[int | None, "The same seed gives the same positions."] = None,
    count: Annotated[int, "How many positions, no two alike.", Flag(least=1)] = 1,
    value: Annotated[int | None, "Keep only those with this value for the first player."] = None,
    time_limit: Annotated[float, "Give up looking after this long.", Flag("SECONDS")] = 60,
    output: Annotated[
        Path | None, "Write to this file, or with --count to numbered ones.", Flag("FILE", "-o")
    ] = None,
) -> int:
    check_seconds("--time-limit", time_limit)
    budget, made = Budget(seconds=time_limit, progress=bar.show, catch_interrupt=True), 0
    with budget.question(), budget.attempt(), watching_rules(game, budget):
        if count == 1 and value is None:
            texts = iter([_draw(game, given, Random(seed))])
        else:
            texts = _wanted(game, given, Random(seed), value, budget)
        for made, text in zip(range(1, count + 1), texts, strict=False):
            if output is None:
                say("\n" * (made > 1) + text)
            else:
                refuse_overwriting(path := _numbered(output, made, count))
                with replacing(path) as file:
                    file.write(f"{text}\n".encode())
    bar.close()
    if output and made:
        ends = dict.fromkeys(str(_numbered(output, number, count)) for number in (1, made))
        remark(f"Wrote {' to '.join(ends)}.")
    if budget.stopped and budget.stopped.reason != "interrupt":
        remark(f"Stopped: {budget.stopped}, with {made} of {count} made.")
        return OUT_OF_LIMITS
    return status_of(budget.stopped)


def _draw(game: GameModule, given: Given, random: Random) -> str:
    if not isinstance(text := call(game.module.generate, given, random), str):
        raise InputError(f"{game.name}: generate must return text, not {reprlib.repr(text)}.")
    return text


def _numbered(path: Path, number: int, count: int) -> Path:
    mark = f"-{number:0{len(str(count))}}" if count > 1 else ""
    return path.parent / f"{path.stem}{mark}{path.suffix}"


def _wanted(
    game: GameModule, given: Given, random: Random, value: int | None, budget: Budget
) -> Iterator[str]:
    """Positions of this value, if one is given. Symmetric ones count as alike."""
    seen: set[Hashable] = set()
    repeats = 0
    while repeats < MOST_REPEATS:
        budget.tick(0)
        with listening(lambda _: None):
            text = _draw(game, given, random)
            variables = GameVariables(game)  # taken after `generate`, which may keep a count
            model = _model_of(game, given, text)
        variables.clear_caches()
        identity: Hashable = text
        if model:  # two levels may have equal starts, and differ in their walls
            rules = None if game.is_built_in else fingerprint(model.start) or text
            identity = rules, model.identity(up_to_symmetry=True)(model.start)
        repeats = repeats + 1 if identity in seen else 0
        seen.add(identity)
        is_wanted = not repeats and (value is None or _value_of(model, budget) == value)
        variables.restore()  # a memo that this position has filled may be wrong for the next
        if is_wanted:
            yield text
    raise Stopped("size", f"{MOST_REPEATS:,} draws in a row gave nothing new")


def _model_of(game: GameModule, given: Given, text: str) -> Model[Playable] | None:
    """The position in a text. `start` gets its other options too, unless they clash with a file."""
    if not game.file_parameter:
        return None
    file = {game.file_parameter: Source(text, "a generated position")}
    try:
        return game.model({**given, **file})
    except InputError:
        return game.model(file)


def _value_of(model: Model[Playable] | None, budget: Budget) -> float:
    if not (model and model.two_players):
        raise InputError("--value is for games with two players whose `start` reads a file.")
    return GameSolver(model.start, budget=budget).value(model.start)
