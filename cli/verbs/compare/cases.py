"""The positions to time, each in every form that the game's `start` offers."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from cli.loading.catalogue import GameModule
from cli.parsing.options import Given, options_of
from statespace import InputError, Source, listening, note
from statespace.core.model import Model
from statespace.core.position import Playable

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


def chosen(game: GameModule, given: Given, files: Sequence[Source]) -> list[Case]:
    """The user's files, or else the positions that the game's options describe, if any."""
    if len(game.choices(FORM)) < 2:
        raise InputError(f"{game.name} has no choice of --{FORM}; name the --engines to compare.")
    if FORM in given:
        raise InputError(f"every --{FORM} is timed, so leave that out.")
    if files:
        named = [(file.name, _with_file(game, given, file)) for file in files]
    elif not given and hasattr(game.module, "sweep"):
        named = []
    else:
        name = " ".join(word for word in given.values() if isinstance(word, str)) or game.name
        named = [(name, {**given, **own}) for name, own in game.family(given) or [(name, {})]]
    return [Case({"position": _printable(name)}, _states(game, own)) for name, own in named]


def swept(game: GameModule, seed: int) -> Iterator[Case]:
    """A random position for each of the sizes in the game's `sweep`."""
    random = Random(seed)
    for sizes in game.module.sweep():
        text = game.module.generate(random, **sizes)
        with listening(lambda _: None):
            states = _states(game, _with_file(game, {}, Source(text)))
        yield Case({name: n for name, n in sizes.items() if not isinstance(n, bool)}, states)


def variants(
    game: GameModule, given: Given, files: Sequence[Source], option: str | None
) -> list[tuple[dict[str, str], Model[Playable]]]:
    """One position, with each choice of an option if one is named, and the labels for that."""
    if len(files) > 1:
        raise InputError("--engines takes one position.")
    given = _with_file(game, given, *files) if files else given
    if option is None:
        return [({}, game.model(given))]
    if not game.choices(name := option.replace("-", "_")):
        names = [other.words()[0] for other in options_of(game.start) if game.choices(other.name)]
        raise InputError(f"--vary takes an option with choices: {', '.join(names) or 'none here'}.")
    return [({option: choice}, model) for choice, model in _models(game, given, name).items()]


def _with_file(game: GameModule, given: Given, file: Source) -> Given:
    if not (parameter := game.file_parameter):
        raise InputError(f"{game.name} reads no files.")
    return {**given, parameter: file}


def _states(game: GameModule, given: Given) -> dict[str, Playable]:
    return {form: model.start for form, model in _models(game, given, FORM).items()}


def _models(game: GameModule, given: Given, name: str) -> dict[str, Model[Playable]]:
    notes: list[str] = []
    with listening(notes.append):
        models = {str(each): game.model({**given, name: each}) for each in game.choices(name)}
    for text in dict.fromkeys(notes):  # every choice makes the same remarks
        note(text)
    return models


def _printable(name: str) -> str:
    """A line end in a file's name would break a table's row."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in name)
