"""The positions to time, each in every form that the game's `start` offers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from cli.loading.catalogue import GameModule
from cli.loading.game_variables import variables_of
from cli.parsing.options import Given, options_of
from statespace import InputError, Source, listening, note
from statespace.core.messages.language import Translator
from statespace.core.model import Model
from statespace.core.position import Playable

FORM = "representation"


class SetUp(NamedTuple):
    """Call it for the game with these options, just before a run: `start` may set a global."""

    game: GameModule
    given: Given

    def __call__(self, listener: Callable[[str], object] = lambda _: None) -> Model[Playable]:
        variables_of(self.game).restore()
        with listening(listener):
            model = self.game.model(self.given)
        variables_of(self.game).clear_caches()
        return model


class Instance(NamedTuple):
    """A position. `labels` are the columns that name it: a file, or the sizes in a sweep."""

    labels: dict[str, str | int]
    forms: dict[str, SetUp]

    def name(self, words: Translator) -> str:
        return ", ".join(
            label if isinstance(label, str) else f"{label} {words.template(column)}"
            for column, label in self.labels.items()
        )


def chosen(game: GameModule, given: Given, files: Sequence[Source]) -> list[Instance]:
    """The user's files, or else the positions that the game's options describe, if any."""
    if len(game.choices(FORM)) < 2:
        raise InputError(f"{game.name} has no choice of --{FORM}; name the --engines to compare.")
    if FORM in given:
        raise InputError(f"every --{FORM} is timed, so leave that out.")
    if files:
        named = [(file.name, _with_file(game, given, file)) for file in files]
    elif not given and game.function("sweep"):
        named = []
    else:
        name = " ".join(word for word in given.values() if isinstance(word, str)) or game.name
        named = [(name, {**given, **own}) for name, own in game.family(given) or [(name, {})]]
    return [
        Instance({"position": _printable(name)}, _set_ups(game, own, FORM)) for name, own in named
    ]


def swept(game: GameModule, seed: int) -> Iterator[Instance]:
    """A random position for each of the sizes in the game's `sweep`."""
    random = Random(seed)
    for sizes in game.module.sweep():
        text = game.module.generate(random, **sizes)
        with listening(lambda _: None):
            forms = _set_ups(game, _with_file(game, {}, Source(text)), FORM)
        yield Instance({name: n for name, n in sizes.items() if not isinstance(n, bool)}, forms)


def variants(
    game: GameModule, given: Given, files: Sequence[Source], option: str | None
) -> list[tuple[dict[str, str], SetUp]]:
    """One position, with each choice of an option if one is named, and the labels for that."""
    if len(files) > 1:
        raise InputError("--engines takes one position.")
    given = _with_file(game, given, *files) if files else given
    if option is None:
        _try_out([only := SetUp(game, given)])
        return [({}, only)]
    if not game.choices(name := option.replace("-", "_")):
        names = [
            other.flag_names()[0] for other in options_of(game.start) if game.choices(other.name)
        ]
        raise InputError(f"--vary takes an option with choices: {', '.join(names) or 'none here'}.")
    return [({option: choice}, each) for choice, each in _set_ups(game, given, name).items()]


def _with_file(game: GameModule, given: Given, file: Source) -> Given:
    if not (parameter := game.file_parameter):
        raise InputError(f"{game.name} reads no files.")
    return {**given, parameter: file}


def _set_ups(game: GameModule, given: Given, name: str) -> dict[str, SetUp]:
    """One for each choice of an option."""
    set_ups = {str(each): SetUp(game, {**given, name: each}) for each in game.choices(name)}
    _try_out(set_ups.values())
    return set_ups


def _try_out(set_ups: Iterable[SetUp]) -> None:
    """Bad input is refused before anything is timed."""
    notes: list[str] = []
    for set_up in set_ups:
        set_up(notes.append)
    for text in dict.fromkeys(notes):  # every choice makes the same remarks
        note(text)


def _printable(name: str) -> str:
    """A line end in a file's name would break a table's row."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in name)
