"""Join a verb to a game: their options side by side, and the call that they make."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import get_type_hints

from more_itertools import one

from cli.loading.catalogue import GameModule
from cli.parsing.command import GAME, OUR_PREFIX, SEARCH, VERB, Command, Entry, Typed
from cli.parsing.options import Option, call, options_of
from cli.parsing.ranges import combinations, number_or_range, whole_number
from cli.printing.failure import blaming
from cli.printing.terminal import bar, remark_style
from cli.running.inputs import add_inputs, refuse_overwriting
from cli.running.job import Job, search_options
from cli.running.watchdog import watching_rules
from statespace import Source, listening
from statespace.core.model import Model
from statespace.core.position import Playable

FILE_OPTIONS = "batch", "files", "levels"  # those that give a game something to read
OUTPUTS = "output", "plot"  # the options of a verb that name a file to write


def tool_command(name: str, summary: str) -> Command:
    """A verb that takes no game."""
    run = import_module(f"cli.verbs.{name}").run
    entries = [Entry(option, VERB, option.is_required) for option in options_of(run)]
    return Command.of(entries, lambda typed: call(run, typed.get(VERB, {})), summary)


def writes_files(verb: str) -> bool:
    run = import_module(f"cli.verbs.{verb}").run
    return any(name in OUTPUTS for name in signature(run).parameters)


def game_command(verb: str, game: GameModule, summary: str, epilog: str) -> Command:
    """Most verbs take a `Job`. One that has `game_options` takes the game and what those gave.

    The time limit covers the whole verb, unless it has `OWN_CLOCK` and gives it to each question.
    """
    module = import_module(f"cli.verbs.{verb}")
    takes_job = not hasattr(module, "game_options")
    ours = {VERB: options_of(module.run, skip=1 if takes_job else 2)}
    ours[SEARCH] = options_of(search_options) if takes_job else []
    theirs = options_of(game.start) if takes_job else module.game_options(game)
    entries = _side_by_side(game, theirs, ours)

    def run(typed: Typed) -> int:
        of_game, of_verb, of_search = (typed.get(panel, {}) for panel in (GAME, VERB, SEARCH))
        used = [entry for entry in entries if entry.option.name in typed[entry.panel]]
        scopes = {entry.flag: entry.option.scope for entry in used if entry.option.scope}
        remark_style.flags = {e.option.name: e.flag for e in entries if e.panel != GAME}
        remark_style.flags["check"] = "`ss check`"
        remark_style.translate = game.wording(str(of_verb.get("lang", "en"))).translate
        with blaming(game.name, game.file), bar:
            outputs = _outputs(entries, typed)
            if not takes_job:
                return int(call(module.run, of_verb, game, of_game))
            job = Job(game, of_game, scopes, *call(search_options, of_search), outputs)
            if hasattr(module, "OWN_CLOCK"):
                return int(call(module.run, of_verb, job))
            with job.budget.question(), watching_rules(game, job.budget):
                return int(call(module.run, of_verb, job))

    command = Command.of(entries, run, f"{summary}\n\n{game.description}", epilog)
    command.hidden_options = lambda arguments: _hidden_options(command, module, game, arguments)
    return command


def _side_by_side(
    game: GameModule, theirs: list[Option], ours: dict[str, list[Option]]
) -> list[Entry]:
    """In a clash of names, the game's option keeps its own, and ours becomes `--ss-NAME`."""
    takes_batch = any(option.name == "batch" for option in ours[VERB])
    number = number_or_range if takes_batch else whole_number
    theirs = [option._replace(kind=number) if option.kind is int else option for option in theirs]
    entries = [
        Entry(option._replace(many=True), GAME, required=False)  # any number of files will do
        if takes_batch and option.name == game.file_parameter
        else Entry(option, GAME, option.is_required)
        for option in theirs
    ]
    taken = {name for option in theirs if not option.is_positional for name in option.flag_names()}
    for panel, options in ours.items():
        for option in options:
            prefix = "" if taken.isdisjoint(option.flag_names()) else OUR_PREFIX
            entries.append(Entry(option, panel, option.is_required, prefix))
    return entries


def _outputs(entries: list[Entry], typed: Typed) -> tuple[Path, ...]:
    """The files to write, each checked against the files that the other options name."""
    outputs = []
    for entry in entries:
        value = typed[entry.panel].get(entry.option.name)
        values = value if isinstance(value, list | tuple) else [value]
        if entry.panel == VERB and entry.option.name in OUTPUTS:
            outputs += [path for path in values if isinstance(path, Path)]
        elif entry.option.kind in (Path, Source):
            add_inputs(path for path in values if isinstance(path, Path | str))
    for output in outputs:
        refuse_overwriting(output)
    return tuple(outputs)


def _hidden_options(
    command: Command, verb: ModuleType, game: GameModule, typed: list[str]
) -> set[str]:
    """The names of our options that do not apply to this game, as far as that can be told.

    A verb may name more in `hidden_options`, and also one choice of an option, as in `only proof`.
    """
    if hasattr(verb, "game_options"):  # what was typed may not be for `start`
        model = _sample(game_command("solve", game, "", ""), game, [])
    else:
        model = _sample(command, game, typed)
    names = set(() if game.file_parameter else FILE_OPTIONS)
    if hasattr(verb, "hidden_options"):
        names.update(verb.hidden_options(game, model))
    for option, *_ in command.entries.values():
        if model and option.scope and not option.scope.is_offered(model):
            names.add(option.name)
    return names


def _sample(command: Command, game: GameModule, typed: list[str]) -> Model[Playable] | None:
    """A model from what was typed, from an example, or else from the class of the first state."""
    examples = [shlex.split(line)[2:] for line in game.examples("solve")]
    with listening(lambda _: None):
        for words in typed, *examples:
            with suppress(Exception):
                values = command.make_context("", words, resilient_parsing=True).params
                given = command.typed(values).get(GAME, {})
                if isinstance(files := given.get(name := game.file_parameter or ""), list):
                    given[name] = files[0]
                return game.model(given | combinations(given)[0])
        with suppress(Exception):
            kind: type = get_type_hints(game.start).get("return") or _only_state_class(game)
            base = next(base for base in kind.__mro__ if base.__module__ == "builtins")
            uninitialised: Callable[..., Playable] = base.__new__  # enough to find the abilities
            return Model.of(uninitialised(kind))
    return None


def _only_state_class(game: GameModule) -> type:
    classes = (thing for thing in vars(game.module).values() if isinstance(thing, type))
    return one({kind for kind in classes if hasattr(kind, "moves") and hasattr(kind, "apply")})
