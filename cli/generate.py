"""`ss generate`: write a random position, with the game's own `generate` function."""

from pathlib import Path
from random import Random
from typing import Annotated, Any

from cli import options
from cli.catalogue import GameModule
from cli.options import Flag
from statespace import InputError
from statespace.core.files import replacing


def sections(game: GameModule) -> dict[str, list[options.Option]]:
    if not hasattr(game.module, "generate"):
        raise InputError(f"{game.name} has no `generate` function.")
    return {"the game": options.options_of(game.module.generate, skip=1)}


def run(
    game: GameModule,
    given: dict[str, Any],
    seed: Annotated[int | None, "The same seed gives the same position."] = None,
    output: Annotated[Path | None, "Write to this file.", Flag("FILE", "-o")] = None,
) -> int:
    text = options.call(game.module.generate, given, Random(seed))
    if output is None:
        print(text)
    else:
        with replacing(output) as file:
            file.write(f"{text}\n".encode())
    return 0
