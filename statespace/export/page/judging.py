"""What each move gives away, and which is best, from what is proved of the states."""

from collections.abc import Sequence
from math import inf
from typing import Literal, NamedTuple

from statespace.core.messages.wording import excess
from statespace.core.position import Position
from statespace.core.protocols import Move

Grade = Literal["best", "slower", "sooner", "worse"]


class ProvedValue(NamedTuple):
    """Bounds on a game's value for the mover, or on the cost from here to a puzzle's goal.

    `distance` counts the moves to the end of the game, or along the route that costs `upper`.
    `choice` is the solver's move, as a place in the list. If no goal can be reached, both bounds
    are infinite, and `reason` may say why.
    """

    lower: float | None = None
    upper: float | None = None
    distance: int | None = None
    win_chance: float | None = None
    choice: int | None = None
    is_guess: bool = False
    reason: str | None = None

    @property
    def value(self) -> float | None:
        return self.lower if self.lower == self.upper else None


class JudgedMove(NamedTuple):
    """`worth` is the move's value to its player, or the cost of a route that starts with it."""

    move: Move
    after: ProvedValue
    worth: float | None = None
    loss: float | None = None
    grade: Grade | None = None


def by_the_rules(position: Position) -> ProvedValue | None:
    """The value of a position in which nothing is left to search."""
    model = position.model
    if not model.two_players and model.is_goal(position.state):
        return ProvedValue(0, 0, distance=0)
    if not position.is_over:
        return None
    value = model.final_value(position.state) if model.two_players else inf
    return ProvedValue(value, value, distance=0)


def judge_moves(
    position: Position, own: ProvedValue, afters: Sequence[ProvedValue]
) -> list[JudgedMove]:
    """Nobody is to blame for what chance does, or for going on from a goal."""
    model, state = position.model, position.state
    is_choice = not position.odds and (model.two_players or not model.is_goal(state))

    def judged(move: Move, after: ProvedValue) -> JudgedMove:
        if after.value is None:
            return JudgedMove(move, after)
        if model.two_players:
            points, again = model.outcome(state, move)
            worth = points + (after.value if again else -after.value)
        else:
            worth = model.price(state, move) + after.value
        if own.value is None or own.value == inf or not is_choice:
            return JudgedMove(move, after, worth)
        loss = excess(own.value, worth) if model.two_players else excess(worth, own.value)
        grade = "worse" if loss else _pace(position, move, own, after)
        return JudgedMove(move, after, worth, loss, grade)

    return list(map(judged, state.moves(), afters))


def backed_up(position: Position, own: ProvedValue, afters: Sequence[ProvedValue]) -> ProvedValue:
    """A game's own search may run out of time, although those after its moves do not.

    Where those give distances, it is left alone: a value without one could not tell which winning
    moves make progress.
    """
    is_open = position.model.two_players and own.value is None and not position.model.odds
    if not (is_open and afters) or any(after.distance for after in afters):
        return own
    moves = judge_moves(position, own, afters)
    worths = {at: move.worth for at, move in enumerate(moves) if move.worth is not None}
    if not worths:
        return own
    best = max(worths, key=worths.__getitem__)
    lower = worths[best] if own.lower is None else max(own.lower, worths[best])
    own = own._replace(lower=lower, upper=lower if len(worths) == len(moves) else own.upper)
    is_beaten = own.choice in worths and worths[own.choice] < worths[best]
    return own._replace(choice=best, is_guess=True) if is_beaten else own


def best_move(position: Position, own: ProvedValue, moves: Sequence[JudgedMove]) -> int | None:
    """The place of the move to play: a best one, or else the best so far."""
    if not moves:
        return None
    best = [at for at, move in enumerate(moves) if move.grade == "best"]
    finishing = [at for at in best if moves[at].after.distance == 0 and (own.value or 0) > 0]
    in_step = [at for at in best if moves[at].after.distance == (own.distance or 0) - 1]
    if own.choice is not None and not (finishing or (own.is_guess and best)):
        return own.choice
    if best or position.model.two_players or position.odds or not own.distance:
        return next(iter(finishing or in_step or best), None)

    def is_on_route(move: JudgedMove) -> bool:
        if own.upper is None or move.after.upper is None:
            return False
        return not excess(
            position.model.price(position.state, move.move) + move.after.upper, own.upper
        )

    return next((at for at, move in enumerate(moves) if is_on_route(move)), None)


def _pace(position: Position, move: Move, own: ProvedValue, after: ProvedValue) -> Grade:
    """A move may keep the value and yet not hurry a win, or not hold out in a loss.

    A winner who plays only such moves can go round for ever.
    """
    model, value = position.model, own.value or 0
    if own.distance is None or after.distance is None:
        return "best"
    is_no_nearer = after.distance >= own.distance
    if not model.two_players:
        return "slower" if is_no_nearer and not model.price(position.state, move) else "best"
    scores = bool(model.outcome(position.state, move)[0])
    if value > 0:
        return "slower" if is_no_nearer and not scores else "best"
    is_plain_loss = value == -1 and model.payoff and not (scores or any(position.points))
    return "sooner" if is_plain_loss and after.distance + 1 < own.distance else "best"
