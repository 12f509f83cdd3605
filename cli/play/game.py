"""Playing a game against the computer, or between two people."""

from cli.job import Job
from cli.output import say
from cli.play.turns import Play, uninterrupted
from cli.position import Playable, Position
from cli.wording import Wording, bounds_text
from statespace import GameSolver, Move, Solution


class GamePlay(Play):
    """`people` holds the seats, 0 or 1, that the computer does not take."""

    def __init__(self, job: Job, start: Position, people: set[int], wording: Wording) -> None:
        super().__init__(start)
        self._people, self._wording, self._players = people, wording, job.game.players
        self._solver = GameSolver(start.state, engine=job.engine, budget=job.budget)

    def over(self) -> bool:
        return _is_over(self.position.state)

    def move(self, move: Move) -> None:
        say(self._step(self.position, move))
        super().move(move)

    def let_computer_move(self) -> None:
        while self.position.player not in self._people and not self.over():
            solution = self._solve()
            move = self._choice(solution)
            doubt = "" if solution.line else "  (not proved best)"
            say(self._step(self.position, move) + doubt)
            self.position = self.position.after(move)

    def status(self) -> str:
        (first, second), (*_, mover, points) = self._players, self.position
        scores = f"{first} {points[0]}, {second} {points[1]}. "
        is_scoreless = not any(points) and self.position.model.payoff
        return f"{'' if is_scoreless else scores}{self._players[mover]} to move."

    def hint(self) -> str:
        solution = self._solve()
        if solution.line:
            return f"Hint: {solution.best_move}. {self._outlook(solution)}"
        if solution.best_move is None:
            return f"No hint: {solution.stopped}. {self._outlook(solution)}"
        return f"Hint, not proved best: {solution.best_move}. {self._outlook(solution)}"

    def solution(self) -> str:
        solution = self._solve()
        if not solution.line:
            return f"No best line was found: {solution.stopped}. {self._outlook(solution)}"
        end, steps = self.position, []
        for _, move, _ in solution.line:
            steps.append(self._step(end, move))
            end = end.after(move)
        ending = "And so on for ever: a draw." if solution.endless else self._verdict(end)
        return "\n  ".join(["With best play from here:", *steps, ending])

    def conclude(self) -> None:
        say(self._verdict(self.position))

    def _solve(self) -> Solution:
        """Only a whole line proves `best_move`: time can run out after the value is known."""
        return uninterrupted(self._solver.solve(self.position.state))

    def _choice(self, solution: Solution) -> Move:
        """The solver's move or, if it cannot tell the moves apart, the greediest."""
        state = self.position.state
        move: Move | None = solution.best_move
        if move is None and not solution.line:
            move = max(state.moves(), key=state.score)
        if solution.value and self.position.model.payoff:
            return self._most_natural(move, solution.value)
        return move

    def _most_natural(self, move: Move, value: int) -> Move:
        """Of equally good moves, a winner takes one that ends the game, and a loser delays that."""
        state = self.position.state

        def looks_right(candidate: Move) -> bool:
            after = state.apply(candidate)
            if value > 0:
                return _is_over(after)
            return not (_is_over(after) or any(_is_over(after.apply(m)) for m in after.moves()))

        def keeps_value(candidate: Move) -> bool:
            points, again = state.score(candidate)
            rest = uninterrupted(self._solver.solve(state.apply(candidate), line=False)).value
            return rest is not None and points + (rest if again else -rest) == value

        if looks_right(move):
            return move
        return next((m for m in state.moves() if looks_right(m) and keeps_value(m)), move)

    def _outlook(self, solution: Solution) -> str:
        value = solution.value if solution.exact else bounds_text(solution) or "unknown"
        return f"For {self._players[self.position.player]}, the value from here is {value}."

    def _step(self, position: Position, move: Move) -> str:
        return self._wording.step(position.player, move, position.state.score(move)[0])

    def _verdict(self, end: Position) -> str:
        payoff = end.model.final_value(end.state)
        return self._wording.verdict(end.margin(payoff), end.points)


def _is_over(state: Playable) -> bool:
    return not any(True for _ in state.moves())
