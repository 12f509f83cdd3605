"""The answer in a puzzle, or the way to a state that meets a condition."""

from collections.abc import Iterable
from math import inf

from cli.notation.moves import separator, spelled
from cli.printing.boards import boards_text, positions_along
from cli.printing.output import effort_columns, effort_of, table
from cli.running.job import Job
from cli.verbs.solve.answer import CaseAnswer, Request, fraction_of
from cli.verbs.solve.trace import with_trace
from statespace import Move, PuzzleSolver, Route, solve
from statespace.core.messages.findings import sentences_on_route
from statespace.core.messages.wording import Wording, excess
from statespace.core.position import Playable, Position
from statespace.solvers.conditions.condition import condition_named


def answer_puzzle(
    solver: PuzzleSolver[Playable], start: Position, request: Request, words: Wording
) -> CaseAnswer:
    route = solver.solve(
        start.state,
        quick=request.quick,
        count_routes=request.count_routes,
        each_move=request.each_move,
        list_routes=request.list_routes,
        unique=request.unique,
    )
    return _answer(route, start, request, words)


def answer_until(job: Job, start: Position, request: Request, words: Wording) -> CaseAnswer:
    route = solve(
        start.state,
        until=condition_named(request.until or "", start.state),
        engine=job.engine,
        budget=job.budget,
        count_routes=request.count_routes,
        each_move=request.each_move,
        list_routes=request.list_routes,
        unique=request.unique,
        trace=job.trace,
    )
    return _answer(route, start, request, words)


def _answer(
    route: Route[Playable], start: Position, request: Request, words: Wording
) -> CaseAnswer:
    notation, line = None, None
    if route.moves is not None and request.line:
        notation, line = spelled(start, route.moves)
    keys: dict[str, object] = {
        "solvable": route.solvable,
        "length": route.length,
        "cost": route.cost,
        "optimal": route.optimal,
        "lower": route.lower,
    }
    text, moves = [_verdict(start, route, request, words)], separator(line or []).join(line or [])
    if start.model.odds and request.until is None:
        best = None if route.best_move is None else str(route.best_move)
        keys |= {"upper": route.upper, "fraction": fraction_of(route.cost), "best_move": best}
        text += [words("The best move is {move}.", move=best)] * bool(best)
    if request.count_routes:
        keys["routes"] = route.routes
    if request.unique:
        keys |= {"unique": route.unique, "solutions": route.solutions}
    text += sentences_on_route(words, route)
    if notation and line:
        text.append(f"{words.translate(notation)}.")
    details: dict[str, object] = {"reason": route.reason, "searched": route.searched}
    details |= {"line": line, "notation": notation}
    listed = [_names(start, other) for other in route.lines or ()]
    if request.boards:
        positions = positions_along(start, route.moves or ())
        details["boards"] = None if line is None else [str(at.state) for at in positions]
        if line is not None:
            text += ["", *boards_text(positions, _names(start, route.moves or (), True), words)]
    elif line and not listed:
        text += ["", moves]
    if request.list_routes:
        details["lines"] = None if route.lines is None else listed
        text += _lines_text(listed) if route.length else []
    if request.each_move:
        details["move_values"] = None if route.move_values is None else _move_values(route)
        text += _each_move(start, route, words)
    columns = keys | effort_columns(route) | {"line": moves}
    answer = CaseAnswer(
        keys | details | effort_of(route), text, columns, route.stopped, route.assumes
    )
    return with_trace(answer, route.trace, words, two_players=False)


def _names(start: Position, moves: Iterable[Move], one_each: bool = False) -> list[str]:
    """In the game's notation. With `one_each`, only if that has a word for each move."""
    names = spelled(start, line := list(moves))[1]
    return list(map(str, line)) if one_each and len(names) != len(line) else names


def _lines_text(lines: list[list[str]]) -> list[str]:
    gap = ", " if any(" " in name for line in lines for name in line) else " "
    width = len(str(len(lines)))
    rows = [f"{number:{width}}. {gap.join(line)}" for number, line in enumerate(lines, 1)]
    return ["", *rows] if rows else []


def _move_values(route: Route[Playable]) -> list[dict[str, object]]:
    return [
        {
            "move": str(move),
            "value": None if cost == inf else cost,
            "solvable": None if cost is None else cost < inf,
        }
        for move, cost in (route.move_values or {}).items()
    ]


def _each_move(start: Position, route: Route[Playable], words: Wording) -> list[str]:
    if not route.move_values:
        return []
    rows = []
    for move, cost in route.move_values.items():
        shown = "?" if cost is None else words("dead end") if cost == inf else words.number(cost)
        is_known = cost is not None and route.cost is not None and not start.odds
        is_best = is_known and not excess(cost or 0, route.cost or 0) and route.length != 0
        rows.append([move, shown, words("best") * is_best])
    title = words("The least cost by each first move, that move included:")
    return ["", title, table(rows, align="<><")]


def _verdict(start: Position, route: Route[Playable], request: Request, words: Wording) -> str:
    if route.solvable is False:
        return words.unreachable(route.reason)
    has_costs = bool(start.model.cost and not start.model.two_players)
    quick_route = start.phase.quick_route if request.until is None else None
    least = words.least(route.lower or 0, has_costs)
    if route.cost is None and start.model.odds and request.until is None:
        bounds = words.bounds(route.lower, route.upper)
        return words("Not solved. The expected cost is {bounds}.", bounds=bounds)
    if route.cost is None:
        text = words("Not solved. A route {least}.", least=least)
        if not request.quick and quick_route and quick_route(start.state) is not None:
            return f"{text} " + words("--quick gives one at once, not the shortest.")
        return text
    if route.length == 0 and request.until is not None:
        return words("The start meets the condition already: 0 moves.")
    if route.length == 0:
        return words("The start is a goal already: 0 moves.")
    text = words.route(route.cost, route.length, route.optimal, has_costs)
    return text if route.optimal else f"{text} " + words("Any route {least}.", least=least)
