"""`ss generate`: write a random position, with the game's own `generate` function."""

from pathlib import Path
from random import Random
from typing import Annotated

from cli.catalogue import GameModule
from cli.options import Flag, Given, Option, call, options_of
from statespace import InputError
from statespace.core.files import replacing


def game_options(game: GameModule) -> list[Option]:
    if not hasattr(game.module, "generate"):
        raise InputError(f"{game.name} has no `generate` function.")
    return options_of(game.module.generate, skip=1)


def run(
    game: GameModule,
    given: Given,
    seed: Annotated[int | None, "The same seed gives the same position."] = None,
    output: Annotated[Path | None, "Write to this file.", Flag("FILE", "-o")] = None,
) -> int:
    text = call(game.module.generate, given, Random(seed))
    if output is None:
        print(text)
    else:
        with replacing(output) as file:
            file.write(f"{text}\n".encode())
    return 0
