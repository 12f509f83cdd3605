"""The answer in a game for two."""

from cli.notation.moves import separator
from cli.printing.boards import boards_text, positions_along
from cli.printing.output import effort_columns, effort_of, table
from cli.verbs.solve.answer import CaseAnswer, Request, fraction_of
from cli.verbs.solve.trace import with_trace
from statespace import GameSolver, Move, Solution
from statespace.core.messages.wording import Wording, excess
from statespace.core.position import Playable, Position

COLUMNS = "value", "winner", "exact", "lower", "upper", "best_move", "grundy"


def answer_game(
    solver: GameSolver[Playable], start: Position, request: Request, words: Wording
) -> CaseAnswer:
    solution = solver.solve(start.state, line=request.line, each_move=request.each_move)
    keys, effort = _keys(start, solution, words.players), effort_of(solution)
    moves = [str(step.move) for step in solution.line or ()]
    columns = {name: keys[name] for name in COLUMNS if name in keys} | effort_columns(solution)
    columns["line"] = separator(moves).join(moves)
    if solution.value is None:
        text = _unsolved(start, solution, words)
    else:
        text = _solved(start, solution, words, request.boards)
    if request.boards:
        positions = positions_along(start, (step.move for step in solution.line or ()))
        keys["boards"] = None if solution.line is None else [str(at.state) for at in positions]
    answer = CaseAnswer(keys | effort, text, columns, solution.stopped, solution.assumes)
    return with_trace(answer, solution.trace, words, two_players=True)


def _keys(start: Position, solution: Solution, players: tuple[str, str]) -> dict[str, object]:
    margin = 0 if solution.value is None else start.margin(solution.value)
    has_best = solution.line or solution.best_move is not None
    keys: dict[str, object] = {
        "value": solution.value,
        "winner": players[margin < 0] if margin and not start.model.odds else None,
        "exact": solution.exact,
        "lower": solution.lower,
        "upper": solution.upper,
        "to_move": players[start.player],
        "best_move": str(solution.best_move) if has_best else None,
        "estimate": solution.estimate,
        "depth": solution.depth,
        "distance": solution.distance,
        "endless": solution.endless,
        "line": None,
    }
    if start.model.odds:
        keys |= {"fraction": fraction_of(solution.value), "win_chance": solution.win_chance}
    if start.model.parts:
        keys["grundy"] = solution.grundy
    if solution.simulations is not None:
        keys["simulations"] = solution.simulations
    if solution.line is not None:
        keys["line"] = [
            {"player": players[player ^ start.player], "move": str(move), "points": points}
            for player, move, points in solution.line
        ]
    if solution.move_values is not None:
        left = solution.move_distances or {}
        keys["move_values"] = [
            {"move": str(move), "value": value} | ({"distance": left[move]} if left else {})
            for move, value in solution.move_values.items()
        ]
    return keys


def _solved(start: Position, solution: Solution, words: Wording, boards: bool) -> list[str]:
    assert solution.value is not None
    moves = [step.move for step in solution.line or ()]
    positions = positions_along(start, moves)
    steps, end = list(map(words.step, positions, moves)), positions[-1]
    if start.model.odds:
        text = [words.expected_outcome(start, solution.value, solution.win_chance)]
    else:
        rest = (start.margin(solution.value) - end.margin(0)) * (-1 if end.player else 1)
        text = [words.verdict(end, rest, with_totals=solution.line is not None)]
    text += words.length_of_game(solution.distance)
    if steps and boards:
        steps = boards_text(positions, steps, words)
    if solution.grundy is not None:
        text.append(words("The Grundy value is {value}.", value=solution.grundy))
    if steps:
        text += ["", *steps]
    if solution.endless:
        text.append(words("This position has occurred before: best play goes on for ever."))
    elif solution.line is None and (move := solution.best_move) is not None:
        so_far = words("The best move so far is {move}.", move=move)
        text.append(so_far if solution.stopped else words("The best move is {move}.", move=move))
    return text + _each_move(start, solution, words)


def _each_move(start: Position, solution: Solution, words: Wording) -> list[str]:
    if not solution.move_values:
        return []
    rows, left = [], solution.move_distances or {}
    for move, value in solution.move_values.items():
        shown = "?" if value is None else "+" * (value > 0) + words.number(value)
        ending = words("in {moves}", moves=words.moves(moves)) if (moves := left.get(move)) else ""
        is_best = _is_best(solution, move) and not start.odds
        rows.append([move, shown, *[ending] * bool(left), words("best") * is_best])
    title = words("Value of each move, for {player}:", player=words.players[start.player])
    return ["", title, table(rows, align="<><<"[: len(rows[0])])]


def _is_best(solution: Solution, move: Move) -> bool:
    """Where distances are known, only the fastest wins and the slowest losses are the best."""
    value = (solution.move_values or {})[move]
    if value is None or solution.value is None or excess(solution.value, value):
        return False
    return (solution.move_distances or {}).get(move) in (None, solution.distance)


def _unsolved(start: Position, solution: Solution, words: Wording) -> list[str]:
    text, mover = [words("Not solved.")], words.players[start.player]
    if proved := words.bounds(solution.lower, solution.upper):
        text[0] += " " + words("For {player}, the value is {value}.", player=mover, value=proved)
    if (move := solution.best_move) is not None:
        text.append(words("The best move so far, not proved best, is {move}.", move=move))
    guess = f"{float(solution.estimate or 0):.3g}"
    if solution.simulations and solution.estimate is not None:
        fields = {"count": words.number(solution.simulations), "value": guess}
        text.append(words("After {count} simulations, the value seems to be {value}.", **fields))
    elif solution.depth is not None:
        fields = {"moves": words.moves(solution.depth), "value": guess}
        text.append(words("Looking {moves} ahead, the value seems to be {value}.", **fields))
    return text
