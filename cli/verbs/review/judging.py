"""What each move of a line gave away, and what was better."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from cli.notation.lines import Played
from cli.running.solvers import Solver
from cli.verbs.review.remaining import RemainingCosts
from statespace import Budget, GameSolver, Move, PuzzleSolver
from statespace.core.identity import is_same
from statespace.core.messages.wording import excess
from statespace.core.position import Position
from statespace.core.results import Result

Loss = tuple[int, float, Move | None]  # which move of the line, what it lost, and what was better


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
    """The last moves are the easiest, so they come first: a limit then leaves the most judged."""
    steps = [Judgement(*step) for step in zip(played.positions, played.moves, strict=False)]
    *before, end = played.positions
    is_endless = not end.model.odds and any(is_same(end.state, past.state) for past in before)
    with budget.question(), budget.attempt():
        if is_endless and end.model.two_players:  # a repetition ends only a drawn game
            is_endless = solver.value(end.state) == 0
        if isinstance(solver, PuzzleSolver) and not end.model.odds:
            losses = _losses_by_bisection(
                played, RemainingCosts(solver, played.positions[0], budget)
            )
        else:
            losses = _losses_one_by_one(played, solver)
        for at, loss, better in losses:
            steps[at] = steps[at]._replace(loss=loss, better=better)
    return Review(
        played, steps, Result(**budget.effort("review"), assumes=solver.assumes), is_endless
    )


def _losses_one_by_one(played: Played, solver: Solver) -> Iterator[Loss]:
    """These solvers keep a table of values, so all moves together cost about one search."""
    for at in reversed(range(len(played.moves))):
        position, move = played.positions[at], played.moves[at]
        state = position.state
        if position.odds:
            loss: float = 0  # nobody chose it
        elif isinstance(solver, GameSolver):
            loss = excess(solver.value(state), solver.move_value(state, move))
        else:
            after, best = (solver.value(each) for each in (state.apply(move), state))
            rest = inf if after is None else position.model.price(state, move) + after
            loss = 0 if best is None else excess(rest, best)
        yield at, loss, solver.best(state) if loss else None


def _losses_by_bisection(played: Played, remaining: RemainingCosts) -> Iterator[Loss]:
    """No loss is negative, so if a stretch of moves loses nothing, none of its moves does."""
    positions = played.positions
    prices = [
        p.model.price(p.state, move) for p, move in zip(positions, played.moves, strict=False)
    ]

    def losses(first: int, last: int) -> Iterator[Loss]:
        after, best = remaining.cost(positions[last].state), remaining.cost(positions[first].state)
        loss = 0 if best == inf else excess(sum(prices[first:last]) + after, best)
        if not loss:
            yield from ((at, 0, None) for at in range(first, last))
        elif last - first == 1:
            yield first, loss, remaining.best(positions[first])
        else:
            yield from losses(middle := (first + last) // 2, last)
            yield from losses(first, middle)

    last, length = len(prices), 1
    while last:  # ever longer stretches, back from the end
        yield from losses(first := max(0, last - length), last)
        last, length = first, 2 * length
