"""What the page asks of the server: a board's moves, and what the board is worth."""

from threading import Lock

from cli.running.job import Job
from cli.verbs.play.guide import Guide
from cli.verbs.play.opponent import Opponent
from statespace import Route, Solution
from statespace.core.odds import odds_of
from statespace.core.position import Playable, Position
from statespace.export.page.pack import Json, Pack, exactly, given

GLANCE = 0.2  # of the time to think, for each of a position's moves


class Table:
    """The boards handed out so far, by number. Moves can be had while the solver thinks."""

    def __init__(self, job: Job, start: Position) -> None:
        self._model = start.model
        self._budget, self._seconds = job.budget, job.budget.seconds
        self._player = Opponent(job, start) if start.model.two_players else Guide(job, start)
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
            player = self._player
            if isinstance(player, Guide):
                route = player.route(state) if wants_move else player.solver.solve(state)
                return _puzzle_worth(state, route)
            moves = list(state.moves())
            if not (wants_move and moves) or odds_of(self._model, state):
                return _game_worth(player.solver.solve(state, line=False))
            thought = player.think(state)
            choice = given(choice=moves.index(thought.move), guessed=not thought.is_proved)
            return _game_worth(thought.solution) | choice


def _game_worth(solution: Solution) -> Json:
    if solution.value is None:
        return given(lower=solution.lower, upper=solution.upper)
    return exactly(solution.value, solution.distance) | given(wins=solution.win_chance)


def _puzzle_worth(state: Playable, route: Route[Playable]) -> Json:
    if route.solvable is False:
        return given(dead=True)
    lower = route.cost if route.optimal else route.lower
    worth = given(lower=lower, upper=route.cost, distance=route.length)
    moves, first = list(state.moves()), route.moves[0] if route.moves else route.best_move
    if not route.moves and first is None:
        return worth
    return worth | given(choice=moves.index(first), guessed=not route.optimal)
