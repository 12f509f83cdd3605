"""The Typer app: `ss VERB GAME`. Only the verb and the game that a command names get imported."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer
from typer.core import TyperCommand, TyperGroup

import statespace
from cli.loading.catalogue import load_game, working_games
from cli.parsing.binding import game_command, tool_command, writes_files
from cli.printing.failure import blaming
from cli.running.inputs import record_inputs
from statespace import InputError

if TYPE_CHECKING:
    from typer._click import Context, HelpFormatter

VERBS = {
    "solve": "Find a game's value and best line, or a puzzle's shortest route.",
    "enumerate": "List or count every reachable state, level by level.",
    "dot": "Draw the graph of states.",
    "play": "Play in the terminal, or in a browser.",
    "review": "Replay lines of play, and say what each move gave away.",
    "tablebase": "Solve every position once, and store the result.",
    "check": "Look for faults in a game's rules.",
    "generate": "Write random positions.",
    "compare": "Time several engines, or each way to represent a state.",
}
TOOLS = {  # verbs that take no game
    "games": "List the installed games.",
    "cache": "List or clear the stored tables.",
}
ALIASES = {"dot-export": "dot"}
EXAMPLES = [
    "solve edge-removal --graph complete:5",
    'solve sliding --start "1 2 5/3 4 0/6 7 8"',
    "play sliding --grid 3x3 --web",
]


class Verbs(TyperGroup):
    def list_commands(self, ctx: "Context") -> list[str]:
        return list(VERBS | TOOLS)

    def get_command(self, ctx: "Context", cmd_name: str) -> TyperCommand | TyperGroup | None:
        verb = ALIASES.get(cmd_name, cmd_name)
        if verb in TOOLS:
            return tool_command(verb, TOOLS[verb])
        if verb in VERBS:
            return Games(
                name=verb,
                help=VERBS[verb],
                rich_markup_mode=None,
                subcommand_metavar="GAME [OPTIONS]",
                options_metavar="",
            )
        if ctx.resilient_parsing:
            return None
        raise InputError(f"no verb is named {verb!r}; the verbs are {', '.join(VERBS | TOOLS)}.")

    def parse_args(self, ctx: "Context", args: list[str]) -> list[str]:
        return super().parse_args(ctx, ["--help"] if args[:1] in ([], ["help"]) else args)

    def format_options(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        _menu(ctx, formatter, "Verbs", VERBS | TOOLS, EXAMPLES)
        formatter.write_text(f"See also {', '.join(option.opts[0] for option in self.params)}.")


class Games(TyperGroup):
    """A verb, whose commands are the games."""

    def list_commands(self, ctx: "Context") -> list[str]:
        return [game.name for game in working_games()]

    def get_command(self, ctx: "Context", cmd_name: str) -> TyperCommand | None:
        verb = str(self.name)
        try:
            if writes_files(verb):
                record_inputs()  # a game may read files as soon as it is imported
            game = load_game(cmd_name)
            with blaming(game.name, game.file):
                return game_command(verb, game, VERBS[verb], _examples(ctx, game.examples(verb)))
        except (InputError, OSError):
            if ctx.resilient_parsing:  # the shell is completing a word
                return None
            raise

    def parse_args(self, ctx: "Context", args: list[str]) -> list[str]:
        first = args[0] if args else "--help"
        if first.startswith("-") and first not in ctx.help_option_names:
            raise InputError(
                f"name the game first, as in `{ctx.command_path} sliding {first} ...`."
            )
        return super().parse_args(ctx, args or [first])

    def format_options(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        games = list(working_games())
        summaries = {game.name: game.summary for game in games} | {"FILE.py": "A game of your own."}
        examples = [line for game in games for line in game.examples(str(self.name))]
        _menu(ctx, formatter, "Games", summaries, examples)


def _menu(
    ctx: "Context",
    formatter: "HelpFormatter",
    title: str,
    rows: dict[str, str],
    examples: list[str],
) -> None:
    with formatter.section(title):
        formatter.write_dl(list(rows.items()))
    formatter.write_paragraph()
    formatter.write_text(f"{_examples(ctx, examples)}\n\nWith a game, --help lists the options.")


def _examples(ctx: "Context", lines: Iterable[str]) -> str:
    text = "".join(f"\n  {ctx.find_root().info_name} {line}" for line in lines)
    return text and f"\b\nExamples:{text}"  # the mark keeps Typer from joining the lines


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"statespace {statespace.__version__}")
        raise typer.Exit


app = typer.Typer(
    cls=Verbs,
    rich_markup_mode=None,
    subcommand_metavar="VERB GAME [OPTIONS]",
    options_metavar="",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Exact search in games and puzzles."""
