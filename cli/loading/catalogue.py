"""Find games. A game is a module with a `start` function: a file, or an entry point."""

import re
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from string import Formatter
from types import ModuleType
from typing import Any, NamedTuple, cast, get_args

from cli.loading.game_file import load_file
from cli.parsing.options import Given, call, options_of
from cli.printing.failure import blaming
from statespace import InputError, note
from statespace.core.arguments import why_no_state
from statespace.core.messages.wording import Wording
from statespace.core.model import Model, state_in
from statespace.core.position import Playable
from statespace.core.protocols import is_state
from statespace.core.reflection.blame import is_users_own

GROUP = "statespace.games"

_is_users_own = cache(is_users_own)


class GameModule(NamedTuple):
    """A game's module, and the defaults for what it leaves out."""

    name: str
    module: ModuleType

    @property
    def start(self) -> Callable[..., object]:
        return cast(Callable[..., object], self.module.start)

    @property
    def file(self) -> str | None:
        return getattr(self.module, "__file__", None)

    @property
    def is_built_in(self) -> bool:
        """These games keep all their rules in the fields that `==` compares, and never hang."""
        return self.module.__name__.startswith("games.")

    def owns(self, filename: str) -> bool:
        """Whether a file of code is the game's, rather than ours or a library's."""
        return filename == self.file or _is_users_own(filename)

    @property
    def description(self) -> str:
        return (self.module.__doc__ or "").strip()

    @property
    def summary(self) -> str:
        return self.description.partition("\n\n")[0]

    @property
    def players(self) -> tuple[str, str]:
        names = getattr(self.module, "PLAYERS", ("Abe", "Bea"))
        try:
            if len(names) == 2:
                return str(names[0]), str(names[1])
        except (TypeError, LookupError):
            pass
        cause = f"PLAYERS must be the names of two players, not {reprlib.repr(names)}"
        raise InputError(f"{self.name}: {cause}.")

    @property
    def phrases(self) -> Mapping[str, str]:
        phrases = getattr(self.module, "PHRASES", {})
        try:
            fields = [part[1] for text in phrases.values() for part in Formatter().parse(text)]
            if all(re.match(r"(player|move)\b", field) for field in fields if field is not None):
                return phrases
        except (AttributeError, TypeError, ValueError):
            pass
        example = '{"en": "{player} plays {move}"}'
        raise InputError(f"{self.name}: PHRASES must be like {example}, with no other fields.")

    def function(self, name: str) -> Callable[..., Any] | None:
        """An optional function of the module. A variable of that name is the game's own affair."""
        return found if callable(found := getattr(self.module, name, None)) else None

    def wording(self, language: str = "en") -> Wording:
        return Wording(self.players, language, self.phrases, self._table("TRANSLATIONS"))

    def assumption(self, assumes: Sequence[str], language: str = "en") -> list[str]:
        """A sentence on the promises that an answer rests on, unless they are our own."""
        if self.is_built_in or not assumes:
            return []
        words, names = self.wording(language), ", ".join(assumes)
        return [words("This assumes that the game's promises hold: {promises}.", promises=names)]

    @property
    def file_parameter(self) -> str | None:
        """The parameter of `start` that takes a file, if there is one."""
        return next((o.name for o in options_of(self.start) if o.takes_a_file and not o.many), None)

    def choices(self, name: str) -> tuple[object, ...]:
        """The values that this parameter of `start` takes, if it is a `Literal`."""
        return get_args({option.name: option.kind for option in options_of(self.start)}.get(name))

    @property
    def notations(self) -> list[str]:
        """The ways to write a move, but for the first, which is by its own name."""
        return list(map(str, self.choices("notation")[1:]))

    def model(self, given: Given) -> Model[Playable]:
        """The game as `start` makes it from these options."""
        for option in options_of(self.start):
            if option.is_required and option.name not in given:
                raise InputError(f"{self.name} needs a file, --batch or --levels.")
        start = state_in(cast(Playable, call(self.start, given)))
        if not is_state(start):
            raise InputError(f"{self.name}: start must return a state. {why_no_state(start)}")
        return Model.of(start)

    def family(self, given: Given) -> Sequence[tuple[str, Given]]:
        """The name and the options of each position, if the options describe several."""
        return family(given) if (family := self.function("family")) else []

    def sizes(self, state: Playable) -> Mapping[str, int]:
        found = sizes(state) if (sizes := self.function("sizes")) else {}
        if not isinstance(found, Mapping):
            raise InputError(f"{self.name}: sizes must return a dict of numbers by name.")
        return found

    def examples(self, verb: str) -> list[str]:
        return [f"{verb} {self.name} {line}" for line in self._table("EXAMPLES").get(verb, [])]

    def _table(self, name: str) -> Mapping[str, Any]:
        return found if isinstance(found := getattr(self.module, name, None), Mapping) else {}


def installed_games() -> dict[str, str]:
    """The name of each registered game, and of its module."""
    return dict(sorted((entry.name, entry.value) for entry in entry_points(group=GROUP)))


def working_games() -> Iterator[GameModule]:
    """The installed games. One that is broken gets a note, and does not hide the others."""
    for name in installed_games():
        try:
            yield load_game(name)
        except InputError as problem:
            note(f"The game {name} does not load: {problem}")


def load_game(name: str) -> GameModule:
    """The game with this name, or in this file."""
    if name.endswith(".py"):
        with blaming(name, None):
            module = load_file(Path(name))
    elif name in (games := installed_games()):
        with blaming(name, None):
            module = import_module(games[name].partition(":")[0])
    elif Path(f"{name}.py").is_file():
        raise InputError(f"no game is named {name!r}; for the file, write {name}.py.")
    else:
        known = ", ".join(games)
        raise InputError(f"no game is named {name!r}; give a .py file, or one of {known}.")
    if not callable(getattr(module, "start", None)):
        raise InputError(f"{name}: a game needs a function `start` that returns the first state.")
    game = GameModule(name, module)
    game.wording()  # refuses bad PLAYERS or PHRASES before any search
    return game
