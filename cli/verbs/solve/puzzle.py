"""The answer in a puzzle."""

from cli.notation.moves import separator, spelled
from cli.printing.output import effort_columns, effort_of
from cli.verbs.solve.answer import CaseAnswer, Request, fraction_of
from cli.verbs.solve.trace import with_trace
from statespace import PuzzleSolver, Route
from statespace.core.position import Playable, Position
from statespace.core.wording import Wording


def answer_puzzle(
    solver: PuzzleSolver[Playable], start: Position, request: Request, words: Wording
) -> CaseAnswer:
    route = solver.solve(start.state, quick=request.quick, count_routes=request.count_routes)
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
    if start.model.odds:
        best = None if route.best_move is None else str(route.best_move)
        keys |= {"upper": route.upper, "fraction": fraction_of(route.cost), "best_move": best}
        text += [words("The best move is {move}.", move=best)] * bool(best)
    if request.count_routes:
        keys["routes"] = route.routes
    if route.routes:
        count = words.number(route.routes)
        text.append(words("Routes that are as good, this one included: {count}.", count=count))
    if notation and line:
        text.append(f"{words.translate(notation)}.")
    if line:
        text += ["", moves]
    details = {"reason": route.reason, "line": line, "notation": notation}
    columns = keys | effort_columns(route) | {"line": moves}
    answer = CaseAnswer(
        keys | details | effort_of(route), text, columns, route.stopped, route.assumes
    )
    return with_trace(answer, route.trace, False, words)


def _verdict(start: Position, route: Route[Playable], request: Request, words: Wording) -> str:
    if route.solvable is False:
        return words.unreachable(route.reason)
    model, quick_route = start.model, start.phase.quick_route
    least = words.least(route.lower or 0, bool(model.cost))
    if route.cost is None:
        text = words("Not solved. A route {least}.", least=least)
        if not request.quick and quick_route and quick_route(start.state) is not None:
            return f"{text} " + words("--quick gives one at once, not the shortest.")
        return text
    if route.length == 0:
        return words("The start is a goal already: 0 moves.")
    text = words.route(route.cost, route.length, route.optimal, bool(model.cost))
    return text if route.optimal else f"{text} " + words("Any route {least}.", least=least)
