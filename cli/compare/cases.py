"""The positions to time, each in every form that the game's `start` offers."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, get_args

from cli.catalogue import GameModule
from cli.options import Given, Option, options_of
from cli.position import Playable
from statespace import InputError, Source, listening, note

FORM = "representation"


class Case(NamedTuple):
    """A position. `labels` are the columns that name it: a file, or the sizes in a sweep."""

    labels: dict[str, str | int]
    states: dict[str, Playable]

    def __str__(self) -> str:
        return ", ".join(
            label if isinstance(label, str) else f"{label} {column}"
            for column, label in self.labels.items()
        )


def other_options(game: GameModule) -> list[Option]:
    """The options of `start`, but for the two that a comparison fills in."""
    _forms(game)
    taken = FORM, game.file_parameter
    return [option for option in options_of(game.start) if option.name not in taken]


def chosen(game: GameModule, given: Given, files: Sequence[Source]) -> list[Case]:
    """The user's files, or else the position that the game's options describe, if any."""
    if files:
        return [
            Case({"position": _printable(file.name)}, _states(game, given, file)) for file in files
        ]
    typed = [given[option.name] for option in other_options(game) if option.name in given]
    if not typed and hasattr(game.module, "sweep"):
        return []
    name = " ".join(word for word in typed if isinstance(word, str)) or game.name
    return [Case({"position": _printable(name)}, _states(game, given))]


def swept(game: GameModule, seed: int) -> Iterator[Case]:
    """A random position for each of the sizes in the game's `sweep`."""
    random = Random(seed)
    for sizes in game.module.sweep():
        with listening(lambda _: None):
            states = _states(game, {}, Source(game.module.generate(random, **sizes)))
        yield Case(sizes, states)


def _states(game: GameModule, given: Given, file: Source | None = None) -> dict[str, Playable]:
    if file:
        if not (parameter := game.file_parameter):
            raise InputError(f"{game.name} reads no files.")
        given = {**given, parameter: file}
    notes: list[str] = []
    with listening(notes.append):
        states = {form: game.model({**given, FORM: form}).start for form in _forms(game)}
    for text in dict.fromkeys(notes):  # every form makes the same remarks
        note(text)
    return states


def _forms(game: GameModule) -> list[str]:
    kinds = {option.name: option.kind for option in options_of(game.start)}
    forms = list(map(str, get_args(kinds.get(FORM))))
    if len(forms) < 2:
        raise InputError(f"{game.name} has no choice of --{FORM}, so there is nothing to compare.")
    return forms


def _printable(name: str) -> str:
    """A line end in a file's name would break a table's row."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in name)
