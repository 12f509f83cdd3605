"""A result as a notebook shows it: the verdict, and then a line of boards or a histogram."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import accumulate
from math import inf
from typing import cast

from statespace.core.messages.findings import (
    SEEMS_SYMMETRIC,
    sentence_on_matches,
    sentences_on_route,
)
from statespace.core.messages.summaries import (
    count_of_states,
    histogram_rows,
    sentence_on_layers,
    title_of_farthest,
)
from statespace.core.messages.wording import cost_text
from statespace.core.model import Model
from statespace.core.position import Playable, Position
from statespace.core.results import Enumeration, Report, Result, Route, Solution, Tabulation
from statespace.export.look import Look
from statespace.export.svg import svg_of_state

MOST_BOARDS, MOST_MOVES, MOST_ROWS = 30, 200, 40
BAR_PIXELS = 240
WORDS = Look().wording

# Without these classes, a notebook would typeset what lies between two dollar signs.
FRAME = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'
ROW = '<div style="display:flex; flex-wrap:wrap; align-items:center; gap:0.6em">{}</div>'


def html_of(result: Result) -> str:
    parts: Iterable[str] = ()
    match result:
        case Solution():
            parts = _solution(result)
        case Route():
            parts = _route(result)
        case Enumeration():
            parts = _enumeration(result)
        case Tabulation():
            parts = _tabulation(result)
        case Report():
            parts = _report(result)
    return FRAME.format("\n".join([*parts, *_effort(result)]))


def _solution(solution: Solution) -> Iterator[str]:
    if (state := cast(Playable | None, solution._start.content)) is None:  # it has been pickled
        yield _paragraph(repr(solution))
        return
    start, moves = Position(Model.of(state), state), [step.move for step in solution.line or ()]
    if solution.value is None:
        bounds = WORDS.bounds(solution.lower, solution.upper)
        yield _verdict(f"Not solved. The value for {WORDS.players[0]} is {bounds or 'unknown'}.")
    elif start.model.odds:
        yield _verdict(WORDS.expected_outcome(start, solution.value, solution.win_chance))
    else:
        verdict = WORDS.verdict(start, solution.value)
        yield _verdict(" ".join([verdict, *WORDS.length_of_game(solution.distance)]))
    if solution.grundy is not None:
        yield _paragraph(f"The Grundy value is {solution.grundy}.")
    if solution.best_move is not None and not moves:
        proved = "The best move" if solution.exact and not solution.stopped else "The best so far"
        yield _paragraph(f"{proved} is {solution.best_move}.")
    positions = list(accumulate(moves, Position.after, initial=start))
    boards = [(at.state, at.player, at.points) for at in positions]
    yield _line(boards, map(WORDS.step, positions, moves))
    if solution.endless:
        yield _paragraph("This position has occurred before: best play goes on for ever.")
    yield from _move_values(solution.move_values, "value")


def _route(route: Route[Playable]) -> Iterator[str]:
    if route.solvable is False:
        yield _verdict(WORDS.unreachable(route.reason))
    elif route.cost is None:
        yield _verdict(f"Not solved. A route {WORDS.least(route.lower or 0, has_costs=True)}.")
    else:
        has_costs = route.cost != route.length
        yield _verdict(WORDS.route(route.cost, route.length, route.optimal, has_costs))
    if route.best_move is not None:
        yield _paragraph(f"The best move is {route.best_move}.")
    yield from map(_paragraph, sentences_on_route(WORDS, route))
    yield from _boards_of(route)
    yield from _move_values(route.move_values, "cost")
    if lines := [[escape(_moves_text(line))] for line in (route.lines or ())[:MOST_ROWS]]:
        yield _table([f"{len(lines)} of the routes"], lines)


def _boards_of(route: Route[Playable]) -> Iterator[str]:
    if route.states:
        yield _line([(state, 0, (0, 0)) for state in route.states], map(str, route.moves or ()))
    elif route.moves:
        yield _paragraph(_moves_text(route.moves))


def _enumeration(result: Enumeration) -> Iterator[str]:
    yield _verdict(sentence_on_layers(WORDS, result))
    if result.matches is not None:
        yield _paragraph(sentence_on_matches(WORDS, result))
    yield _histogram("depth", histogram_rows(result.layers, MOST_ROWS))
    if result.farthest:
        yield _paragraph(title_of_farthest(WORDS, result))
        yield ROW.format("".join(map(_board, result.farthest)))


def _tabulation(result: Tabulation) -> Iterator[str]:
    if result.stopped:
        yield _verdict("No tablebase was written.")
        return
    counts = f"{result.won:,} won, {result.lost:,} lost and {result.undecided:,} undecided"
    yield _verdict(f"{count_of_states(WORDS, result.states)}: {counts}.")
    tallies = [tally for tally in result.tallies if tally.distance is not None]
    sizes = [tally.won + tally.lost for tally in tallies]
    distances = [cost_text(tally.distance or 0) for tally in tallies]
    yield _histogram("distance", histogram_rows(sizes, MOST_ROWS, distances))
    if result.farthest:
        yield _paragraph("Some of the farthest:")
        yield ROW.format("".join(map(_board, result.farthest)))


def _report(report: Report) -> Iterator[str]:
    states = count_of_states(WORDS, report.states)
    if report.faults:
        yield _verdict("1 fault:" if len(report.faults) == 1 else f"{len(report.faults)} faults:")
    elif report.complete:
        yield _verdict(f"No faults in all {states}.")
    else:
        yield _verdict(f"No faults in {states}, which is not all of them.")
    yield from (_paragraph(str(fault)) for fault in report.faults)
    if report.counterexample:
        yield from _boards_of(report.counterexample)
    yield from (_paragraph(f"Not checked: {phrase}.") for phrase in report.unchecked)
    if compilation := report.compilation:
        obstacle = f"The class does not compile, in {compilation.obstacle}."
        yield _paragraph(obstacle if compilation.obstacle else "The class compiles.")
    if report.canonical:
        yield _paragraph(SEEMS_SYMMETRIC)
        yield f"<pre>{escape(report.canonical)}</pre>"


def _effort(result: Result) -> Iterator[str]:
    if result.stopped:
        yield _paragraph(f"Stopped: {result.stopped}.")
    text = f"{result.engine}: {result.visited:,} visited in {result.seconds:.2f} s"
    text += f"; assumes {', '.join(result.assumes)}" * bool(result.assumes)
    yield f'<p style="opacity:0.7"><small>{escape(text)}</small></p>'


def _move_values(values: Mapping[object, float | None] | None, head: str) -> Iterator[str]:
    if values:
        special = {None: "?", inf: "no route"}
        texts = (special.get(value) or WORDS.number(value or 0) for value in values.values())
        yield _table(["move", head], zip(map(escape, map(str, values)), texts, strict=True))


def _verdict(text: str) -> str:
    return f"<p><b>{escape(text)}</b></p>"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _moves_text(moves: Sequence[object]) -> str:
    return ", ".join([*map(str, moves[:MOST_MOVES]), *["…"] * (len(moves) > MOST_MOVES)])


def _board(state: object, player: int = 0, points: tuple[int, int] = (0, 0)) -> str:
    """As an image, which a notebook keeps even where it would strip inline SVG."""
    picture = b64encode(svg_of_state(state, player, points).encode()).decode()
    return f'<img alt="{escape(str(state))}" src="data:image/svg+xml;base64,{picture}">'


def _line(boards: Sequence[tuple[object, int, tuple[int, int]]], moves: Iterable[str]) -> str:
    """Each board after the move that leads to it. In a long line, the middle is only listed."""
    names, half, cells = list(moves), MOST_BOARDS // 2, [_board(*boards[0])]
    shown = [at for at in range(1, len(boards)) if at < half or at >= len(boards) - half]
    for before, at in zip([0, *shown], shown, strict=False):
        arrow = f"<small>{escape(_moves_text(names[before:at]))} →</small>"
        cells.append(ROW.format(arrow + _board(*boards[at])))
    return ROW.format("".join(cells))


def _histogram(head: str, sizes: Mapping[str, int]) -> str:
    def bar(size: int) -> str:
        width = max(1, BAR_PIXELS * size // max(sizes.values()))
        return f'<div style="width:{width}px; height:0.9em; background:#4a86b8"></div>'

    rows = [(label, f"{size:,}", bar(size)) for label, size in sizes.items()]
    return _table([head, "states", ""], rows) if rows else ""


def _table(heads: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are HTML already."""
    lines = ["".join(f"<th>{head}</th>" for head in heads)]
    lines += ["".join(f'<td style="padding:1px 0.5em">{c}</td>' for c in row) for row in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"
