"""The flags that several verbs have, so that they read the same in each."""

from pathlib import Path
from typing import Annotated

from cli.parsing.options import Flag
from cli.parsing.scopes import CERTAIN_GAMES, SYMMETRIC, TWO_PLAYERS
from statespace import InputError
from statespace.core.messages.language import Language

Json = Annotated[bool, "Print each answer as a line of JSON."]
Lang = Annotated[Language, "The language of the answer."]
MaxDepth = Annotated[int | None, "Go no further than this many moves.", Flag(least=0)]
NoSymmetry = Annotated[
    bool, "Keep apart states that are the same up to symmetry.", SYMMETRIC._replace(harmless=True)
]
TablebaseFile = Annotated[
    Path | None, "Look positions up in this file, from `ss tablebase`.", Flag("FILE")
]
Fastest = Annotated[bool, "Win in the fewest moves, and lose in the most.", CERTAIN_GAMES]
Simulations = Annotated[
    int | None, "End a Monte Carlo search after this many.", Flag(least=1), TWO_PLAYERS
]


def check_seconds(flag: str, seconds: float | None) -> None:
    if seconds is not None and not seconds > 0:
        raise InputError(f"{flag} takes a number of seconds above 0, not {seconds:g}.")
