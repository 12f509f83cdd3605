"""`ss dot`: draw the graph of states."""

from pathlib import Path
from typing import Annotated

from cli.enumerate import MaxDepth
from cli.job import Job
from cli.options import Flag
from cli.output import say
from cli.scopes import LISTED, OBVIOUS, SYMMETRIC
from cli.terminal import bar
from cli.wording import counted
from statespace import Stopped, note, state_graph
from statespace.export.graph import MAX_STATES
from statespace.export.saving import form_of


def run(
    job: Job,
    output: Annotated[
        Path | None,
        "Write a .dot, .svg, .png, .pdf or .html file. Default: DOT on standard output.",
        Flag("FILE", "-o"),
    ] = None,
    max_depth: MaxDepth = None,
    max_states: Annotated[int, "Refuse to draw more.", Flag(least=1)] = MAX_STATES,
    no_symmetry: Annotated[
        bool,
        "Keep apart states that are the same up to symmetry.",
        SYMMETRIC._replace(harmless=True),
    ] = False,
    prune: Annotated[bool, "Do not expand states whose value is obvious.", OBVIOUS] = False,
    components: Annotated[bool, "Draw the unreachable states too, side by side.", LISTED] = False,
) -> int:
    if output is not None:
        form_of(output)  # a wrong extension should not cost a search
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
        )
    except Stopped as stop:
        if stop.reason != "size":
            raise
        narrow = "leave out --components" if components else "narrow it with --max-depth or --after"
        raise Stopped("size", f"{stop}; {narrow}, or raise --max-states") from None
    if output is None:
        say(graph.to_dot().rstrip("\n"))
        return 0
    players = job.game.players[position.player], job.game.players[1 - position.player]
    graph.save(output, players=players, budget=job.budget)
    bar.close()
    note(f"Drew {counted(len(graph.nodes), 'state')} in {output}.")
    return 0
