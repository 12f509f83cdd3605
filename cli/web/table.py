"""What the page asks of the server: a board's moves, and what the board is worth."""

from threading import Lock

from cli.job import Job
from cli.play.guide import Guide
from cli.position import Playable, Position
from cli.solvers import game_solver
from statespace import GameSolver, Route, Solution
from statespace.export.pack import Json, Pack, given

GLANCE = 0.2  # of the time to think, for each of a position's moves


class Table:
    """The boards handed out so far, by number. Moves can be had while the solver thinks."""

    def __init__(self, job: Job, start: Position) -> None:
        self._model = start.model
        self._budget, self._seconds = job.budget, job.budget.seconds
        self._solver = game_solver(job, start) if start.model.two_players else Guide(job, start)
        self._boards = [(start.state, 0)]  # each with its depth on the map
        self._numbers = {start.state: 0}
        self._numbering, self._thinking = Lock(), Lock()

    def __len__(self) -> int:
        return len(self._boards)

    def pack(self, number: int) -> Pack[Playable]:
        """A board with its moves, and the boards that they lead to."""
        state, depth = self._boards[number]
        targets = [self._number(state.apply(move), depth + 1) for move in state.moves()]
        pack = Pack(self._model)
        for board in dict.fromkeys([number, *targets]):
            state, depth = self._boards[board]
            pack.add(board, state, targets if board == number else None, node=board, depth=depth)
        return pack

    def moves(self, number: int) -> Json:
        return self.pack(number).json()

    def solve(self, number: int) -> Json:
        """What is proved of a board in the time to think, and the move to play."""
        return self._think(self._boards[number][0], wants_move=True)

    def glance(self, number: int) -> Json:
        """What is proved of a board in a fraction of that time."""
        return self._think(self._boards[number][0], wants_move=False)

    def _number(self, state: Playable, depth: int) -> int:
        with self._numbering:
            if self._numbers.setdefault(state, len(self)) == len(self):
                self._boards.append((state, depth))
            return self._numbers[state]

    def _think(self, state: Playable, wants_move: bool) -> Json:
        with self._thinking:
            self._budget.seconds = self._seconds and self._seconds * (1 if wants_move else GLANCE)
            if isinstance(self._solver, GameSolver):
                return _game_worth(state, self._solver.solve(state, line=wants_move), wants_move)
            find = self._solver.route if wants_move else self._solver.solver.solve
            return _puzzle_worth(state, find(state))


def _game_worth(state: Playable, solution: Solution, wants_move: bool) -> Json:
    """Only a whole line proves its first move: time can run out after the value is known."""
    worth = given(lower=solution.lower, upper=solution.upper, distance=solution.distance)
    if not (wants_move and (moves := list(state.moves()))):
        return worth
    move = solution.best_move if solution.best_move in moves else max(moves, key=state.score)
    return worth | given(choice=moves.index(move), guessed=not solution.line)


def _puzzle_worth(state: Playable, route: Route[Playable]) -> Json:
    if route.solvable is False:
        return given(dead=True)
    worth = given(lower=route.lower, upper=route.cost, distance=route.length)
    if not route.moves:
        return worth
    return worth | given(
        choice=list(state.moves()).index(route.moves[0]), guessed=not route.optimal
    )
