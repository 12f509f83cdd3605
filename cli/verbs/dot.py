"""`ss dot`: draw the graph of states."""

from pathlib import Path
from typing import Annotated

from attrs import evolve

from cli.loading.catalogue import GameModule
from cli.parsing.flags import MaxDepth, NoSymmetry, TablebaseFile
from cli.parsing.options import Flag
from cli.parsing.scopes import LISTED, NO_CHANCE, OBVIOUS, TWO_PLAYERS
from cli.printing.output import counted, say
from cli.printing.terminal import bar
from cli.running.job import Job
from statespace import Look, StateGraph, Stopped, note, state_graph
from statespace.core.messages.language import Language
from statespace.core.model import Model
from statespace.core.position import Playable
from statespace.export.graph import MAX_STATES
from statespace.solvers.state_graph.records import Part

LEGIBLE = 4.5  # points; smaller print cannot be read


def hidden_options(_: GameModule, model: Model[Playable] | None) -> list[str]:
    return ["only proof"] if model and not model.two_players else []


def run(
    job: Job,
    output: Annotated[
        Path | None,
        "Write a .dot, .svg, .png, .pdf or .html file. Default: DOT on standard output.",
        Flag("FILE", "-o"),
    ] = None,
    max_depth: MaxDepth = None,
    max_states: Annotated[int, "Refuse to draw more.", Flag(least=1)] = MAX_STATES,
    no_symmetry: NoSymmetry = False,
    prune: Annotated[bool, "Do not expand states whose value is obvious.", OBVIOUS] = False,
    components: Annotated[bool, "Draw the unreachable states too, side by side.", LISTED] = False,
    only: Annotated[
        Part | None,
        "Draw only a best line, as a strip, or only what proves a game's value.",
        NO_CHANCE,
    ] = None,
    trace: Annotated[
        bool, "Draw what a plain --engine searches, numbered in its order.", NO_CHANCE
    ] = False,
    tablebase: TablebaseFile = None,
    turns: Annotated[bool, "Say who is to move in each state.", TWO_PLAYERS] = False,
    left_to_right: Annotated[bool, "Let the levels run across the page."] = False,
    no_legend: Annotated[bool, "Leave out the legend."] = False,
    blank: Annotated[bool, "For a worksheet: leave values blank, and mark no best move."] = False,
    title: Annotated[str | None, "The title of an .html page.", Flag("TEXT")] = None,
    lang: Annotated[Language, "The language of the labels, the legend and the page."] = "en",
) -> int:
    from statespace.export.saving import form_of, save

    if output is not None:
        form_of(output)  # a wrong extension should not cost a search
    if title and not (output and form_of(output) == "html"):
        note("`title` changes nothing here: it is for an .html page.")
    position = job.position()
    try:
        graph = state_graph(
            position.state,
            engine=job.engine,
            budget=job.budget,
            max_depth=max_depth,
            max_states=max_states,
            up_to_symmetry=not no_symmetry,
            prune=prune,
            components=components,
            only=only,
            trace=trace,
            tablebase=tablebase,
        )
    except Stopped as stop:
        if stop.reason != "size":
            raise
        narrow = "narrow it with " + ("--after" if trace else "--max-depth or --after")
        narrow += "" if only or trace else ", draw --only line"
        narrow = "leave out --components" if components else narrow
        raise Stopped("size", f"{stop}; {narrow}, or raise --max-states") from None
    words = job.game.wording(lang)
    nodes = tuple(
        evolve(node, note=node.note and words.translate(node.note)) for node in graph.nodes
    )
    graph = evolve(graph, nodes=nodes)
    look = Look(
        players=job.game.players,
        title=title or title_of(job),
        lang=lang,
        turns=turns,
        left_to_right=left_to_right,
        legend=not no_legend,
        blank=blank,
        mover=position.player,
        points=position.points,
    )
    if output is None:
        say(graph.to_dot(look).rstrip("\n"))
        return 0
    printed = save(graph, output, look, job.budget, words)
    bar.close()
    note(f"Drew {counted(len(graph.nodes), 'state')} in {output}.")
    if printed is not None and printed < LEGIBLE:
        advice = _advice(graph, prune, no_symmetry)
        note(f"On A4 its labels would be {printed:.1f} pt, too small to read. Try {advice}.")
    return 0


def title_of(job: Job) -> str:
    """The command's own words."""
    words = [Path(job.game.name).stem]
    for name, value in job.game_options.items():
        if name == job.game.file_parameter:
            words.append(Path(str(value)).name)
        elif isinstance(value, str | int | float):
            words.append(f"{name.replace('_', ' ').strip()} {value}")
    return " · ".join(words + [job.after] * bool(job.after))


def _advice(graph: StateGraph[Playable], prune: bool, no_symmetry: bool) -> str:
    """The options that would make this drawing smaller."""
    model, is_whole = graph.model, not (graph.only or graph.trace)
    has_components = graph.nodes[-1].component > 0
    helps = {
        "--only proof": is_whole and graph.two_players and not model.odds,
        "--only line": graph.only != "line" and not (graph.trace or has_components or model.odds),
        "--prune": model.obvious and not (prune or graph.trace or model.odds),
        "leaving out --no-symmetry": no_symmetry and model.canonical and not graph.trace,
        "leaving out --components": has_components,
        "--max-depth": not (has_components or graph.trace),
        "--after": not has_components,
    }
    return ", ".join(option for option, applies in helps.items() if applies) + " or an .html page"
