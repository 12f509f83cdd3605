"""What each move of a line gave away, and what was better."""

from math import inf
from typing import NamedTuple

from cli.notation.lines import Played
from cli.running.solvers import Solver
from statespace import Budget, GameSolver, Move
from statespace.core.position import Position
from statespace.core.results import Result
from statespace.core.wording import excess


class Judgement(NamedTuple):
    """`loss` is None if a limit came first, and infinite if the goal is out of reach after it."""

    position: Position
    move: Move
    loss: float | None = None
    better: Move | None = None


class Review(NamedTuple):
    played: Played
    steps: list[Judgement]
    effort: Result
    is_endless: bool

    @property
    def legal(self) -> bool:
        return self.played.fault is None

    @property
    def complete(self) -> bool:
        """Whether the line gets to the end: a goal, no move left, or a draw by repetition."""
        end = self.played.positions[-1]
        return (end.is_over or self.is_endless) if end.model.two_players else end.state.solved()

    @property
    def mistakes(self) -> list[tuple[int, Judgement]]:
        return [(number, step) for number, step in enumerate(self.steps, 1) if step.loss]

    @property
    def unjudged(self) -> int:
        return sum(step.loss is None for step in self.steps)

    @property
    def loss(self) -> float | None:
        return None if self.unjudged else sum(step.loss or 0 for step in self.steps)

    @property
    def optimal(self) -> bool | None:
        if self.mistakes or not (self.legal and self.complete):
            return False
        return None if self.unjudged else True


def review(played: Played, solver: Solver, budget: Budget) -> Review:
    """The last move is judged first: it is the easiest, so a limit leaves the most answered."""
    steps = [Judgement(*step) for step in zip(played.positions, played.moves, strict=False)]
    *before, end = played.positions
    is_endless = not end.model.odds and any(end.state == passed.state for passed in before)
    with budget.question(), budget.attempt():
        if is_endless and end.model.two_players:  # going round in circles cashes no win
            is_endless = solver.value(end.state) == 0
        for at, step in reversed(list(enumerate(steps))):
            if loss := _loss(solver, step.position, step.move):
                steps[at] = step._replace(loss=loss, better=solver.best(step.position.state))
            else:
                steps[at] = step._replace(loss=0)
    return Review(played, steps, Result(**budget.effort("review")), is_endless)


def _loss(solver: Solver, position: Position, move: Move) -> float:
    state = position.state
    if position.odds:
        return 0  # nobody chose it
    if isinstance(solver, GameSolver):
        return excess(solver.value(state), solver.move_value(state, move))
    rest = solver.value(state.apply(move))
    if (best := solver.value(state)) is None:
        return 0  # it was out of reach already
    return inf if rest is None else excess(position.model.price(state, move) + rest, best)
