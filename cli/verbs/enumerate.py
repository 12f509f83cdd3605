"""`ss enumerate`: every reachable state, level by level."""

from pathlib import Path
from typing import Annotated

from attrs import evolve

from cli.parsing.flags import Json, Lang, MaxDepth, TablebaseFile
from cli.parsing.options import Flag
from cli.parsing.ranges import number_or_range
from cli.parsing.scopes import COUNTED, NO_CHANCE, SYMMETRIC, WITH_GOALS
from cli.printing.listing import LISTINGS
from cli.printing.output import form_of, say, say_json
from cli.printing.terminal import remark, status_of
from cli.running.job import Job
from statespace import Enumeration, InputError, Stopped, Tablebase, enumerate_states
from statespace.core.messages.summaries import count_of_states
from statespace.core.messages.wording import Wording
from statespace.core.position import Position
from statespace.core.results import Result
from statespace.solvers.conditions.condition import condition_named


def run(
    job: Job,
    count: Annotated[bool, "Count; do not list."] = False,
    max_depth: MaxDepth = None,
    where: Annotated[
        str | None, "List only the states for which this method is true.", Flag("METHOD")
    ] = None,
    dead_ends: Annotated[bool, "List only the states that reach no goal.", WITH_GOALS] = False,
    tablebase: TablebaseFile = None,
    value: Annotated[
        str | None, "List only the states of this value in the tablebase.", Flag("N"), NO_CHANCE
    ] = None,
    distance: Annotated[
        str | None, "Likewise, by the moves to the end. Both take a range.", Flag("N"), NO_CHANCE
    ] = None,
    up_to_symmetry: Annotated[
        bool, "Count states that are the same by symmetry once.", SYMMETRIC
    ] = False,
    components: Annotated[
        bool, "Count the components of all states, with no search.", COUNTED
    ] = False,
    workdir: Annotated[
        Path | None, "Keep the layers in this folder, and resume from it.", Flag("DIR")
    ] = None,
    cluster: Annotated[
        str | None, "Run on the Dask scheduler at this address, or `local`.", Flag("ADDRESS")
    ] = None,
    lang: Lang = "en",
    csv: Annotated[bool, "Print the states, or with --count the layers, as CSV."] = False,
    json: Json = False,
) -> int:
    if components and (max_depth is not None or up_to_symmetry or workdir or cluster):
        flags = "--max-depth, --up-to-symmetry, --workdir or --cluster"
        raise InputError(f"--components counts with no search, so it cannot take {flags}.")
    if components and (where or dead_ends or tablebase or value or distance):
        raise InputError("--components counts with no search, so it cannot pick states.")
    values, distances = _numbers("--value", value), _numbers("--distance", distance)
    if csv and components:
        raise InputError("give either --csv or --components, not both.")
    listing_type = LISTINGS[form_of(csv, json)]
    position, words = job.position(), job.game.wording(lang)
    if components:
        return _report_components(job, position, words, json)
    listing = listing_type(words, None if up_to_symmetry else _census(position), count, workdir)
    listing.are_dead_ends = dead_ends and not (where or value or distance)
    try:
        if tablebase:
            listing.table = Tablebase(tablebase, position.state, budget=job.budget)
        result = enumerate_states(
            position.state,
            engine=job.engine,
            budget=job.budget,
            max_depth=max_depth,
            up_to_symmetry=up_to_symmetry,
            visit=None if count else listing.add,
            workdir=workdir,
            cluster=cluster,
            where=None if where is None else condition_named(where, position.state),
            dead_ends=dead_ends,
            tablebase=listing.table,
            value=values,
            distance=distances,
        )
    except Stopped as refusal:
        if json:
            nothing = Enumeration(engine="theorem", layers=(), complete=False, visited=0, seconds=0)
            listing.finish(evolve(nothing, stopped=refusal))
        raise
    listing.finish(result)
    for sentence in () if json else job.game.assumption(result.assumes, lang):
        (remark if csv else say)(sentence)
    status = status_of(result.stopped)
    is_out_of_memory = result.stopped and result.stopped.reason == "memory"
    if result.stopped and workdir is not None:
        change = words(", with more --memory,") if is_out_of_memory else ""
        remark(words("Run the same command again{change} to go on from here.", change=change))
    elif is_out_of_memory and cluster is None and not (where or dead_ends or tablebase):
        remark(words("With --workdir DIR, the layers are kept on disk."))
    return status


def _numbers(flag: str, text: str | None) -> float | range | None:
    """A cost may have a fraction, or be `inf`."""
    try:
        return None if text is None else number_or_range(text) if ".." in text else float(text)
    except ValueError:
        raise InputError(f"{flag} takes a number, or a range such as 2..5, not {text!r}.") from None


def _census(position: Position) -> tuple[int, str] | None:
    return position.phase.census(position.state) if position.phase.census else None


def _report_components(job: Job, position: Position, words: Wording, json: bool) -> int:
    job.refuse_engine("--components")
    with job.budget.question():
        census = _census(position)
        if not census or not position.phase.reachable:
            raise InputError(f"{job.game.name} cannot count its components.")
        (total, noun), size = census, position.phase.reachable(position.state)
    if json:
        effort = Result(engine="theorem", visited=0, seconds=job.budget.elapsed)
        say_json({"components": total // size, "states": size, "total": total}, effort)
    else:
        many = words("{count} components", count=words.number(total // size))
        parts, each = many if total > size else words("1 component"), count_of_states(words, size)
        fields = {"total": words.number(total), "noun": words.template(noun)}
        say(
            words("{parts} of {each}, for {total} {noun} in all.", parts=parts, each=each, **fields)
        )
    return 0
