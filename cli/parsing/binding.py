"""Join a verb to a game: their options side by side, and the call that they make."""

import shlex
from contextlib import nullcontext, suppress
from importlib import import_module
from types import ModuleType
from typing import get_type_hints

from cli.loading.catalogue import GameModule
from cli.parsing.command import Command, Entry, Typed
from cli.parsing.options import Option, call, options_of
from cli.printing.failure import blaming
from cli.printing.terminal import bar, voice
from cli.running.job import Job, search_options
from statespace import listening
from statespace.core.model import Model
from statespace.core.position import Playable

GAME, VERB, SEARCH = "The game", "Options", "The search"

# These flags are older than any game's. Every later one gives way to a game's option of its name.
FIRST_FLAGS = {
    "solve": "each-move no-line quick batch lang json",
    "enumerate": "count max-depth up-to-symmetry components workdir cluster csv json",
    "dot": "output max-depth max-states no-symmetry prune components",
    "play": "as seed lang",
    "check": "max-states json",
    "generate": "seed output",
    "compare": "seconds repeats seed table output plot",
}
ALWAYS_OURS = "help after engine time-limit memory threads json output"


def tool_command(name: str, summary: str) -> Command:
    """A verb that takes no game."""
    run = import_module(f"cli.verbs.{name}").run
    entries = [Entry(option, VERB, [""], option.is_required) for option in options_of(run)]
    return Command.of(entries, lambda typed: call(run, typed.get(VERB, {})), summary)


def game_command(verb: str, game: GameModule, summary: str, epilog: str) -> Command:
    """Most verbs take a `Job`. One that has `game_options` takes the game and what those gave.

    The time limit covers the whole verb, unless it has `OWN_CLOCK` and gives it to each question.
    """
    module = import_module(f"cli.verbs.{verb}")
    takes_job = not hasattr(module, "game_options")
    ours = {VERB: options_of(module.run, skip=1 if takes_job else 2)}
    ours[SEARCH] = options_of(search_options) if takes_job else []
    theirs = options_of(game.start) if takes_job else module.game_options(game)
    entries = _side_by_side(verb, game, theirs, ours)

    def run(typed: Typed) -> int:
        of_game, of_verb, of_search = (typed.get(panel, {}) for panel in (GAME, VERB, SEARCH))
        scopes = {
            e.flag: s for e in entries if (s := e.option.scope) and e.option.name in typed[e.panel]
        }
        voice.flags = {e.option.name: e.flag for e in entries if e.panel != GAME}
        voice.flags["check"] = "`ss check`"
        voice.translate = game.wording(str(of_verb.get("lang", "en"))).translate
        with blaming(game.name, game.file), bar:
            if not takes_job:
                return int(call(module.run, of_verb, game, of_game))
            job = Job(game, of_game, scopes, *call(search_options, of_search))
            with nullcontext() if hasattr(module, "OWN_CLOCK") else job.budget.question():
                return int(call(module.run, of_verb, job))

    command = Command.of(entries, run, f"{summary}\n\n{game.description}", epilog)
    command.unfit = lambda arguments: _unfit(command, module, game, arguments)
    return command


def _side_by_side(
    verb: str, game: GameModule, theirs: list[Option], ours: dict[str, list[Option]]
) -> list[Entry]:
    """Name the options apart: a game's becomes `--game-count`, or else ours becomes `--ss-seed`."""
    in_use = {"help"}.union(
        *(o.words() for panel in ours.values() for o in panel if not o.is_positional)
    )
    kept = in_use & set(f"{ALWAYS_OURS} {FIRST_FLAGS.get(verb, '')}".split())
    contested = set(" ".join([ALWAYS_OURS, *FIRST_FLAGS.values()]).split())
    entries, taken = [], set()
    for option in theirs:
        words = set() if option.is_positional else set(option.words())
        prefixes = [""] * (not words & kept) + ["game-"] * bool(words & contested)
        taken |= set() if words & kept else words
        entry = Entry(option, GAME, prefixes, option.is_required)
        if "batch" in kept and option.name == game.file_parameter:  # then any number will do
            entry = entry._replace(option=option._replace(many=True), required=False)
        entries.append(entry)
    for panel, options in ours.items():
        for option in options:
            prefix = "ss-" if taken & set(option.words()) else ""
            entries.append(Entry(option, panel, [prefix], option.is_required))
    return entries


def _unfit(command: Command, verb: ModuleType, game: GameModule, typed: list[str]) -> list[Entry]:
    """The options that do not apply, as far as that can be told."""
    unused = [*getattr(verb, "UNUSED", ()), *([] if game.file_parameter else ["batch"])]
    entries = [entry for entry in command.entries.values() if entry.panel != GAME]
    model = _sample(command, game, typed) if any(e.option.scope for e in entries) else None
    return [
        entry
        for entry in entries
        if entry.option.name in unused
        or (model and (scope := entry.option.scope) and not scope.holds(model))
    ]


def _sample(command: Command, game: GameModule, typed: list[str]) -> Model[Playable] | None:
    """A model from what was typed, from an example, or else from the class that `start` names."""
    examples = [shlex.split(line)[2:] for line in game.examples("solve")]
    with listening(lambda _: None):
        for words in typed, *examples:
            with suppress(Exception):
                values = command.make_context("", words, resilient_parsing=True).params
                given = command.typed(values).get(GAME, {})
                if isinstance(files := given.get(name := game.file_parameter or ""), list):
                    given[name] = files[0]
                return game.model(given)
        with suppress(Exception):
            kind = get_type_hints(game.start)["return"]
            base = next(base for base in kind.__mro__ if base.__module__ == "builtins")
            return Model.of(base.__new__(kind))  # an empty shell has the class's abilities
    return None
