"""`ss solve`: the value and best line of a game, or the shortest route in a puzzle."""

from typing import Annotated

import statespace
from cli.batch import answer_batch
from cli.job import Job
from cli.output import Json, say, say_json
from cli.position import Playable, Position
from cli.scopes import QUICK, TWO_PLAYERS
from cli.terminal import status_of
from cli.wording import Language, Wording, bounds_text, counted, price_text, route_text
from statespace import Budget, PuzzleSolver, Route, Solution, Source


def run(
    job: Job,
    each_move: Annotated[
        bool, "Give the value of every first move of a game.", TWO_PLAYERS
    ] = False,
    no_line: Annotated[bool, "Leave out the moves."] = False,
    quick: Annotated[bool, "Give some route in a puzzle at once, not the shortest.", QUICK] = False,
    batch: Annotated[Source | None, "Answer the position on each line of this file."] = None,
    lang: Language = "en",
    json: Json = False,
) -> int:
    puzzle_solver: PuzzleSolver[Playable] | None = (
        None  # one for a batch: it learns what is worth it
    )

    def search(position: Position, budget: Budget) -> Solution | Route[Playable]:
        nonlocal puzzle_solver
        state = position.state
        if position.model.two_players:
            wanted = {"line": not no_line, "each_move": each_move}
            return statespace.solve(state, engine=job.engine, budget=budget, **wanted)
        position.check_kind()
        puzzle_solver = puzzle_solver or PuzzleSolver(state, engine=job.engine, budget=budget)
        return puzzle_solver.solve(state, quick=quick)

    def report(
        position: Position, result: Solution | Route[Playable], place: dict[str, int]
    ) -> None:
        if isinstance(result, Solution):
            answer = _game_answer(job, position, result)
            text = _game_text(job, position, result, Wording(job.game, lang))
        else:
            answer = _puzzle_answer(position, result, no_line)
            text = _puzzle_text(position, result, answer)
        if json:
            say_json(place | answer, result)
        elif place:
            say(f"Line {place['input_line']}: " + "\n  ".join(filter(None, text)))
        else:
            say("\n".join(text))

    if batch is not None:
        return answer_batch(job, batch, search, report, json)
    position = job.position()
    result = search(position, job.budget)
    report(position, result, {})
    return status_of(result.stopped)


def _game_answer(job: Job, position: Position, solution: Solution) -> dict[str, object]:
    players, value = job.game.players, solution.value
    margin = 0 if value is None else position.margin(value)
    answer: dict[str, object] = {
        "value": value,
        "winner": players[margin < 0] if margin else None,
        "exact": solution.exact,
        "lower": solution.lower,
        "upper": solution.upper,
        "to_move": players[position.player],
        "best_move": None if solution.best_move is None else str(solution.best_move),
        "estimate": solution.estimate,
        "depth": solution.depth,
        "distance": solution.distance,
        "endless": solution.endless,
        "line": None,
    }
    if solution.line is not None:
        answer["line"] = [
            {"player": players[player ^ position.player], "move": str(move), "points": points}
            for player, move, points in solution.line
        ]
    if solution.move_values is not None:
        values = solution.move_values.items()
        answer["move_values"] = [{"move": str(move), "value": value} for move, value in values]
    return answer


def _game_text(job: Job, position: Position, solution: Solution, wording: Wording) -> list[str]:
    mover = job.game.players[position.player]
    if solution.value is None:
        return _unsolved_text(mover, solution)
    end, steps = position, []
    for _, move, points in solution.line or ():
        steps.append(wording.step(end.player, move, points))
        end = end.after(move)
    totals = None if solution.line is None else end.points
    text = [wording.verdict(position.margin(solution.value), totals)]
    if steps:
        text += ["", *steps]
    if solution.endless:
        text.append("This position has occurred before: best play goes on for ever.")
    elif distance := solution.distance:
        text.insert(1, f"With best play, the game ends after {counted(distance, 'move')}.")
    elif solution.line is None and solution.best_move is not None:
        text.append(f"The best move so far is {solution.best_move}.")
    if solution.move_values:
        width = max(len(str(move)) for move in solution.move_values)
        text += ["", f"Value of each move, for {mover}:"]
        for move, value in solution.move_values.items():
            shown = "?" if value is None else f"{value:+}" if value else "0"
            best = "  best" if value == solution.value else ""
            text.append(f"{move!s:{width}}  {shown:>3}{best}")
    return text


def _unsolved_text(mover: str, solution: Solution) -> list[str]:
    proved = bounds_text(solution)
    text = [f"Not solved. For {mover}, the value is {proved}." if proved else "Not solved."]
    if solution.best_move is not None:
        text.append(f"The best move so far, not proved best, is {solution.best_move}.")
    if solution.depth is not None:
        ahead = counted(solution.depth, "move")
        text.append(f"Looking {ahead} ahead, the value seems to be {solution.estimate:.3g}.")
    return text


def _puzzle_answer(start: Position, route: Route[Playable], no_line: bool) -> dict[str, object]:
    notation = line = None
    if route.moves is not None and not no_line:
        spelled = start.model.spell and start.model.spell(start.state, route.moves)
        notation, line = spelled or (None, list(map(str, route.moves)))
    return {
        "solvable": route.solvable,
        "length": route.length,
        "cost": route.cost,
        "optimal": route.optimal,
        "lower": route.lower,
        "reason": route.reason,
        "line": line,
        "notation": notation,
    }


def _puzzle_text(start: Position, route: Route[Playable], answer: dict[str, object]) -> list[str]:
    if route.solvable is False:
        return [f"Unreachable: {route.reason}."]
    has_costs = start.model.cost is not None
    least = price_text(route.lower or 0, has_costs, "at least ")
    if route.length is None:
        has_quick = start.model.quick_route and start.model.quick_route(start.state) is not None
        advice = " --quick gives one at once, not the shortest." if has_quick else ""
        return [f"Not solved. A route {least}.{advice}"]
    if route.length == 0:
        return ["The start is a goal already: 0 moves."]
    text = [f"{route_text(route, has_costs)}." + ("" if route.optimal else f" Any route {least}.")]
    if answer["notation"]:
        text.append(f"{answer['notation']}.")
    if isinstance(line := answer["line"], list) and line:
        text += ["", ("\n" if any(" " in move for move in line) else " ").join(line)]
    return text
