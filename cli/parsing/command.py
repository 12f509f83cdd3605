"""One Typer command, made of the options of several functions: a game's, a verb's, the search's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from inspect import Signature
from typing import TYPE_CHECKING, NamedTuple, cast

import typer
from more_itertools import flatten
from typer.core import TyperCommand, TyperOption
from typer.main import get_command

from cli.parsing.options import Option

if TYPE_CHECKING:
    from typer._click import Context, HelpFormatter

OUR_PREFIX = "ss-"
GAME, VERB, SEARCH = "The game", "Options", "The search"  # the panels of help

Typed = dict[str, dict[str, object]]  # what was typed in each panel


class Entry(NamedTuple):
    """An option in its place. A prefix goes before its name, as in `--ss-count`."""

    option: Option
    panel: str
    required: bool
    prefix: str = ""

    @property
    def flag(self) -> str:
        return f"--{self.option.flag_names(self.prefix)[0]}"


class Command(TyperCommand):
    """Typer's command, with help in panels, and lists typed as `--heaps 1 2 4`."""

    entries: dict[str, Entry]
    hidden_options: Callable[[list[str]], set[str]]  # what help leaves out, given the arguments

    @staticmethod
    def of(
        entries: list[Entry], run: Callable[[Typed], int], help: str, epilog: str = ""
    ) -> "Command":
        def callback(**values: object) -> int:
            try:
                return run(command.typed(values))
            except BrokenPipeError:  # the reader, such as `head`, has seen enough
                return 0

        keyed = {f"option_{number}": entry for number, entry in enumerate(entries)}
        declared = [
            e.option.declared(key, e.prefix, e.panel, e.required) for key, e in keyed.items()
        ]
        vars(callback)["__signature__"] = Signature(declared)
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        prefix = OUR_PREFIX * any(entry.flag == "--help" for entry in entries)
        settings = {"help_option_names": ["-h", f"--{prefix}help"]}
        app.command(cls=Command, help=help, epilog=epilog, context_settings=settings)(callback)
        command = cast(Command, get_command(app))
        command.entries, command.hidden_options = keyed, lambda _: set()
        return command

    def typed(self, values: dict[str, object]) -> Typed:
        panels: Typed = {entry.panel: {} for entry in self.entries.values()}
        for key, entry in self.entries.items():
            if values[key] not in (None, (), []):
                panels[entry.panel][entry.option.name] = entry.option.expanded(values[key])
        return panels

    def parse_args(self, ctx: "Context", args: list[str]) -> list[str]:
        ctx.meta["arguments"] = args.copy()
        return super().parse_args(ctx, list(self._spread(args)))

    def format_help(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        ctx.meta["hidden"] = self.hidden_options(ctx.meta["arguments"])
        super().format_help(ctx, formatter)

    def collect_usage_pieces(self, ctx: "Context") -> list[str]:
        names = ctx.meta.get("hidden", ())
        keys = {k for k, e in self.entries.items() if e.panel != GAME and e.option.name in names}
        shown = (parameter for parameter in self.params if parameter.name not in keys)
        return ["[OPTIONS]", *flatten(parameter.get_usage_pieces(ctx) for parameter in shown)]

    def format_options(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        panels = defaultdict[str, list[tuple[str, str]]](list)
        for parameter in self.params:
            option, panel, *_ = self.entries[parameter.name]
            hidden = ctx.meta["hidden"] if panel != GAME else set()
            if (row := parameter.get_help_record(ctx)) and option.name not in hidden:
                name, text = map(_plain, row)
                choices = [
                    part for part in name.split("|") if f"{option.name} {part}" not in hidden
                ]
                panels[panel].append(("|".join(choices), text))
        for panel, rows in panels.items():
            with formatter.section(panel):
                formatter.write_dl(rows, 24)

    def _spread(self, words: list[str]) -> Iterator[str]:
        """Repeat the flag of a list before each further value, which is how Typer takes one."""
        lists = {
            flag
            for p in self.params
            if isinstance(p, TyperOption) and p.multiple
            for flag in p.opts
        }
        previous = flag = ""
        for word in words:
            if re.match(r"-[^\d.]", word):
                flag = word if word in lists else ""
            elif flag and previous != flag:
                yield flag
            yield (previous := word)


def _plain(text: str) -> str:
    """Help without Typer's marks for a type or a range."""
    return re.sub(r" <[\w\[\] ]+>$| +\[x>=\d+\]$", "", text)
